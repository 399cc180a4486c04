//! An event's start and end, from the words for them.

use anyhow::{Result, bail, ensure};
use butler_core::Problem;
use butler_ical::When;
use jiff::civil::{Date, Weekday};
use jiff::{Span, SpanRelativeTo, ZonedDateTime};

use crate::when::{self, Moment};

/// Words that count from now, where any other end counts from the start.
const FROM_NOW: [&str; 4] = ["today", "tonight", "tomorrow", "next"];

/// The start, and the words for the end if a range was given. A time alone falls on `day`.
pub(super) fn start(words: &str, day: Option<Date>, now: &ZonedDateTime) -> Result<(When, Option<String>)> {
    // "Move the one on the 22nd to Thursday" means the Thursday of that week.
    let that_week = day.and_then(|day| {
        day.nth_weekday(-1, Weekday::Sunday).ok()?.tomorrow().ok()?.to_zoned_datetime(now.time_zone().clone()).ok()
    });
    let read = |words: &str| {
        let base = that_week.as_ref().filter(|monday| *monday > now && names_only_a_weekday(words)).unwrap_or(now);
        day.map_or_else(|| when::moment(words, now), |day| when::moment_on(day, words, base))
    };
    // An event that is under way may be given its own day again.
    let ahead = |start: Moment| if Some(start.date()) == day { Ok(start) } else { when::ahead(start, now) };
    let range = [" to ", " until ", "–", "-"].iter().find_map(|joint| words.rsplit_once(joint));
    if let Some([first, last]) = range.and_then(|(first, last)| when::days_of_one_month(first, last))
        && let Ok(first @ Moment::Day(_)) = read(&first)
    {
        return Ok((ahead(first)?.into(), Some(last)));
    }
    let (start, end) = match (read(words), range) {
        (Err(why), Some((start, end))) => {
            // In "7-9pm", the seven is in the evening too.
            let evening = read(&format!("{start}pm")).ok().filter(|start| is_shortly_before(start, end));
            (evening.map_or_else(|| read(start).or(Err(why)), Ok)?, Some(end))
        }
        // To an ISO parser, "2030-01-08 15:00-16:30" ends in an offset.
        (Ok(_), Some((start, end))) if start.contains(':') && start.contains(' ') && words.contains('-') => {
            (read(start)?, Some(end))
        }
        (start, _) => (start?, None),
    };
    Ok((ahead(start)?.into(), end.map(str::to_owned)))
}

fn names_only_a_weekday(words: &str) -> bool {
    const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    DAYS.iter().any(|day| words.trim_start_matches("on ").starts_with(day))
        && !FROM_NOW.iter().any(|word| words.contains(word))
}

fn is_shortly_before(start: &Moment, end: &str) -> bool {
    let Moment::At(start) = start else { return false };
    end.ends_with("pm") && when::moment(end, start).is_ok_and(|end| end.date() == start.date())
}

/// A length such as "for 2 hours" or `PT2H`.
fn length(words: &str) -> Option<Span> {
    let words = words.trim().to_lowercase();
    let iso = || words.parse().ok().filter(|_| words.starts_with('p'));
    when::span(words.trim_start_matches("for ")).or_else(iso).filter(|span| !span.is_negative())
}

/// A length in minutes, where a bare number is minutes.
pub(super) fn minutes(words: &str) -> Result<i64> {
    let words = words.trim().trim_end_matches(" before");
    let span = length(words).or_else(|| length(&format!("{words} minutes")));
    let minutes =
        span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()).map(|length| length.as_mins());
    minutes.ok_or_else(|| {
        Problem::new("That length cannot be read. Use words such as \"30 minutes\" or \"2 hours\".").into()
    })
}

/// The exclusive end. A last day counts in full, as people mean it.
pub(super) fn end(words: &str, start: &When, now: &ZonedDateTime) -> Result<When> {
    let from = match start {
        When::Time(time) => time.clone(),
        When::Date(date) => date.to_zoned_datetime(now.time_zone().clone())?,
    };
    let needs_a_time = || Problem::new("The start has no time of day. Give it one, or give the end as a day.");
    let end = if let Some(length) = length(words) {
        let end = from.checked_add(length).map_err(|_| Problem::new("That is too long for an event."))?;
        match start {
            When::Time(_) => end.into(),
            When::Date(_) if end.time() == from.time() => end.date().into(),
            When::Date(_) => bail!(needs_a_time()),
        }
    } else {
        // From the start's own morning, so that "friday 14:00" after Friday at 15:00 is no week-long event.
        let morning = from.start_of_day()?;
        let day_base = if names_only_a_weekday(&words.to_lowercase()) { &morning } else { &from };
        let base = if FROM_NOW.iter().any(|word| words.to_lowercase().contains(word)) { now } else { day_base };
        match (when::moment(words, base)?, start) {
            (Moment::At(end), When::Time(_)) => end.into(),
            (Moment::Day(last), When::Time(_)) => last.tomorrow()?.to_zoned_datetime(from.time_zone().clone())?.into(),
            (Moment::Day(last), When::Date(_)) => last.tomorrow()?.into(),
            (Moment::At(end), When::Date(_)) if end.strftime("%H:%M").to_string() == "23:59" => {
                end.date().tomorrow()?.into()
            }
            (Moment::At(_), When::Date(_)) => bail!(needs_a_time()),
        }
    };
    let end: When = end;
    let backwards = end.timestamp(from.time_zone()) < from.timestamp() || matches!(end, When::Date(_)) && end == *start;
    ensure!(!backwards, Problem::new("The end is before the start."));
    Ok(end)
}
