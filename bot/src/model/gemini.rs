//! Google's Gemini API.

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{alternate, arguments, items, text};
use super::{Answer, Ending, Message, Model, Prompt, Provider, ToolSpec};

pub(super) const PROVIDER: Provider =
    Provider { name: "gemini", address: "https://generativelanguage.googleapis.com/v1beta", request, read };

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    let mut body = json!({"systemInstruction": {"parts": [{"text": prompt.system}]}});
    body["contents"] = alternate("parts", prompt.messages.iter().map(message)).into();
    if !prompt.tools.is_empty() {
        let tool = |tool: &ToolSpec| json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters});
        body["tools"] = json!([{"functionDeclarations": prompt.tools.iter().map(tool).collect::<Vec<_>>()}]);
    }
    let path = format!("models/{}:generateContent", model.id.trim_start_matches("models/"));
    model.with_key(model.post("v1beta", &path), "x-goog-api-key", "").json(&body)
}

fn message(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(text) => ("user", vec![json!({"text": text})]),
        Message::Result { tool, text, .. } => {
            ("user", vec![json!({"functionResponse": {"name": tool, "response": {"output": text}}})])
        }
        Message::Assistant(step) => {
            let said = (!step.text.is_empty()).then(|| json!({"text": step.text}));
            let calls = step.calls.iter().enumerate().map(|(index, call)| {
                let mut part = json!({"functionCall": {"name": call.tool, "args": arguments(call)}});
                // Within a turn, a call is refused unless it comes back with its signature.
                if let Some(signature) = step.reasoning["gemini"][index].as_str() {
                    part["thoughtSignature"] = signature.into();
                }
                part
            });
            ("model", said.into_iter().chain(calls).collect())
        }
    }
}

fn read(body: &Value) -> Option<Answer> {
    if body["promptFeedback"]["blockReason"].is_string() {
        return Some(Answer { step: Step::default(), ending: Ending::Refused });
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
    step.reasoning = json!({"gemini": signatures});
    let ending = match candidate["finishReason"].as_str() {
        Some("SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII") => Ending::Refused,
        Some("MALFORMED_FUNCTION_CALL") => Ending::BrokenCall,
        Some("MAX_TOKENS") => Ending::Cut,
        _ => Ending::Finished,
    };
    Some(Answer { step, ending })
}
