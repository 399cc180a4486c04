//! A resolved change: what a card shows, what is stored, and what runs.

use std::any::Any;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Permit, Rich, Role};

/// What a change does to the world, which is all that the gate needs to know of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Reads from a configured service, and sends it nothing that a model wrote.
    Fetch,
    /// Sends model-written text out of the house, as a research question does.
    Send,
    /// Adds to the butler's own notes.
    Note,
    /// Adds to the notes that other members' turns are given, which a child may only ask for.
    SharedNote,
    /// An undoable write. The word names the kind of change that a grant covers, such as `task-add`,
    /// and `grant-task-add` in the catalogue describes it.
    Write(&'static str),
    /// Outsiders see it, it cannot be undone, or it alters what the butler will do unprompted.
    Grave,
}

pub enum Applied<C> {
    /// Done, and this change takes it back.
    Undoable(C),
    Final,
    /// The work is out of the house and brings something back, so the turn runs it as an errand.
    Errand,
}

pub trait Change: Serialize + DeserializeOwned + Send + 'static {
    fn effect(&self) -> Effect;

    /// The least that one must be to approve it on a card. After outside text it is never below adult.
    fn approver(&self) -> Role {
        Role::Adult
    }

    /// Everything that will happen, from the change alone.
    fn describe(&self) -> Rich;

    /// Fails with a [`crate::Problem`] if what it edits has changed since it was proposed.
    fn apply(&self, permit: &Permit) -> Result<Applied<Self>>;

    /// Whether this corrects `earlier`, which is still waiting on a card. `words` are what the member has said since.
    fn corrects(&self, _earlier: &Self, _words: &str) -> bool {
        false
    }

    /// Whether this asks for the same as `earlier`. Until the member says more, nothing else corrects it.
    fn repeats(&self, earlier: &Self) -> bool {
        self.encode().ok() == earlier.encode().ok()
    }
}

/// [`Change`] without its type, as the gate holds it.
pub(crate) trait AnyChange: Any + Send {
    fn approver(&self) -> Role;
    fn effect(&self) -> Effect;
    fn describe(&self) -> Rich;
    fn apply(&self, permit: &Permit) -> Result<Applied<Value>>;
    fn corrects(&self, earlier: &dyn AnyChange, words: &str) -> bool;
    fn encode(&self) -> Result<Value>;
}

impl<C: Change> AnyChange for C {
    fn approver(&self) -> Role {
        Change::approver(self)
    }

    fn effect(&self) -> Effect {
        Change::effect(self)
    }

    fn describe(&self) -> Rich {
        Change::describe(self)
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Value>> {
        Ok(match Change::apply(self, permit)? {
            Applied::Undoable(undo) => Applied::Undoable(undo.encode()?),
            Applied::Final => Applied::Final,
            Applied::Errand => Applied::Errand,
        })
    }

    fn corrects(&self, earlier: &dyn AnyChange, words: &str) -> bool {
        let Some(earlier) = (earlier as &dyn Any).downcast_ref() else { return false };
        (!words.is_empty() || self.repeats(earlier)) && Change::corrects(self, earlier, words)
    }

    fn encode(&self) -> Result<Value> {
        Ok(serde_json::to_value(self)?)
    }
}
