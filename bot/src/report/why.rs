//! `/why`: what the chat's last turn read, proposed and ran.
//!
//! It tells of this chat only. In a group it adds no text that the group has not been shown, so it
//! names the tools that were read with, and leaves out what they were asked and what they returned.

use anyhow::{Context, Result};
use butler_core::audit::{self, Logged};
use butler_core::conversation::{Entry, State, Turn};
use butler_core::{Command, Kind, Post, Problem, Reader, Rich, Text, say, shorten};
use jiff::SignedDuration;

use super::{Names, bullets};
use crate::refusals::{show_trigger, trigger};

const LONGEST_LINE: usize = 200;
/// A message's date is Telegram's, and an event's is this machine's.
const CLOCKS_DIFFER: SignedDuration = SignedDuration::from_hours(24);

pub fn command() -> Command {
    Command::new("why", |permit, ask, _| {
        let turn = Turn::latest(permit, ask.chat)?.with_context(|| Problem(say!("why-nothing")))?;
        Post::plain(explain(permit, &turn)?).send(permit, ask.chat).map(drop)
    })
}

fn explain(db: &Reader, turn: &Turn) -> Result<Rich> {
    let events = audit::since(db, turn.sent.min(db.now()) - CLOCKS_DIFFER);
    let own = events.filter(|event| event.as_ref().map_or(true, |event| event.turn() == Some(turn.id)));
    let (mut events, names) = (own.collect::<Result<Vec<_>>>()?, Names::of(db)?);
    events.reverse();
    let named = |name: &'static str| events.iter().filter(move |event| event.event == name);
    let model = named("turn").next_back().and_then(|event| event.model.as_deref());
    let about = [
        model.map(|model| Rich::from(&Text::line(Kind::Household, model))),
        (turn.state != State::Done).then(|| say!(&format!("report-state-{}", turn.state.name()))),
    ];
    let change = |event: &Logged| Rich::from(&Text::line(Kind::Outside, &shorten(&event.summary, LONGEST_LINE)));
    let proposed = named("proposed").map(|card| change(card).own(" — ").append(fate(card, &events, &names)));
    let ran = named("ran").map(|event| change(event).own(" — ").append(names.approver(&event.approved_by)));
    let alerts = named("injection").count();
    let footers = turn.entries.iter().filter_map(|(_, entry)| match entry {
        Entry::Footer(footer) => Some(footer.clone()),
        _ => None,
    });
    Ok(Rich::marked(say!("why-heading"))
        .line(Rich::joined(" · ", about.into_iter().flatten()))
        .paragraph(section(say!("why-read"), read(turn)))
        .paragraph(section(say!("why-proposed"), proposed.collect()))
        .paragraph(section(say!("why-ran"), ran.collect()))
        .paragraph(if turn.kind() == Kind::Outside { say!("why-exposed") } else { say!("why-clean") })
        .line(if alerts > 0 { say!("why-alerts", count = alerts) } else { Rich::default() })
        .paragraph(Rich::joined("\n\n", footers)))
}

fn read(turn: &Turn) -> Vec<Rich> {
    let marked = |line: Rich, is_outside| if is_outside { line.own(" — ").append(say!("why-outside")) } else { line };
    let mut opening = turn.entries.iter().take_while(|(_, entry)| !matches!(entry, Entry::Step(_)));
    let mut lines = vec![
        marked(show_trigger(Some(trigger(turn))), opening.any(|(kind, _)| *kind == Kind::Outside)),
        if turn.unattended { say!("why-facts") } else { say!("why-context") },
    ];
    let calls = turn.steps().flat_map(|(kind, step)| step.calls.iter().map(move |call| (kind, call)));
    lines.extend(calls.filter_map(|(kind, call)| {
        let block = turn.entries.iter().find_map(|(_, entry)| match entry {
            Entry::Result { call: id, block, shown: false, .. } if *id == call.id => Some(block),
            _ => None,
        })?;
        let is_shown = !turn.chat.is_group() && call.arguments.as_object().is_some_and(|fields| !fields.is_empty());
        let asked = if is_shown { format!("{} {}", call.tool, call.arguments) } else { call.tool.clone() };
        let mut line = Rich::verbatim(&Text::line(kind, &shorten(&asked, LONGEST_LINE)));
        if block.for_prompt().starts_with("Not done.") {
            line = line.own(" — ").append(say!("why-failed"));
        }
        Some(marked(line, block.kind() == Kind::Outside))
    }));
    lines
}

/// What has become of a card.
fn fate(card: &Logged, events: &[Logged], names: &Names) -> Rich {
    let last = events.iter().rfind(|event| event.card == card.card).unwrap_or(card);
    match (last.event.as_str(), last.member) {
        (decision @ ("approved" | "denied" | "undone"), Some(member)) => {
            say!(&format!("report-{decision}"), name = names.member(member))
        }
        ("replaced", _) => say!("card-replaced"),
        _ => say!("why-undecided"),
    }
}

fn section(heading: Rich, lines: Vec<Rich>) -> Rich {
    if lines.is_empty() {
        return Rich::default().heading(heading).line(say!("why-none"));
    }
    bullets(heading, lines.into_iter())
}
