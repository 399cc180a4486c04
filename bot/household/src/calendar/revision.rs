//! A change to the calendar: stored objects before and after, and how that reads on a card.

use anyhow::{Result, ensure};
use butler_core::{Applied, Change, Effect, Permit, Problem, Rich, say, unguessable};
use butler_ical::Object;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::origin::Origin;
use super::search::keywords;
use super::{Calendar, file, queue};
use crate::names::folded;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Revision {
    pub(super) act: Act,
    pub(super) writes: Vec<Write>,
    /// Drawn by code from the objects in `writes`, when they were worked out.
    pub(super) shown: Rich,
    pub(super) origin: Origin,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    Add { title: String, start: DateTime, who: Option<String> },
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

    /// Writes the local copy, and returns what takes it back.
    fn run(&self, permit: &Permit, origin: &Origin) -> Result<Self> {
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
            return Err(Problem(say!("changed-meanwhile").line(origin.state(permit, &calendar, now.as_ref())?)).into());
        }
        Entry::put(permit, calendar.id, &uid, after.as_ref())?;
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
            _ if self.origin.guests => Effect::Grave,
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
        let (mut writes, mut earlier) = (Vec::new(), None);
        for write in &self.writes {
            let undo = write.run(permit, &self.origin)?;
            if let (Some(uid), true) = (&undo.uid, write.calendar != Calendar::BUILT_IN) {
                let follows = earlier.filter(|_| !matches!(self.act, Act::Import));
                earlier = Some(queue::add(permit, write.calendar, uid, &self.origin, &headline, follows)?);
            }
            writes.push(undo);
        }
        if matches!(self.act, Act::Import) {
            file::flag(permit, self)?;
        }
        writes.reverse();
        let shown = say!("event-undo", change = headline);
        let undo = Self { act: self.act.clone(), writes, shown, origin: self.origin.clone() };
        // An invitation that has gone out cannot be called back.
        Ok(if self.origin.guests { Applied::Final } else { Applied::Undoable(undo) })
    }

    fn corrects(&self, earlier: &Self, words: &str) -> bool {
        match (&self.act, &earlier.act) {
            (Act::Add { title, start, who }, Act::Add { title: old_title, start: old_start, who: old_who }) => {
                let named_again = keywords(title).iter().any(|word| folded(words).contains(word));
                title == old_title && (!named_again || start.date() == old_start.date() && !differ(who, old_who))
            }
            (Act::Change(new) | Act::Remove(new), Act::Change(old) | Act::Remove(old)) => new == old,
            _ => false,
        }
    }

    /// An event is stamped with the time that it was asked for, so it is never the same to the letter.
    fn repeats(&self, earlier: &Self) -> bool {
        match (&self.act, &earlier.act) {
            (Act::Add { start, who, .. }, Act::Add { start: old_start, who: old_who, .. }) => {
                start == old_start && !differ(who, old_who)
            }
            _ => self.shown == earlier.shown,
        }
    }
}

/// Whether two events are for different people. One that names nobody may be for anyone.
fn differ(who: &Option<String>, other: &Option<String>) -> bool {
    who.is_some() && other.is_some() && who != other
}
