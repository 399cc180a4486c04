//! Times that something will be sent at. Nobody checks these on a card, so doubt becomes a question.

use anyhow::{Result, bail, ensure};
use butler_core::Problem;
use jiff::civil::{DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Span, Timestamp, ZonedDateTime};

use super::clock::{self, PartOfDay};
use super::phrase::{self, Phrase};
use super::{Moment, Timing, ahead, moment, repeating, repeats};

/// For a day that is named with no time.
pub(super) const USUAL_TIME: Time = Time::constant(9, 0, 0, 0);

pub(super) fn which_half() -> Problem {
    Problem::new("That hour could be morning or evening. Ask the member which, then say am or pm.")
}

/// What `words` ask for, once or repeating, and never more often than every `least_minutes`.
pub fn timings(words: &str, now: &ZonedDateTime, least_minutes: i64) -> Result<Vec<Timing>> {
    if !repeats(words) {
        return Ok(vec![Timing::once(once(words, now)?)]);
    }
    let timings = repeating(words, now)?.timings;
    for series in timings.iter().filter_map(|timing| timing.series.as_ref()) {
        let times: Vec<_> = series.rule.times(series.start).take(20).collect();
        let spaced = times.windows(2).all(|pair| pair[0].duration_until(pair[1]).as_mins() >= least_minutes);
        ensure!(spaced, Problem::new(format!("That is too often: the limit is every {least_minutes} min.")));
    }
    Ok(timings)
}

fn once(words: &str, now: &ZonedDateTime) -> Result<ZonedDateTime> {
    if phrase::span(words).is_some() {
        // "20 minutes" can only count from now, but "2h" is also how some write two o'clock.
        let either = "That could be a time of day or a length. Say it as in \"02:00\" or \"in 2 hours\".";
        ensure!(Phrase::read(words, now).is_err(), Problem::new(either));
        return once(&format!("in {words}"), now);
    }
    let phrase = Phrase::read(words, now)?;
    ensure!(!phrase.is_ambiguous(now), which_half());
    let time = at_usual_time(phrase.resolve(now, None)?, now)?;
    ahead(Moment::At(time.clone()), now)?;
    let is_local_iso = words.trim().parse::<DateTime>().is_ok() && words.trim().parse::<Timestamp>().is_err();
    if phrase.is_exact() && !is_local_iso {
        return Ok(time);
    }
    // In a zone that never changes its clocks, the words give the very time that they name.
    let steady = now.with_time_zone(TimeZone::fixed(now.offset()));
    let wall = at_usual_time(moment(words, &steady)?, &steady)?.datetime();
    let named = wall.strftime("%Y-%m-%dT%H:%M");
    match now.time_zone().to_ambiguous_timestamp(wall).offset() {
        AmbiguousOffset::Unambiguous { .. } => Ok(time),
        AmbiguousOffset::Gap { .. } => {
            bail!(Problem::new(format!("The clocks go forward and skip {named}. Ask the member for another time.")))
        }
        AmbiguousOffset::Fold { before, after } => bail!(Problem::new(format!(
            "The clocks go back, so that time comes twice. Ask the member which: {named}{before} is the first, {named}{after} the second."
        ))),
    }
}

fn at_usual_time(moment: Moment, now: &ZonedDateTime) -> Result<ZonedDateTime> {
    match moment {
        Moment::At(time) => Ok(time),
        Moment::Day(date) => Ok(date.to_datetime(USUAL_TIME).to_zoned_datetime(now.time_zone().clone())?),
    }
}

/// "7", "7:30" or "7.30pm" as a time of day. A bare hour is taken as in the evening, or else the morning.
pub fn time_of_day(text: &str, evening: bool) -> Option<Time> {
    let words = phrase::words(text);
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| *word != "at").collect();
    let (clock, []) = clock::read(&words)? else { return None };
    let part = if evening { PartOfDay::Evening } else { PartOfDay::Morning };
    Some(clock.on(jiff::civil::Date::ZERO, Some(part)).ok()?.time())
}

/// "An hour before the dentist": a length of time, and the words for what it is counted from.
pub struct Offset {
    shift: Span,
    pub anchor: String,
}

impl Offset {
    pub fn read(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let before = lower.split_once(" before ").map(|(length, anchor)| (length, anchor, true));
        let (length, anchor, before) =
            before.or_else(|| lower.split_once(" after ").map(|(length, anchor)| (length, anchor, false)))?;
        let span = phrase::span(&length.replace("the ", "a "))?;
        Some(Self { shift: if before { span.negate() } else { span }, anchor: anchor.trim().to_owned() })
    }

    /// A whole day counts from its usual time, since nobody wants a reminder at midnight.
    pub fn from(&self, anchor: Moment, now: &ZonedDateTime) -> Result<ZonedDateTime> {
        let time = at_usual_time(anchor, now)?.with_time_zone(now.time_zone().clone()).saturating_add(self.shift);
        ahead(Moment::At(time.clone()), now)?;
        Ok(time)
    }
}
