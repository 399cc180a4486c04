//! Work that no member's message began: a standing job's run, or a change that code proposes.

use anyhow::Result;

use super::card::{Card, Item, State};
use super::{Errand, Gate, Permit};
use crate::conversation::{self, Entry, Turn};
use crate::{Change, Chat, Member, Text, Tx};

impl Gate {
    /// Puts changes that code has worked out, as from an uploaded file, on a card with no model
    /// call. `tool` names the tool, listed or not, whose kind of change they are.
    pub fn propose<C: Change>(&self, tx: &Tx, turn: &Turn, member: &Member, tool: &str, changes: &[C]) -> Result<()> {
        let items = changes.iter().map(|change| Item::new(tool, change)).collect::<Result<_>>()?;
        Card::show(self, tx, turn, member, turn.kind(), State::Pending, items).map(drop)
    }
}

/// Begins a run of a job that was approved on a card. The run sees no earlier conversation, and
/// whatever it proposes waits on a card. If it fails it says nothing: its state tells the caller.
pub fn begin_job(permit: &Permit, chat: Chat, member: i64, note: String, task: Text) -> Result<Turn> {
    let mut turn = Turn::begin(permit, chat, Some(member), permit.now(), conversation::State::Open)?;
    permit.execute("UPDATE turns SET unattended = 1 WHERE id = ?", [turn.id])?;
    turn.unattended = true;
    turn.add(permit, Entry::Note(note))?;
    turn.add(permit, Entry::data("The job", task))?;
    Ok(turn)
}

/// Has a job's run begin with the errand that its card showed, such as its frozen question.
pub fn begin_job_errand(permit: &Permit, turn: &Turn, tool: &str, change: &impl Change) -> Result<()> {
    Errand::begin(permit, turn, None, &Item::new(tool, change)?, change.describe())
}
