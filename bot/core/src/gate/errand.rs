//! Permitted work that happens out of the house and brings something back, such as research.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Permit;
use super::card::Item;
use crate::conversation::{Call, Entry, Turn};
use crate::{Button, Change, Json, Post, Reader, Rich, Text, Tx, say};

#[derive(Serialize, Deserialize)]
struct Order {
    tool: String,
    change: Value,
    /// The call that awaits the result, unless a card came between.
    call: Option<Call>,
    /// What leaves the house, as the member is shown it.
    shown: Rich,
}

/// Holding one is the proof that the gate let it go: it comes only from the store, and gets there
/// only with a [`Permit`].
pub struct Errand {
    id: i64,
    pub turn: i64,
    post: i64,
    order: Order,
}

impl Errand {
    pub(super) fn begin(permit: &Permit, turn: &Turn, call: Option<&Call>, item: &Item, shown: Rich) -> Result<()> {
        let order = Order { tool: item.tool.clone(), change: item.change.clone(), call: call.cloned(), shown };
        let post = order.post(turn.id, say!("errand-begun"), true).send(permit, turn.chat)?;
        permit.insert("INSERT INTO errands (turn, post, body) VALUES (?, ?, ?)", (turn.id, post, Json(order))).map(drop)
    }

    /// The turn's oldest errand that has not returned.
    pub fn next(db: &Reader, turn: i64) -> Result<Option<Self>> {
        db.row("SELECT id, post, body FROM errands WHERE turn = ? ORDER BY id LIMIT 1", [turn], |row| {
            let (id, post, Json(order)) = row.try_into()?;
            Ok(Self { id, turn, post, order })
        })
    }

    pub fn tool(&self) -> &str {
        &self.order.tool
    }

    pub fn change<C: Change>(&self) -> Result<C> {
        Ok(C::deserialize(&self.order.change)?)
    }

    /// Rewrites the heading of the errand's message, unless it was stopped meanwhile.
    pub fn show_progress(&self, tx: &Tx, heading: Rich) -> Result<()> {
        match tx.value::<i64>("SELECT 1 FROM errands WHERE id = ?", [self.id])? {
            Some(_) => self.order.post(self.turn, heading, true).revise(tx, self.post),
            None => Ok(()),
        }
    }

    /// Hands `result` to the turn, and leaves `heading` on the errand's message.
    pub fn finish(&self, tx: &Tx, turn: &mut Turn, heading: Rich, result: Text) -> Result<()> {
        tx.execute("DELETE FROM errands WHERE id = ?", [self.id])?;
        self.order.post(self.turn, heading, false).revise(tx, self.post)?;
        match &self.order.call {
            Some(call) => turn.add(tx, Entry::result(call, result, false)),
            None => turn.add(tx, Entry::data("The result", result)),
        }
    }
}

impl Order {
    fn post(&self, turn: i64, heading: Rich, stoppable: bool) -> Post {
        let stop = stoppable.then(|| vec![Button::new(say!("button-stop"), "stop", turn)]);
        Post::live(Rich::marked(heading).line(self.shown.clone()), stop.into_iter().collect())
    }
}
