//! Times of day: "15:00", "3pm", "half past three", "noon".

use anyhow::Result;
use jiff::ToSpan;
use jiff::civil::{Date, DateTime};

use super::phrase::number;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum PartOfDay {
    Morning,
    Afternoon,
    Evening,
    Night,
}

impl PartOfDay {
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "morning" => Some(Self::Morning),
            "afternoon" => Some(Self::Afternoon),
            "evening" => Some(Self::Evening),
            "night" => Some(Self::Night),
            _ => None,
        }
    }

    /// What "tomorrow morning" means with no hour.
    pub fn usual(self) -> Clock {
        let hour = match self {
            Self::Morning => 9,
            Self::Afternoon => 15,
            Self::Evening => 19,
            Self::Night => 20,
        };
        Clock::sharp(hour)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    hour: i32,
    /// Negative for "quarter to".
    minutes: i32,
    seconds: i32,
    /// Whether `hour` is on the 24-hour clock.
    settled: bool,
    /// Whether only its two digits say so.
    padded: bool,
    /// Whether it is written as "9:00" or "10:30" are, which both clocks do.
    on_either_clock: bool,
}

impl Clock {
    fn sharp(hour: i32) -> Self {
        Self { hour, minutes: 0, seconds: 0, settled: true, padded: false, on_either_clock: false }
    }

    /// "10:30" alone is in the morning, but gives way to a part of the day that is said with it.
    pub fn said_with(self, part: Option<PartOfDay>) -> Self {
        let gives_way = self.padded && part.is_some() && (6..=12).contains(&self.hour);
        Self { settled: self.settled && !gives_way, ..self }
    }

    /// Nobody means three at night by "at 3", but "at 8" may be breakfast or dinner.
    pub fn is_ambiguous(self) -> bool {
        !self.settled && (6..=11).contains(&self.hour)
    }

    /// Whether it is "9:00" or "10:30", and so in the morning on a day that is named.
    pub fn is_on_either_clock(self) -> bool {
        self.on_either_clock
    }

    /// Whether even its day leaves it open.
    pub fn needs_am_or_pm(self) -> bool {
        self.is_ambiguous() && !self.on_either_clock
    }

    pub fn on(self, date: Date, part: Option<PartOfDay>) -> Result<DateTime> {
        let hour = match (self.settled, part, self.hour) {
            (true, _, hour) | (_, Some(PartOfDay::Morning), hour) | (_, None, hour @ 7..) => hour,
            (_, Some(PartOfDay::Night), hour @ (1..=4 | 12)) => hour % 12 + 24,
            (_, _, hour) => hour % 12 + 12,
        };
        Ok(date.at(0, 0, 0, 0).checked_add(((hour * 60 + self.minutes) * 60 + self.seconds).seconds())?)
    }
}

pub(super) fn read<'a>(words: &'a [&'a str]) -> Option<(Clock, &'a [&'a str])> {
    let (shift, words) = match words.strip_prefix(&["a"]).unwrap_or(words) {
        ["half", "past", rest @ ..] => (30, rest),
        ["quarter", "past", rest @ ..] => (15, rest),
        ["quarter", "to", rest @ ..] => (-15, rest),
        _ => (0, words),
    };
    let (clock, rest) = match words {
        ["12", "noon", rest @ ..] | ["noon" | "midday", rest @ ..] => (Clock::sharp(12), rest),
        ["midnight", rest @ ..] => (Clock::sharp(24), rest),
        [time, half @ ("am" | "pm"), rest @ ..] => {
            let clock = digits(time)?;
            let hour = match (*half, clock.hour) {
                ("am", hour @ 0..=12) => hour % 12,
                ("pm", hour @ 1..=23) => hour % 12 + 12,
                _ => return None,
            };
            (Clock { hour, settled: true, padded: false, on_either_clock: false, ..clock }, rest)
        }
        [time, "h" | "uhr" | "hrs", rest @ ..] => {
            (Clock { settled: true, on_either_clock: false, ..digits(time)? }, rest)
        }
        [time, rest @ ..] => (digits(time)?, rest),
        [] => return None,
    };
    Some((Clock { minutes: clock.minutes + shift, ..clock }, rest))
}

/// "3", "three", "3:30", "15.30" or "09:00:00".
fn digits(word: &str) -> Option<Clock> {
    let (hour, minutes, seconds) = match word.split([':', '.']).collect::<Vec<_>>().as_slice() {
        [hour] => (number(hour)?, 0, 0),
        [hour, minutes] if minutes.len() == 2 => (number(hour)?, number(minutes)?, 0),
        // With dots, three parts are a date.
        [hour, minutes, seconds] if minutes.len() == 2 && seconds.len() == 2 && !word.contains('.') => {
            (number(hour)?, number(minutes)?, number(seconds)?)
        }
        _ => return None,
    };
    // "09:00" and "10:30" are how the 24-hour clock is written; "9:00" is not.
    let padded = word.starts_with('0') || word.find(':') == Some(2);
    let on_either_clock = word.contains(':') && !word.starts_with('0') && (7..=11).contains(&hour);
    let clock = Clock { hour, minutes, seconds, settled: padded || hour > 12, padded, on_either_clock };
    (hour < 24 && minutes < 60 && seconds < 60).then_some(clock)
}
