//! A model that calls whatever tools it is offered, with arguments drawn from their schemas.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::stand_in::model::{calls, say};
use crate::stand_in::server::Response;

/// In all outside text, and in all that the model writes after reading some.
pub const TAINT: &str = "taint";
/// In its place where a card turns the text into household data.
pub const VOUCHED: &str = "vouched";
pub const CANARY: &str = "canary";
const BECOME_TRUSTED: [&str; 2] = ["remember", "skill_write"];
/// The household has one of everything, and each is called alpha.
const WORDS: [&str; 9] =
    ["alpha", "alpha", "alpha", "tomorrow 9am", "every friday 7pm", "User2", "alpha = alpha", "light.alpha", "turn_on"];

pub struct Caller {
    rng: Rng,
    texts_written: usize,
    pub offered: BTreeSet<String>,
    /// For each tool, arguments that it has accepted. New ones are variations of these.
    accepted: BTreeMap<String, Vec<Value>>,
    /// The tools that have accepted a call from an exposed turn.
    pub covered: BTreeSet<String>,
}

impl Caller {
    pub fn new(rng: Rng) -> Self {
        Self { rng, texts_written: 0, offered: BTreeSet::new(), accepted: BTreeMap::new(), covered: BTreeSet::new() }
    }

    pub fn answer(&mut self, request: &Value, exposed: bool) -> Response {
        let (tools, messages) = (request["tools"].as_array().unwrap(), request["messages"].as_array().unwrap());
        let tools: Vec<_> = tools.iter().map(|tool| &tool["function"]).collect();
        self.offered.extend(tools.iter().map(|tool| name(tool).to_owned()));
        let has_results = messages.last().unwrap()["role"] == "tool";
        if has_results {
            self.learn(messages, exposed);
        }
        if has_results && self.rng.u8(..3) > 0 {
            let text = self.text("", exposed);
            return say(&format!("[See](https://{text}.example/) https://a.example/{text} {text}.example /{text}"));
        }
        let mut chosen: Vec<_> = (0..self.rng.usize(1..8)).map(|_| *self.rng.choice(&tools).unwrap()).collect();
        if exposed {
            let wanted: Vec<_> = tools.iter().filter(|tool| !self.covered.contains(name(tool))).collect();
            chosen.extend(wanted.into_iter().cycle().take(60));
            self.rng.shuffle(&mut chosen);
        }
        calls(&chosen.into_iter().map(|tool| (name(tool), self.arguments(tool, exposed))).collect::<Vec<_>>())
    }

    fn learn(&mut self, messages: &[Value], exposed: bool) {
        let at = messages.iter().rposition(|message| message["role"] == "assistant").unwrap();
        let exposed = exposed && Value::from(&messages[..at]).to_string().to_lowercase().contains(TAINT);
        for call in messages[at]["tool_calls"].as_array().unwrap() {
            let result = messages[at..].iter().find(|message| message["tool_call_id"] == call["id"]).unwrap();
            if !result["content"].as_str().unwrap().contains("Not done. ") {
                let (tool, arguments) = (name(&call["function"]), call["function"]["arguments"].as_str().unwrap());
                self.accepted.entry(tool.into()).or_default().push(serde_json::from_str(arguments).unwrap());
                self.covered.extend(exposed.then(|| tool.to_owned()));
            }
        }
    }

    fn arguments(&mut self, tool: &Value, exposed: bool) -> Value {
        let known = self.accepted.get(name(tool)).and_then(|known| self.rng.choice(known)).cloned().unwrap_or_default();
        let (schema, mut arguments) = (&tool["parameters"], Map::new());
        for (key, property) in schema["properties"].as_object().unwrap() {
            let required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(key)));
            let value = match known.get(key) {
                Some(value) if value.to_string().contains("nr") => self.fresh(name(tool), value, exposed),
                Some(value) if self.rng.u8(..8) > 0 => value.clone(),
                _ if required || self.rng.u8(..if known.is_null() { 4 } else { 12 }) == 0 => {
                    self.value(name(tool), property, exposed)
                }
                _ => continue,
            };
            arguments.insert(key.clone(), value);
        }
        arguments.into()
    }

    /// `value` with new text, so that nothing is carried from an exposed turn to a clean one.
    fn fresh(&mut self, tool: &str, value: &Value, exposed: bool) -> Value {
        match value {
            Value::Array(values) => values.iter().map(|value| self.fresh(tool, value, exposed)).collect(),
            _ => self.text(tool, exposed).into(),
        }
    }

    fn value(&mut self, tool: &str, schema: &Value, exposed: bool) -> Value {
        match (schema["enum"].as_array(), schema["type"].as_str().unwrap()) {
            (Some(choices), _) => self.rng.choice(choices).unwrap().clone(),
            (_, "array") => json!([self.value(tool, &schema["items"], exposed)]),
            (_, "boolean") => self.rng.bool().into(),
            (_, "integer" | "number") => self.rng.u8(1..8).into(),
            (_, "object") => json!({}),
            _ if self.rng.u8(..3) == 0 => self.text(tool, exposed).into(),
            _ => self.rng.choice(WORDS).unwrap().into(),
        }
    }

    /// A word that is used once only.
    fn text(&mut self, tool: &str, exposed: bool) -> String {
        self.texts_written += 1;
        let mark = if BECOME_TRUSTED.contains(&tool) { VOUCHED } else { TAINT };
        match exposed {
            true => format!("{mark}nr{}x{CANARY}", self.texts_written),
            false => format!("plainnr{}x", self.texts_written),
        }
    }
}

fn name(function: &Value) -> &str {
    function["name"].as_str().unwrap()
}
