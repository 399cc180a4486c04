//! A tool call and its result in each provider's own wire format.

use serde_json::{Value, json};

use crate::home::{Home, eventually};
use crate::stand_in::model::KEY;
use crate::stand_in::server::{Request, Response};

/// Answers with `call` until the turn reaches its step limit, and returns the second request.
fn second_request(model: &str, path: &str, call: Value, reply: Value) -> (Request, Value) {
    let mut home = Home::new();
    home.env.insert("BUTLER_MODEL", model.into());
    home.env.insert("BUTLER_MODEL_URL", home.web.url(""));
    home.start();
    home.web.route(path, Response::json(200, reply));
    assert_eq!(home.say("hello", [])[0].text, "Hello.");
    home.say("/new", []);
    home.web.route(path, Response::json(200, call));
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
        json!({"content": [thinking, call], "stop_reason": "tool_use"}),
        json!({"content": [{"type": "text", "text": "Hello."}], "stop_reason": "end_turn"}),
    );
    assert_eq!((request.header("x-api-key"), request.header("anthropic-version")), (KEY, "2023-06-01"));
    assert!(
        body["model"] == "claude"
            && body["max_tokens"].is_u64()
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
    let (request, body) =
        second_request("gemini:flash", "/v1beta/models/flash:generateContent", answer(json!([call])), reply);
    assert_eq!((request.header("x-goog-api-key"), request.url.query()), (KEY, None));
    assert_eq!(body["tools"][0]["functionDeclarations"][0]["parametersJsonSchema"]["type"], "object");
    assert!(body["systemInstruction"]["parts"][0]["text"].as_str().unwrap().starts_with("You are Butler"));
    assert_eq!(body["contents"][1], json!({"role": "model", "parts": [call]}));
    let result = &body["contents"][2]["parts"][0]["functionResponse"];
    assert!(result["name"] == "task_add" && is_pending(&result["response"]["output"]));
}

#[test]
fn ollama_with_a_context_large_enough_for_the_prompt() {
    let call = json!({"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "task_add", "arguments": {"title": "Milk"}}}]});
    let reply = json!({"message": {"role": "assistant", "content": "Hello."}, "done": true});
    let (_, body) = second_request("ollama:qwen3:8b", "/api/chat", json!({"message": call, "done": true}), reply);
    assert!(
        body["model"] == "qwen3:8b" && body["stream"] == false && body["options"]["num_ctx"].as_u64() >= Some(8_192)
    );
    assert_eq!(body["messages"][3], call);
    assert!(body["messages"][4]["tool_name"] == "task_add" && is_pending(&body["messages"][4]["content"]));
}
