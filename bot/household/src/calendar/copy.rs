//! The local copy of a connected calendar: what has arrived from its server, and how the last try went.

use std::collections::HashMap;

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Chat, Json, Kind, Permit, Reader, Rich, Text, say};
use butler_ical::{Object, Person};

use super::entry::{Entry, written_kind};
use super::{Setting, findings, queue};

/// A connected calendar or task list.
#[derive(Debug, Clone)]
pub struct Link {
    pub id: i64,
    pub setting: Setting,
    /// Where the owner is told of trouble, once there is an owner.
    pub owner: Option<Chat>,
}

/// One item from a server or a feed. Working it out is slow and needs no store.
pub struct Arrival {
    pub href: String,
    pub etag: String,
    content: Content,
}

enum Content {
    Event { uid: String, entry: Entry, quotes: Vec<Text> },
    Other,
    Skipped(Text),
}

/// Makes the store's calendars those of the settings, each under its source, and returns their ids.
pub fn connect(permit: &Permit, settings: &[(String, Setting)]) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for (source, setting) in settings {
        let sql = "INSERT INTO calendars (source, setting) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET setting = ?2";
        permit.execute(sql, (source, Json(setting)))?;
        ids.push(permit.one("SELECT id FROM calendars WHERE source = ?", [source], |row| row.get(0))?);
    }
    let known =
        permit.rows("SELECT id FROM calendars WHERE source != '' AND setting NOT NULL", (), |row| row.get(0))?;
    for gone in known.into_iter().filter(|id: &i64| !ids.contains(id)) {
        queue::give_up_all(permit, gone)?;
        // Task links stay, so that connecting the list again does not double every task.
        permit.execute("DELETE FROM events WHERE calendar = ?", [gone])?;
        permit.execute("DELETE FROM event_places WHERE calendar = ?", [gone])?;
        permit.execute("UPDATE calendars SET setting = NULL, cursor = NULL, fresh = NULL WHERE id = ?", [gone])?;
    }
    Ok(ids)
}

impl Arrival {
    pub fn read(href: String, etag: String, text: &str, setting: &Setting) -> Self {
        match Object::parse(text) {
            Ok(object) => Self::of(href, Some(etag), &object, setting),
            Err(why) => Self::skipped(&href, &format!("{href}: {why}")),
        }
    }

    /// With no `etag`, its content serves as one.
    pub fn of(href: String, etag: Option<String>, object: &Object, setting: &Setting) -> Self {
        if object.kind() != butler_ical::Kind::Event {
            return Self { href, etag: etag.unwrap_or_default(), content: Content::Other };
        }
        let kind = if is_invitation(object, setting) { Kind::Outside } else { Kind::Household };
        match Entry::new(object, kind) {
            Ok(entry) => {
                let quotes =
                    if kind.max(setting.kind) == Kind::Outside { findings::within(object) } else { Vec::new() };
                let etag = etag.unwrap_or_else(|| entry.edition.clone());
                Self { href, etag, content: Content::Event { uid: object.uid(), entry, quotes } }
            }
            Err(why) => Self::skipped(&href, &format!("\"{}\" was skipped: {why}", object.title())),
        }
    }

    pub fn skipped(href: &str, why: &str) -> Self {
        let why = Text::line(Kind::Outside, &butler_core::shorten(why, 300));
        Self { href: href.to_owned(), etag: String::new(), content: Content::Skipped(why) }
    }

    pub(super) fn entry(&self) -> Option<&Entry> {
        if let Content::Event { entry, .. } = &self.content { Some(entry) } else { None }
    }
}

/// Anyone can name the household as the organiser, so any event with guests counts.
fn is_invitation(object: &Object, setting: &Setting) -> bool {
    let ours = |organiser| {
        setting.email.as_ref().is_some_and(|own| Person::from_property(organiser).email.eq_ignore_ascii_case(own))
    };
    object.components().any(|event| event.get("ATTENDEE").is_some() || !event.all("ORGANIZER").all(ours))
}

impl Link {
    pub fn name(&self) -> Text {
        Text::line(Kind::Household, &self.setting.name)
    }

    pub fn cursor(&self, db: &Reader) -> Result<Option<String>> {
        db.value("SELECT cursor FROM calendars WHERE id = ?", [self.id])
    }

    /// The version of each item that the copy holds, by its address.
    pub fn known(&self, db: &Reader) -> Result<HashMap<String, String>> {
        let sql = "SELECT href, etag FROM event_places WHERE calendar = ?";
        Ok(db.rows(sql, [self.id], |row| row.try_into())?.into_iter().collect())
    }

    /// Takes in new and changed items. One with a write waiting is left for that write to find.
    pub fn take(&self, permit: &Permit, arrivals: &[Arrival]) -> Result<()> {
        let (mut flagged, mut skipped) = (Vec::new(), Vec::new());
        for Arrival { href, etag, content } in arrivals {
            match content {
                Content::Event { uid, .. } if queue::holds(permit, self.id, uid)? => {}
                Content::Event { uid, entry, quotes } => {
                    let old = Entry::load(permit, self.id, uid)?;
                    if old.as_ref().is_none_or(|old| old.words != entry.words) {
                        flagged.extend_from_slice(quotes);
                    }
                    let kind = entry.kind.max(written_kind(permit, uid)?).max(old.map_or(entry.kind, |old| old.kind));
                    self.place(permit, href, etag, Some(uid))?;
                    Entry::put(permit, self.id, uid, Some(&entry.with_kind(kind)))?;
                }
                Content::Other => self.place(permit, href, etag, None)?,
                Content::Skipped(why) => {
                    let sql = "INSERT INTO event_places VALUES (?1, ?2, '', NULL, ?3)
                               ON CONFLICT DO UPDATE SET skipped = ?3 WHERE skipped IS NULL";
                    skipped.extend((permit.execute(sql, (self.id, href, why.as_str()))? > 0).then(|| why.clone()));
                }
            }
        }
        // These quote events, which the owner may not read in another member's private calendar.
        let chat = self.owner.filter(|owner| self.setting.private_to.is_none_or(|member| member == owner.address));
        findings::raise(permit, &self.name(), &flagged, chat)?;
        findings::quote(permit, Rich::marked(say!("calendar-skipped", calendar = &self.name())), &skipped, chat)
    }

    /// Drops the items that the server no longer has.
    pub fn remove(&self, permit: &Permit, hrefs: &[String]) -> Result<()> {
        for href in hrefs {
            let uid = self.uid_at(permit, href)?;
            if !uid.as_ref().map_or(Ok(false), |uid| queue::holds(permit, self.id, uid))? {
                permit.execute("DELETE FROM event_places WHERE calendar = ? AND href = ?", (self.id, href))?;
                self.drop_if_homeless(permit, uid)?;
            }
        }
        Ok(())
    }

    pub(super) fn place(&self, permit: &Permit, href: &str, etag: &str, uid: Option<&str>) -> Result<()> {
        let former = self.uid_at(permit, href)?;
        permit.execute("INSERT OR REPLACE INTO event_places VALUES (?, ?, ?, ?, NULL)", (self.id, href, etag, uid))?;
        self.drop_if_homeless(permit, former)
    }

    fn uid_at(&self, db: &Reader, href: &str) -> Result<Option<String>> {
        db.value("SELECT uid FROM event_places WHERE calendar = ? AND href = ?", (self.id, href))
    }

    fn drop_if_homeless(&self, permit: &Permit, uid: Option<String>) -> Result<()> {
        let sql = "DELETE FROM events WHERE calendar = ?1 AND uid = ?2
                   AND NOT EXISTS (SELECT 1 FROM event_places WHERE calendar = ?1 AND uid = ?2)";
        permit.execute(sql, (self.id, uid)).map(drop)
    }

    /// Records that the copy is whole, as of `cursor`.
    pub fn succeeded(&self, permit: &Permit, cursor: Option<&str>) -> Result<()> {
        let sql = "UPDATE calendars SET cursor = ?, fresh = ? WHERE id = ?";
        permit.execute(sql, (cursor, permit.now().as_second(), self.id)).map(drop)
    }

    /// Records that both reading and sending work.
    pub fn recovered(&self, permit: &Permit) -> Result<()> {
        let sql = "UPDATE calendars SET trouble = NULL WHERE id = ? AND trouble NOT NULL";
        permit.execute(sql, [self.id]).map(drop)
    }

    /// Records a failure, and says which writes it holds up.
    pub fn failed(&self, permit: &Permit, why: &str) -> Result<()> {
        let why = Text::line(Kind::Outside, why);
        if permit
            .execute("UPDATE calendars SET trouble = ? WHERE id = ? AND trouble IS NULL", (why.as_str(), self.id))?
            > 0
        {
            Event::new("calendar_failing", format!("{}: {}", self.setting.name, why.as_str())).log(permit)?;
        }
        queue::announce(permit, self)
    }
}
