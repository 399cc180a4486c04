//! Takes "every other thursday at 7pm, starting 4 March" apart into a rule, its times and its start.

use anyhow::{Context, Result, ensure};
use butler_core::Problem;
use butler_ical::Rule;
use jiff::civil::{DateTime, Time};
use jiff::{ToSpan, ZonedDateTime};

use super::clock::{self, Clock, PartOfDay};
use super::phrase::{self, LONGEST, Phrase, unreadable};
use super::timing::{USUAL_TIME, which_half};
use super::{Moment, Series, Timing, ahead, day, last_second, moment};

const MARKS: [&str; 9] =
    ["every", "each", "everyday", "weekdays", "workdays", "weekends", "alternate", "annual", "per"];

pub struct Repeating {
    /// One for each time of day, as in "at 8am and 8pm".
    pub timings: Vec<Timing>,
    /// Whether the words gave a time of day.
    pub timed: bool,
}

/// Whether `text` asks for a repeat. The rule's reader alone would take "in March" for a yearly one.
pub fn repeats(text: &str) -> bool {
    let is_mark = |word: &String| {
        MARKS.contains(&word.as_str())
            || word.contains("freq=")
            || word.ends_with("ly") && !["july", "early"].contains(&word.as_str())
            || word.ends_with("days") && day::weekday(word.trim_end_matches('s')).is_some()
    };
    let lower = text.to_lowercase();
    phrase::words(text).iter().any(is_mark)
        || lower.starts_with("once a ")
        || lower.contains("of the month") && !lower.contains("end of")
}

pub fn repeating(text: &str, now: &ZonedDateTime) -> Result<Repeating> {
    ensure!(text.len() <= LONGEST, unreadable());
    let (rrule, text): (Vec<_>, Vec<_>) = text.split_whitespace().partition(|word| word.contains('='));
    let mut words = phrase::words(&text.join(" "));
    let start = clause(&mut words, &["starting", "beginning"], |_| true)
        .or_else(|| clause(&mut words, &["from"], |words| moment(&spelled(words), now).is_ok()));
    let until = clause(&mut words, &["until", "till"], |_| true);
    let lasting = clause(&mut words, &["for"], |words| span(words).is_some()).and_then(|words| span(&words));
    let (rest, clocks) = split(&words);
    let rule = match rest.last().map(String::as_str) {
        _ if !rrule.is_empty() && rest.is_empty() => rrule.join(";"),
        Some("every" | "each" | "other") if clocks.iter().any(|(_, part)| part.is_some()) => {
            format!("{} day", spelled(&rest))
        }
        _ => spelled(&[rrule.iter().map(|word| word.to_string()).collect(), rest].concat()),
    };
    let rule = rule.parse::<Rule>().ok().with_context(unknown_repeat)?.in_zone(now.time_zone());
    let start = start.map(|words| spelled(&words));
    let unclear = clocks.iter().any(|(clock, part)| part.is_none() && clock.needs_am_or_pm());
    ensure!(
        !unclear
            && !start.as_ref().is_some_and(|start| Phrase::read(start, now).is_ok_and(|start| start.is_ambiguous(now))),
        which_half()
    );
    let start = start.map(|start| ahead(moment(&start, now)?, now)).transpose()?;
    let day = start.as_ref().map_or(now.date(), Moment::date);
    let spills = clocks.iter().any(|(clock, part)| clock.on(day, *part).is_ok_and(|time| time.date() != day));
    let which_day =
        "That time falls on the day after the one named. Name the day that it falls on, with a time such as 00:00.";
    ensure!(!spills || rule.to_string().contains("DAILY"), Problem::new(which_day));
    let mut times =
        clocks.iter().map(|(clock, part)| Ok(clock.on(day, *part)?.time())).collect::<Result<Vec<Time>>>()?;
    let within_days = ["SECONDLY", "MINUTELY", "HOURLY"].iter().any(|unit| rule.to_string().contains(unit));
    match &start {
        Some(Moment::At(start)) if times.is_empty() => times.push(start.time()),
        None if times.is_empty() && within_days => times.push(now.time()),
        _ => {}
    }
    let timed = !times.is_empty() || rule.to_string().contains("BYHOUR");
    times.extend(times.is_empty().then_some(USUAL_TIME));
    let last = until.map(|words| last_second(&spelled(&words), now)).transpose()?;
    let timing = |time: Time| {
        let (mut earliest, rule) = (day.to_datetime(time), rule.for_start(day));
        if earliest <= now.datetime() && !within_days {
            // "Weekly" or "monthly" from today keeps to today's place in the week or month.
            let next = if rule.keeps_to_its_start() {
                rule.after(earliest, earliest).next()
            } else {
                earliest.tomorrow().ok()
            };
            earliest = next?;
        }
        let start = rule.first(earliest)?;
        let last = last.or(lasting.map(|span| start.saturating_add(span).saturating_sub(1.second())));
        let series = Series { rule: ending(rule, last)?, start, zone: now.time_zone().clone() };
        Some(Timing { next: series.after(now.timestamp())?, series: Some(series) })
    };
    let timings = times.into_iter().map(timing).collect::<Option<_>>();
    Ok(Repeating { timings: timings.with_context(|| Problem::new("That repeat has no time left to come."))?, timed })
}

/// Cuts out the words from one of `openers` up to the next clause, if they `fit`.
fn clause(words: &mut Vec<String>, openers: &[&str], fit: impl Fn(&[String]) -> bool) -> Option<Vec<String>> {
    const ALL: [&str; 6] = ["starting", "beginning", "until", "till", "for", "every"];
    let from = words.iter().position(|word| openers.contains(&word.as_str()))?;
    let length = words[from + 1..].iter().take_while(|word| !ALL.contains(&word.as_str())).count();
    fit(&words[from + 1..from + 1 + length]).then(|| words.drain(from..=from + length).skip(1).collect())
}

fn span(words: &[String]) -> Option<jiff::Span> {
    phrase::span(words.join(" ").trim_start_matches("the ").trim_start_matches("next "))
}

/// Separates the rule's words from the times of day. A bare number is a time only after "at".
fn split(words: &[String]) -> (Vec<String>, Vec<(Clock, Option<PartOfDay>)>) {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (mut rule, mut clocks, mut parts, mut rest, mut after_at) =
        (Vec::new(), Vec::new(), Vec::new(), &words[..], false);
    while let [word, tail @ ..] = rest {
        rest = tail;
        let here = &words[words.len() - tail.len() - 1..];
        match clock::read(here) {
            Some((clock, tail)) if after_at || here.len() - tail.len() > 1 || phrase::number(word).is_none() => {
                clocks.push(clock);
                rest = tail;
            }
            _ if ["at", "o'clock"].contains(word) => after_at = true,
            _ if *word == "and" && after_at => {}
            _ if let Some(part) = PartOfDay::named(word.trim_end_matches('s')) => parts.push(part),
            _ => {
                after_at = false;
                rule.push((*word).to_owned());
            }
        }
    }
    if parts.len() > 1 {
        rule.retain(|word| word != "and");
    }
    (rule, paired(&clocks, &parts))
}

/// Gives each time its own part of the day, as in "every morning at 7 and evening at 8".
fn paired(clocks: &[Clock], parts: &[PartOfDay]) -> Vec<(Clock, Option<PartOfDay>)> {
    let pair = |(clock, part): (&Clock, &PartOfDay)| (clock.said_with(Some(*part)), Some(*part));
    match (clocks, parts) {
        ([], _) => parts.iter().map(|part| (part.usual(), Some(*part))).collect(),
        ([_], [_, ..]) => clocks.iter().cycle().zip(parts).map(pair).collect(),
        _ if clocks.len() == parts.len() => clocks.iter().zip(parts).map(pair).collect(),
        (_, [part]) => clocks.iter().map(|clock| (*clock, Some(*part))).collect(),
        _ => clocks.iter().map(|clock| (*clock, None)).collect(),
    }
}

/// The words as a phrase again, with "15 th" and "2027-03-05 t 09:00" whole.
fn spelled(words: &[String]) -> String {
    let joint = |word: &str| if ["st", "nd", "rd", "th"].contains(&word) { "" } else { " " };
    let phrase: String = words.iter().flat_map(|word| [joint(word), word]).collect();
    phrase.trim().replace(" t ", "T")
}

fn unknown_repeat() -> Problem {
    Problem::new(
        "That repeat cannot be read. Use English words such as \"weekdays at 7am\", \"every other thursday\" or \"first monday of the month until 30 June\".",
    )
}

fn ending(rule: Rule, last: Option<DateTime>) -> Option<Rule> {
    last.map_or(Some(rule.clone()), |last| format!("{rule};UNTIL={}", last.strftime("%Y%m%dT%H%M%S")).parse().ok())
}
