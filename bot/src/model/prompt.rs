//! A request and its answer, in no provider's format.

use butler_core::Tool;
use butler_core::conversation::{Call, Step};
use serde::Serialize;
use serde_json::{Value, json};

use super::Usage;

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
    /// In the user's role, as base64.
    Picture {
        media_type: &'static str,
        data: String,
    },
    Assistant(Step),
    Result {
        call: String,
        tool: String,
        text: String,
    },
}

impl Message {
    /// Roughly what it adds to a request, in bytes.
    pub fn size(&self) -> usize {
        const FRAME: usize = 16;
        FRAME
            + match self {
                Self::User(text) | Self::Result { text, .. } => text.len(),
                // About what providers charge for one.
                Self::Picture { .. } => 6_000,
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
    /// How many of the messages the next turn's prompt will begin with too.
    pub settled: usize,
}

impl Prompt<'_> {
    /// One question, with no tools.
    pub fn question(system: String, user: String) -> Self {
        Self { system, tools: &[], messages: vec![Message::User(user)], settled: 0 }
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
#[derive(Debug, Clone)]
pub struct Answer {
    pub step: Step,
    pub ending: Ending,
    pub usage: Usage,
}

impl Answer {
    pub fn said(&self) -> &str {
        without_thinking(&self.step.text)
    }

    /// A server that reports no usage must not slip under the daily cap, so four bytes count as a token.
    pub(super) fn counted(mut self, prompt: &Prompt) -> Self {
        if self.usage.input == 0 {
            let tools = serde_json::to_string(prompt.tools).map_or(0, |json| json.len());
            self.usage.input =
                (tools + prompt.system.len() + prompt.messages.iter().map(Message::size).sum::<usize>()) as i64 / 4;
            self.usage.output = Message::Assistant(self.step.clone()).size() as i64 / 4;
        }
        self
    }
}

/// Some local servers leave a model's reasoning in front of its answer.
pub fn without_thinking(text: &str) -> &str {
    match text.split_once("</think>") {
        Some((_, answer)) => answer.trim(),
        None if text.trim_start().starts_with("<think>") => "",
        None => text.trim(),
    }
}

/// One call's usage, as the sums of the fields that a provider counts it in.
pub(super) fn usage(input: &[&Value], cached: &Value, output: &[&Value]) -> Usage {
    let sum =
        |counts: &[&Value]| counts.iter().filter_map(|count| count.as_i64()).map(|count| count.clamp(0, 1 << 32)).sum();
    Usage { calls: 1, input: sum(input), cached: sum(&[cached]), output: sum(output) }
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
