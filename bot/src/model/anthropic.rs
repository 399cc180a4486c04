//! Anthropic's Messages API.

use std::collections::HashMap;

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{alternate, arguments, items, text, usage};
use super::stream::{array, extend};
use super::{Answer, Ending, Message, Model, Prompt, Provider, ToolSpec};

pub(super) const PROVIDER: Provider =
    Provider { name: "anthropic", address: "https://api.anthropic.com/v1", request, fold, read };

/// Thinking counts towards it, and whether a model thinks unasked depends on the model.
const LONGEST_ANSWER_TOKENS: u32 = 16_384;

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let cached = json!({"type": "ephemeral"});
    let mut messages: Vec<_> = prompt.messages.iter().map(message).collect();
    tell_calls_apart(&mut messages);
    let mut system = json!({"type": "text", "text": prompt.system});
    let mut body = json!({"model": model.id, "max_tokens": LONGEST_ANSWER_TOKENS});
    // Writing to the cache costs extra, which pays only for a conversation.
    if !prompt.tools.is_empty() {
        let tool = |tool: &ToolSpec| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters});
        body["tools"] = prompt.tools.iter().map(tool).collect();
        body["stream"] = true.into();
        system["cache_control"] = cached.clone();
        for end in [prompt.settled, messages.len()] {
            if let Some(block) = end.checked_sub(1).and_then(|last| messages[last].1.last_mut()) {
                block["cache_control"] = cached.clone();
            }
        }
    }
    body["system"] = json!([system]);
    body["messages"] = alternate("content", messages.into_iter()).into();
    model.with_key(model.post("v1", "messages"), "x-api-key", "").header("anthropic-version", "2023-06-01").json(&body)
}

/// Another server may have used one id in several turns, which Anthropic refuses.
fn tell_calls_apart(messages: &mut [(&str, Vec<Value>)]) {
    let mut uses = HashMap::<String, usize>::new();
    for block in messages.iter_mut().flat_map(|(_, blocks)| blocks) {
        let Some(field) = ["id", "tool_use_id"].into_iter().find(|field| block[field].is_string()) else { continue };
        let count = uses.entry(text(&block[field])).or_default();
        *count += usize::from(field == "id");
        if *count > 1 {
            block[field] = format!("{}-{count}", text(&block[field])).into();
        }
    }
}

fn message(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(text) => ("user", vec![json!({"type": "text", "text": text})]),
        Message::Picture { media_type, data } => (
            "user",
            vec![json!({"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}})],
        ),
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

fn fold(whole: &mut Value, event: &Value, said: &mut String) -> bool {
    for counts in [&event["message"]["usage"], &event["usage"]].into_iter().filter_map(Value::as_object) {
        counts
            .iter()
            .filter(|(_, count)| count.is_i64())
            .for_each(|(name, count)| whole["usage"][name] = count.clone());
    }
    let (blocks, delta) = (array(&mut whole["content"]), &event["delta"]);
    blocks.extend(event.get("content_block").filter(|block| block.is_object()).cloned());
    if let Some(block) = blocks.last_mut() {
        for field in
            ["text", "thinking", "signature", "partial_json"].into_iter().filter(|field| delta[field].is_string())
        {
            extend(&mut block[field], &delta[field]);
        }
    }
    *said += delta["text"].as_str().unwrap_or_default();
    if delta["stop_reason"].is_string() {
        whole["stop_reason"] = delta["stop_reason"].clone();
    }
    event["type"] == "message_stop"
}

fn read(body: &Value) -> Option<Answer> {
    let (mut step, mut thinking) = (Step::default(), Vec::new());
    for block in body["content"].as_array()? {
        match block["type"].as_str() {
            Some("text") => step.text += &text(&block["text"]),
            Some("tool_use") => {
                let streamed = block["partial_json"].as_str().filter(|json| !json.is_empty());
                let arguments = streamed
                    .map_or_else(|| block["input"].clone(), |json| serde_json::from_str(json).unwrap_or_default());
                step.calls.push(Call { id: text(&block["id"]), tool: text(&block["name"]), arguments });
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
    let (counts, cached) = (&body["usage"], &body["usage"]["cache_read_input_tokens"]);
    let usage = usage(
        &[&counts["input_tokens"], &counts["cache_creation_input_tokens"], cached],
        cached,
        &[&counts["output_tokens"]],
    );
    Some(Answer { step, ending, usage })
}
