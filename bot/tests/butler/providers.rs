//! A tool call and its result in each provider's own wire format.

use std::time::Duration;

use serde_json::{Value, json};

use crate::home::{Home, eventually};
use crate::stand_in::model::KEY;
use crate::stand_in::server::{Request, Response};

fn streamed(events: &[Value]) -> Response {
    Response::Events(events.to_vec(), Duration::ZERO)
}

/// Answers with `call` until the turn reaches its step limit, and returns the second request.
fn second_request(model: &str, path: &str, call: Response, reply: Value) -> (Request, Value) {
    let mut home = Home::new();
    home.env.insert("BUTLER_MODEL", model.into());
    home.env.insert("BUTLER_MODEL_URL", home.web.url(""));
    home.start();
    home.web.route(path, Response::json(200, reply));
    assert_eq!(home.say("hello", [])[0].text, "Hello.");
    home.say("/new", []);
    home.web.route(path, call);
    home.post("milk");
    assert!(home.sees("Approve this?").text.ends_with("Add task: Milk"));
    let request = eventually("the request with the result", || home.web.state().requests.get(2).cloned());
    assert_eq!(request.method, "POST");
    let body = request.json();
    (request, body)
}

fn is_pending(result: &Value) -> bool {
    result.as_str().is_some_and(|text| text.contains("pending"))
}

#[test]
fn anthropic() {
    let thinking = json!({"type": "thinking", "thinking": "hm", "signature": "sig"});
    let call = json!({"type": "tool_use", "id": "toolu_1", "name": "task_add", "input": {"title": "Milk"}});
    let (request, body) = second_request(
        "anthropic:claude",
        "/v1/messages",
        streamed(&[
            json!({"type": "message_start", "message": {"content": [], "usage": {"input_tokens": 5}}}),
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "hm"}}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "sig"}}),
            json!({"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "toolu_1", "name": "task_add", "input": {}}}),
            json!({"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{\"title\": \"Mi"}}),
            json!({"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "lk\"}"}}),
            json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}),
            json!({"type": "message_stop"}),
        ]),
        json!({"content": [{"type": "text", "text": "Hello."}], "stop_reason": "end_turn"}),
    );
    assert_eq!((request.header("x-api-key"), request.header("anthropic-version")), (KEY, "2023-06-01"));
    assert!(
        body["model"] == "claude"
            && body["max_tokens"].as_u64() >= Some(16_000)
            && body["tools"][0]["input_schema"]["type"] == "object"
    );
    assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(body["messages"][0]["content"][1], json!({"type": "text", "text": "milk"}));
    assert_eq!(body["messages"][1], json!({"role": "assistant", "content": [thinking, call]}));
    let result = &body["messages"][2]["content"][0];
    assert!(result["type"] == "tool_result" && result["tool_use_id"] == "toolu_1" && is_pending(&result["content"]));
}

#[test]
fn gemini() {
    let call = json!({"functionCall": {"name": "task_add", "args": {"title": "Milk"}}, "thoughtSignature": "sig"});
    let answer =
        |parts: Value| json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]});
    let reply = answer(json!([{"text": "musing", "thought": true}, {"text": "Hello."}]));
    let (request, body) = second_request(
        "gemini:flash",
        "/v1beta/models/flash:streamGenerateContent",
        streamed(&[answer(json!([call]))]),
        reply,
    );
    assert_eq!((request.header("x-goog-api-key"), request.url.query()), (KEY, Some("alt=sse")));
    assert_eq!(body["tools"][0]["functionDeclarations"][0]["parametersJsonSchema"]["type"], "object");
    assert!(body["systemInstruction"]["parts"][0]["text"].as_str().unwrap().starts_with("You are Butler"));
    assert_eq!(body["contents"][1], json!({"role": "model", "parts": [call]}));
    let result = &body["contents"][2]["parts"][0]["functionResponse"];
    assert!(result["name"] == "task_add" && is_pending(&result["response"]["output"]));
}

#[test]
fn ollama_with_a_context_large_enough_for_the_prompt() {
    let call = json!({"role": "assistant", "content": "", "thinking": "hm", "tool_calls": [{"function": {"name": "task_add", "arguments": {"title": "Milk"}}}]});
    let reply = json!({"message": {"role": "assistant", "content": "Hello."}, "done": true});
    let (_, body) = second_request(
        "ollama:qwen3:8b",
        "/api/chat",
        Response::new(200, "application/x-ndjson", format!("{}\n{}", json!({"message": call}), json!({"done": true}))),
        reply,
    );
    assert!(body["model"] == "qwen3:8b" && body["options"]["num_ctx"].as_u64() >= Some(8_192));
    assert_eq!(body["messages"][3], call);
    assert!(body["messages"][4]["tool_name"] == "task_add" && is_pending(&body["messages"][4]["content"]));
}
