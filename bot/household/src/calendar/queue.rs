//! Approved writes on their way to a server. Each is queued with the change to the local copy, and
//! what is sent is stored first, so that after a crash the very same request finds out what happened.

use std::collections::BTreeMap;

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Chat, Json, Kind, Permit, Post, Reader, Rich, Text, say};
use butler_ical::Object;
use rusqlite::Params;

use super::Calendar;
use super::copy::{Arrival, Link};
use super::entry::{Entry, note_written};
use super::origin::Origin;
use crate::listing::at_most;

const MOST_ANNOUNCED: usize = 10;

pub struct Outgoing {
    id: i64,
    calendar: i64,
    uid: String,
    origin: Origin,
    shown: Rich,
    notice: Option<i64>,
    /// The event to store, or `None` to delete it.
    entry: Option<Entry>,
    /// Whether an earlier try may have arrived.
    unsure: bool,
    /// Its address on the server, and the version that the write must find there.
    pub place: Option<(String, String)>,
}

pub(super) fn add(
    permit: &Permit,
    calendar: i64,
    uid: &str,
    origin: &Origin,
    shown: &Rich,
    follows: Option<i64>,
) -> Result<i64> {
    if let Some(entry) = Entry::load(permit, calendar, uid)? {
        note_written(permit, uid, entry.kind)?;
    }
    let sql = "INSERT INTO event_writes (calendar, uid, origin, shown, follows) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT DO UPDATE SET origin = ?3, shown = ?4";
    permit.execute(sql, (calendar, uid, Json(origin), Json(shown), follows))?;
    permit.one("SELECT id FROM event_writes WHERE calendar = ? AND uid = ?", (calendar, uid), |row| row.get(0))
}

pub(super) fn holds(db: &Reader, calendar: i64, uid: &str) -> Result<bool> {
    Ok(db.value::<i64>("SELECT 1 FROM event_writes WHERE calendar = ? AND uid = ?", (calendar, uid))?.is_some())
}

/// Whether a write could go now that has not yet been found to be held up.
pub fn has_news(db: &Reader, link: &Link) -> Result<bool> {
    let sql = "SELECT 1 FROM event_writes WHERE calendar = ? AND follows IS NULL AND notice IS NULL";
    Ok(db.value::<i64>(sql, [link.id])?.is_some())
}

/// The next write, recorded as sent. One that keeps failing goes behind the others.
pub fn next(permit: &Permit, link: &Link) -> Result<Option<Outgoing>> {
    let write =
        Outgoing::matching(permit, "calendar = ? AND follows IS NULL ORDER BY tries, id LIMIT 1", [link.id])?.pop();
    if let Some(write) = &write {
        permit.execute(
            "UPDATE event_writes SET sent = ?, tries = tries + 1 WHERE id = ?",
            (Json(&write.entry), write.id),
        )?;
    }
    Ok(write)
}

/// Tells each chat of its writes that are held up, once.
pub(super) fn announce(permit: &Permit, link: &Link) -> Result<()> {
    let mut chats = BTreeMap::<_, Vec<_>>::new();
    for write in Outgoing::matching(permit, "calendar = ? AND notice IS NULL ORDER BY id", [link.id])? {
        chats.entry(write.origin.chat).or_default().push(write);
    }
    for (chat, writes) in chats {
        let mut lines: Vec<_> = writes.iter().map(|write| write.shown.clone()).collect();
        lines.dedup();
        let body = Rich::marked(say!("calendar-waiting", calendar = &link.name())).line(say!("calendar-kept"));
        let post = Post::live(body.line(at_most(MOST_ANNOUNCED, lines.into_iter())), Vec::new());
        let notice = chat.map_or(Ok(0), |chat| post.send(permit, Chat::load(permit, chat)?))?;
        for write in writes {
            permit.execute("UPDATE event_writes SET notice = ? WHERE id = ?", (notice, write.id))?;
        }
    }
    Ok(())
}

pub(super) fn give_up_all(permit: &Permit, calendar: i64) -> Result<()> {
    while let Some(write) = Outgoing::matching(permit, "calendar = ? ORDER BY id LIMIT 1", [calendar])?.pop() {
        write.give_up(permit, say!("calendar-gone"))?;
    }
    Ok(())
}

impl Outgoing {
    pub fn object(&self) -> Result<Option<Object>> {
        Ok(self.entry.as_ref().map(Entry::object).transpose()?)
    }

    /// Whether its card named guests, and so allowed the server to write to them.
    pub fn tells_guests(&self) -> bool {
        self.origin.guests
    }

    /// The server took it, and now holds `held`.
    pub fn arrived(self, permit: &Permit, link: &Link, held: Option<Arrival>) -> Result<()> {
        match &held {
            Some(held) => link.place(permit, &held.href, &held.etag, Some(&self.uid))?,
            None => self.run(permit, "DELETE FROM event_places WHERE calendar = ? AND uid = ?")?,
        }
        Event::new("calendar_sent", self.shown.plain().as_str())
            .with("calendar", link.setting.name.as_str())
            .log(permit)?;
        if Entry::load(permit, self.calendar, &self.uid)? != self.entry {
            // It was changed again meanwhile, and that goes next.
            return self.forget_sending(permit);
        }
        if let Some((sent, echo)) = self.entry.as_ref().zip(held.as_ref().and_then(Arrival::entry)) {
            let mut echo = echo.with_kind(sent.kind);
            echo.edition.clone_from(&sent.edition);
            Entry::put(permit, self.calendar, &self.uid, Some(&echo))?;
        }
        self.close(permit)
    }

    /// The request certainly did not arrive, so an Undo may still stop it from being sent at all.
    pub fn not_sent(self, permit: &Permit) -> Result<()> {
        if self.unsure { Ok(()) } else { self.forget_sending(permit) }
    }

    /// Someone else changed it first, and the server holds `held`. Their version stands.
    pub fn lost_race(self, permit: &Permit, link: &Link, held: Option<Arrival>) -> Result<()> {
        self.abandon(permit)?;
        match held {
            Some(held) => link.take(permit, &[held])?,
            None => link.remove(permit, &Vec::from_iter(self.place.clone().map(|(href, _)| href)))?,
        }
        let now = Entry::load(permit, self.calendar, &self.uid)?;
        let state = self.origin.state(permit, &Calendar::load(permit, self.calendar)?, now.as_ref())?;
        self.report(permit, say!("calendar-lost-race").line(state))
    }

    pub fn refused(self, permit: &Permit, why: &str) -> Result<()> {
        self.give_up(permit, say!("calendar-refused", why = &Text::line(Kind::Outside, why)))
    }

    /// A new event moves to the built-in calendar, so that it is not lost, unless that would show
    /// a private one to everyone.
    fn give_up(self, permit: &Permit, why: Rich) -> Result<()> {
        let shared = Calendar::load(permit, self.calendar)?.setting.private_to.is_none();
        let new = Entry::load(permit, self.calendar, &self.uid)?.filter(|_| self.place.is_none() && shared);
        if let Some(entry) = &new {
            Entry::put(permit, Calendar::BUILT_IN, &self.uid, Some(entry))?;
            permit.execute("UPDATE event_writes SET follows = NULL WHERE follows = ?", [self.id])?;
        }
        self.abandon(permit)?;
        self.report(permit, why.line(new.map(|_| say!("calendar-kept-here")).unwrap_or_default()))
    }

    fn report(&self, permit: &Permit, why: Rich) -> Result<()> {
        let body = self.shown.clone().line(why);
        Event::new("calendar_not_sent", body.plain().as_str()).log(permit)?;
        self.origin.tell(permit, say!("calendar-not-saved"), body)
    }

    /// Drops it, and what waited for it. The next sync reads again what the server holds.
    fn abandon(&self, permit: &Permit) -> Result<()> {
        for follower in Self::matching(permit, "follows = ?", [self.id])? {
            follower.abandon(permit)?;
        }
        self.run(permit, "DELETE FROM events WHERE calendar = ? AND uid = ?")?;
        self.run(permit, "UPDATE event_places SET etag = '' WHERE calendar = ? AND uid = ?")?;
        permit.execute("UPDATE calendars SET cursor = NULL WHERE id = ?", [self.calendar])?;
        self.close(permit)
    }

    fn close(&self, permit: &Permit) -> Result<()> {
        permit.execute("DELETE FROM event_writes WHERE id = ?", [self.id])?;
        if let Some(notice) = self.notice.filter(|notice| *notice > 0)
            && permit.value::<i64>("SELECT 1 FROM event_writes WHERE notice = ?", [notice])?.is_none()
        {
            Post::live(Rich::marked(say!("calendar-not-waiting")).line(self.shown.clone()), Vec::new())
                .revise(permit, notice)?;
        }
        Ok(())
    }

    fn forget_sending(&self, permit: &Permit) -> Result<()> {
        permit.execute("UPDATE event_writes SET sent = NULL WHERE id = ?", [self.id]).map(drop)
    }

    fn run(&self, permit: &Permit, sql: &str) -> Result<()> {
        permit.execute(sql, (self.calendar, &self.uid)).map(drop)
    }

    fn matching(db: &Reader, condition: &str, params: impl Params) -> Result<Vec<Self>> {
        let sql = format!("SELECT id, calendar, uid, origin, shown, notice, sent FROM event_writes WHERE {condition}");
        let mut writes = db.rows(&sql, params, |row| {
            let (id, calendar, uid, Json(origin), Json(shown), notice, sent): (_, _, _, _, _, _, Option<Json<_>>) =
                row.try_into()?;
            Ok(Self {
                id,
                calendar,
                uid,
                origin,
                shown,
                notice,
                unsure: sent.is_some(),
                entry: sent.and_then(|sent| sent.0),
                place: None,
            })
        })?;
        for write in &mut writes {
            let sql = "SELECT href, etag FROM event_places WHERE calendar = ? AND uid = ?";
            write.place = db.row(sql, (write.calendar, &write.uid), |row| row.try_into())?;
            if !write.unsure {
                write.entry = Entry::load(db, write.calendar, &write.uid)?;
            }
        }
        Ok(writes)
    }
}
