//! Builds the prompt: what never changes first, so that caches stay warm, and the newest message last.

use anyhow::Result;
use butler_core::conversation::{Entry, Turn};
use butler_core::{Member, Reader};
use butler_household::memory;

use super::history::History;
use crate::butler::Butler;
use crate::model::{Message, Prompt, ToolSpec};
use crate::skills;

/// All that comes before the turn's own entries. It is gathered once, so it cannot shift mid-turn.
pub struct Setting {
    system: String,
    messages: Vec<Message>,
}

impl Setting {
    pub fn gather(db: &Reader, butler: &Butler, turn: &Turn, member: &Member) -> Result<Self> {
        let mut messages =
            if turn.unattended { Vec::new() } else { History::before(db, turn.chat, turn.number)?.messages() };
        let words = turn.words();
        if let Some(facts) = memory::recall(db, member, turn.chat, &words)? {
            messages.push(Message::User(format!("Facts that you keep:\n{}", facts.as_str())));
        }
        if butler.has_tool(skills::READING_TOOL) {
            messages.extend(skills::beside(&butler.skills, db, &words)?.map(Message::User));
        }
        Ok(Self { system: butler.identity.system_text(), messages })
    }

    pub fn prompt<'a>(&self, turn: &Turn, tools: &'a [ToolSpec]) -> Prompt<'a> {
        let own = turn.entries.iter().filter_map(|(_, entry)| message(entry));
        Prompt { system: self.system.clone(), tools, messages: self.messages.iter().cloned().chain(own).collect() }
    }
}

pub fn message(entry: &Entry) -> Option<Message> {
    Some(match entry {
        Entry::Note(note) => Message::User(note.clone()),
        Entry::Words(words) => Message::User(words.as_str().to_owned()),
        Entry::Data { label, block } => Message::User(format!("{label}:\n{}", block.for_prompt())),
        Entry::Step(step) => Message::Assistant(step.clone()),
        Entry::Result { call, tool, block, .. } => {
            Message::Result { call: call.clone(), tool: tool.clone(), text: block.for_prompt() }
        }
        Entry::Footer(_) => return None,
    })
}
