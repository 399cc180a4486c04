//! Anthropic's Messages API.

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{alternate, arguments, items, text};
use super::{Answer, Ending, Message, Model, Prompt, Provider, ToolSpec};

pub(super) const PROVIDER: Provider =
    Provider { name: "anthropic", address: "https://api.anthropic.com/v1", request, read };

const LONGEST_ANSWER_TOKENS: u32 = 4_096;

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let cached = json!({"type": "ephemeral"});
    let mut messages = alternate("content", prompt.messages.iter().map(message));
    let mut system = json!({"type": "text", "text": prompt.system});
    let mut body = json!({"model": model.id, "max_tokens": LONGEST_ANSWER_TOKENS});
    // Writing to the cache costs extra, which pays only for a conversation.
    if !prompt.tools.is_empty() {
        let tool = |tool: &ToolSpec| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters});
        body["tools"] = prompt.tools.iter().map(tool).collect();
        system["cache_control"] = cached.clone();
        if let Some(block) = messages.last_mut().and_then(|last| last["content"].as_array_mut()?.last_mut()) {
            block["cache_control"] = cached;
        }
    }
    body["system"] = json!([system]);
    body["messages"] = messages.into();
    model.with_key(model.post("v1", "messages"), "x-api-key", "").header("anthropic-version", "2023-06-01").json(&body)
}

fn message(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(text) => ("user", vec![json!({"type": "text", "text": text})]),
        Message::Result { call, text, .. } => {
            ("user", vec![json!({"type": "tool_result", "tool_use_id": call, "content": text})])
        }
        Message::Assistant(step) => {
            let thinking = items(&step.reasoning["anthropic"]).iter().cloned();
            let said = (!step.text.is_empty()).then(|| json!({"type": "text", "text": step.text}));
            let call =
                |call: &Call| json!({"type": "tool_use", "id": call.id, "name": call.tool, "input": arguments(call)});
            ("assistant", thinking.chain(said).chain(step.calls.iter().map(call)).collect())
        }
    }
}

fn read(body: &Value) -> Option<Answer> {
    let (mut step, mut thinking) = (Step::default(), Vec::new());
    for block in body["content"].as_array()? {
        match block["type"].as_str() {
            Some("text") => step.text += &text(&block["text"]),
            Some("tool_use") => {
                step.calls.push(Call {
                    id: text(&block["id"]),
                    tool: text(&block["name"]),
                    arguments: block["input"].clone(),
                });
            }
            Some("thinking" | "redacted_thinking") => thinking.push(block),
            _ => {}
        }
    }
    if !thinking.is_empty() {
        step.reasoning = json!({"anthropic": thinking});
    }
    let ending = match body["stop_reason"].as_str() {
        Some("refusal") => Ending::Refused,
        Some("max_tokens" | "model_context_window_exceeded") => Ending::Cut,
        _ => Ending::Finished,
    };
    Some(Answer { step, ending })
}
