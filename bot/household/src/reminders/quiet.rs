//! Quiet hours, in which nothing nags. A reminder that was set for such an hour still comes.

use anyhow::{Context, Result};
use butler_core::{Chat, Command, Json, Post, Problem, Reader, say};
use jiff::ZonedDateTime;
use jiff::civil::{Time, time};

use crate::when::{show_time, time_of_day};

const USUAL: (Time, Time) = (time(22, 0, 0, 0), time(7, 0, 0, 0));

fn hours(db: &Reader, chat: Chat) -> Result<(Time, Time)> {
    let sql = "SELECT hours FROM quiet_hours JOIN chats ON chats.id = chat WHERE address = ? ORDER BY chat = ? DESC";
    Ok(db.value(sql, (chat.address, chat.id))?.map_or(USUAL, |Json(hours)| hours))
}

/// When the quiet ends, if it is quiet `now`.
pub fn ends(db: &Reader, chat: Chat, now: &ZonedDateTime) -> Result<Option<ZonedDateTime>> {
    let ((from, until), clock) = (hours(db, chat)?, now.time());
    if !(if from <= until { (from..until).contains(&clock) } else { !(until..from).contains(&clock) }) {
        return Ok(None);
    }
    let day = if clock < until { now.date() } else { now.date().tomorrow()? };
    let end = now.time_zone().to_ambiguous_zoned_datetime(day.to_datetime(until));
    Ok(Some(end.later()?))
}

pub fn command() -> Command {
    Command::new("quiet", |permit, ask, words| {
        if !words.is_empty() {
            let hours = read(words).with_context(|| Problem(say!("quiet-how")))?;
            permit.execute("INSERT OR REPLACE INTO quiet_hours VALUES (?, ?)", (ask.chat.id, Json(hours)))?;
        }
        let said = match hours(permit, ask.chat)? {
            (from, until) if from == until => say!("quiet-none"),
            (from, until) => say!("quiet-hours", from = show_time(from), until = show_time(until)),
        };
        Post::plain(said.line(say!("quiet-how"))).send(permit, ask.chat).map(drop)
    })
}

fn read(words: &str) -> Option<(Time, Time)> {
    if words.eq_ignore_ascii_case("off") {
        return Some((Time::MIN, Time::MIN));
    }
    let (from, until) = ["-", "–", " to "].iter().find_map(|joint| words.split_once(joint))?;
    time_of_day(from, true).zip(time_of_day(until, false))
}
