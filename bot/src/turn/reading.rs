//! What a model's answer amounts to. This is where its text is cleaned.

use butler_core::conversation::{Call, Entry, Step, Turn};
use butler_core::{Kind, Text, unguessable};
use serde_json::Value;

use super::refusal::is_refusal;
use crate::model::{Answer, Ending, ToolSpec, without_thinking};

const PRINTED_CALL: &str = "Your last answer was a broken tool call, or one written out as text, so nothing ran. \
Call the tool properly, or answer in plain words.";
const SAID_NOTHING: &str = "Your last answer was empty. Answer the member.";
const MOST_CORRECTIONS: usize = 2;
const MOST_CALLS: usize = 100;
const CALL_MARKUP: [&str; 7] =
    ["<tool_call", "</tool_call", "[tool_calls]", "<function=", "<function_call", "<|python_tag|>", "<|tool"];

pub enum Reading {
    Calls(Step),
    Reply {
        text: Text,
        cut: bool,
    },
    Refusal(Text),
    /// Unusable, and the model gets this note and another try.
    Slip(&'static str),
    Hopeless,
}

pub fn is_correction(note: &str) -> bool {
    [PRINTED_CALL, SAID_NOTHING].contains(&note)
}

impl Reading {
    pub fn of(answer: Answer, turn: &Turn, tools: &[ToolSpec]) -> Self {
        // A small model may go on to write the tool's side of the conversation too.
        let said = &answer.said().split("<tool_response").next().unwrap_or_default().trim().to_owned();
        let Answer { step, ending, .. } = answer;
        let text = Text::new(turn.kind(), said);
        let slip = |correction| {
            let so_far =
                turn.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Note(note) if is_correction(note)));
            if so_far.count() < MOST_CORRECTIONS { Self::Slip(correction) } else { Self::Hopeless }
        };
        if ending == Ending::Refused || (step.calls.is_empty() && is_refusal(said, turn.kind())) {
            Self::Refusal(text)
        } else if step.calls.len() > MOST_CALLS {
            slip(PRINTED_CALL)
        } else if !step.calls.is_empty() {
            Self::Calls(Step {
                text: text.as_str().to_owned(),
                calls: tidy(step.calls, turn),
                reasoning: step.reasoning,
            })
        } else if ending == Ending::BrokenCall || is_printed_call(said, tools) {
            slip(PRINTED_CALL)
        } else if text.is_empty() && !has_shown_something(turn) {
            slip(SAID_NOTHING)
        } else {
            Self::Reply { text, cut: ending == Ending::Cut }
        }
    }
}

/// The part of an unfinished answer that may be shown: whole words, and nothing that may yet turn
/// out to be a tool call.
pub fn draft(so_far: &str, kind: Kind, tools: &[ToolSpec]) -> Option<Text> {
    let (words, _) = without_thinking(so_far).rsplit_once(|c: char| c.is_whitespace() || "，。".contains(c))?;
    let is_prose = !words.starts_with(['{', '[', '<', '`']) && !is_printed_call(words, tools);
    is_prose.then(|| Text::new(kind, words))
}

fn is_printed_call(text: &str, tools: &[ToolSpec]) -> bool {
    let lower = text.to_lowercase();
    let bare = lower.trim_start_matches("```json").trim_start_matches(['`', '[', '\n', ' ']);
    let has_arguments = lower.contains("\"arguments\"") || lower.contains("\"parameters\"");
    let names = |tool: &ToolSpec| {
        let called = bare.strip_prefix(&tool.name).is_some_and(|rest| rest.starts_with(['(', '{']));
        called || (has_arguments && lower.contains(&format!("\"{}\"", tool.name)))
    };
    CALL_MARKUP.iter().any(|markup| lower.contains(markup)) || tools.iter().any(names)
}

/// After a card or a receipt, saying nothing more is a fine answer.
fn has_shown_something(turn: &Turn) -> bool {
    turn.entries.iter().any(|(_, entry)| matches!(entry, Entry::Result { shown: true, .. }))
}

/// Cleans the arguments, and gives each call an id and a name that every provider accepts back.
fn tidy(mut calls: Vec<Call>, turn: &Turn) -> Vec<Call> {
    let plain = |name: &str| {
        name.chars().filter(|c| c.is_ascii_alphanumeric() || "_-".contains(*c)).take(64).collect::<String>()
    };
    let mut ids: Vec<_> = turn.steps().flat_map(|(_, step)| &step.calls).map(|call| call.id.clone()).collect();
    for call in &mut calls {
        call.id =
            Some(plain(&call.id)).filter(|id| !id.is_empty() && !ids.contains(id)).unwrap_or_else(unguessable::<6>);
        call.tool = Some(plain(&call.tool)).filter(|tool| !tool.is_empty()).unwrap_or_else(|| "unnamed".into());
        ids.push(call.id.clone());
        clean_strings(&mut call.arguments);
    }
    calls
}

fn clean_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = Text::new(Kind::Outside, text).as_str().to_owned(),
        Value::Array(values) => values.iter_mut().for_each(clean_strings),
        Value::Object(fields) => fields.values_mut().for_each(clean_strings),
        _ => {}
    }
}
