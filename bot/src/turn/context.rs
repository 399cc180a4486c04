//! Builds the prompt. Every turn starts clean: earlier outside text appears only as stubs.

use anyhow::Result;
use butler_core::conversation::{Entry, State, Step, Turn};
use butler_core::{Kind, Member, Reader, shorten};
use butler_household::memory;

use super::{Identity, reading};
use crate::model::{Message, Prompt, ToolSpec};

/// With the fixed prompt and a report, this leaves room in a context of 8,000 tokens.
const HISTORY_BYTES: usize = 9_000;
/// History is dropped this many turns at a time, so that a cached prefix is seldom spoiled.
const STRIDE: i64 = 8;

/// All that comes before the turn's own entries. It is gathered once, so it cannot shift mid-turn.
pub struct Setting {
    system: String,
    messages: Vec<Message>,
}

impl Setting {
    pub fn gather(db: &Reader, identity: &Identity, turn: &Turn, member: &Member) -> Result<Self> {
        let mut messages = if turn.unattended { Vec::new() } else { history(db, turn)? };
        if let Some(facts) = memory::recall(db, member, turn.chat, &turn.words())? {
            messages.push(Message::User(format!("Facts that you keep:\n{}", facts.as_str())));
        }
        Ok(Self { system: identity.system_text(), messages })
    }

    pub fn prompt<'a>(&self, turn: &Turn, tools: &'a [ToolSpec]) -> Prompt<'a> {
        let own = turn.entries.iter().filter_map(|(_, entry)| message(entry));
        Prompt { system: self.system.clone(), tools, messages: self.messages.iter().cloned().chain(own).collect() }
    }
}

fn message(entry: &Entry) -> Option<Message> {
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

fn history(db: &Reader, turn: &Turn) -> Result<Vec<Message>> {
    let (mut turns, mut bytes) = (Vec::new(), 0);
    for number in (1..turn.number).rev() {
        let Some(earlier) = Turn::numbered(db, turn.chat, number)?.filter(|turn| turn.state != State::Fresh) else {
            break;
        };
        let messages = recollect(&earlier);
        // Even a turn that is left out counts a little, so that the walk back is bounded.
        bytes += 1 + messages.iter().map(Message::size).sum::<usize>();
        if bytes > HISTORY_BYTES {
            let start = (number / STRIDE + 1) * STRIDE;
            if turn.number - start >= STRIDE / 2 {
                turns.retain(|(number, _)| *number >= start);
            } else if turns.is_empty() {
                turns.push((number, outline(&earlier, messages)));
            }
            break;
        }
        turns.push((number, messages));
    }
    Ok(turns.into_iter().rev().flat_map(|(_, messages)| messages).collect())
}

/// An earlier turn as later ones see it: only what was written before it read any outside text.
fn recollect(turn: &Turn) -> Vec<Message> {
    if turn.state == State::Refused {
        return Vec::new();
    }
    let clean: Vec<_> =
        turn.entries.iter().filter(|(kind, _)| *kind != Kind::Outside).map(|(_, entry)| entry).collect();
    let is_answered = |id: &str| clean.iter().any(|entry| matches!(entry, Entry::Result { call, .. } if call == id));
    let (mut messages, mut set_aside) = (Vec::new(), None);
    for entry in &clean {
        match entry {
            Entry::Step(step) if !step.calls.iter().all(|call| is_answered(&call.id)) => set_aside = Some(step),
            Entry::Step(step) => {
                messages.push(Message::Assistant(Step { reasoning: Default::default(), ..step.clone() }))
            }
            Entry::Result { .. } if set_aside.is_some() => {}
            Entry::Note(note) if reading::is_correction(note) => {}
            other => messages.extend(message(other)),
        }
    }
    if turn.kind() == Kind::Outside {
        messages.push(stub(turn, set_aside));
    }
    if turn.state == State::Stopped {
        messages.push(Message::User("That request was stopped.".into()));
    }
    messages
}

/// Written from clean parts only: the program's label, or the calls made before anything was read.
fn stub(turn: &Turn, step: Option<&Step>) -> Message {
    let first_outside = turn.entries.iter().find(|(kind, _)| *kind == Kind::Outside);
    let what = match (first_outside, step) {
        (Some((_, Entry::Data { label, .. })), _) => label.clone(),
        (_, step) => {
            let calls =
                step.iter().flat_map(|step| &step.calls).map(|call| format!("{} {}", call.tool, call.arguments));
            format!("You called {}", shorten(&calls.collect::<Vec<_>>().join(" and "), 600))
        }
    };
    let rest = if turn.member.is_some() { "What you read and your answer are" } else { "Its text is" };
    Message::User(format!("{what}. {rest} set aside as number {}, which the reopen tool shows.", turn.number))
}

/// The gist of a turn that is too large to keep whole: what was asked, and how the answer began.
fn outline(turn: &Turn, messages: Vec<Message>) -> Vec<Message> {
    let gist = messages.into_iter().filter_map(|message| match message {
        Message::User(text) => Some(Message::User(shorten(&text, 1_000))),
        Message::Assistant(step) if step.calls.is_empty() => {
            Some(Message::Assistant(Step { text: shorten(&step.text, 1_500), ..step }))
        }
        _ => None,
    });
    let note = format!("That was shortened. The reopen tool shows more of it as number {}.", turn.number);
    gist.take(6).chain([Message::User(note)]).collect()
}
