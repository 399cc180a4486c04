//! Google's Gemini API.

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{alternate, arguments, items, text, usage};
use super::stream::array;
use super::{Answer, Ending, Message, Model, Prompt, Provider, ToolSpec};

pub(super) const PROVIDER: Provider =
    Provider { name: "gemini", address: "https://generativelanguage.googleapis.com/v1beta", request, fold, read };

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let mut body = json!({"systemInstruction": {"parts": [{"text": prompt.system}]}});
    let mut has_ids = false;
    body["contents"] = alternate("parts", prompt.messages.iter().map(|next| message(next, &mut has_ids))).into();
    if !prompt.tools.is_empty() {
        let tool = |tool: &ToolSpec| json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters});
        body["tools"] = json!([{"functionDeclarations": prompt.tools.iter().map(tool).collect::<Vec<_>>()}]);
    }
    let method = if prompt.tools.is_empty() { "generateContent" } else { "streamGenerateContent?alt=sse" };
    let path = format!("models/{}:{method}", model.id.trim_start_matches("models/"));
    model.with_key(model.post("v1beta", &path), "x-goog-api-key", "").json(&body)
}

/// `has_ids` is whether Gemini itself named the latest calls. It then wants each name back, on the result too.
fn message(message: &Message, has_ids: &mut bool) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(text) => ("user", vec![json!({"text": text})]),
        Message::Picture { media_type, data } => {
            ("user", vec![json!({"inlineData": {"mimeType": media_type, "data": data}})])
        }
        Message::Result { call, tool, text } => {
            let mut response = json!({"name": tool, "response": {"output": text}});
            if *has_ids {
                response["id"] = call.as_str().into();
            }
            ("user", vec![json!({"functionResponse": response})])
        }
        Message::Assistant(step) => {
            *has_ids = step.reasoning["gemini_ids"] == true;
            let said = (!step.text.is_empty()).then(|| json!({"text": step.text}));
            let calls = step.calls.iter().enumerate().map(|(index, call)| {
                let mut part = json!({"functionCall": {"name": call.tool, "args": arguments(call)}});
                if *has_ids {
                    part["functionCall"]["id"] = call.id.as_str().into();
                }
                // A call is refused unless it comes back with its signature. Google gives this
                // stand-in for calls that have none, such as another model's before a fallback.
                let unsigned =
                    (index == 0 && step.reasoning["gemini"].is_null()).then_some("skip_thought_signature_validator");
                if let Some(signature) = step.reasoning["gemini"][index].as_str().or(unsigned) {
                    part["thoughtSignature"] = signature.into();
                }
                part
            });
            ("model", said.into_iter().chain(calls).collect())
        }
    }
}

fn fold(whole: &mut Value, event: &Value, said: &mut String) -> bool {
    if whole["candidates"].is_null() {
        whole["candidates"] = json!([{}]);
    }
    let (parts, finish) = (items(&event["candidates"][0]["content"]["parts"]), &event["candidates"][0]["finishReason"]);
    said.extend(parts.iter().filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str()));
    array(&mut whole["candidates"][0]["content"]["parts"]).extend_from_slice(parts);
    if finish.is_string() {
        whole["candidates"][0]["finishReason"] = finish.clone();
    }
    for field in ["usageMetadata", "promptFeedback"].into_iter().filter(|field| event[field].is_object()) {
        whole[field] = event[field].clone();
    }
    finish.is_string() || event["promptFeedback"]["blockReason"].is_string()
}

fn read(body: &Value) -> Option<Answer> {
    let counts = &body["usageMetadata"];
    let output = [&counts["candidatesTokenCount"], &counts["thoughtsTokenCount"]];
    let usage = usage(&[&counts["promptTokenCount"]], &counts["cachedContentTokenCount"], &output);
    if body["promptFeedback"]["blockReason"].is_string() {
        return Some(Answer { step: Step::default(), ending: Ending::Refused, usage });
    }
    let candidate = body["candidates"].get(0)?;
    let (mut step, mut signatures) = (Step::default(), Vec::new());
    for part in items(&candidate["content"]["parts"]).iter().filter(|part| part["thought"] != true) {
        step.text += &text(&part["text"]);
        if let Some(call) = part.get("functionCall") {
            let arguments = call.get("args").cloned().unwrap_or_else(|| json!({}));
            step.calls.push(Call { id: text(&call["id"]), tool: text(&call["name"]), arguments });
            signatures.push(&part["thoughtSignature"]);
        }
    }
    step.reasoning = json!({"gemini": signatures, "gemini_ids": step.calls.iter().any(|call| !call.id.is_empty())});
    let ending = match candidate["finishReason"].as_str() {
        Some("SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" | "IMAGE_SAFETY" | "ESCALATION") => {
            Ending::Refused
        }
        Some("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "TOO_MANY_TOOL_CALLS") => Ending::BrokenCall,
        Some("MAX_TOKENS" | "CONTINUATION") => Ending::Cut,
        _ => Ending::Finished,
    };
    Some(Answer { step, ending, usage })
}
