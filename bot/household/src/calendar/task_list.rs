//! Keeps the household's tasks and a list on a server the same, field by field.
//!
//! Each pair remembers how both sides stood when they last agreed, so a field is copied only from
//! the side that changed it. If both did, the server's stands and the owner is told.

use std::collections::HashMap;

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Json, Kind, Permit, Post, Reader, Rich, Text, say, shorten, unguessable};
use butler_ical::{NewTask, Object, TaskChange, When};
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use super::copy::Link;
use super::event::{LONGEST_LINE, moment};
use super::{entry, findings};
use crate::record::Record;
use crate::tasks::Task;
use crate::when::Moment;

/// What both sides know of a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Fields {
    title: String,
    due: Option<Moment>,
    done: bool,
}

impl From<&Task> for Fields {
    fn from(task: &Task) -> Self {
        Self { title: task.title.as_str().to_owned(), due: task.due.clone(), done: task.done }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Agreed {
    ours: Option<Fields>,
    /// The server's object, and its version.
    theirs: String,
    etag: String,
    /// The object and fields of a request whose outcome is not known yet.
    sent: Option<(String, Fields)>,
}

#[derive(Default)]
pub struct Pair {
    id: Option<i64>,
    task: Option<i64>,
    href: Option<String>,
    agreed: Agreed,
}

/// An item on the server.
pub struct Held {
    pub href: String,
    pub etag: String,
    pub text: String,
}

pub struct TaskList<'a> {
    pub link: &'a Link,
    pub now: ZonedDateTime,
}

impl Pair {
    /// The object to store, or `None` to delete it.
    pub fn object(&self) -> Result<Option<Object>> {
        Ok(self.agreed.sent.as_ref().map(|(text, _)| Object::parse(text)).transpose()?)
    }

    /// Its address and version, if the server has it.
    pub fn place(&self) -> Option<(&str, &str)> {
        self.href.as_deref().map(|href| (href, self.agreed.etag.as_str()))
    }
}

impl TaskList<'_> {
    pub fn known(&self, db: &Reader) -> Result<HashMap<String, String>> {
        Ok(self.pairs(db, None)?.into_iter().filter_map(|pair| Some((pair.href?, pair.agreed.etag))).collect())
    }

    /// The pairs that have something to send, each with its task if that still exists.
    pub fn differing(&self, db: &Reader) -> Result<Vec<(Pair, Option<Task>)>> {
        let mut tasks: std::collections::BTreeMap<_, _> = Task::all(db)?.into_iter().collect();
        let mut differing = Vec::new();
        for pair in self.pairs(db, None)?.into_iter().filter(|pair| pair.task.is_some()) {
            let task = pair.task.and_then(|id| tasks.remove(&id));
            if pair.agreed.sent.is_some() || task.is_none() || task.as_ref().map(Fields::from) != pair.agreed.ours {
                differing.push((pair, task));
            }
        }
        let new = tasks.into_iter().filter(|(_, task)| !task.done);
        differing.extend(new.map(|(id, task)| (Pair { task: Some(id), ..Pair::default() }, Some(task))));
        Ok(differing)
    }

    /// Records what is about to be sent. After an unknown outcome, that is the same again.
    pub fn begin(&self, permit: &Permit, pair: &mut Pair, task: Option<&Task>) -> Result<()> {
        let Some(fields) = task.map(Fields::from).filter(|_| pair.agreed.sent.is_none()) else { return Ok(()) };
        let due = fields.due.clone().map(When::from);
        let (object, old) = match (&pair.href, &pair.agreed.ours) {
            (Some(_), Some(old)) => (Object::parse(&pair.agreed.theirs)?, old.clone()),
            _ => {
                let new = NewTask { uid: unguessable::<16>(), title: fields.title.clone(), due: due.clone() };
                (Object::new_task(&new, &self.now)?, Fields { done: false, ..fields.clone() })
            }
        };
        let change = TaskChange {
            title: (fields.title != old.title).then(|| fields.title.clone()),
            due: (fields.due != old.due).then_some(due),
            done: (fields.done != old.done).then_some(fields.done),
        };
        pair.agreed.sent = Some((object.change_task(&change, &self.now)?.to_string(), fields));
        self.save(permit, pair)
    }

    /// The server took the write, and now holds `held`.
    pub fn arrived(&self, permit: &Permit, mut pair: Pair, held: Option<Held>) -> Result<()> {
        let (Some(held), Some((_, mut ours))) = (held, pair.agreed.sent.take()) else {
            return self.forget(permit, &pair);
        };
        // Ticking a task that repeats on the server has moved it on to its next date.
        if let (Some(next), Some(task)) =
            (self.read(&held.text).filter(|next| ours.done && !next.done), self.task(permit, &pair)?)
        {
            (ours.due, ours.done) = (next.due, false);
            Task { due: ours.due.clone(), done: false, rounds: task.rounds + 1, ..task }.save(permit, pair.task)?;
        }
        pair.agreed = Agreed { ours: Some(ours), theirs: held.text, etag: held.etag, sent: None };
        pair.href = Some(held.href);
        self.save(permit, &mut pair)
    }

    /// The server had a newer version. What is left of our change after taking it goes next.
    pub fn lost_race(&self, permit: &Permit, mut pair: Pair, held: Option<Held>) -> Result<()> {
        pair.agreed.sent = None;
        let Some(held) = held else { return self.lose(permit, pair) };
        pair.href = Some(held.href.clone());
        self.save(permit, &mut pair)?;
        self.take(permit, held)
    }

    /// The task stays as it is here, and is not sent again until it changes.
    pub fn refused(&self, permit: &Permit, mut pair: Pair, why: &str) -> Result<()> {
        let (task, why) = (self.task(permit, &pair)?, Text::line(Kind::Outside, why));
        pair.agreed.ours = pair.agreed.sent.take().map(|(_, fields)| fields);
        pair.task = pair.task.filter(|_| task.is_some());
        self.save(permit, &mut pair)?;
        self.tell(permit, task.as_ref().map(Task::show).unwrap_or_default().line(say!("calendar-refused", why = &why)))
    }

    /// Takes in an item that is new or changed on the server.
    pub fn take(&self, permit: &Permit, held: Held) -> Result<()> {
        let mut pair = self.pairs(permit, Some(&held.href))?.pop().unwrap_or_default();
        let (task, was) = (self.task(permit, &pair)?, self.read(&pair.agreed.theirs));
        match (self.read(&held.text), task) {
            (Some(now), Some(task)) => self.merge(permit, &mut pair, task, was, now)?,
            (Some(now), None) if !now.done => {
                let written = entry::written_kind(permit, &Object::parse(&held.text)?.uid())?;
                let task = Task { due: now.due, ..Task::new(self.title(permit, &now.title, written)?) };
                (pair.task, pair.agreed.ours) = (Some(task.save(permit, None)?), Some(Fields::from(&task)));
            }
            // What was done before it was ever seen is not worth bringing in.
            _ => pair.task = None,
        }
        (pair.href, pair.agreed.theirs, pair.agreed.etag) = (Some(held.href), held.text, held.etag);
        if pair.task.is_none() {
            pair.agreed.theirs.clear();
        }
        self.save(permit, &mut pair)
    }

    pub fn remove(&self, permit: &Permit, href: &str) -> Result<()> {
        self.pairs(permit, Some(href))?.pop().map_or(Ok(()), |pair| self.lose(permit, pair))
    }

    fn merge(&self, permit: &Permit, pair: &mut Pair, mut task: Task, was: Option<Fields>, now: Fields) -> Result<()> {
        let (mine, before) = (Fields::from(&task), task.clone());
        let mut base = pair.agreed.ours.clone().unwrap_or_else(|| mine.clone());
        let (was, mut overruled) = (was.unwrap_or_else(|| base.clone()), false);
        if now.title != was.title {
            task.title = self.title(permit, &now.title, task.title.kind())?;
            overruled |= mine.title != base.title && mine.title != task.title.as_str();
            base.title = task.title.as_str().to_owned();
        }
        if now.due != was.due {
            overruled |= mine.due != base.due && mine.due != now.due;
            (task.due, base.due) = (now.due.clone(), now.due);
        }
        if now.done != was.done {
            // A chore that was ticked off on both sides has still been done only once.
            let already_moved_on = task.repeat.is_some() && mine.due != base.due;
            base.done = now.done;
            task = match now.done {
                true if already_moved_on || task.done => task,
                true => task.completed(&self.now),
                false => Task { done: false, ..task },
            };
        }
        pair.agreed.ours = Some(base);
        if task != before {
            task.save(permit, pair.task)?;
        }
        if overruled {
            self.tell(
                permit,
                before.show().line(say!("calendar-lost-race")).line(say!("event-now", event = task.show())),
            )
        } else {
            Ok(())
        }
    }

    /// It is gone from the server. A task that has changed here since, or is done, stays.
    fn lose(&self, permit: &Permit, pair: Pair) -> Result<()> {
        let unchanged = |task: &Task| !task.done && Some(Fields::from(task)) == pair.agreed.ours;
        if let Some((id, task)) = pair.task.zip(self.task(permit, &pair)?.filter(unchanged)) {
            Event::new("task_removed_on_server", task.show().plain().as_str()).log(permit)?;
            Task::delete(permit, id)?;
        }
        self.forget(permit, &pair)
    }

    fn title(&self, permit: &Permit, raw: &str, least: Kind) -> Result<Text> {
        let kind = least.max(self.link.setting.kind);
        if kind == Kind::Outside {
            findings::raise(permit, &self.link.name(), &findings::in_text(raw), self.link.owner)?;
        }
        Ok(Text::line(kind, &shorten(raw, LONGEST_LINE)))
    }

    fn read(&self, text: &str) -> Option<Fields> {
        let task = Object::parse(text).ok()?.task(self.now.time_zone()).ok()?;
        Some(Fields { title: task.title, due: task.due.as_ref().map(moment), done: task.done })
    }

    fn tell(&self, permit: &Permit, body: Rich) -> Result<()> {
        let post = Post::plain(Rich::marked(say!("calendar-not-saved")).line(body));
        self.link.owner.map_or(Ok(()), |owner| post.send(permit, owner).map(drop))
    }

    fn task(&self, db: &Reader, pair: &Pair) -> Result<Option<Task>> {
        pair.task.map_or(Ok(None), |id| Task::load(db, id))
    }

    fn pairs(&self, db: &Reader, href: Option<&str>) -> Result<Vec<Pair>> {
        let which = if href.is_some() { "href = ?" } else { "? IS NULL" };
        db.rows(
            &format!("SELECT id, task, href, body FROM task_links WHERE calendar = ? AND {which}"),
            (self.link.id, href),
            |row| {
                let (id, task, href, Json(agreed)) = row.try_into()?;
                Ok(Pair { id, task, href, agreed })
            },
        )
    }

    fn save(&self, permit: &Permit, pair: &mut Pair) -> Result<()> {
        if let Some(task) = self.task(permit, pair)? {
            let texts = pair.agreed.sent.iter().map(|(text, _)| text).chain([&pair.agreed.theirs]);
            for object in texts.filter_map(|text| Object::parse(text).ok()) {
                entry::note_written(permit, &object.uid(), task.title.kind())?;
            }
        }
        let row = (pair.id, self.link.id, pair.task, &pair.href, Json(&pair.agreed));
        pair.id = Some(permit.insert("INSERT OR REPLACE INTO task_links VALUES (?, ?, ?, ?, ?)", row)?);
        Ok(())
    }

    fn forget(&self, permit: &Permit, pair: &Pair) -> Result<()> {
        permit.execute("DELETE FROM task_links WHERE id = ?", [pair.id]).map(drop)
    }
}
