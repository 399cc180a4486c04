//! Reads a phrase as at most one day and one time of day, and leaves no word unexplained.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Problem, Rich};
use jiff::civil::{Date, DateTime, Weekday};
use jiff::{Span, Timestamp, ZonedDateTime};

use super::clock::{self, Clock, PartOfDay};
use super::day::{self, Day};
use super::{Moment, show_day};

const FILLER: [&str; 14] =
    ["at", "on", "the", "of", "this", "coming", "by", "around", "about", "in", "for", "from", "o'clock", "oclock"];
pub(super) const LONGEST: usize = 200;

#[derive(Default)]
pub(super) struct Phrase {
    exact: Option<ZonedDateTime>,
    day: Option<Day>,
    weekday: Option<Weekday>,
    clock: Option<Clock>,
    part: Option<PartOfDay>,
}

pub(super) fn unreadable() -> Problem {
    Problem::new(
        "That time cannot be read. Use English words such as \"tuesday 15:00\", \"5 March 9am\" or \"in 20 minutes\", or 2027-03-05T09:00.",
    )
}

/// Lower-case words, with "3pm" and "20min" split in two.
pub(super) fn words(text: &str) -> Vec<String> {
    let text =
        text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm").replace('’', "'").replace([',', '@'], " ");
    let mut words = Vec::new();
    for mut word in text.split_whitespace() {
        while word.starts_with(|c: char| c.is_ascii_digit()) {
            let Some(letters) = word.find(char::is_alphabetic) else { break };
            let (number, rest) = word.split_at(letters);
            let (unit, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
            words.extend([number.to_owned(), unit.trim_end_matches('.').to_owned()]);
            word = rest;
        }
        let word = if word.starts_with(char::is_alphabetic) { word.trim_end_matches('.') } else { word };
        words.extend((!word.is_empty()).then(|| word.to_owned()));
    }
    words
}

impl Phrase {
    pub fn read(text: &str, now: &ZonedDateTime) -> Result<Self> {
        ensure!(text.len() <= LONGEST, unreadable());
        if let Some(exact) = iso(text.trim(), now) {
            return Ok(Self { exact: Some(exact), ..Self::default() });
        }
        let words = words(text);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (mut phrase, mut rest) = (Self::default(), words.as_slice());
        while !rest.is_empty() {
            rest = phrase.take(rest, now)?;
        }
        Ok(phrase)
    }

    /// Takes in whatever `words` begin with, and returns the rest.
    fn take<'a>(&mut self, words: &'a [&'a str], now: &ZonedDateTime) -> Result<&'a [&'a str]> {
        if let ["now", rest @ ..] = words {
            return once(&mut self.exact, now.clone(), rest);
        }
        if matches!(words, ["in", count] if number(count).is_some()) {
            bail!(Problem::new("That length has no unit. Say minutes or hours."));
        }
        if let Some((span, rest)) = distance(words) {
            let then = now.checked_add(span).ok().with_context(unreadable)?;
            return match span.get_hours() == 0 && span.get_minutes() == 0 && span.get_seconds() == 0 {
                true => once(&mut self.day, Day::Fixed(then.date()), rest),
                false => once(&mut self.exact, then, rest),
            };
        }
        if let ["tonight", rest @ ..] = words {
            self.part = Some(PartOfDay::Night);
            return once(&mut self.day, Day::Fixed(now.date()), rest);
        }
        if let ["this", part, ..] = words
            && PartOfDay::named(part).is_some()
        {
            self.day.get_or_insert(Day::Fixed(now.date()));
        }
        if let Some((day, rest)) = day::read(words, now.date())? {
            return once(&mut self.day, day, rest);
        }
        if let Some((clock, rest)) = clock::read(words) {
            return once(&mut self.clock, clock, rest);
        }
        match words {
            [word, rest @ ..] if let Some(weekday) = day::weekday(word) => once(&mut self.weekday, weekday, rest),
            [word, rest @ ..] if let Some(part) = PartOfDay::named(word) => once(&mut self.part, part, rest),
            [word, rest @ ..] if FILLER.contains(word) => Ok(rest),
            _ => bail!(unreadable()),
        }
    }

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// Whether its hour could as well be morning as evening. With no day, "7:30" could once the morning's has gone by.
    pub fn is_ambiguous(&self, now: &ZonedDateTime) -> bool {
        let Some(clock) = self.clock.filter(|_| self.part.is_none()) else { return false };
        let has_gone = |part| {
            let time = clock.said_with(Some(part)).on(now.date(), Some(part));
            time.is_ok_and(|time| time.duration_until(now.datetime()).as_secs() >= 60)
        };
        let is_between = has_gone(PartOfDay::Morning) && !has_gone(PartOfDay::Evening);
        clock.needs_am_or_pm() || clock.is_on_either_clock() && !self.names_a_day() && is_between
    }

    pub fn names_a_day(&self) -> bool {
        self.exact.is_some() || self.day.is_some() || self.weekday.is_some()
    }

    pub fn names_a_time(&self) -> bool {
        self.exact.is_some() || self.clock.is_some() || self.part.is_some()
    }

    /// `assumed` is the day for a phrase that names none.
    pub fn resolve(&self, now: &ZonedDateTime, assumed: Option<Date>) -> Result<Moment> {
        if let Some(exact) = &self.exact {
            ensure!(self.day.is_none() && self.weekday.is_none() && self.clock.is_none(), unreadable());
            return Ok(Moment::At(exact.clone()));
        }
        let clock = self.clock.map(|clock| clock.said_with(self.part)).or(self.part.map(PartOfDay::usual));
        let on = |date: Date, part| match clock {
            Some(clock) => Ok(Moment::At(clock.on(date, part)?.to_zoned_datetime(now.time_zone().clone())?)),
            None => anyhow::Ok(Moment::Day(date)),
        };
        let today = now.date();
        let candidates = match (self.day, self.weekday, assumed) {
            (Some(day), weekday, _) => {
                let date = day.resolve(today, weekday).with_context(|| Problem::new("There is no such date."))?;
                let clash = || {
                    Problem(
                        Rich::from("The weekday does not match ").append(show_day(date)).own(". Ask which is meant."),
                    )
                };
                ensure!(weekday.is_none_or(|weekday| weekday == date.weekday()), clash());
                vec![on(date, self.part)]
            }
            (None, Some(weekday), _) => {
                let first = day::shift(today, today.weekday().until(weekday).into());
                vec![on(first, self.part), on(day::shift(first, 7), self.part)]
            }
            (None, None, _) if clock.is_none() => bail!(unreadable()),
            (None, None, Some(day)) => vec![on(day, self.part)],
            (None, None, None) => {
                let is_open = self.part.is_none() && self.clock.is_some_and(Clock::is_ambiguous);
                let later = is_open.then(|| on(today, Some(PartOfDay::Evening)));
                [on(today, self.part)].into_iter().chain(later).chain([on(day::shift(today, 1), self.part)]).collect()
            }
        };
        let candidates = candidates.into_iter().collect::<Result<Vec<_>>>().ok().with_context(unreadable)?;
        candidates.iter().find(|moment| !moment.is_past(now)).or(candidates.last()).cloned().with_context(unreadable)
    }
}

fn once<'a, T>(slot: &mut Option<T>, value: T, rest: &'a [&'a str]) -> Result<&'a [&'a str]> {
    ensure!(slot.replace(value).is_none(), unreadable());
    Ok(rest)
}

/// An ISO date with a time. An offset is honoured, and the result is in `now`'s zone.
fn iso(text: &str, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    let zone = now.time_zone().clone();
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Some(instant.to_zoned_datetime(zone));
    }
    if let Ok(elsewhere) = text.parse::<ZonedDateTime>() {
        return Some(elsewhere.with_time_zone(zone));
    }
    // With a space in place of the T and no seconds, "2027-03-05 10" may be a person's, so words decide.
    let is_iso = text.contains(['T', 't']) || text.matches(':').count() == 2;
    let local = is_iso.then(|| text.parse::<DateTime>().ok())??;
    local.to_zoned_datetime(zone).ok()
}

/// "in 20 minutes", "in an hour and a half", "3 days ago", "two weeks from now".
fn distance<'a>(words: &'a [&'a str]) -> Option<(Span, &'a [&'a str])> {
    let (span, rest) = length(match words {
        ["in", "about" | "around", rest @ ..] | ["in", rest @ ..] => rest,
        _ => words,
    })?;
    match rest {
        ["ago", rest @ ..] => Some((span.negate(), rest)),
        ["from", "now" | "today", rest @ ..] | ["later" | "time", rest @ ..] => Some((span, rest)),
        _ => (words.first() == Some(&"in")).then_some((span, rest)),
    }
}

/// The length of time that all of `text` gives: "2 hours", "an hour and a half".
pub fn span(text: &str) -> Option<Span> {
    let words = words(text);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    length(&words).filter(|(_, rest)| rest.is_empty()).map(|(span, _)| span)
}

/// A length of time at the start of `words`.
pub(super) fn length<'a>(mut words: &'a [&'a str]) -> Option<(Span, &'a [&'a str])> {
    let mut parts = Vec::new();
    loop {
        let (part, rest) = match words.strip_prefix(&["and"]).unwrap_or(words) {
            ["half", "an", "hour", rest @ ..] => ("30 minutes".to_owned(), rest),
            ["a", "half", rest @ ..] if parts.len() == 1 && parts.iter().all(|p: &String| p.contains(" h")) => {
                ("30 minutes".to_owned(), rest)
            }
            [count, unit, rest @ ..] if format!("1 {unit}").parse::<Span>().is_ok() => match number(count) {
                Some(count) => (format!("{count} {unit}"), rest),
                None if ["a", "an"].contains(count) => (format!("1 {unit}"), rest),
                None if count.parse::<f32>().is_ok() => (format!("{count} {unit}"), rest),
                None => break,
            },
            _ => break,
        };
        parts.push(part);
        words = rest;
    }
    Some((parts.join(" ").parse().ok()?, words))
}

pub(super) fn number(word: &str) -> Option<i32> {
    const SMALL: [&str; 12] =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    const LARGER: [(&str, i32); 8] = [
        ("fourteen", 14),
        ("fifteen", 15),
        ("twenty", 20),
        ("twenty-five", 25),
        ("thirty", 30),
        ("forty", 40),
        ("forty-five", 45),
        ("ninety", 90),
    ];
    let spelled = SMALL.into_iter().zip(1..).chain(LARGER).find(|(name, _)| *name == word).map(|(_, value)| value);
    spelled.or_else(|| word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().ok())?)
}
