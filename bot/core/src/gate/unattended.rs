//! Work that no member's message began: a standing job's run, or a change that code proposes.

use anyhow::Result;

use super::card::{Card, Item, State};
use super::{Errand, Gate, Permit};
use crate::conversation::{self, Entry, Turn};
use crate::{Ask, Change, Chat, Kind, Member, Post, Problem, Text, Tx};

impl Gate {
    /// Puts changes that code has worked out, as from an uploaded file, on a card with no model
    /// call. `tool` names the tool, listed or not, whose kind of change they are.
    pub fn propose<C: Change>(&self, tx: &Tx, turn: &Turn, member: &Member, tool: &str, changes: &[C]) -> Result<()> {
        let items = changes.iter().map(|change| Item::new(tool, change)).collect::<Result<_>>()?;
        Card::show(self, tx, turn, member, Kind::Outside, State::Pending, items).map(drop)
    }

    /// As [`Self::propose`], for what `work` makes of outside text. The member is told of a problem.
    pub fn propose_from<C: Change>(
        &self,
        tx: &Tx,
        turn: &Turn,
        member: &Member,
        tool: &str,
        work: impl FnOnce(&Ask) -> Result<Vec<C>>,
    ) -> Result<()> {
        let changes =
            match Problem::sift(work(&Ask { kind: Kind::Outside, ..self.own_act(tx, member, turn.chat, "") }))? {
                Ok(changes) => changes,
                Err(reason) => return Post::plain(reason).send(tx, turn.chat).map(drop),
            };
        self.propose(tx, turn, member, tool, &changes)
    }
}

/// Begins a run of a job that was approved on a card. The run sees no earlier conversation, and
/// whatever it proposes waits on a card. If it fails it says nothing: its state tells the caller.
pub fn begin_job(permit: &Permit, chat: Chat, member: i64, note: String, task: Text) -> Result<Turn> {
    let mut turn = Turn::begin(permit, chat, Some(member), permit.now(), conversation::State::Open)?;
    turn.leave_unattended(permit)?;
    turn.add(permit, Entry::Note(note))?;
    turn.add(permit, Entry::data("The job", task))?;
    Ok(turn)
}

/// Has a job's run begin with the errand that its card showed, such as its frozen question.
pub fn begin_job_errand(permit: &Permit, turn: &Turn, tool: &str, change: &impl Change) -> Result<()> {
    Errand::begin(permit, turn, None, &Item::new(tool, change)?, change.describe())
}
