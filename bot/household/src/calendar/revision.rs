//! A change to the calendar: stored objects before and after, and how that reads on a card.

use anyhow::{Result, ensure};
use butler_core::{Applied, Change, Effect, Json, Kind, Permit, Problem, Rich, say, unguessable};
use butler_ical::Object;
use jiff::civil::{Date, DateTime};
use serde::{Deserialize, Serialize};

use super::Calendar;
use super::entry::Entry;
use super::search::keywords;
use crate::record::folded;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Revision {
    pub(super) act: Act,
    pub(super) writes: Vec<Write>,
    /// Drawn by code from the objects in `writes`, when they were worked out.
    pub(super) shown: Rich,
    /// Whether people outside the household hear of it.
    pub(super) guests: bool,
    /// Where to report a write that the server does not take.
    pub(super) chat: Option<i64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    /// `message` tells one message of the member's from another.
    Add {
        title: String,
        day: Date,
        message: String,
    },
    Change(Target),
    Remove(Target),
    Import,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Target {
    pub event: i64,
    /// `None` unless a single occurrence is meant.
    pub occurrence: Option<DateTime>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Write {
    pub calendar: i64,
    /// `None` for a new event, which is given one when it is written.
    pub uid: Option<String>,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

impl Write {
    pub fn fresh(calendar: i64, after: Entry) -> Self {
        Self { calendar, uid: None, before: None, after: Some(after) }
    }

    /// Writes the local copy, queues the write for its server, and returns what takes it back.
    fn run(&self, permit: &Permit, chat: Option<i64>, shown: &Rich) -> Result<Self> {
        let calendar = Calendar::load(permit, self.calendar)?;
        ensure!(calendar.setting.writable, Problem(say!("calendar-read-only", calendar = &calendar.name())));
        let uid = self.uid.clone().unwrap_or_else(unguessable::<16>);
        let after = match (&self.uid, &self.after) {
            (None, Some(entry)) => Some(Entry::new(&with_property(&entry.object()?, "UID", &uid)?, entry.kind)?),
            (_, after) => after.clone(),
        };
        let now = Entry::load(permit, calendar.id, &uid)?;
        ensure!(now.is_some() || self.before.is_none(), Problem(say!("removed-meanwhile")));
        let edition = |entry: &Option<Entry>| entry.as_ref().map(|entry| entry.edition.clone());
        if edition(&now) != edition(&self.before) {
            return Err(Problem(say!("changed-meanwhile")).into());
        }
        Entry::put(permit, calendar.id, &uid, after.as_ref())?;
        if calendar.is_remote() {
            if after.as_ref().is_some_and(|entry| entry.kind == Kind::Outside) {
                permit.execute("INSERT OR IGNORE INTO outside_events VALUES (?)", [&uid])?;
            }
            let sql = "INSERT INTO event_writes (calendar, uid, chat, shown) VALUES (?1, ?2, ?3, ?4)
                       ON CONFLICT DO UPDATE SET chat = ?3, shown = ?4";
            permit.execute(sql, (calendar.id, &uid, chat, Json(shown)))?;
        }
        Ok(Self { calendar: calendar.id, uid: Some(uid), before: after, after: now })
    }
}

/// `object` with this text in each of its events, or without the property if the text is empty.
pub(super) fn with_property(object: &Object, name: &str, text: &str) -> Result<Object> {
    let mut events: Vec<_> = object.components().cloned().collect();
    events.iter_mut().for_each(|event| event.set_text(name, text));
    Ok(object.with_components(events)?)
}

impl Change for Revision {
    fn effect(&self) -> Effect {
        match self.act {
            _ if self.guests => Effect::Grave,
            Act::Add { .. } => Effect::Write("calendar-add"),
            Act::Change(_) => Effect::Write("calendar-change"),
            Act::Remove(_) => Effect::Write("calendar-remove"),
            Act::Import => Effect::Grave,
        }
    }

    fn describe(&self) -> Rich {
        self.shown.clone()
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        let headline = self.shown.headline();
        let mut writes =
            self.writes.iter().map(|write| write.run(permit, self.chat, &headline)).collect::<Result<Vec<_>>>()?;
        writes.reverse();
        let undo = Self { act: self.act.clone(), writes, shown: say!("event-undo", change = headline), ..*self };
        // An invitation that has gone out cannot be called back.
        Ok(if self.guests { Applied::Final } else { Applied::Undoable(undo) })
    }

    fn corrects(&self, earlier: &Self, words: &str) -> bool {
        match (&self.act, &earlier.act) {
            (Act::Add { title, day, message }, Act::Add { title: old_title, day: old_day, message: old_message }) => {
                let named_again = || keywords(title).iter().any(|word| folded(words).contains(word));
                title == old_title && (day == old_day || message != old_message && !named_again())
            }
            (Act::Change(new) | Act::Remove(new), Act::Change(old) | Act::Remove(old)) => new == old,
            _ => false,
        }
    }
}
