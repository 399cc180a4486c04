//! Reads the log back, newest first, so that a short period costs little however long the log is.

use std::iter;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::Reader;

/// An event, with the fields that anything reads. Which of them it has depends on `event`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Logged {
    pub ts: Timestamp,
    pub run: String,
    pub event: String,
    /// May hold private text.
    pub summary: String,
    pub butler: Option<String>,
    pub member: Option<i64>,
    /// The chat's address.
    pub chat: Option<i64>,
    pub trigger: Option<String>,
    pub model: Option<String>,
    pub state: Option<String>,
    pub steps: usize,
    pub exposed: bool,
    /// The post that holds a turn's answer.
    pub post: Option<i64>,
    pub card: Option<i64>,
    pub tool: Option<String>,
    /// A member's id, or a word such as `grant`.
    pub approved_by: Value,
    pub marked_by: Option<i64>,
    pub source: String,
    pub quote: String,
    pub handled_by: String,
    pub action: String,
}

impl Logged {
    pub fn turn(&self) -> Option<i64> {
        self.run.strip_prefix("turn-")?.parse().ok()
    }
}

/// The events from `start` on, newest first.
pub fn since(db: &Reader, start: Timestamp) -> impl Iterator<Item = Result<Logged>> {
    let (mut before, mut waiting) = (i64::MAX, Vec::new().into_iter());
    iter::from_fn(move || {
        if waiting.as_slice().is_empty() {
            waiting = match page(db, start, &mut before) {
                Ok(events) => events.into_iter(),
                Err(error) => return Some(Err(error)),
            };
        }
        waiting.next().map(Ok)
    })
}

/// The walk ends at a whole page of older events and not at the first one, since clocks get set back.
fn page(db: &Reader, start: Timestamp, before: &mut i64) -> Result<Vec<Logged>> {
    let mut events = Vec::new();
    db.rows("SELECT seq, line FROM audit WHERE seq < ? ORDER BY seq DESC LIMIT 1000", [*before], |row| {
        *before = row.get(0)?;
        // An event that uses one of these names for something else is none that a reader looks for.
        let event = serde_json::from_str::<Logged>(row.get_ref(1)?.as_str()?).ok();
        events.extend(event.filter(|event| event.ts >= start));
        Ok(())
    })?;
    Ok(events)
}
