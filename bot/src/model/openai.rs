//! OpenAI's Chat Completions, which most other servers speak too.

use std::collections::HashMap;

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Map, Value, json};

use super::prompt::{arguments, items, text, usage};
use super::quirk::Quirk;
use super::stream::{array, extend};
use super::{Answer, Ending, Message, Model, Prompt, Provider};

pub(super) const PROVIDER: Provider =
    Provider { name: "openai", address: "https://api.openai.com/v1", request, fold, read };

/// Where compatible servers put reasoning that they want back with a tool's result.
const REASONING: [&str; 2] = ["reasoning_content", "reasoning_details"];

/// Where Gemini puts the signature without which it refuses a call that comes back.
const SIGNATURE: &str = "extra_content";

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let mut body = body(model, prompt, message);
    if model.quirks.has(Quirk::RolesAlternate) {
        body["messages"] = alternating(items(&body["messages"])).into();
    }
    if !prompt.tools.is_empty() {
        body["stream"] = true.into();
        if !model.quirks.has(Quirk::NoStreamOptions) {
            body["stream_options"] = json!({"include_usage": true});
        }
        if model.quirks.has(Quirk::ToolsWithoutReasoning) {
            body["reasoning_effort"] = "none".into();
        }
    }
    if model.quirks.has(Quirk::ShortIds) {
        number_calls(array(&mut body["messages"]));
    }
    if model.quirks.has(Quirk::NoReasoningBack) {
        array(&mut body["messages"]).iter_mut().filter_map(Value::as_object_mut).for_each(drop_reasoning);
    }
    post(model, "chat/completions").json(&body)
}

pub(super) fn post(model: &Model, path: &str) -> RequestBuilder {
    let version = if model.url.path() == "/" { "v1" } else { "" };
    model.with_key(model.post(version, path), "authorization", "Bearer ")
}

fn calls(message: &mut Map<String, Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Gives each call, and its result, an id of nine digits.
fn number_calls(messages: &mut [Value]) {
    let (mut numbers, mut count) = (HashMap::new(), 0);
    for message in messages.iter_mut().filter_map(Value::as_object_mut) {
        for call in calls(message) {
            count += 1;
            let number = Value::from(format!("{count:09}"));
            numbers.insert(text(&std::mem::replace(&mut call["id"], number.clone())), number);
        }
        if let Some(id) = message.get_mut("tool_call_id") {
            *id = numbers.get(&text(id)).cloned().unwrap_or_default();
        }
    }
}

fn drop_reasoning(message: &mut Map<String, Value>) {
    message.retain(|field, _| !REASONING.contains(&field.as_str()));
    calls(message).for_each(|call| _ = call.remove(SIGNATURE));
}

/// For the chat templates, such as Gemma's and Mistral's, that refuse two user messages in a row,
/// or one straight after a tool's result.
fn alternating(messages: &[Value]) -> Vec<Value> {
    let parts =
        |content: &Value| content.as_array().cloned().unwrap_or_else(|| vec![json!({"type": "text", "text": content})]);
    let mut joined: Vec<Value> = Vec::new();
    for message in messages {
        match joined.last_mut().filter(|_| message["role"] == "user") {
            Some(last) if last["role"] == "user" => {
                last["content"] = match (last["content"].as_str(), message["content"].as_str()) {
                    (Some(first), Some(second)) => format!("{first}\n\n{second}").into(),
                    _ => [parts(&last["content"]), parts(&message["content"])].concat().into(),
                };
            }
            Some(last) if last["role"] == "tool" => {
                joined.extend([json!({"role": "assistant", "content": "OK."}), message.clone()])
            }
            _ => joined.push(message.clone()),
        }
    }
    joined
}

/// The part of the request that Ollama's has too.
pub(super) fn body(model: &Model, prompt: &Prompt, message: fn(&Message) -> Value) -> Value {
    let system = json!({"role": "system", "content": prompt.system});
    let messages: Vec<_> = [system].into_iter().chain(prompt.messages.iter().map(message)).collect();
    let mut body = json!({"model": model.id});
    body["messages"] = messages.into();
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(|tool| json!({"type": "function", "function": tool})).collect();
    }
    body
}

fn message(message: &Message) -> Value {
    match message {
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Picture { media_type, data } => {
            json!({"role": "user", "content": [{"type": "image_url", "image_url": {"url": format!("data:{media_type};base64,{data}")}}]})
        }
        Message::Result { call, text, .. } => json!({"role": "tool", "tool_call_id": call, "content": text}),
        Message::Assistant(step) => {
            let mut message = json!({"role": "assistant", "content": step.text});
            if !step.calls.is_empty() {
                let function = |call: &Call| json!({"name": call.tool, "arguments": arguments(call).to_string()});
                let call = |call: &Call| json!({"id": call.id, "type": "function", "function": function(call)});
                message["tool_calls"] = step.calls.iter().map(call).collect();
                let signed = array(&mut message["tool_calls"]).iter_mut().zip(items(&step.reasoning["signatures"]));
                signed.filter(|(_, extra)| !extra.is_null()).for_each(|(call, extra)| call[SIGNATURE] = extra.clone());
            }
            for (key, value) in step.reasoning["openai"].as_object().into_iter().flatten() {
                message[key] = value.clone();
            }
            message
        }
    }
}

fn fold(whole: &mut Value, event: &Value, said: &mut String) -> bool {
    if event["usage"].is_object() {
        whole["usage"] = event["usage"].clone();
    }
    if whole["choices"].is_null() {
        whole["choices"] = json!([{"message": {}}]);
    }
    let (choice, more) = (&mut whole["choices"][0], &event["choices"][0]);
    let (message, delta) = (&mut choice["message"], &more["delta"]);
    *said += extend(&mut message["content"], &delta["content"]);
    for field in ["refusal", "reasoning_content"].into_iter().filter(|field| delta[field].is_string()) {
        extend(&mut message[field], &delta[field]);
    }
    if delta["reasoning_details"].is_array() {
        array(&mut message["reasoning_details"]).extend_from_slice(items(&delta["reasoning_details"]));
    }
    for part in items(&delta["tool_calls"]) {
        let calls = array(&mut message["tool_calls"]);
        // Some servers give every call the index 0, or none, and tell them apart by id or name alone.
        let begins = |known: &Value| {
            part["function"]["name"].as_str().is_some_and(|name| !name.is_empty()) && known["id"] != part["id"]
        };
        let at = calls
            .iter()
            .rposition(|known| known["index"] == part["index"])
            .filter(|at| !begins(&calls[*at]))
            .unwrap_or_else(|| {
                calls.push(
                    json!({"index": part["index"], "id": part["id"], "function": {"name": part["function"]["name"]}}),
                );
                calls.len() - 1
            });
        if part[SIGNATURE].is_object() {
            calls[at][SIGNATURE] = part[SIGNATURE].clone();
        }
        match &part["function"]["arguments"] {
            whole @ Value::Object(_) => calls[at]["function"]["arguments"] = whole.clone(),
            piece => _ = extend(&mut calls[at]["function"]["arguments"], piece),
        }
    }
    let ends = more["finish_reason"].is_string();
    if ends {
        choice["finish_reason"] = more["finish_reason"].clone();
    }
    ends
}

fn read(body: &Value) -> Option<Answer> {
    let choice = body["choices"].get(0)?;
    let message = choice.get("message")?;
    let mut step = step(message);
    let reasoning: Map<_, _> =
        REASONING.iter().filter_map(|key| Some((key.to_string(), message.get(key)?.clone()))).collect();
    if !reasoning.is_empty() {
        step.reasoning = json!({"openai": reasoning});
    }
    let signatures: Vec<_> = items(&message["tool_calls"]).iter().map(|call| &call[SIGNATURE]).collect();
    if signatures.iter().any(|signature| !signature.is_null()) {
        step.reasoning["signatures"] = json!(signatures);
    }
    let ending = match choice["finish_reason"].as_str() {
        _ if !text(&message["refusal"]).is_empty() => Ending::Refused,
        Some("content_filter") => Ending::Refused,
        Some("length") => Ending::Cut,
        _ => Ending::Finished,
    };
    let counts = &body["usage"];
    let usage = usage(
        &[&counts["prompt_tokens"]],
        &counts["prompt_tokens_details"]["cached_tokens"],
        &[&counts["completion_tokens"]],
    );
    Some(Answer { step, ending, usage })
}

pub(super) fn step(message: &Value) -> Step {
    let call = |call: &Value| {
        let arguments = parsed(&call["function"]["arguments"]);
        Call { id: text(&call["id"]), tool: text(&call["function"]["name"]), arguments }
    };
    let parts = items(&message["content"]).iter().map(|part| text(&part["text"]));
    let text = [text(&message["content"])].into_iter().chain(parts).collect();
    Step { text, calls: items(&message["tool_calls"]).iter().map(call).collect(), reasoning: Value::Null }
}

/// A call's arguments, or null if they are not JSON.
pub(super) fn parsed(arguments: &Value) -> Value {
    match arguments {
        Value::Null => json!({}),
        Value::String(json) if json.trim().is_empty() => json!({}),
        Value::String(json) => serde_json::from_str(json).unwrap_or_default(),
        other => other.clone(),
    }
}
