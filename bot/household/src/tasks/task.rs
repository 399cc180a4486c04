//! One task, in the store and on a card.

use anyhow::Result;
use butler_core::{Effect, Json, Permit, Reader, Rich, Text, say};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::record::{Edit, Record, folded};
use crate::when::Moment;

const COLUMNS: &str = "id, title, kind, due, done";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub title: Text,
    pub due: Option<Moment>,
    pub done: bool,
}

impl Task {
    /// Soonest due first, and undated ones last.
    pub fn open(db: &Reader) -> Result<Vec<(i64, Self)>> {
        db.rows(&format!("SELECT {COLUMNS} FROM tasks WHERE done = 0 ORDER BY due, id"), (), from_row)
    }

    pub fn recently_done(db: &Reader) -> Result<Vec<(i64, Self)>> {
        db.rows(&format!("SELECT {COLUMNS} FROM tasks WHERE done = 1 ORDER BY id DESC LIMIT 50"), (), from_row)
    }

    pub fn show(&self) -> Rich {
        let title = Rich::named(&self.title);
        match &self.due {
            Some(due) => say!("task-due", title = title, due = due.show()),
            None => title,
        }
    }
}

fn from_row(row: &Row) -> rusqlite::Result<(i64, Task)> {
    let (id, title, kind, Json(due), done) = row.try_into()?;
    Ok((id, Task { title: Text::stored(kind, title), due, done }))
}

impl Record for Task {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>> {
        Ok(db.row(&format!("SELECT {COLUMNS} FROM tasks WHERE id = ?"), [id], from_row)?.map(|(_, task)| task))
    }

    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64> {
        let row = (id, self.title.as_str(), self.title.kind(), Json(&self.due), self.done);
        permit.insert("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?)", row)
    }

    fn delete(permit: &Permit, id: i64) -> Result<()> {
        permit.execute("DELETE FROM tasks WHERE id = ?", [id]).map(drop)
    }

    fn effect(edit: &Edit<Self>) -> Effect {
        Effect::Write(match edit {
            Edit::Add(_) => "task-add",
            Edit::Change { .. } => "task-change",
            Edit::Remove { .. } => "task-remove",
        })
    }

    fn describe(edit: &Edit<Self>) -> Rich {
        match edit {
            Edit::Add(task) => say!("task-add", task = task.show()),
            Edit::Remove { before, .. } => say!("task-remove", task = before.show()),
            Edit::Change { before, after, .. } => {
                let described = match (before.done, after.done) {
                    (false, true) => say!("task-complete", task = before.show()),
                    (true, false) => say!("task-reopen", task = before.show()),
                    _ => say!("task-change", task = before.show()),
                };
                if before.show() == after.show() { described } else { described.line("→ ").append(after.show()) }
            }
        }
    }

    fn corrects(&self, earlier: &Self) -> bool {
        folded(self.title.as_str()) == folded(earlier.title.as_str())
    }
}
