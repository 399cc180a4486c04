//! An event as it is stored: one iCalendar object, with its kind and the span that it is indexed by.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use butler_core::{Kind, Permit, Reader};
use butler_ical::{Object, Window};
use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};

use crate::names::folded;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub ics: String,
    pub kind: Kind,
    /// Changes with the event, but not when a server merely respells what we sent it.
    pub edition: String,
    first: i64,
    last: i64,
    pub(super) words: String,
}

pub(super) struct Stored {
    pub id: i64,
    pub calendar: i64,
    pub uid: String,
    pub entry: Entry,
    /// Whether it has yet to reach its server.
    pub waiting: bool,
}

fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Its titles, places and notes, each once.
pub(super) fn texts(object: &Object) -> BTreeSet<String> {
    let all = object.components().flat_map(|event| ["SUMMARY", "LOCATION", "DESCRIPTION"].map(|name| event.text(name)));
    all.filter(|text| !text.is_empty()).collect()
}

/// Records that text of `kind` goes to a server under `uid`. Outside text is still that when it comes back.
pub(super) fn note_written(permit: &Permit, uid: &str, kind: Kind) -> Result<()> {
    if kind == Kind::Outside {
        permit.execute("INSERT OR IGNORE INTO outside_events VALUES (?)", [uid])?;
    }
    Ok(())
}

/// The least trusted kind of text that has gone to a server under `uid`.
pub(super) fn written_kind(db: &Reader, uid: &str) -> Result<Kind> {
    let noted = db.value::<i64>("SELECT 1 FROM outside_events WHERE uid = ?", [uid])?;
    Ok(noted.map_or(Kind::Household, |_| Kind::Outside))
}

impl Entry {
    pub fn new(object: &Object, kind: Kind) -> Result<Self, butler_ical::Error> {
        let (span, ics) = (object.span()?, object.to_string());
        Ok(Self {
            edition: digest(&ics),
            ics,
            kind,
            first: span.first.as_second(),
            last: span.last.map_or(i64::MAX, |last| last.as_second()),
            words: folded(&Vec::from_iter(texts(object)).join(" ")),
        })
    }

    pub(super) fn with_kind(&self, kind: Kind) -> Self {
        Self { kind, ..self.clone() }
    }

    pub fn object(&self) -> Result<Object, butler_ical::Error> {
        Object::parse(&self.ics)
    }

    pub(super) fn may_fall_in(&self, window: &Window) -> bool {
        self.last >= window.from.as_second() && self.first < window.to.as_second()
    }

    pub fn load(db: &Reader, calendar: i64, uid: &str) -> Result<Option<Self>> {
        Ok(Stored::matching(db, "calendar = ? AND uid = ?", (calendar, uid))?.pop().map(|stored| stored.entry))
    }

    /// Stores `entry`, or removes the event for `None`.
    pub(super) fn put(permit: &Permit, calendar: i64, uid: &str, entry: Option<&Self>) -> Result<()> {
        let Some(Self { ics, kind, edition, first, last, words }) = entry else {
            return permit.execute("DELETE FROM events WHERE calendar = ? AND uid = ?", (calendar, uid)).map(drop);
        };
        let sql = "INSERT INTO events VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                   ON CONFLICT DO UPDATE SET kind = ?3, edition = ?4, first = ?5, last = ?6, words = ?7, ics = ?8";
        permit.execute(sql, (calendar, uid, kind, edition, first, last, words, ics)).map(drop)
    }
}

impl Stored {
    pub fn matching(db: &Reader, condition: &str, params: impl Params) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT id, calendar, uid, kind, edition, first, last, words, ics,
                    EXISTS (SELECT 1 FROM event_writes w WHERE w.calendar = events.calendar AND w.uid = events.uid)
             FROM events WHERE {condition}"
        );
        db.rows(&sql, params, Self::from_row)
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (id, calendar, uid, kind, edition, first, last, words, ics, waiting) = row.try_into()?;
        Ok(Self { id, calendar, uid, entry: Entry { ics, kind, edition, first, last, words }, waiting })
    }
}
