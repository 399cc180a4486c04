//! Ollama's own chat API, which unlike its OpenAI one can set the size of the context.

use butler_core::conversation::Step;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{arguments, items, usage};
use super::stream::{array, extend};
use super::{Answer, Ending, Message, Model, Prompt, Provider, openai};

pub(super) const PROVIDER: Provider =
    Provider { name: "ollama", address: "http://127.0.0.1:11434", request, fold, read };

/// Ollama's default of 4,096 would silently drop the start of a long prompt.
pub(super) const CONTEXT_TOKENS: u32 = 16_384;

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let mut body = openai::body(model, prompt, message);
    body["stream"] = (!prompt.tools.is_empty()).into();
    body["options"] = json!({"num_ctx": CONTEXT_TOKENS});
    model.with_key(model.http.post(format!("{}/api/chat", server(model))), "authorization", "Bearer ").json(&body)
}

/// The address without the path of either API.
pub(super) fn server(model: &Model) -> &str {
    model.url.as_str().trim_end_matches('/').trim_end_matches("/v1").trim_end_matches("/api")
}

fn message(message: &Message) -> Value {
    match message {
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Picture { data, .. } => json!({"role": "user", "content": "", "images": [data]}),
        Message::Result { tool, text, .. } => json!({"role": "tool", "tool_name": tool, "content": text}),
        Message::Assistant(step) => {
            let calls =
                step.calls.iter().map(|call| json!({"function": {"name": call.tool, "arguments": arguments(call)}}));
            let mut message =
                json!({"role": "assistant", "content": step.text, "tool_calls": calls.collect::<Vec<_>>()});
            if let Some(thinking) = step.reasoning["ollama"].as_str() {
                message["thinking"] = thinking.into();
            }
            message
        }
    }
}

fn fold(whole: &mut Value, event: &Value, said: &mut String) -> bool {
    *said += extend(&mut whole["message"]["content"], &event["message"]["content"]);
    extend(&mut whole["message"]["thinking"], &event["message"]["thinking"]);
    array(&mut whole["message"]["tool_calls"]).extend_from_slice(items(&event["message"]["tool_calls"]));
    for field in ["done_reason", "prompt_eval_count", "eval_count"] {
        whole[field] = event[field].clone();
    }
    event["done"] == true
}

fn read(body: &Value) -> Option<Answer> {
    let ending = if body["done_reason"] == "length" { Ending::Cut } else { Ending::Finished };
    let usage = usage(&[&body["prompt_eval_count"]], &Value::Null, &[&body["eval_count"]]);
    let message = body.get("message")?;
    Some(Answer {
        step: Step { reasoning: json!({"ollama": message["thinking"]}), ..openai::step(message) },
        ending,
        usage,
    })
}
