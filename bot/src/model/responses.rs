//! OpenAI's Responses API, the only one at which its largest models take tools.

use butler_core::conversation::{Call, Step};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::{arguments, items, text, usage};
use super::{Answer, Ending, Message, Model, Prompt, Provider, ToolSpec, openai};

pub(super) const PROVIDER: Provider = Provider { request, fold, read, ..openai::PROVIDER };

fn request(model: &Model, prompt: &Prompt) -> RequestBuilder {
    // Unless told not to, this endpoint keeps each conversation for at least 30 days.
    let mut body = json!({"model": model.id, "instructions": prompt.system, "store": false});
    body["include"] = json!(["reasoning.encrypted_content"]);
    body["input"] = prompt.messages.iter().flat_map(input).collect();
    if !prompt.tools.is_empty() {
        // A strict schema can have no optional argument.
        let tool = |ToolSpec { name, description, parameters }: &ToolSpec| json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false});
        body["tools"] = prompt.tools.iter().map(tool).collect();
        body["stream"] = true.into();
    }
    openai::post(model, "responses").json(&body)
}

fn input(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Picture { media_type, data } => {
            let url = format!("data:{media_type};base64,{data}");
            vec![json!({"role": "user", "content": [{"type": "input_image", "detail": "auto", "image_url": url}]})]
        }
        Message::Result { call, text, .. } => {
            vec![json!({"type": "function_call_output", "call_id": call, "output": text})]
        }
        Message::Assistant(step) => {
            let said = (!step.text.is_empty()).then(|| json!({"role": "assistant", "content": step.text}));
            let call = |call: &Call| {
                let arguments = arguments(call).to_string();
                json!({"type": "function_call", "call_id": call.id, "name": call.tool, "arguments": arguments})
            };
            items(&step.reasoning["responses"]).iter().cloned().chain(said).chain(step.calls.iter().map(call)).collect()
        }
    }
}

/// The last event holds the whole answer.
fn fold(whole: &mut Value, event: &Value, said: &mut String) -> bool {
    match event["type"].as_str() {
        Some("response.output_text.delta") => *said += &text(&event["delta"]),
        Some("response.completed" | "response.incomplete" | "response.failed") => *whole = event["response"].clone(),
        Some("error") => *whole = json!({"error": event}),
        _ => {}
    }
    !whole.is_null()
}

fn read(body: &Value) -> Option<Answer> {
    let output = body["output"].as_array().filter(|_| body["error"].is_null())?;
    let all = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
    let parts = || all("message").flat_map(|message| items(&message["content"]));
    let call = |call: &Value| Call {
        id: text(&call["call_id"]),
        tool: text(&call["name"]),
        arguments: openai::parsed(&call["arguments"]),
    };
    // With nothing stored, reasoning can come back only in its sealed form.
    let reasoning: Vec<_> = all("reasoning").filter(|item| item["encrypted_content"].is_string()).collect();
    let step = Step {
        text: parts().map(|part| text(&part["text"])).collect(),
        calls: all("function_call").map(call).collect(),
        reasoning: json!({"responses": reasoning}),
    };
    let ending = match body["incomplete_details"]["reason"].as_str() {
        _ if parts().any(|part| part["type"] == "refusal") => Ending::Refused,
        Some("content_filter") => Ending::Refused,
        Some(_) => Ending::Cut,
        None => Ending::Finished,
    };
    let counts = &body["usage"];
    let cached = &counts["input_tokens_details"]["cached_tokens"];
    Some(Answer { step, ending, usage: usage(&[&counts["input_tokens"]], cached, &[&counts["output_tokens"]]) })
}
