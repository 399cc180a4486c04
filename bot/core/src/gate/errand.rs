//! Permitted work that happens out of the house and brings something back, such as research.
//!
//! An errand that is interrupted is run again, unless it has said that it [left](Errand::set_left).
//! One whose change has the field `acts: true` is announced as a deed and not as a look-up.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Permit;
use super::card::Item;
use crate::conversation::{Call, Entry, State, Turn};
use crate::{Button, Change, Json, Kind, Post, Reader, Rich, Text, Tx, say, unguessable};

#[derive(Serialize, Deserialize)]
struct Order {
    tool: String,
    change: Value,
    /// The call that awaits the result, unless a card came between.
    call: Option<Call>,
    /// What leaves the house, as the member is shown it.
    shown: Rich,
    key: String,
    /// How many entries the turn had when the errand began.
    entries: usize,
    /// Whether a request that must not be repeated may have reached the other side.
    left: bool,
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
        let order = Order {
            tool: item.tool.clone(),
            change: item.change.clone(),
            call: call.cloned(),
            shown,
            key: unguessable::<16>(),
            entries: turn.entries.len(),
            left: false,
        };
        let heading = if order.change["acts"] == true { say!("errand-running") } else { say!("errand-begun") };
        let post = order.post(turn.id, heading, true).send(permit, turn.chat)?;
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

    /// Names this errand to the other side, and is the same on every attempt.
    pub fn key(&self) -> &str {
        &self.order.key
    }

    /// Whether it had left when it was loaded, so that its outcome is unknown.
    pub fn has_left(&self) -> bool {
        self.order.left
    }

    /// Commit `true` before sending what must not be sent twice, and `false` once it is certain
    /// that nothing was sent. Fails if the errand was stopped meanwhile.
    pub fn set_left(&self, tx: &Tx, left: bool) -> Result<()> {
        let sql = "UPDATE errands SET body = json_set(body, '$.left', json(?)) WHERE id = ?";
        ensure!(tx.execute(sql, (left.to_string(), self.id))? == 1, "the errand was stopped");
        Ok(())
    }

    /// Rewrites the heading of the errand's message, unless it was stopped meanwhile.
    pub fn show_progress(&self, tx: &Tx, heading: Rich) -> Result<()> {
        match tx.value::<i64>("SELECT 1 FROM errands WHERE id = ?", [self.id])? {
            Some(_) => self.order.post(self.turn, heading, true).revise(tx, self.post),
            None => Ok(()),
        }
    }

    /// Hands `result` to the turn, and leaves `heading` on the errand's message. One that had
    /// left when it was loaded ends as unknown instead, since stopping it takes nothing back.
    pub fn finish(&self, tx: &Tx, turn: &mut Turn, heading: Rich, result: Text) -> Result<()> {
        if self.has_left() {
            return self.lose(tx, turn, say!("errand-interrupted"));
        }
        tx.execute("DELETE FROM errands WHERE id = ?", [self.id])?;
        self.order.post(self.turn, heading, false).revise(tx, self.post)?;
        match &self.order.call {
            Some(call) => turn.add(tx, Entry::result(call, result, false)),
            None => turn.add(tx, Entry::data("The result", result)),
        }
    }

    /// Ends as a receipt that says that nobody knows whether it happened.
    pub fn lose(&self, tx: &Tx, turn: &mut Turn, why: Rich) -> Result<()> {
        // Outside text puts any second attempt by the model on a card.
        let remark = why.own(" ").append(say!("errand-not-repeated")).at_least(Kind::Outside);
        self.settle(tx, turn, say!("errand-unknown"), remark, None)
    }

    /// Ends as a receipt: `heading`, in the program's own words, what was done, and `remark`. A turn
    /// that a tap resumed ends here, with no model call, unless there is a `reply` to read.
    pub fn settle(&self, tx: &Tx, turn: &mut Turn, heading: Rich, remark: Rich, reply: Option<Text>) -> Result<()> {
        tx.execute("DELETE FROM errands WHERE id = ?", [self.id])?;
        let receipt = Rich::marked(heading.clone()).line(self.order.shown.clone()).line(remark.clone());
        Post::live(receipt, Vec::new()).revise(tx, self.post)?;
        let outcome = heading.own(". The member sees a receipt.");
        let told = outcome.clone().line(remark).line(reply.as_ref().map(Rich::from).unwrap_or_default()).plain();
        match (&self.order.call, reply) {
            (Some(call), reply) => turn.add(tx, Entry::result(call, told, reply.is_none())),
            (None, Some(_)) => turn.add(tx, Entry::data("The result", told)),
            (None, None) => {
                turn.add(tx, Entry::Note(format!("The result of {}: {}", self.tool(), outcome.plain().as_str())))?;
                let mut since = turn.entries.iter().skip(self.order.entries);
                let is_quiet = since.all(|(_, entry)| matches!(entry, Entry::Note(_))) && !turn.unattended;
                if is_quiet && Self::next(tx, turn.id)?.is_none() { turn.set_state(tx, State::Done) } else { Ok(()) }
            }
        }
    }
}

impl Order {
    fn post(&self, turn: i64, heading: Rich, stoppable: bool) -> Post {
        let stop = stoppable.then(|| vec![Button::new(say!("button-stop"), "stop", turn)]);
        Post::live(Rich::marked(heading).line(self.shown.clone()), stop.into_iter().collect())
    }
}
