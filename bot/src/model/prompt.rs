//! A request and its answer, in no provider's format.

use butler_core::Tool;
use butler_core::conversation::{Call, Step};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

impl From<&Tool> for ToolSpec {
    fn from(tool: &Tool) -> Self {
        Self { name: tool.name.clone(), description: tool.description.clone(), parameters: tool.schema() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User(String),
    Assistant(Step),
    Result { call: String, tool: String, text: String },
}

impl Message {
    /// Roughly what it adds to a request, in bytes.
    pub fn size(&self) -> usize {
        const FRAME: usize = 16;
        FRAME
            + match self {
                Self::User(text) | Self::Result { text, .. } => text.len(),
                Self::Assistant(step) => {
                    step.text.len()
                        + step.calls.iter().map(|call| FRAME * 3 + call.arguments.to_string().len()).sum::<usize>()
                }
            }
    }
}

pub struct Prompt<'a> {
    pub system: String,
    pub tools: &'a [ToolSpec],
    pub messages: Vec<Message>,
}

impl Prompt<'_> {
    /// One question, with no tools.
    pub fn question(system: String, user: String) -> Self {
        Self { system, tools: &[], messages: vec![Message::User(user)] }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    /// The provider's limit on length cut it short.
    Cut,
    Refused,
    /// The provider could not parse the model's tool call, and dropped it.
    BrokenCall,
}

/// As the provider gave it: nothing in it has been cleaned.
#[derive(Debug)]
pub struct Answer {
    pub step: Step,
    pub ending: Ending,
}

impl Answer {
    /// The text, without the reasoning that some local servers leave in front of it.
    pub fn said(&self) -> &str {
        match self.step.text.split_once("</think>") {
            Some((_, answer)) => answer.trim(),
            None if self.step.text.trim_start().starts_with("<think>") => "",
            None => self.step.text.trim(),
        }
    }
}

/// Providers refuse a history in which arguments are not an object, even their own model's.
pub(super) fn arguments(call: &Call) -> Value {
    if call.arguments.is_object() { call.arguments.clone() } else { json!({}) }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Joins neighbours of one role, for providers that want the roles to alternate.
pub(super) fn alternate(key: &str, messages: impl Iterator<Item = (&'static str, Vec<Value>)>) -> Vec<Value> {
    let mut joined: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, parts) in messages.filter(|(_, parts)| !parts.is_empty()) {
        match joined.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(parts),
            _ => joined.push((role, parts)),
        }
    }
    joined.into_iter().map(|(role, parts)| json!({"role": role, key: parts})).collect()
}
