//! How a card and its receipt read, drawn from the stored changes alone.

use anyhow::Result;

use super::card::{Card, Item, State};
use super::{Gate, grants};
use crate::{Button, Effect, Kind, Post, Rich, say};

/// Telegram shows about a hundred buttons. A longer card is approved or denied whole.
const MOST_TICKS: usize = 90;
const TICKS_IN_A_ROW: usize = 5;

impl Card {
    pub(super) fn draw(&self, gate: &Gate) -> Result<Post> {
        let asker = self.referred_by.as_ref().map(|name| say!("card-asked-by", name = name));
        let mut body = self.heading().line(asker.unwrap_or_default()).line(self.listing(gate)?);
        if self.state == State::Pending && self.kind == Kind::Outside {
            body = body.paragraph(say!("card-exposed"));
        }
        if !self.granted.is_empty() {
            let what = Rich::joined(", ", self.granted.iter().map(|scope| grants::describe(scope)));
            body = body.paragraph(say!("card-granted", what = what));
        }
        Ok(Post::live(body.at_least(self.kind), self.buttons(gate)?))
    }

    pub(super) fn heading(&self) -> Rich {
        let nothing_worked = |counts: fn(&&Item) -> bool| self.items.iter().filter(counts).all(|i| i.trouble.is_some());
        Rich::marked(match (self.state, &self.decided_by) {
            (State::Pending, _) => say!("card-pending"),
            (State::Expired, _) => say!("card-expired"),
            (State::Replaced, _) => say!("card-replaced"),
            (State::Ran, _) if nothing_worked(|item| item.ticked) => say!("card-not-done"),
            (State::Undone, _) if nothing_worked(|item| item.undo.is_some()) => say!("card-not-undone"),
            (_, None) => say!("card-done"),
            (State::Ran, Some(name)) if self.items.iter().any(|item| item.began_errand) => {
                say!("card-under-way", name = name)
            }
            (State::Ran, Some(name)) => say!("card-approved", name = name),
            (State::Denied, Some(name)) => say!("card-denied", name = name),
            (State::Undone, Some(name)) => say!("card-undone", name = name),
        })
    }

    pub(super) fn listing(&self, gate: &Gate) -> Result<Rich> {
        let mut listing = Rich::default().at_least(self.kind);
        for (item, number) in self.items.iter().zip(1..) {
            let change = item.decode(gate)?.describe();
            listing = listing.line(match self.state {
                State::Pending if self.has_ticks() => Rich::from(format!("{} {number}. ", tick(item))).append(change),
                State::Ran | State::Undone if !item.ticked => say!("card-left-out", change = change),
                _ => change,
            });
            if let Some(trouble) = item.trouble.clone() {
                let what = if item.undo.is_some() { say!("card-not-undone") } else { say!("card-not-done") };
                listing = listing.line("⚠️ ").append(what).own(". ").append(trouble);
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
        let alone = |label: Rich, verb: &str| vec![Button::new(label, verb, "")];
        Ok(match self.state {
            State::Pending => {
                let tickable = if self.has_ticks() { MOST_TICKS } else { 0 };
                let ticks = self.items.iter().take(tickable).enumerate();
                let ticks: Vec<_> =
                    ticks.map(|(i, item)| Button::new(format!("{} {}", tick(item), i + 1), "tick", i)).collect();
                let mut rows: Vec<_> = ticks.chunks(TICKS_IN_A_ROW).map(<[_]>::to_vec).collect();
                rows.push([alone(say!("button-approve"), "approve"), alone(say!("button-deny"), "deny")].concat());
                if self.for_owner && !self.grantable(gate)?.is_empty() {
                    rows.push(alone(say!("button-always"), "always"));
                }
                rows
            }
            State::Expired => vec![alone(say!("button-renew"), "renew")],
            State::Replaced => vec![alone(say!("button-bring-back"), "renew")],
            State::Ran if self.items.iter().any(|item| item.undo.is_some()) => vec![alone(say!("button-undo"), "undo")],
            State::Ran | State::Denied | State::Undone => Vec::new(),
        })
    }
}

fn tick(item: &Item) -> char {
    if item.ticked { '☑' } else { '☐' }
}
