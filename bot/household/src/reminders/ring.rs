//! Sends what is due, nags, and follows each message until the channel has confirmed or refused it.

use anyhow::Result;
use butler_core::{Button, Chat, Json, Permit, Post, Reader, Rich, conversation, outbox, say};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::quiet;
use super::reminder::{Reminder, instant, name_at, second};
use crate::audience::{reach, zone_of};
use crate::when::{Moment, Timing};

const LATE_SECONDS: i64 = 60;
const NAG_SECONDS: i64 = 30 * 60;
/// After a long outage, other work gets a turn between batches.
const BATCH: i64 = 100;

/// When [`ring_due`] next has something to do.
pub fn next_due(db: &Reader) -> Result<Option<Timestamp>> {
    for (_, post) in unconfirmed(db)? {
        if !outbox::is_waiting(db, post)? {
            return Ok(Some(db.now()));
        }
    }
    let sql = "SELECT min(at) FROM (SELECT min(due) AS at FROM reminders WHERE due IS NOT NULL
               UNION ALL SELECT min(nag_at) FROM reminders WHERE nag_at IS NOT NULL
               UNION ALL SELECT min(late_at) FROM reminders WHERE late_at > 0)";
    Ok(db.value(sql, ())?.map(instant))
}

pub fn ring_due(permit: &Permit, households: &TimeZone) -> Result<()> {
    for (id, post) in unconfirmed(permit)? {
        if !outbox::is_waiting(permit, post)? {
            confirm(permit, id, outbox::failure(permit, post)?.is_some())?;
        }
    }
    let due = |column: &str| {
        let sql = format!("SELECT id FROM reminders WHERE {column} BETWEEN 1 AND ? ORDER BY {column} LIMIT {BATCH}");
        permit.rows(&sql, [permit.now().as_second()], |row| row.get(0))
    };
    due("late_at")?.into_iter().try_for_each(|id| admit_lateness(permit, id, households))?;
    due("due")?.into_iter().try_for_each(|id| ring(permit, id, households))?;
    due("nag_at")?.into_iter().try_for_each(|id| nag(permit, id, households))
}

/// Brings back what a clock that was ahead has put off, but to no sooner than `soonest`.
pub fn rewind(permit: &Permit, soonest: Timestamp) -> Result<()> {
    let sql = "SELECT id, timing FROM reminders WHERE due > ? AND rung IS NOT NULL";
    for (id, Json(mut timing)) in permit.rows(sql, [soonest.as_second()], |row| <(i64, Json<Timing>)>::try_from(row))? {
        if timing.rewind(soonest) {
            move_on(permit, id, Some(second(&timing.next)), &timing)?;
        }
    }
    // No quiet hours last a whole day.
    permit.execute("UPDATE reminders SET nag_at = ?1 WHERE nag_at > ?1 + 24 * 3600", [soonest.as_second()]).map(drop)
}

fn move_on(permit: &Permit, id: i64, due: Option<i64>, timing: &Timing) -> Result<()> {
    permit.execute("UPDATE reminders SET due = ?, timing = ? WHERE id = ?", (due, Json(timing), id)).map(drop)
}

fn unconfirmed(db: &Reader) -> Result<Vec<(i64, i64)>> {
    db.rows("SELECT id, post FROM reminders WHERE late_at IS NOT NULL", (), |row| row.try_into())
}

/// A reminder's chat, with its newest message there and the time that this was due.
fn last_ring(db: &Reader, id: i64) -> Result<(Chat, i64, i64)> {
    let sql = "SELECT chat, coalesce(post, 0), coalesce(rung, 0) FROM reminders WHERE id = ?";
    let (chat, post, rung) = db.one(sql, [id], |row| row.try_into())?;
    Ok((Chat::load(db, chat)?, post, rung))
}

fn ring(permit: &Permit, id: i64, households: &TimeZone) -> Result<()> {
    let (mut reminder, (was, earlier, _), now) = (Reminder::load(permit, id)?, last_ring(permit, id)?, permit.now());
    let Some(chat) = reach(permit, was)? else {
        permit.execute("UPDATE reminders SET due = NULL, nag_at = NULL WHERE id = ?", [id])?;
        return report(permit, &reminder, say!("reminder-left", text = Rich::named(&reminder.text)));
    };
    let (rung, next) = (second(&reminder.timing.next), reminder.timing.after(now));
    // While the channel is down, further repeats merge into the message that is waiting.
    if !(chat == was && outbox::is_waiting(permit, earlier)?) {
        let message = message(permit, id, &reminder, chat, rung, households)?;
        let post = message.send(permit, chat)?;
        conversation::note(permit, chat, "You sent a reminder", &message.body)?;
        let late_at = Some(rung + LATE_SECONDS).filter(|at| *at > now.as_second()).unwrap_or(0);
        let nag_at = reminder.nag.then_some(now.as_second() + NAG_SECONDS);
        let sql = "UPDATE reminders SET chat = ?, post = ?, rung = ?, late_at = ?, nag_at = ? WHERE id = ?";
        permit.execute(sql, (chat.id, post, rung, late_at, nag_at, id))?;
    }
    let due = next.as_ref().map(second);
    reminder.timing.next = next.unwrap_or(reminder.timing.next);
    move_on(permit, id, due, &reminder.timing)
}

fn message(db: &Reader, id: i64, reminder: &Reminder, chat: Chat, rung: i64, households: &TimeZone) -> Result<Post> {
    let mut body = Rich::from("⏰ ").name(&reminder.text);
    if let Some(name) = name_at(db, reminder.setter)?.filter(|_| reminder.setter > 0 && reminder.setter != chat.address)
    {
        body = body.line(say!("reminder-from", name = &name));
    }
    if db.now().as_second() >= rung + LATE_SECONDS {
        let due = Moment::At(instant(rung).to_zoned_datetime(zone_of(db, chat, households)?));
        body = body.line(say!("reminder-late", due = due.show()));
    }
    let snooze = |label: Rich, span: &str| Button::new(label, "snooze", format!("{id} {span}"));
    let snoozes = vec![
        snooze(say!("reminder-ten-minutes"), "10m"),
        snooze(say!("reminder-an-hour"), "1h"),
        snooze(say!("reminder-tomorrow"), "1d"),
    ];
    Ok(Post::live(body, vec![vec![Button::new(say!("reminder-done"), "reminder-done", id)], snoozes]))
}

fn admit_lateness(permit: &Permit, id: i64, households: &TimeZone) -> Result<()> {
    let (chat, post, rung) = last_ring(permit, id)?;
    message(permit, id, &Reminder::load(permit, id)?, chat, rung, households)?.revise(permit, post)?;
    permit.execute("UPDATE reminders SET late_at = 0 WHERE id = ?", [id]).map(drop)
}

/// The one message comes back down the chat, so that nagging leaves no pile behind.
fn nag(permit: &Permit, id: i64, households: &TimeZone) -> Result<()> {
    let (chat, post, _) = last_ring(permit, id)?;
    let now = permit.now().to_zoned_datetime(zone_of(permit, chat, households)?);
    let next = match quiet::ends(permit, chat, &now)? {
        _ if reach(permit, chat)?.is_none() || outbox::failure(permit, post)?.is_some() => None,
        Some(morning) => Some(second(&morning)),
        None => outbox::bring_down(permit, post).map(|()| Some(second(&now) + NAG_SECONDS))?,
    };
    permit.execute("UPDATE reminders SET nag_at = ? WHERE id = ?", (next, id)).map(drop)
}

fn confirm(permit: &Permit, id: i64, failed: bool) -> Result<()> {
    let reported = permit.value("SELECT reported FROM reminders WHERE id = ?", [id])? == Some(true);
    permit.execute("UPDATE reminders SET late_at = NULL, reported = ? WHERE id = ?", (failed, id))?;
    let reminder = Reminder::load(permit, id)?;
    match name_at(permit, reminder.to)? {
        Some(name) if failed && !reported => {
            report(permit, &reminder, say!("reminder-undelivered", name = &name, text = Rich::named(&reminder.text)))
        }
        _ => Ok(()),
    }
}

/// Tells the setter where they asked, or in private if that is the chat that cannot be reached.
fn report(permit: &Permit, reminder: &Reminder, news: Rich) -> Result<()> {
    let origin = Chat::load(permit, reminder.origin)?;
    let chat = if origin.address == reminder.to { origin.beside(permit, reminder.setter)? } else { origin };
    match reach(permit, chat)?.filter(|chat| chat.address != reminder.to) {
        Some(chat) => Post::plain(Rich::from("⚠️ ").append(news)).send(permit, chat).map(drop),
        None => Ok(()),
    }
}
