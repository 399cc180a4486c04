//! One task, in the store and on a card.

use std::cmp::Ordering;

use anyhow::Result;
use butler_core::{Effect, Json, Permit, Reader, Rich, Text, say};
use jiff::ZonedDateTime;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::deed::Deed;
use super::live::BOARD;
use crate::names::folded;
use crate::record::{Edit, Record};
use crate::when::{Moment, Series};

const COLUMNS: &str = "id, title, kind, due, done, rota, repeat, rounds";

/// [`Record`] loads, saves and deletes one, and keeps the live messages and the record of who did what in step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub title: Text,
    pub due: Option<Moment>,
    /// Finished for good. To tick off a task that may repeat, use [`Task::completed`].
    pub done: bool,
    /// Whose turn it is, then who comes after.
    pub rota: Vec<Doer>,
    pub repeat: Option<Repeat>,
    /// How often it has been done and come round again.
    pub rounds: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Doer {
    pub name: Text,
    /// `None` for someone who is not on Telegram, such as a small child.
    pub member: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub series: Series,
    /// Whether the next round counts from the day that it was done, rather than from the due date.
    pub from_done: bool,
}

impl Task {
    pub fn new(title: Text) -> Self {
        Self { title, due: None, done: false, rota: Vec::new(), repeat: None, rounds: 0 }
    }

    pub fn all(db: &Reader) -> Result<Vec<(i64, Self)>> {
        db.rows(&format!("SELECT {COLUMNS} FROM tasks ORDER BY id"), (), from_row)
    }

    /// Soonest due first, and undated ones last.
    pub fn open(db: &Reader) -> Result<Vec<(i64, Self)>> {
        Self::page(db, 0, i64::MAX)
    }

    pub(super) fn page(db: &Reader, skip: i64, most: i64) -> Result<Vec<(i64, Self)>> {
        let sql = format!("SELECT {COLUMNS} FROM tasks WHERE done = 0 ORDER BY due, id LIMIT ? OFFSET ?");
        db.rows(&sql, (most, skip), from_row)
    }

    pub fn recently_done(db: &Reader) -> Result<Vec<(i64, Self)>> {
        db.rows(&format!("SELECT {COLUMNS} FROM tasks WHERE done = 1 ORDER BY id DESC LIMIT 50"), (), from_row)
    }

    /// The task once it is ticked off at `now`: done, or due again with the next person.
    #[must_use]
    pub fn completed(&self, now: &ZonedDateTime) -> Self {
        let Some(due) = self.next_due(now) else { return Self { done: true, ..self.clone() } };
        let mut rota = self.rota.clone();
        rota.rotate_left(usize::from(!self.rota.is_empty()));
        Self { due: Some(due), done: false, rota, rounds: self.rounds + 1, ..self.clone() }
    }

    /// Rounds that were missed are not owed.
    fn next_due(&self, now: &ZonedDateTime) -> Option<Moment> {
        let (Repeat { series, from_done }, due) = self.repeat.as_ref().zip(self.due.as_ref())?;
        let now = series.zone.to_datetime(now.timestamp());
        let today = now.date().to_datetime(series.start.time());
        let next = match due {
            _ if *from_done => series.rule.after(today, today.max(now)),
            Moment::At(due) => series.rule.after(series.start, now.max(due.datetime())),
            Moment::Day(due) => series.rule.after(series.start, today.max(due.to_datetime(today.time()))),
        }
        .next()?;
        match due {
            Moment::At(_) => next.to_zoned_datetime(series.zone.clone()).ok().map(Moment::At),
            Moment::Day(_) => Some(Moment::Day(next.date())),
        }
    }

    pub(super) fn times_done(&self) -> u32 {
        self.rounds + u32::from(self.done)
    }

    pub fn show(&self) -> Rich {
        let title = Rich::named(&self.title);
        let task = match &self.due {
            Some(due) => say!("task-due", title = title, due = due.show()),
            None => title,
        };
        let repeat = self.repeat.as_ref().map(|Repeat { series, from_done }| match from_done {
            true => say!("task-from-done", rule = series.show()),
            false => series.show(),
        });
        let names = |doers: &[Doer]| Rich::joined(", ", doers.iter().map(|doer| Rich::from(&doer.name)));
        let who = match self.rota.split_at_checked(1) {
            Some((first, later @ [_, ..])) if repeat.is_some() => {
                say!("task-turns", name = names(first), later = names(later))
            }
            _ => names(&self.rota),
        };
        Rich::joined(" · ", [task, repeat.unwrap_or_default(), who])
    }
}

fn from_row(row: &Row) -> rusqlite::Result<(i64, Task)> {
    let (id, title, kind, Json(due), done, Json(rota), Json(repeat), rounds) = row.try_into()?;
    Ok((id, Task { title: Text::stored(kind, title), due, done, rota, repeat, rounds }))
}

impl Record for Task {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>> {
        Ok(db.row(&format!("SELECT {COLUMNS} FROM tasks WHERE id = ?"), [id], from_row)?.map(|(_, task)| task))
    }

    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64> {
        let before = id.map_or(Ok(None), |id| Self::load(permit, id))?;
        let Self { title, due, done, rota, repeat, rounds } = self;
        let row = (id, title.as_str(), title.kind(), Json(due), done, Json(rota), Json(repeat), rounds);
        let id = permit.insert("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        before.map_or(Ok(()), |before| Deed::follow(permit, id, &before, self))?;
        BOARD.redraw(permit, "")?;
        Ok(id)
    }

    fn delete(permit: &Permit, id: i64) -> Result<()> {
        permit.execute("DELETE FROM tasks WHERE id = ?", [id])?;
        BOARD.redraw(permit, "")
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
                let described = match after.times_done().cmp(&before.times_done()) {
                    Ordering::Greater => say!("task-complete", task = before.show()),
                    Ordering::Less => say!("task-reopen", task = before.show()),
                    Ordering::Equal => say!("task-change", task = before.show()),
                };
                if before.show() == after.show() { described } else { described.line("→ ").append(after.show()) }
            }
        }
    }

    fn corrects(&self, earlier: &Self) -> bool {
        folded(self.title.as_str()) == folded(earlier.title.as_str())
    }
}
