//! The morning brief, the evening look at tomorrow and the weekly view, drawn by code.

mod draw;
mod panel;

use anyhow::Result;
use butler_core::{Chat, Feature, Json, Permit, Post, Reader, conversation};
use jiff::civil::{Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

pub use self::draw::Sky;
pub use self::panel::offer;
use crate::audience::{reach, zone_of};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Edition {
    Morning,
    Evening,
    Week,
    /// Today's, once, because a member asked for it.
    Now,
}

impl Edition {
    fn comes_on(self, day: Weekday) -> bool {
        self != Self::Week || day == Weekday::Sunday
    }

    fn due(self, time: Time, now: &ZonedDateTime) -> Timestamp {
        let days = now.date().series(1.day()).filter(|day| self.comes_on(day.weekday()));
        let mut times = days.filter_map(|day| now.time_zone().to_timestamp(day.to_datetime(time)).ok());
        times.find(|time| *time > now.timestamp()).filter(|_| self != Self::Now).unwrap_or(now.timestamp())
    }

    fn subscribe(self, permit: &Permit, chat: Chat, time: Time, now: &ZonedDateTime) -> Result<()> {
        let row = (chat.id, Json(self), Json(time), self.due(time, now).as_second());
        permit.execute("INSERT OR REPLACE INTO briefs VALUES (?, ?, ?, ?)", row).map(drop)
    }

    fn end(self, permit: &Permit, chat: Chat) -> Result<()> {
        permit.execute("DELETE FROM briefs WHERE chat = ? AND edition = ?", (chat.id, Json(self))).map(drop)
    }

    fn time(self, db: &Reader, chat: Chat) -> Result<Option<Time>> {
        let time = db.value("SELECT time FROM briefs WHERE chat = ? AND edition = ?", (chat.id, Json(self)))?;
        Ok(time.map(|Json(time)| time))
    }
}

pub fn feature() -> Feature {
    Feature {
        name: "brief",
        migrations: &[include_str!("schema.sql")],
        commands: vec![panel::command()],
        presses: vec![panel::press()],
        ..Feature::default()
    }
}

pub fn next_due(db: &Reader) -> Result<Option<Timestamp>> {
    Ok(db.value("SELECT min(due) FROM briefs", ())?.map(Timestamp::from_second).transpose()?)
}

/// Brings back what a clock that was ahead has put off, but to no sooner than `soonest`.
pub fn rewind(permit: &Permit, soonest: Timestamp, households: &TimeZone) -> Result<()> {
    let sql = "SELECT chat, edition, time FROM briefs WHERE due > ?";
    let later: Vec<(i64, Json<Edition>, Json<Time>)> = permit.rows(sql, [soonest.as_second()], |row| row.try_into())?;
    for (id, Json(edition), Json(time)) in later {
        let from = soonest.to_zoned_datetime(zone_of(permit, Chat::load(permit, id)?, households)?);
        let sql = "UPDATE briefs SET due = ?1 WHERE chat = ?2 AND edition = ?3 AND due > ?1";
        permit.execute(sql, (edition.due(time, &from).as_second(), id, Json(edition)))?;
    }
    Ok(())
}

/// A brief that was missed still comes on its own day, and is of no use after that.
pub fn send_due(permit: &Permit, households: &TimeZone, sky: &Sky) -> Result<()> {
    let sql = "SELECT chat, edition, time FROM briefs WHERE due <= ?";
    let due: Vec<(i64, Json<Edition>, Json<Time>)> =
        permit.rows(sql, [permit.now().as_second()], |row| row.try_into())?;
    for (id, Json(edition), Json(time)) in due {
        let subscriber = Chat::load(permit, id)?;
        edition.end(permit, subscriber)?;
        let Some(chat) = reach(permit, subscriber)? else { continue };
        let now = permit.now().to_zoned_datetime(zone_of(permit, chat, households)?);
        if edition != Edition::Now {
            edition.subscribe(permit, subscriber, time, &now)?;
        }
        if edition == Edition::Now || edition.comes_on(now.weekday()) && now.time() >= time {
            let body = draw::brief(permit, chat, edition, &now, sky)?;
            conversation::note(permit, chat, "You sent the brief", &body)?;
            Post::plain(body).send(permit, chat)?;
        }
    }
    Ok(())
}
