//! Earlier turns as later ones see them. Every turn starts clean: outside text, and whatever was
//! written under it, appears only as a stub.

use anyhow::Result;
use butler_core::conversation::{Entry, State, Step, Summary, Turn};
use butler_core::{Chat, Kind, Reader, shorten};

use super::context::message;
use super::reading;
use crate::model::Message;
use crate::skills;

/// With the fixed prompt, a summary and a report, this still fits a context of 8,000 tokens.
const MOST_BYTES: usize = 11_000;
/// A turn larger than this is kept in outline.
const LARGEST_TURN_BYTES: usize = 5_000;

/// The chat's summary, and the turns since, oldest first, as far back as there is room.
pub struct History {
    pub summary: Option<Summary>,
    pub turns: Vec<(i64, Vec<Message>)>,
}

impl History {
    pub fn before(db: &Reader, chat: Chat, number: i64) -> Result<Self> {
        let summary = Summary::of(db, chat)?.filter(|summary| summary.upto < number);
        let (mut turns, mut bytes) = (Vec::new(), 0);
        for number in (summary.as_ref().map_or(0, |summary| summary.upto) + 1..number).rev() {
            let Some(turn) = Turn::numbered(db, chat, number)? else { break };
            let messages = recollect(&turn);
            let messages = if size(&messages) > LARGEST_TURN_BYTES { outline(&turn, messages) } else { messages };
            bytes += size(&messages);
            if bytes > MOST_BYTES {
                break;
            }
            turns.push((number, messages));
        }
        turns.reverse();
        Ok(Self { summary, turns })
    }

    pub fn messages(self) -> Vec<Message> {
        let summary = self.summary.filter(|summary| !summary.text.is_empty());
        let summary = summary.map(|summary| Message::User(format!("Earlier in this chat:\n{}", summary.text.as_str())));
        summary.into_iter().chain(self.turns.into_iter().flat_map(|(_, messages)| messages)).collect()
    }
}

/// Even a turn that is left out counts a little, so that the walk back is bounded.
pub fn size(messages: &[Message]) -> usize {
    8 + messages.iter().map(Message::size).sum::<usize>()
}

/// Only what was written before the turn read any outside text.
fn recollect(turn: &Turn) -> Vec<Message> {
    // In a group, an earlier turn may still be waiting to be taken.
    if matches!(turn.state, State::Refused | State::Open) {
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
            // The skill may have been edited or switched off since.
            Entry::Result { call, tool, .. } if tool == skills::READING_TOOL => {
                messages.push(Message::Result {
                    call: call.clone(),
                    tool: tool.clone(),
                    text: "Read it again if you need it.".into(),
                });
            }
            Entry::Note(note) if reading::is_correction(note) => {}
            other => messages.extend(message(other)),
        }
    }
    if turn.kind() == Kind::Outside {
        messages.push(stub(turn, set_aside));
    }
    if turn.state == State::Stopped {
        messages.push(Message::User("That request was stopped.".into()));
    } else if turn.state == State::Failed && turn.unattended {
        messages.push(Message::User("That run of the job failed.".into()));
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
    gist.rev().take(3).collect::<Vec<_>>().into_iter().rev().chain([Message::User(note)]).collect()
}
