//! Judges the calls of one model step: answers reads, runs what may run, and puts the rest on a card.

use anyhow::{Context, Result, ensure};

use super::card::{Card, Item, State, approver};
use super::verdict::{Verdict, verdict};
use super::{Errand, Gate};
use crate::audit::Event;
use crate::conversation::{Call, Entry, Turn};
use crate::tool::{AnyChange, Outcome};
use crate::{Ask, Chat, Effect, Member, Problem, Reader, Rich, Tx, outbox};

const MOST_CHANGES: usize = 500;
const MOST_ERRANDS: usize = 4;
/// The model wrote the changes, so a long echo of them tells it nothing new.
const MOST_ECHOED: usize = 10;

/// What a step's calls have come to so far.
#[derive(Default)]
struct Tally {
    ran: Vec<Item>,
    waiting: Vec<Item>,
    errands: usize,
}

impl Tally {
    fn within_limits(&self, outcome: Outcome) -> Result<Outcome> {
        if let Outcome::Propose(changes) = &outcome {
            ensure!(!changes.is_empty(), Problem::new("That would change nothing."));
            let total = self.ran.len() + self.waiting.len() + changes.len();
            ensure!(total <= MOST_CHANGES, Problem::new(format!("The limit is {MOST_CHANGES} changes at once.")));
            let sends = changes.iter().filter(|change| matches!(change.effect(), Effect::Send | Effect::Fetch)).count();
            let fits = sends == 0 || (changes.len() == 1 && self.errands < MOST_ERRANDS);
            ensure!(fits, Problem::new(format!("The limit is {MOST_ERRANDS} look-ups at once.")));
        }
        Ok(outcome)
    }
}

/// What the first calls of a step came to. A call only reads, so it can be made before the step is judged.
#[derive(Default)]
pub struct Called(Vec<Result<Outcome>>);

impl Gate {
    /// Whether [`Self::call_ahead`] has anything to do.
    pub fn begins_slowly(&self, turn: &Turn) -> bool {
        self.slow_calls(turn).next().is_some()
    }

    /// Makes the slow calls that the turn's newest step begins with, as far as the first that proposes a change.
    /// That change may run at once, and the calls after it must then see it.
    pub fn call_ahead(&self, db: &Reader, turn: &Turn, member: &Member, offered: &[String]) -> Result<Called> {
        let words = turn.words();
        let ask = self.ask_of(db, turn, member, &words)?;
        let mut outcomes = Vec::new();
        for call in self.slow_calls(turn) {
            outcomes.push(self.call(&ask, call, offered));
            if matches!(outcomes.last(), Some(Ok(Outcome::Propose(_)))) {
                break;
            }
        }
        Ok(Called(outcomes))
    }

    /// Judges the turn's newest step. Every call gets a result, now or when its errand returns.
    /// `offered` names the tools that the turn's butler has.
    pub fn judge(&self, tx: &Tx, turn: &mut Turn, member: &Member, offered: &[String], ahead: Called) -> Result<()> {
        let words = turn.words();
        let ask = self.ask_of(tx, turn, member, &words)?;
        let (kind, calls) = (ask.kind, turn.unjudged_step().map(|(_, step)| step.calls.clone()).unwrap_or_default());
        let (mut tally, mut ahead) = (Tally::default(), ahead.0.into_iter());
        for call in &calls {
            let before = tally.ran.len() + tally.waiting.len();
            let outcome = ahead.next().unwrap_or_else(|| self.call(&ask, call, offered));
            let result = match Problem::sift(outcome.and_then(|outcome| tally.within_limits(outcome)))? {
                Err(reason) => Some(Rich::from("Not done. ").append(reason)),
                Ok(Outcome::Answer(answer)) => Some(answer),
                Ok(Outcome::Propose(changes)) => self.route(tx, &ask, turn, call, &changes, &mut tally)?,
            };
            if let Some(result) = result {
                let shown = tally.ran.len() + tally.waiting.len() > before;
                turn.add(tx, Entry::result(call, result.plain(), shown))?;
            }
        }
        if !tally.ran.is_empty() {
            Card::show(self, tx, turn, member, kind, State::Ran, tally.ran)?;
        }
        // What the member may decide stays with them, so that nothing private rides on a referred card.
        let may_decide =
            |item: &Item| approver(self, kind, std::slice::from_ref(item)).is_ok_and(|least| member.role >= least);
        let (own, referred): (Vec<_>, Vec<_>) = tally.waiting.into_iter().partition(may_decide);
        for items in [own, referred].into_iter().filter(|items| !items.is_empty()) {
            Card::show(self, tx, turn, member, kind, State::Pending, items)?;
        }
        Ok(())
    }

    /// Brings the chat's newest pending card down, and returns the turn that proposed it.
    pub fn bring_back_card(&self, tx: &Tx, chat: Chat) -> Result<Option<i64>> {
        let Some(card) = Card::newest_shown(tx, chat)? else {
            return Ok(None);
        };
        outbox::bring_down(tx, card.post)?;
        Ok(Some(card.turn))
    }

    /// A later call may depend on a change that an earlier one makes, so only the first ones count.
    fn slow_calls<'a>(&self, turn: &'a Turn) -> impl Iterator<Item = &'a Call> {
        let calls = turn.unjudged_step().into_iter().flat_map(|(_, step)| &step.calls);
        calls.take_while(|call| self.tool(&call.tool).is_ok_and(|tool| tool.is_slow))
    }

    fn ask_of<'a>(&self, db: &'a Reader, turn: &Turn, member: &'a Member, words: &'a str) -> Result<Ask<'a>> {
        let (kind, _) = turn.unjudged_step().context("the turn has no calls to judge")?;
        let now = turn.sent.to_zoned_datetime(member.zone_or(&self.zone));
        Ok(Ask { db, member, chat: turn.chat, now, kind, words, unattended: turn.unattended })
    }

    fn call(&self, ask: &Ask, call: &Call, offered: &[String]) -> Result<Outcome> {
        let unknown = || Problem::new(format!("There is no such tool. The tools are: {}.", offered.join(", ")));
        let tool = self.tool(&call.tool).ok().filter(|tool| offered.contains(&tool.name)).with_context(unknown)?;
        tool.call(ask, &call.arguments)
    }

    /// Sends each change the way of its verdict, and says what to tell the model.
    fn route(
        &self,
        tx: &Tx,
        ask: &Ask,
        turn: &Turn,
        call: &Call,
        changes: &[Box<dyn AnyChange>],
        tally: &mut Tally,
    ) -> Result<Option<Rich>> {
        self.withdraw_corrected(tx, ask, turn, changes)?;
        let (mut done, mut pending, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for change in changes {
            let mut item = Item::new(&call.tool, change.as_ref())?;
            tally.errands += usize::from(matches!(change.effect(), Effect::Send | Effect::Fetch));
            let Verdict::Run(permit) = verdict(tx, ask, change.effect())? else {
                pending.push(change.describe());
                if !tally.waiting.iter().any(|twin| twin.tool == item.tool && twin.change == item.change) {
                    tally.waiting.push(item);
                }
                continue;
            };
            let allowed_by = if matches!(change.effect(), Effect::Write(_)) { "grant" } else { "policy" };
            if item.run(self, &permit, turn.id, allowed_by.into())? {
                Errand::begin(&permit, turn, Some(call), &item, change.describe())?;
                return Ok(None);
            }
            match item.trouble.take() {
                Some(reason) => failed.push(reason),
                None => {
                    done.push(change.describe());
                    tally.ran.push(item);
                }
            }
        }
        let groups = [
            ("Done, and the member sees a receipt:", done),
            ("Not done yet. It is pending on a card, for the member to approve with a tap:", pending),
            ("Not done.", failed),
        ];
        let told = groups.into_iter().filter(|(_, lines)| !lines.is_empty()).map(|(lead, lines)| match lines.len() {
            count if count > MOST_ECHOED => Rich::from(format!("{lead} {count} changes.")),
            _ => Rich::from(lead).line(Rich::lines(lines)),
        });
        Ok(Some(Rich::lines(told)))
    }

    /// Unticks what `changes` correct on the chat's earlier cards. Outside text may not touch a
    /// card that was made without it.
    fn withdraw_corrected(&self, tx: &Tx, ask: &Ask, turn: &Turn, changes: &[Box<dyn AnyChange>]) -> Result<()> {
        let reachable = |card: &Card| card.proposer == ask.member.id && card.kind >= ask.kind && !ask.unattended;
        for mut card in Card::pending(tx, ask.chat)?.into_iter().filter(reachable) {
            let before = card.ticked().count();
            let words = turn.words_after(if card.turn == turn.id { card.entries } else { 0 });
            for item in card.items.iter_mut().filter(|item| item.ticked) {
                let Ok(earlier) = item.decode(self) else { continue };
                item.ticked = !changes.iter().any(|change| change.corrects(earlier.as_ref(), &words));
            }
            match card.ticked().count() {
                left if left == before => continue,
                0 => card.state = State::Replaced,
                _ => {}
            }
            card.save(self, tx)?;
            Event::new("replaced", "A newer request replaced a change")
                .during(card.turn)
                .with("card", card.post)
                .log(tx)?;
        }
        Ok(())
    }
}
