//! Stretches of days: "next week", "the weekend", "march", "monday to friday".

use anyhow::{Context, Result, ensure};
use butler_core::Problem;
use jiff::civil::{Date, DateTime};
use jiff::{ToSpan, ZonedDateTime};

use super::day::{self, monday, shift};
use super::phrase::{self, Phrase};
use super::{Moment, moment};

/// The days from `from` up to, but not including, `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub from: Date,
    pub until: Date,
}

pub fn period(text: &str, now: &ZonedDateTime) -> Result<Period> {
    let lower = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let bare = lower.trim_start_matches("from ").trim_start_matches("between ");
    let iso_pair = bare.split_once('/').filter(|(first, _)| first.contains('-'));
    let pair =
        [" to ", " until ", " through ", " and ", "..", " - ", "–"].iter().find_map(|joint| bare.split_once(joint));
    let day_pair = bare.split_once('-').filter(|_| names_month(bare));
    let Some((first, last)) = pair.or(iso_pair).or(day_pair) else { return single(bare, now) };
    let both = days_of_one_month(first, last).filter(|_| names_month(bare));
    let [first, last] = &both.unwrap_or_else(|| [first.into(), last.into()]);
    let from = single(first, now)?.from;
    // In "friday to monday", the Monday is the one after that Friday.
    let starts_with_weekday = phrase::words(last).first().and_then(|word| day::weekday(word)).is_some();
    let base = if starts_with_weekday { from.to_zoned_datetime(now.time_zone().clone())? } else { now.clone() };
    let until = single(last, &base)?.until;
    // "1 to 31 march" is under way on the 10th, though the next 1 March is a year off.
    let is_under_way = from >= until && lacks_year(first) && names_month(last);
    let from = if is_under_way { from.saturating_sub(1.year()) } else { from };
    ensure!(from < until && (!is_under_way || from <= now.date()), Problem::new("That period ends before it starts."));
    Ok(Period { from, until })
}

/// As [`period`], for a record of what has happened, where "march" is the last one and not the next.
pub fn past_period(text: &str, now: &ZonedDateTime) -> Result<Period> {
    let Period { from, until } = period(text, now)?;
    Ok(match text {
        "this week" => Period { from: monday(from), until },
        _ if from > now.date() && lacks_year(text) => {
            Period { from: from.saturating_sub(1.year()), until: until.saturating_sub(1.year()) }
        }
        _ => Period { from, until },
    })
}

/// Both days in full, for "11-13 march" or "march 11 to 13".
pub fn days_of_one_month(first: &str, last: &str) -> Option<[String; 2]> {
    let number = |word: &str| {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
        digits.parse::<u8>().ok()
    };
    let (first, last) =
        (first.trim().trim_start_matches("from ").trim_start_matches("the "), last.trim().trim_start_matches("the "));
    match (first.rsplit_once(' '), last.split_once(' ')) {
        (None, Some((day, month))) if number(first)? < number(day)? => Some([format!("{first} {month}"), last.into()]),
        (Some((month, day)), None) if number(day)? < number(last)? => Some([first.into(), format!("{month} {last}")]),
        _ => None,
    }
}

fn names_month(text: &str) -> bool {
    phrase::words(text).iter().any(|word| day::month(word).is_some())
}

/// Whether `text` names a month, and leaves open which year's.
fn lacks_year(text: &str) -> bool {
    names_month(text) && phrase::words(text).iter().all(|word| day::year(word).is_none())
}

/// The last second that "until …" allows: the time that `text` names, or else the end of its day, week or month.
pub fn last_second(text: &str, now: &ZonedDateTime) -> Result<DateTime> {
    if let Ok(Moment::At(time)) = moment(text, now) {
        return Ok(time.datetime());
    }
    let lower = text.to_lowercase();
    let days = match lower.trim_start_matches("the ").trim_start_matches("end of ").trim_start_matches("the ") {
        unit @ ("week" | "month" | "year") => period(&format!("this {unit}"), now)?,
        days => period(days, now)?,
    };
    Ok(shift(days.until, -1).at(23, 59, 59, 0))
}

fn single(text: &str, now: &ZonedDateTime) -> Result<Period> {
    let today = now.date();
    let days = |from: Date, count: i32| Period { from, until: shift(from, count) };
    let month = |inside: Date| Period { from: inside.first_of_month(), until: shift(inside.last_of_month(), 1) };
    let year = |inside: Date| Period { from: inside.first_of_year(), until: shift(inside.last_of_year(), 1) };
    let words = phrase::words(&text.replace('_', " "));
    let begins_with_in = words.first().is_some_and(|word| word == "in");
    let words: Vec<&str> =
        words.iter().map(String::as_str).skip_while(|word| ["in", "the", "for", "over"].contains(word)).collect();
    let next_monday = shift(monday(today), 7);
    Ok(match words.as_slice() {
        ["week"] | ["coming", "week"] => days(today, 7),
        ["upcoming" | "soon" | "all" | "month" | "next"] => days(today, 31),
        ["this", "week"] | ["rest", "of", "the" | "this", "week"] => Period { from: today, until: next_monday },
        ["next", "week"] => days(next_monday, 7),
        ["last", "week"] => days(shift(next_monday, -14), 7),
        ["weekend"] | ["this", "weekend"] => days(shift(next_monday, -2), 2),
        ["next", "weekend"] => days(shift(next_monday, 5), 2),
        ["this", "month"] => month(today),
        ["next", "month"] => month(month(today).until),
        ["last", "month"] => month(shift(today.first_of_month(), -1)),
        ["this", "year"] => year(today),
        ["next", "year"] => year(year(today).until),
        // "In 3 days" is some day up to that one, or that very day.
        rest if begins_with_in && let Some((span, [])) = phrase::length(rest) => {
            Period { from: today, until: shift(today.saturating_add(span).max(today), 1) }
        }
        ["next" | "coming", rest @ ..] | rest if let Some((span, [])) = phrase::length(rest) => {
            Period { from: today, until: today.saturating_add(span).max(shift(today, 1)) }
        }
        ["last" | "past", rest @ ..] if let Some((span, [])) = phrase::length(rest) => {
            Period { from: today.saturating_sub(span), until: shift(today, 1) }
        }
        [name] if let Some(number) = day::month(name) => {
            month(today.first_of_month().saturating_add(i32::from((number - today.month()).rem_euclid(12)).months()))
        }
        [name, given] if let (Some(number), Some(given)) = (day::month(name), day::year(given)) => {
            month(Date::new(given, number, 1)?)
        }
        [word] if let Some(given) = day::year(word) => year(Date::new(given, 1, 1)?),
        [word] if let Ok(first) = format!("{word}-01").parse::<Date>() => month(first),
        _ => {
            let unreadable = || {
                Problem::new(
                    "That period cannot be read. Use words such as \"today\", \"next week\" or \"5 March to 9 March\".",
                )
            };
            let morning = now.start_of_day()?;
            let phrase = Phrase::read(text, now).ok().with_context(unreadable)?;
            days(phrase.resolve(&morning, Some(today))?.date(), 1)
        }
    })
}
