//! What a turn is made of.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Turn;
use crate::{Kind, Rich, Text, unguessable};

/// How much of a turn comes back when it is reopened.
const TRANSCRIPT_CHARS: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The program's own sentence, such as the date and the speaker.
    Note(String),
    /// What the member typed.
    Words(Text),
    /// Something that came with the message. `label` is the program's own words for it.
    Data {
        label: String,
        block: Block,
    },
    /// A picture, by the id of its upload. It is outside text like any other.
    Picture(i64),
    Step(Step),
    Result {
        call: String,
        tool: String,
        block: Block,
        /// Whether the call put a card or a receipt in the chat.
        shown: bool,
    },
    /// Goes under the turn's reply, as sources do. No model sees it.
    Footer(Rich),
}

impl Entry {
    pub fn data(label: &str, text: Text) -> Self {
        Self::Data { label: label.to_owned(), block: Block::new(text) }
    }

    /// What a person would call a line of the conversation.
    pub fn said(&self) -> Option<&str> {
        match self {
            Self::Words(words) => Some(words.as_str()),
            Self::Step(step) if step.calls.is_empty() => Some(&step.text),
            _ => None,
        }
    }

    pub(crate) fn result(call: &Call, text: Text, shown: bool) -> Self {
        Self::Result { call: call.id.clone(), tool: call.tool.clone(), block: Block::new(text), shown }
    }
}

/// Text for a prompt. Its fence is stored with it, so that the prompt is the same after a restart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub(super) text: Text,
    fence: String,
}

impl Block {
    fn new(text: Text) -> Self {
        let fence = if text.kind() == Kind::Outside { unguessable::<8>() } else { String::new() };
        Self { text, fence }
    }

    pub fn kind(&self) -> Kind {
        self.text.kind()
    }

    /// For a person. A model gets [`Self::for_prompt`].
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    pub fn for_prompt(&self) -> String {
        let (text, fence) = (self.text.as_str(), &self.fence);
        match self.kind() {
            Kind::Outside => format!("<outside-text-{fence}>\n{text}\n</outside-text-{fence}>"),
            _ => text.to_owned(),
        }
    }
}

/// One answer from the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    pub calls: Vec<Call>,
    /// Signed reasoning that the provider wants back while the turn lasts.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub reasoning: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub tool: String,
    /// An object, or whatever the model sent in its place.
    pub arguments: Value,
}

/// What a turn said and read, for a later turn that asks for it.
pub fn transcript(turn: &Turn) -> Text {
    let lines = turn.entries.iter().filter_map(|(_, entry)| match entry {
        Entry::Words(words) => Some(format!("The member wrote: {}", words.as_str())),
        Entry::Data { label, block } => Some(format!("{label}: {}", block.text.as_str())),
        Entry::Result { tool, block, .. } => Some(format!("{tool} returned: {}", block.text.as_str())),
        Entry::Step(step) => {
            let calls = step.calls.iter().map(|call| format!("You called {} with {}", call.tool, call.arguments));
            let said = (!step.text.is_empty()).then(|| format!("You wrote: {}", step.text));
            Some(said.into_iter().chain(calls).collect::<Vec<_>>().join("\n"))
        }
        Entry::Note(_) | Entry::Picture(_) | Entry::Footer(_) => None,
    });
    let whole = lines.collect::<Vec<_>>().join("\n");
    let surplus = whole.chars().count().saturating_sub(TRANSCRIPT_CHARS);
    Text::stored(turn.kind(), whole.chars().skip(surplus).collect())
}
