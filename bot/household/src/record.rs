//! What tasks, list items and memories share: a before-and-after change.

use anyhow::{Result, bail, ensure};
use butler_core::{Applied, Change, Effect, Permit, Problem, Reader, Rich, Role, say};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Record: Clone + PartialEq + Serialize + DeserializeOwned + Send + 'static {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>>;

    /// Writes the row, as a new one if `id` is `None`, and returns its id. Ids must never be reused.
    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64>;

    fn delete(permit: &Permit, id: i64) -> Result<()>;

    fn effect(edit: &Edit<Self>) -> Effect;

    fn describe(edit: &Edit<Self>) -> Rich;

    fn approver(_edit: &Edit<Self>) -> Role {
        Role::Adult
    }

    /// Whether adding `self` corrects a waiting proposal to add `earlier`.
    fn corrects(&self, earlier: &Self) -> bool;
}

/// Carries the row as it was seen, which gives the card its "before", the check that nothing has
/// changed since, and Undo.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit<R> {
    Add(R),
    Change { id: i64, before: R, after: R },
    Remove { id: i64, before: R },
}

impl<R: Record> Edit<R> {
    /// The change from `before` to `after`, or nothing if they are the same.
    pub fn between(id: i64, before: R, after: R) -> Option<Self> {
        (before != after).then_some(Self::Change { id, before, after })
    }
}

impl<R: Record> Change for Edit<R> {
    fn effect(&self) -> Effect {
        R::effect(self)
    }

    fn approver(&self) -> Role {
        R::approver(self)
    }

    fn describe(&self) -> Rich {
        R::describe(self)
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        if let Self::Change { id, before, .. } | Self::Remove { id, before } = self {
            let Some(now) = R::load(permit, *id)? else { bail!(Problem(say!("removed-meanwhile"))) };
            ensure!(now == *before, Problem(say!("changed-meanwhile")));
        }
        Ok(Applied::Undoable(match self.clone() {
            Self::Add(after) => Self::Remove { id: after.save(permit, None)?, before: after },
            Self::Change { id, before, after } => {
                after.save(permit, Some(id))?;
                Self::Change { id, before: after, after: before }
            }
            Self::Remove { id, before } => {
                R::delete(permit, id)?;
                Self::Add(before)
            }
        }))
    }

    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        match (self, earlier) {
            (Self::Add(new), Self::Add(old)) => new.corrects(old),
            (Self::Add(_), _) | (_, Self::Add(_)) => false,
            (
                Self::Change { id, .. } | Self::Remove { id, .. },
                Self::Change { id: old, .. } | Self::Remove { id: old, .. },
            ) => id == old,
        }
    }
}
