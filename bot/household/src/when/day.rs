//! Days: "tomorrow", "next friday", "5 March", "the 15th", "2027-03-05".

use anyhow::{Context, Result, bail};
use butler_core::Problem;
use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::phrase::number;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone, Copy)]
pub(super) enum Day {
    Fixed(Date),
    /// The next date with this day, and this month if one is given.
    Next {
        month: Option<i8>,
        day: i8,
    },
    /// The week that begins on this Monday; a weekday says which day of it.
    InWeek(Date),
}

impl Day {
    pub fn resolve(self, today: Date, weekday: Option<Weekday>) -> Option<Date> {
        match self {
            Self::Fixed(date) => Some(date),
            Self::InWeek(monday) => {
                Some(shift(monday, weekday.map_or(0, |weekday| weekday.to_monday_zero_offset().into())))
            }
            // Eight years is the longest wait for a 29 February.
            Self::Next { month, day } => (today.first_of_month().series(1.month()).take(8 * 12 + 1))
                .filter(|first| month.is_none_or(|month| month == first.month()))
                .filter_map(|first| Date::new(first.year(), first.month(), day).ok())
                .find(|date| *date >= today),
        }
    }
}

pub(super) fn shift(date: Date, days: i32) -> Date {
    date.saturating_add(days.days())
}

pub(super) fn monday(date: Date) -> Date {
    shift(date, (-date.weekday().to_monday_zero_offset()).into())
}

/// A name in full, or its first three letters or more.
fn named(names: &[&str], word: &str) -> Option<i8> {
    names.iter().zip(1..).find(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|(_, number)| number)
}

pub(super) fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_monday_one_offset(named(&WEEKDAYS, word)?).ok()
}

pub(super) fn month(word: &str) -> Option<i8> {
    named(&MONTHS, word)
}

pub(super) fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1000..=9000).contains(year))
}

pub(super) fn read<'a>(words: &'a [&'a str], today: Date) -> Result<Option<(Day, &'a [&'a str])>> {
    let fixed = |date: Date, rest| Ok(Some((Day::Fixed(date), rest)));
    let next_monday = shift(monday(today), 7);
    match words {
        ["today", rest @ ..] => fixed(today, rest),
        ["tomorrow" | "tmrw", rest @ ..] => fixed(shift(today, 1), rest),
        ["yesterday", rest @ ..] => fixed(shift(today, -1), rest),
        ["day", "after", "tomorrow", rest @ ..] => fixed(shift(today, 2), rest),
        ["end", "of", "the" | "this", "month", rest @ ..] | ["end", "of", "month", rest @ ..] => {
            fixed(today.last_of_month(), rest)
        }
        ["weekend", rest @ ..] => fixed(today.max(shift(next_monday, -2)), rest),
        ["next", "weekend", rest @ ..] => fixed(shift(next_monday, 5), rest),
        ["next", "week", rest @ ..] => Ok(Some((Day::InWeek(next_monday), rest))),
        ["next", day, rest @ ..] if let Some(day) = weekday(day) => {
            fixed(shift(next_monday, day.to_monday_zero_offset().into()), rest)
        }
        ["last", day, rest @ ..] if let Some(day) = weekday(day) => fixed(today.nth_weekday(-1, day)?, rest),
        [word, rest @ ..] if let Some(day) = numeric(word)? => Ok(Some((day, rest))),
        _ => spelled(words),
    }
}

/// "5 march", "5th of march 2027", "march 5th" or "15th".
fn spelled<'a>(words: &'a [&'a str]) -> Result<Option<(Day, &'a [&'a str])>> {
    let day_number = |words: &'a [&'a str]| {
        let (first, rest) = words.split_first()?;
        let day = i8::try_from(number(first.trim_end_matches('.'))?).ok()?;
        Some(match rest {
            ["st" | "nd" | "rd" | "th", rest @ ..] => (day, true, rest),
            _ => (day, false, rest),
        })
    };
    let (month, day, rest) = match (words, day_number(words)) {
        (_, Some((day, _, ["of", name, rest @ ..] | [name, rest @ ..]))) if let Some(month) = month(name) => {
            (Some(month), day, rest)
        }
        (_, Some((day, true, rest))) => (None, day, rest),
        ([name, rest @ ..], None) if let Some(month) = month(name) => {
            match day_number(rest.strip_prefix(&["the"]).unwrap_or(rest)) {
                Some((day, _, rest)) => (Some(month), day, rest),
                None => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(match (month, rest) {
        (Some(month), [word, rest @ ..]) if let Some(year) = year(word) => (dated(Some(year), month, day)?, rest),
        _ => (Day::Next { month, day }, rest),
    }))
}

/// "2027-03-05", "5.3.2027", "5.3." or "25/3". Slashes that fit either order are refused.
fn numeric(word: &str) -> Result<Option<Day>> {
    let Some(separator) = word.chars().find(|c| matches!(c, '-' | '.' | '/')) else { return Ok(None) };
    let parts: Vec<&str> = word.split(separator).collect();
    let small = |word: &str| word.parse::<i8>().ok();
    let (year, first, second) = match (parts.as_slice(), separator) {
        ([first, month, day], _)
            if let (Some(year), Some(month), Some(day)) = (year(first), small(month), small(day)) =>
        {
            return dated(Some(year), month, day).map(Some);
        }
        ([first, second], '/') | ([first, second, ""], '.') => (None, first, second),
        ([first, second, last], _) if let Some(year) = year(last) => (Some(year), first, second),
        _ => return Ok(None),
    };
    let (Some(first), Some(second)) = (small(first), small(second)) else { return Ok(None) };
    if separator == '.' || first > 12 || first == second {
        dated(year, second, first).map(Some)
    } else if second > 12 {
        dated(year, first, second).map(Some)
    } else {
        bail!(Problem::new(format!(
            "{first}{separator}{second} could be day first or month first. Ask, then name the month."
        )))
    }
}

fn dated(year: Option<i16>, month: i8, day: i8) -> Result<Day> {
    let Some(year) = year else { return Ok(Day::Next { month: Some(month), day }) };
    Date::new(year, month, day).ok().map(Day::Fixed).with_context(|| Problem::new("There is no such date."))
}
