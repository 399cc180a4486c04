//! Dates, times and lengths: their iCalendar spelling and their place on the time line.

use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::Property;
use crate::error::{Result, excerpt, invalid};

pub(crate) const DAY: i64 = 86_400;
pub(crate) static UTC: TimeZone = TimeZone::UTC;

/// A whole day, which is the same date everywhere, or a moment. Prints and serialises as a date or as RFC 3339.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum When {
    Date(Date),
    Time(ZonedDateTime),
}

impl When {
    pub fn date(&self) -> Date {
        self.wall().date()
    }

    /// What the clock shows; midnight for a date.
    pub fn wall(&self) -> DateTime {
        match self {
            Self::Date(date) => date.to_datetime(Time::midnight()),
            Self::Time(time) => time.datetime(),
        }
    }

    /// The moment itself, or the one at which the date begins in `zone`.
    pub fn timestamp(&self, zone: &TimeZone) -> Timestamp {
        match self {
            Self::Date(_) => instant(self.wall(), zone),
            Self::Time(time) => time.timestamp(),
        }
    }

    /// This time as a property such as `DTSTART`, with a `TZID` if its zone has a name.
    pub fn to_property(&self, name: &str) -> Property {
        Stamp::from_when(self).to_property(name)
    }
}

impl From<Date> for When {
    fn from(date: Date) -> Self {
        Self::Date(date)
    }
}

impl From<ZonedDateTime> for When {
    fn from(time: ZonedDateTime) -> Self {
        Self::Time(time)
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date(date) => date.fmt(f),
            Self::Time(time) => time.timestamp().display_with_offset(time.offset()).fmt(f),
        }
    }
}

impl serde::Serialize for When {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A skipped time takes the offset from before the gap, and a repeated one is the first (RFC 5545, 3.3.5).
pub(crate) fn instant(wall: DateTime, zone: &TimeZone) -> Timestamp {
    zone.to_timestamp(wall).unwrap_or(if wall.year() < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

pub(crate) fn wall_plus(wall: DateTime, seconds: i64) -> DateTime {
    wall.saturating_add(SignedDuration::from_secs(seconds))
}

pub(crate) fn plus(time: Timestamp, seconds: i64) -> Timestamp {
    let limit = if seconds < 0 { Timestamp::MIN } else { Timestamp::MAX };
    time.checked_add(SignedDuration::from_secs(seconds)).unwrap_or(limit)
}

pub(crate) fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_secs() / DAY
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Form {
    Date,
    Floating,
    Utc,
    Zoned(String),
}

/// Reads `20270105`, `20270105T160000` or the same with `Z`. Dashes, colons and missing seconds are let through.
pub(crate) fn parse_wall(text: &str) -> Result<(DateTime, Form)> {
    let read = || {
        let text = text.trim();
        let bare = text.trim_end_matches(['Z', 'z']);
        let (day, clock) = bare.split_once(['T', 't']).map_or((bare, None), |(day, clock)| (day, Some(clock)));
        let digits = |part: &str, mark| {
            part.bytes().filter(|&b| b != mark).try_fold((0_i32, 0), |(number, count), b| {
                (b.is_ascii_digit() && count < 8).then(|| (number * 10 + i32::from(b - b'0'), count + 1))
            })
        };
        let (day, 8) = digits(day, b'-')? else { return None };
        let date = Date::new((day / 10_000) as i16, (day / 100 % 100) as i8, (day % 100) as i8).ok()?;
        let Some(clock) = clock else { return Some((date.to_datetime(Time::midnight()), Form::Date)) };
        let clock = match digits(clock, b':')? {
            (clock, 6) => clock,
            (clock, 4) => clock * 100,
            _ => return None,
        };
        let wall = match (clock / 10_000, clock / 100 % 100, clock % 100) {
            (24, 0, 0) => date.tomorrow().ok()?.to_datetime(Time::midnight()),
            (h, m, s @ ..=60) => date.to_datetime(Time::new(h as i8, m as i8, s.min(59) as i8, 0).ok()?),
            _ => return None,
        };
        Some((wall, if bare.len() < text.len() { Form::Utc } else { Form::Floating }))
    };
    read().ok_or_else(|| invalid(format!("\"{}\" is not a date or time", excerpt(text))))
}

pub(crate) fn format_wall(wall: DateTime, form: &Form) -> String {
    let pattern = match form {
        Form::Date => "%Y%m%d",
        Form::Utc => "%Y%m%dT%H%M%SZ",
        Form::Floating | Form::Zoned(_) => "%Y%m%dT%H%M%S",
    };
    wall.strftime(pattern).to_string()
}

pub(crate) fn utc_property(name: &str, time: Timestamp) -> Property {
    Property::new(name, &format_wall(TimeZone::UTC.to_datetime(time), &Form::Utc))
}

/// A written time: what the clock shows in `zone`, and how it was spelt. Dates use UTC, where every day is equal.
#[derive(Debug, Clone)]
pub(crate) struct Stamp {
    pub wall: DateTime,
    pub at: Timestamp,
    pub zone: TimeZone,
    pub form: Form,
}

impl Stamp {
    pub fn new(wall: DateTime, zone: TimeZone, form: Form) -> Self {
        Self { wall, at: instant(wall, &zone), zone, form }
    }

    pub fn from_when(when: &When) -> Self {
        let When::Time(time) = when else { return Self::new(when.wall(), TimeZone::UTC, Form::Date) };
        let (zone, form) = match crate::zone::name_of(time.time_zone()) {
            Some(name) => (time.time_zone().clone(), Form::Zoned(name.to_owned())),
            None => (TimeZone::UTC, Form::Utc),
        };
        let at = Timestamp::from_second(time.timestamp().as_second()).unwrap_or(time.timestamp());
        Self { wall: zone.to_datetime(at), at, zone, form }
    }

    pub fn is_date(&self) -> bool {
        self.form == Form::Date
    }

    pub fn with_wall(&self, wall: DateTime) -> Self {
        Self::new(wall, self.zone.clone(), self.form.clone())
    }

    pub fn with_instant(&self, at: Timestamp) -> Self {
        Self { wall: self.zone.to_datetime(at), at, ..self.clone() }
    }

    pub fn after(&self, length: Length) -> Self {
        let day = if length.days == 0 { self.at } else { instant(wall_plus(self.wall, length.days * DAY), &self.zone) };
        self.with_instant(plus(day, length.seconds))
    }

    pub fn to_when(&self, zone: &TimeZone) -> When {
        if self.is_date() { When::Date(self.wall.date()) } else { When::Time(self.at.to_zoned_datetime(zone.clone())) }
    }

    pub fn to_property(&self, name: &str) -> Property {
        let local = Property::new(name, &format_wall(self.wall, &self.form));
        match &self.form {
            Form::Date => local.with_param("VALUE", "DATE"),
            Form::Floating => local,
            // The second pass through a repeated hour can only be spelt in UTC.
            Form::Zoned(id) if instant(self.wall, &self.zone) == self.at => local.with_param("TZID", id),
            Form::Zoned(_) | Form::Utc => utc_property(name, self.at),
        }
    }
}

/// Days follow the clock across a change; seconds are exact (RFC 5545, 3.3.6).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Length {
    pub days: i64,
    pub seconds: i64,
}

impl Length {
    pub fn parse(text: &str) -> Result<Self> {
        let read = || {
            let sign = if text.starts_with('-') { -1 } else { 1 };
            let mut length = Self::default();
            let mut in_time = false;
            for part in
                text.trim_start_matches(['+', '-']).strip_prefix(['P', 'p'])?.split_inclusive(char::is_alphabetic)
            {
                let (number, unit) = part.split_at_checked(part.len() - 1)?;
                let number = || number.parse::<u32>().ok().map(|n| sign * i64::from(n));
                match unit.as_bytes()[0].to_ascii_uppercase() {
                    b'T' => in_time = true,
                    b'W' => length.days += number()? * 7,
                    b'D' => length.days += number()?,
                    b'H' => length.seconds += number()? * 3600,
                    b'M' if in_time => length.seconds += number()? * 60,
                    b'S' => length.seconds += number()?,
                    _ => return None,
                }
            }
            Some(length)
        };
        (text.len() < 64)
            .then(read)
            .flatten()
            .ok_or_else(|| invalid(format!("\"{}\" is not a duration", excerpt(text))))
    }

    pub fn between(start: &Stamp, end: &Stamp) -> Self {
        Self { days: 0, seconds: end.at.as_second() - start.at.as_second() }
    }

    pub fn rough_seconds(self) -> i64 {
        self.days * DAY + self.seconds
    }
}
