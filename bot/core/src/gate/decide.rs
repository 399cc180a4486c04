//! What a tap on a card or receipt does. No model takes part.

use anyhow::{Context, Result, bail, ensure};

use super::card::{Card, State, approver};
use super::{Errand, Gate, Permit, grants};
use crate::audit::Event;
use crate::conversation::{self, Entry, Turn, transcript};
use crate::{Member, Post, Pressed, Problem, Rich, Role, Tx, say};

impl Gate {
    pub(super) fn decide(&self, tx: &Tx, member: &Member, pressed: &Pressed) -> Result<Rich> {
        let mut card = Card::load(tx, pressed.post)?.with_context(|| Problem(say!("button-gone")))?;
        // What running a card takes is checked in `approve`. The rest is open to whoever asked for it.
        let own = card.proposer == member.id
            && (matches!(pressed.verb, "deny" | "undo") || !Turn::load(tx, card.turn)?.chat.is_group());
        member.must_be(if own { Role::Child } else { Role::Adult })?;
        let expired = tx.now().as_second() >= card.expires;
        match (card.state, pressed.verb) {
            (State::Pending, _) if expired => card.state = State::Expired,
            (State::Pending, "tick") => {
                let item = pressed.argument.parse().ok().and_then(|index: usize| card.items.get_mut(index));
                item.context("a tick button names no item")?.ticked ^= true;
                card.save(self, tx)?;
                return Ok(Rich::default());
            }
            (State::Pending, "approve") => self.approve(tx, member, &mut card)?,
            (State::Pending, "always") => {
                member.must_be(Role::Owner)?;
                card.granted = card.grantable(self)?;
                card.granted.iter().try_for_each(|scope| grants::make(tx, member, scope, card.turn))?;
                self.approve(tx, member, &mut card)?;
            }
            (State::Pending, "deny") => self.close(tx, member, &mut card, State::Denied, "denied")?,
            (State::Expired | State::Replaced, "renew") => {
                if card.state == State::Replaced {
                    card.items.iter_mut().for_each(|item| item.ticked = true);
                }
                card.state = State::Pending;
                card.start_clock(tx);
            }
            (State::Ran, "undo") => self.undo(tx, member, &mut card)?,
            _ => bail!(Problem(card.heading())),
        }
        card.save(self, tx)?;
        Ok(card.heading())
    }

    fn approve(&self, tx: &Tx, member: &Member, card: &mut Card) -> Result<()> {
        ensure!(card.ticked().next().is_some(), Problem(say!("card-nothing-ticked")));
        member.must_be(approver(self, card.kind, &card.items)?)?;
        let permit = Permit::new(tx, Some(card.proposer));
        let mut errands = Vec::new();
        for item in card.items.iter_mut().filter(|item| item.ticked) {
            if item.run(self, &permit, card.turn, member.id.into())? {
                errands.push(item.clone());
            }
        }
        self.close(tx, member, card, State::Ran, "approved")?;
        if !errands.is_empty() {
            let turn = resume(tx, card)?;
            for item in &errands {
                Errand::begin(&permit, &turn, None, item, item.decode(self)?.describe())?;
            }
        }
        Ok(())
    }

    fn undo(&self, tx: &Tx, member: &Member, card: &mut Card) -> Result<()> {
        let permit = Permit::new(tx, Some(member.id));
        for item in card.items.iter_mut().rev() {
            let Some(undo) = &item.undo else { continue };
            let undo = (self.tool(&item.tool)?.decode)(undo)?;
            item.trouble = Problem::sift(tx.attempt(|| undo.apply(&permit)))?.err();
        }
        self.close(tx, member, card, State::Undone, "undone")
    }

    /// Records the decision on the card, in the log, and in the conversation.
    fn close(&self, tx: &Tx, member: &Member, card: &mut Card, state: State, event: &str) -> Result<()> {
        card.state = state;
        card.decided_by = Some(member.name.clone());
        let listing = card.listing(self)?;
        let logged = Event::new(event, listing.plain().as_str()).during(card.turn).with("card", card.post);
        logged.with("member", member.id).with("proposedBy", card.proposer).log(tx)?;
        let label = format!("A card was {event} by {}", member.name.as_str());
        let chat = Turn::load(tx, card.turn)?.chat;
        if card.referred_by.is_some() {
            Post::plain(card.heading().line(listing.clone())).send(tx, chat)?;
        }
        conversation::note(tx, chat, &label, &listing)
    }
}

/// A turn that carries on from the one that proposed `card`, once its errands are back.
fn resume(tx: &Tx, card: &Card) -> Result<Turn> {
    let earlier = Turn::load(tx, card.turn)?;
    let mut turn = Turn::begin(tx, earlier.chat, Some(card.proposer), tx.now(), conversation::State::Open)?;
    if earlier.unattended {
        turn.leave_unattended(tx)?;
    }
    turn.add(tx, Entry::Note("What you proposed was approved. Answer the member from its result.".into()))?;
    turn.add(tx, Entry::data("The conversation that led to it", transcript(&earlier)))?;
    Ok(turn)
}
