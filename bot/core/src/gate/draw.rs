//! How a card and its receipt read, drawn from the stored changes alone.

use anyhow::Result;

use super::Gate;
use super::card::{Card, Item, State};
use crate::{Button, Effect, Kind, Post, Rich};

/// Telegram shows about a hundred buttons. A longer card is approved or denied whole.
const MOST_TICKS: usize = 90;
const TICKS_IN_A_ROW: usize = 5;

impl Card {
    pub(super) fn draw(&self, gate: &Gate) -> Result<Post> {
        let mut body = self.heading().line(self.listing(gate)?);
        if self.state == State::Pending && self.kind == Kind::Outside {
            body = body.line("\n⚠️ Proposed after reading outside text. Approve only what you asked for.");
        }
        if !self.granted.is_empty() {
            body = body
                .line(format!("\nFrom now on, no card for {}. /grants takes that back.", self.granted.join(" or ")));
        }
        Ok(Post::live(body.at_least(self.kind), self.buttons(gate)?))
    }

    pub(super) fn heading(&self) -> Rich {
        let nothing_worked = |counts: fn(&&Item) -> bool| self.items.iter().filter(counts).all(|i| i.trouble.is_some());
        let (words, by) = match self.state {
            State::Pending => ("Approve this?", None),
            State::Expired => ("Expired, so nothing was done", None),
            State::Replaced => ("Replaced by a newer request", None),
            State::Ran if nothing_worked(|item| item.ticked) => ("Not done", None),
            State::Undone if nothing_worked(|item| item.undo.is_some()) => ("Not undone", None),
            State::Ran if self.decided_by.is_none() => ("Done", None),
            State::Ran => ("Done, approved", self.decided_by.as_ref()),
            State::Denied => ("Denied", self.decided_by.as_ref()),
            State::Undone => ("Undone", self.decided_by.as_ref()),
        };
        by.into_iter().fold(Rich::marked(words), |heading, name| heading.heading(" by ").name(name))
    }

    pub(super) fn listing(&self, gate: &Gate) -> Result<Rich> {
        let mut listing = Rich::default().at_least(self.kind);
        for (item, number) in self.items.iter().zip(1..) {
            let lead = match self.state {
                State::Pending if self.has_ticks() => format!("{} {number}. ", tick(item)),
                State::Ran | State::Undone if !item.ticked => "Left out: ".into(),
                _ => String::new(),
            };
            listing = listing.line(lead).append(item.decode(gate)?.describe());
            if let Some(trouble) = &item.trouble {
                let what = if item.undo.is_some() { "undone" } else { "done" };
                listing = listing.line(format!("⚠️ Not {what}. ")).append(trouble.clone());
            }
        }
        Ok(listing)
    }

    /// The grants that Always allow would make: none unless it would cover the whole card.
    pub(super) fn grantable(&self, gate: &Gate) -> Result<Vec<String>> {
        let mut scopes = Vec::new();
        for item in self.ticked() {
            match item.decode(gate)?.effect() {
                Effect::Write(scope) if self.kind != Kind::Outside => scopes.push(scope.to_owned()),
                _ => return Ok(Vec::new()),
            }
        }
        scopes.sort();
        scopes.dedup();
        Ok(scopes)
    }

    fn has_ticks(&self) -> bool {
        self.items.len() > 1 && (self.items.len() <= MOST_TICKS || self.ticked().count() < self.items.len())
    }

    fn buttons(&self, gate: &Gate) -> Result<Vec<Vec<Button>>> {
        let alone = |label: &str, verb: &str| vec![Button::new(label, verb, "")];
        Ok(match self.state {
            State::Pending => {
                let tickable = if self.has_ticks() { MOST_TICKS } else { 0 };
                let ticks = self.items.iter().take(tickable).enumerate();
                let ticks: Vec<_> =
                    ticks.map(|(i, item)| Button::new(format!("{} {}", tick(item), i + 1), "tick", i)).collect();
                let mut rows: Vec<_> = ticks.chunks(TICKS_IN_A_ROW).map(<[_]>::to_vec).collect();
                rows.push([alone("Approve", "approve"), alone("Deny", "deny")].concat());
                if self.for_owner && !self.grantable(gate)?.is_empty() {
                    rows.push(alone("Always allow", "always"));
                }
                rows
            }
            State::Expired => vec![alone("Renew", "renew")],
            State::Replaced => vec![alone("Bring back", "renew")],
            State::Ran if self.items.iter().any(|item| item.undo.is_some()) => vec![alone("Undo", "undo")],
            State::Ran | State::Denied | State::Undone => Vec::new(),
        })
    }
}

fn tick(item: &Item) -> char {
    if item.ticked { '☑' } else { '☐' }
}
