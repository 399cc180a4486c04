//! Times in plain words or ISO. Code resolves them, because models invent dates.

mod clock;
mod day;
mod period;
mod phrase;
mod repeating;
mod series;
mod timing;

use anyhow::{Result, ensure};
use butler_core::{Problem, Rich, say};
use jiff::ZonedDateTime;
use jiff::civil::{Date, Time, Weekday};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use self::period::{Period, days_of_one_month, last_second, past_period, period};
use self::phrase::Phrase;
pub use self::phrase::span;
pub use self::repeating::{Repeating, repeating, repeats};
pub use self::series::{Series, Timing};
pub use self::timing::{Offset, time_of_day, timings};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Moment {
    At(ZonedDateTime),
    Day(Date),
}

impl Moment {
    pub fn date(&self) -> Date {
        match self {
            Self::At(time) => time.date(),
            Self::Day(date) => *date,
        }
    }

    /// As the clocks in `zone` show it. A day is the same everywhere.
    #[must_use]
    pub fn in_zone(&self, zone: &TimeZone) -> Self {
        match self {
            Self::At(time) => Self::At(time.with_time_zone(zone.clone())),
            Self::Day(date) => Self::Day(*date),
        }
    }

    /// With the weekday and year always written, since a wrong one is what an approver must spot.
    pub fn show(&self) -> Rich {
        match self {
            Self::At(time) => show_day(time.date()).own(time.strftime(", %H:%M").to_string()),
            Self::Day(date) => show_day(*date),
        }
    }

    fn is_past(&self, now: &ZonedDateTime) -> bool {
        match self {
            Self::At(time) => now.timestamp().as_second() - time.timestamp().as_second() >= 60,
            Self::Day(date) => *date < now.date(),
        }
    }
}

pub fn show_day(date: Date) -> Rich {
    say!(
        "day",
        weekday = show_weekday(date.weekday()),
        day = date.day(),
        month = show_month(date.month()),
        year = date.year()
    )
}

/// Without the year, for a listing of what is near.
pub fn show_near_day(date: Date) -> Rich {
    say!("when-near-day", weekday = show_weekday(date.weekday()), day = date.day(), month = show_month(date.month()))
}

pub fn show_time(time: Time) -> Rich {
    time.strftime("%H:%M").to_string().into()
}

pub fn show_weekday(weekday: Weekday) -> Rich {
    say!(&format!("weekday-{}", weekday.to_monday_one_offset()))
}

pub fn show_month(month: i8) -> Rich {
    say!(&format!("month-{month}"))
}

/// The moment that `words` name: the next such one, unless they say otherwise.
pub fn moment(words: &str, now: &ZonedDateTime) -> Result<Moment> {
    Phrase::read(words, now)?.resolve(now, None)
}

/// As [`moment`], but a time with no day falls on `day`: "make that 4pm", or an event's end.
pub fn moment_on(day: Date, words: &str, now: &ZonedDateTime) -> Result<Moment> {
    Phrase::read(words, now)?.resolve(now, Some(day))
}

/// Refuses a moment that has passed, which is how an invented year is caught.
pub fn ahead(moment: Moment, now: &ZonedDateTime) -> Result<Moment> {
    let past = || {
        let past = moment.show().own(" is in the past: it is now ").append(Moment::At(now.clone()).show());
        Problem(past.own(". Pass the member's own words for the time, or ask them."))
    };
    ensure!(!moment.is_past(now), past());
    Ok(moment)
}

/// Where "an hour later" or "2 days earlier" puts what is now at `old`.
pub fn shifted(words: &str, old: &Moment) -> Option<Moment> {
    let span = match words.trim().to_lowercase().rsplit_once(' ')? {
        (length, "later") => span(length)?,
        (length, "earlier") => span(length)?.negate(),
        _ => return None,
    };
    Some(match old {
        Moment::At(time) => Moment::At(time.saturating_add(span)),
        Moment::Day(date) => Moment::Day(date.saturating_add(span)),
    })
}

/// The words for moving what is now at `old`, with the day or the time of day that they leave out.
pub fn moving(words: &str, old: &Moment, now: &ZonedDateTime) -> String {
    let old = old.in_zone(now.time_zone());
    match (shifted(words, &old), Phrase::read(words, now), &old) {
        (Some(Moment::At(time)), ..) => time.timestamp().to_string(),
        (Some(Moment::Day(date)), ..) => date.to_string(),
        (_, Ok(phrase), _) if !phrase.names_a_day() && old.date() > now.date() => format!("{}, at {words}", old.date()),
        (_, Ok(phrase), Moment::At(time)) if !phrase.names_a_time() => {
            format!("{words} at {}", time.strftime("%H:%M h"))
        }
        _ => words.to_owned(),
    }
}

#[cfg(test)]
mod tests;
