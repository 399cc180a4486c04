//! Reads a repeat rule in plain English. A word that it does not know is an error, never a guess.

use jiff::civil::{Date, Time, Weekday};

use super::{Rule, UNITS, Unit};
use crate::error::{Result, excerpt, invalid};
use crate::time::Form;

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
];
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const FILLERS: [&str; 12] = ["every", "each", "on", "the", "of", "and", "&", "a", "in", "repeat", "repeats", "per"];

pub(super) fn parse(text: &str) -> Result<Rule> {
    let lower = text.to_lowercase().replace([',', '/'], " ");
    let words: Vec<&str> = lower.split_whitespace().map(|word| word.trim_end_matches('.')).collect();
    read(&words).ok_or_else(|| {
        invalid(format!(
            "\"{}\" is not a repeat that I know. Try \"daily\", \"weekdays\", \"every other thursday\", \"every 3 \
             months\" or \"first monday of the month\", and end with \"until 2027-06-30\" or \"10 times\" if it stops",
            excerpt(text)
        ))
    })
}

fn number(word: &str) -> Option<u32> {
    word.parse().ok().filter(|&n| n > 0).or_else(|| Some(NUMBERS.iter().position(|&name| name == word)? as u32 + 1))
}

fn ordinal(word: &str) -> Option<i16> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix)?.parse().ok());
    let named = || ORDINALS.iter().position(|&name| name == word).map(|place| place as i16 + 1);
    if word == "last" { Some(-1) } else { digits.or_else(named).filter(|place| (1..=31).contains(place)) }
}

/// The place in `names` of a name, its plural or its short form.
fn named(names: &[&str], word: &str) -> Option<usize> {
    let stem = word.trim_end_matches('s');
    names.iter().position(|name| stem.len() >= 3 && name.starts_with(stem))
}

fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_monday_zero_offset(named(&WEEKDAYS, word)? as i8).ok()
}

fn unit(word: &str) -> Option<Unit> {
    let word = word.strip_suffix('s').unwrap_or(word);
    UNITS.iter().find(|unit| unit.2 == word || word == "min" && unit.0 == Unit::Minute).map(|unit| unit.0)
}

/// The period that a word such as "weekly" or "fortnight" stands for.
fn period(word: &str) -> Option<(u32, Unit)> {
    Some(match word {
        "fortnight" | "fortnightly" | "biweekly" | "bi-weekly" => (2, Unit::Week),
        "quarter" | "quarterly" => (3, Unit::Month),
        "annually" | "annual" => (1, Unit::Year),
        "everyday" | "nightly" | "night" | "morning" | "evening" => (1, Unit::Day),
        _ => (1, unit(word).or_else(|| Some(UNITS.iter().find(|unit| unit.1.eq_ignore_ascii_case(word))?.0))?),
    })
}

fn date(words: &[&str]) -> Option<Date> {
    let day = |word: &str| ordinal(word).or_else(|| word.parse().ok()).and_then(|day| i8::try_from(day).ok());
    match *words {
        [iso] => iso.parse().ok(),
        [a, b, year] if year.len() == 4 => {
            let (day, month) = day(a).zip(named(&MONTHS, b)).or_else(|| day(b).zip(named(&MONTHS, a)))?;
            Date::new(year.parse().ok()?, month as i8 + 1, day).ok()
        }
        _ => None,
    }
}

fn read(words: &[&str]) -> Option<Rule> {
    let end = words.iter().position(|word| matches!(*word, "until" | "till" | "ending"));
    let (words, until) = words.split_at(end.unwrap_or(words.len()));
    let (words, count) = match words {
        [rest @ .., "for", count, "times"] | [rest @ .., count, "times"] => (rest, Some(number(count)?)),
        _ => (words, None),
    };
    let mut phrase = Phrase { rule: Rule::every(1, Unit::Day), unit: None, places: Vec::new() };
    let mut rest = words;
    while !rest.is_empty() {
        rest = phrase.take(rest)?;
    }
    let mut rule = Rule { count, ..phrase.finish()? };
    if let [_, last_day @ ..] = until {
        rule.until = Some((date(last_day).filter(|_| count.is_none())?.to_datetime(Time::midnight()), Form::Date));
    }
    Some(rule)
}

struct Phrase {
    rule: Rule,
    unit: Option<Unit>,
    /// Ordinals that wait for the word that they count: "first and third" before "monday".
    places: Vec<i16>,
}

impl Phrase {
    /// Takes in the first word or two, and returns the rest.
    fn take<'a>(&mut self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        let (&word, rest) = words.split_first()?;
        let next = rest.first().copied().unwrap_or_default();
        let (workdays, weekend) = (Weekday::Monday.cycle_forward().take(5), Weekday::Saturday.cycle_forward().take(2));
        match word {
            "every"
                if let [place, counted, after @ ..] = rest
                    && let Some(place @ 2..) = ordinal(place)
                    && !after.iter().any(|word| matches!(*word, "of" | "in")) =>
            {
                // "Every second Tuesday" is fortnightly to some people and monthly to others.
                if weekday(counted).is_some() {
                    return None;
                } else if unit(counted).is_some() {
                    self.rule.interval = place as u32;
                    return rest.get(1..);
                }
            }
            _ if FILLERS.contains(&word) => {}
            "once" if matches!(next, "a" | "per" | "every") => {}
            "other" | "alternate" => self.rule.interval = 2,
            "end" => self.places.push(-1),
            "day" if !self.places.is_empty() => self.rule.month_days.append(&mut self.places),
            "weekday" | "weekdays" | "workday" | "workdays" => self.add_group(workdays),
            "working" | "business" if matches!(next, "day" | "days") => {
                self.add_group(workdays);
                return rest.get(1..);
            }
            "weekend" | "weekends" if self.places.is_empty() => self.add_group(weekend),
            _ if matches!(next, "to" | "through" | "-") => {
                self.add_range(word, rest.get(1)?)?;
                return rest.get(2..);
            }
            _ if let Some(day) = weekday(word) => self.add_weekday(day),
            _ if let Some(month) = named(&MONTHS, word) => self.rule.months.push(month as i16 + 1),
            _ if let Some(place) = ordinal(word).filter(|_| word != "second" || !rest.is_empty()) => {
                self.places.push(place)
            }
            _ if let Some(n) = number(word) => match period(next).is_some() || weekday(next).is_some() {
                true => self.rule.interval = n,
                false => self.places.push(i16::try_from(n).ok().filter(|&day| day <= 31)?),
            },
            _ if let Some((interval, unit)) = period(word) => {
                self.rule.interval = self.rule.interval.checked_mul(interval)?;
                self.unit.replace(unit).is_none().then_some(())?;
            }
            _ => word.split_once('-').and_then(|(first, last)| self.add_range(first, last))?,
        }
        Some(rest)
    }

    fn add_weekday(&mut self, day: Weekday) {
        if self.places.is_empty() {
            self.places.push(self.rule.weekdays.last().map_or(0, |last| last.0));
        }
        self.rule.weekdays.extend(self.places.drain(..).map(|place| (place, day)));
    }

    fn add_group(&mut self, days: impl Iterator<Item = Weekday>) {
        self.rule.positions.append(&mut self.places);
        self.rule.weekdays.extend(days.map(|day| (0, day)));
    }

    fn add_range(&mut self, first: &str, last: &str) -> Option<()> {
        let (first, last) = (weekday(first)?, weekday(last)?);
        self.add_group(first.cycle_forward().take(last.since(first) as usize + 1));
        Some(())
    }

    fn finish(mut self) -> Option<Rule> {
        let rule = &mut self.rule;
        rule.month_days.append(&mut self.places);
        let in_month =
            !rule.month_days.is_empty() || !rule.positions.is_empty() || rule.weekdays.iter().any(|day| day.0 != 0);
        rule.unit = match self.unit {
            Some(unit) if in_month && (unit < Unit::Month || unit == Unit::Year && rule.months.is_empty()) => {
                return None;
            }
            // "Monthly on Monday" does not say which Monday.
            Some(Unit::Month | Unit::Year) if !in_month && !rule.weekdays.is_empty() => return None,
            Some(unit) => unit,
            None if !rule.months.is_empty() && rule.positions.is_empty() && (in_month || rule.weekdays.is_empty()) => {
                Unit::Year
            }
            None if in_month => Unit::Month,
            None if !rule.weekdays.is_empty() => Unit::Week,
            None => return None,
        };
        for list in [&mut rule.months, &mut rule.month_days, &mut rule.positions] {
            list.sort_unstable();
            list.dedup();
        }
        rule.tidy_weekdays();
        if let ([day], Unit::Month, true) = (&rule.month_days[..], rule.unit, rule.weekdays.is_empty()) {
            rule.set_day_or_last(*day);
        }
        rule.weekdays.iter().all(|day| day.0 <= 5).then_some(self.rule)
    }
}
