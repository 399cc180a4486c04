//! Setting, snoozing, moving and cancelling a reminder.

use anyhow::{Result, ensure};
use butler_core::{Applied, Change, Effect, Permit, Problem, Rich, Role, say};
use serde::{Deserialize, Serialize};

use super::reminder::{PENDING, Reminder, second};
use crate::names::folded;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "a change is boxed as soon as it is proposed")]
pub enum Alteration {
    Set(Reminder),
    /// Quietens reminder `id`, and sets a single copy of it.
    Snooze {
        id: i64,
        copy: Reminder,
    },
    Move {
        id: i64,
        before: Reminder,
        after: Reminder,
    },
    Cancel {
        id: i64,
        before: Reminder,
    },
}

impl Change for Alteration {
    /// Words that reach another person, and a reminder that will not come, are more than a note to self.
    fn effect(&self) -> Effect {
        match self {
            Self::Cancel { .. } => Effect::Write("reminder-cancel"),
            Self::Set(new) | Self::Move { after: new, .. } if new.whom.is_some() => Effect::Write("reminder-others"),
            Self::Set(_) | Self::Move { .. } | Self::Snooze { .. } => Effect::Note,
        }
    }

    /// A member's own reminder is private, so its card stays with them.
    fn approver(&self) -> Role {
        match self {
            Self::Cancel { before, .. } if before.is_private() => Role::Child,
            _ => Role::Adult,
        }
    }

    fn describe(&self) -> Rich {
        match self {
            Self::Set(new) => say!("reminder-set", reminder = new.show()),
            Self::Snooze { copy, .. } => say!("reminder-snooze", reminder = copy.show()),
            Self::Move { before, after, .. } => {
                say!("reminder-move", reminder = before.show()).line("→ ").append(after.timing.show())
            }
            Self::Cancel { before, .. } => say!("reminder-cancel", reminder = before.show()),
        }
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        Ok(Applied::Undoable(match self.clone() {
            Self::Set(new) => Self::Cancel { id: set(permit, &new)?, before: new },
            Self::Snooze { id, copy } => {
                permit.execute("UPDATE reminders SET nag_at = NULL WHERE id = ?", [id])?;
                Self::Cancel { id: set(permit, &copy)?, before: copy }
            }
            Self::Move { id, after, .. } => {
                let before = cancel(permit, id)?;
                Self::Move { id: set(permit, &after)?, before: after, after: before }
            }
            Self::Cancel { id, .. } => Self::Set(cancel(permit, id)?),
        }))
    }

    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        let (Self::Set(new), Self::Set(old)) = (self, earlier) else { return false };
        new.to == old.to && folded(new.text.as_str()) == folded(old.text.as_str())
    }
}

fn set(permit: &Permit, new: &Reminder) -> Result<i64> {
    let sql = "SELECT id FROM reminders WHERE due = ? AND text = ?";
    for id in permit.rows(sql, (second(&new.timing.next), new.text.as_str()), |row| row.get(0))? {
        ensure!(Reminder::load(permit, id)? != *new, Problem(say!("reminder-twice")));
    }
    new.insert(permit)
}

/// Returns the reminder as it stood.
fn cancel(permit: &Permit, id: i64) -> Result<Reminder> {
    let sql = format!("UPDATE reminders SET due = NULL, nag_at = NULL WHERE id = ? AND ({PENDING})");
    ensure!(permit.execute(&sql, [id])? > 0, Problem(say!("reminder-over")));
    Reminder::load(permit, id)
}
