//! Builds the prompt: what never changes first, so that caches stay warm, and the newest message last.

use anyhow::Result;
use butler_core::conversation::{Entry, Turn};
use butler_core::{Member, Reader};
use butler_household::memory;

use super::history::History;
use crate::butler::Butler;
use crate::model::{Message, Prompt, ToolSpec};
use crate::{attachments, skills};

/// All that comes before the turn's own entries. It is gathered once, so it cannot shift mid-turn.
pub struct Setting {
    system: String,
    messages: Vec<Message>,
    /// How many of the messages are history.
    settled: usize,
}

impl Setting {
    pub fn gather(db: &Reader, butler: &Butler, turn: &Turn, member: &Member) -> Result<Self> {
        let mut messages =
            if turn.unattended { Vec::new() } else { History::before(db, turn.chat, turn.number)?.messages() };
        let (words, settled) = (turn.words(), messages.len());
        if let Some(facts) = memory::recall(db, member, turn.chat, &words)? {
            messages.push(Message::User(format!("Facts that you keep:\n{}", facts.as_str())));
        }
        if butler.has_tool(skills::READING_TOOL) {
            messages.extend(skills::beside(db, &words)?.map(Message::User));
        }
        Ok(Self { system: butler.identity.system_text(), messages, settled })
    }

    pub fn prompt<'a>(&self, db: &Reader, turn: &Turn, tools: &'a [ToolSpec]) -> Result<Prompt<'a>> {
        let mut messages = self.messages.clone();
        for (_, entry) in &turn.entries {
            messages.extend(if let Entry::Picture(upload) = entry {
                attachments::picture(db, *upload)?
            } else {
                message(entry)
            });
        }
        Ok(Prompt { system: self.system.clone(), tools, messages, settled: self.settled })
    }
}

/// What the model is sent when `turn` is next put to it.
pub fn prompt_for<'a>(db: &Reader, butler: &'a Butler, turn: &Turn, member: &Member) -> Result<Prompt<'a>> {
    Setting::gather(db, butler, turn, member)?.prompt(db, turn, &butler.tools)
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
        Entry::Picture(_) | Entry::Footer(_) => return None,
    })
}
