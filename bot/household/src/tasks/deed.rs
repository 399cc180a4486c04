//! Who did what, and when.

use anyhow::Result;
use butler_core::{Json, Kind, Permit, Reader, Rich, Text, say};
use jiff::Timestamp;

use super::Task;

pub struct Deed {
    pub id: i64,
    pub task_id: i64,
    /// As it stood before it was done.
    pub task: Task,
    pub at: Timestamp,
    /// `None` if it was ticked off in another program.
    by: Option<Text>,
}

impl Deed {
    /// The newest first.
    pub fn latest(db: &Reader, most: i64) -> Result<Vec<Self>> {
        let sql = "SELECT deeds.id, task_id, task, at, name FROM deeds LEFT JOIN members ON members.id = member
                   ORDER BY deeds.id DESC LIMIT ?";
        db.rows(sql, [most], |row| {
            let (id, task_id, Json(task), at, name): (_, _, _, _, Option<String>) = row.try_into()?;
            let by = name.map(|name| Text::stored(Kind::Household, name));
            Ok(Self { id, task_id, task, at: Timestamp::from_second(at).unwrap_or_default(), by })
        })
    }

    /// Keeps the record in step as task `id` goes from `before` to `after`, by whatever route.
    pub fn follow(permit: &Permit, id: i64, before: &Task, after: &Task) -> Result<()> {
        if after.times_done() > before.times_done() {
            let row = (id, Json(before), permit.member(), permit.now().as_second());
            permit.execute("INSERT INTO deeds VALUES (NULL, ?, ?, ?, ?)", row)?;
        } else if after.times_done() < before.times_done() {
            permit.execute("DELETE FROM deeds WHERE id = (SELECT max(id) FROM deeds WHERE task_id = ?)", [id])?;
        }
        Ok(())
    }

    pub fn show(&self, title: Rich) -> Rich {
        match &self.by {
            Some(name) => say!("task-done-by", title = title, name = name),
            None => title,
        }
    }
}
