//! `butler agenda`: prints the calendar, or any iCalendar file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use butler_core::{Kind, Rich, Text};
use butler_household::calendar::{self, Viewer};
use butler_household::when::{self, Moment, Period};
use butler_ical::{When, Window};
use clap::Args;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::Serialize;

use super::output::{print, print_with};
use crate::database;
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// The first day, such as 2027-03-05 [default: today]
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The day after the last [default: a week after the first]
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Print an array of {"start", "end", "title"}
    #[arg(long)]
    json: bool,
    /// Read this file instead of the household's calendars
    #[arg(long, value_name = "FILE")]
    ics: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line {
    start: When,
    end: When,
    title: String,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let zone = settings.zone()?;
    let now = Timestamp::now().to_zoned_datetime(zone.clone());
    let day = |flag: &str, words: &Option<String>| {
        let read =
            |words: &str| words.parse().ok().or_else(|| when::moment(words, &now).ok().as_ref().map(Moment::date));
        words
            .as_deref()
            .map(|words| read(words).with_context(|| format!("--{flag} must be a date such as 2027-03-05")))
            .transpose()
    };
    let from = day("from", &arguments.from)?.unwrap_or(now.date());
    let period = Period { from, until: day("to", &arguments.to)?.unwrap_or(from.saturating_add(1.week())) };
    let window = Window::days(period.from, period.until, &zone)?;
    let lines = match &arguments.ics {
        Some(file) => from_file(file, &window)?,
        None => from_store(settings, period, &zone)?,
    };
    if arguments.json { print(&serde_json::to_string(&lines)?) } else { print_with(|out| list(out, &lines)) }
}

/// Reads no more of a file than the engine needs to refuse it as too large.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(butler_ical::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

fn from_file(path: &Path, window: &Window) -> Result<Vec<Line>> {
    let file = butler_ical::read(&read_file(path)?).with_context(|| path.display().to_string())?;
    let agenda = butler_ical::expand(&file.objects, window);
    for problem in file.problems.iter().chain(&agenda.problems) {
        eprintln!("{}", Text::line(Kind::Outside, &problem.to_string()).as_str());
    }
    Ok(agenda.occurrences.into_iter().map(|one| Line { start: one.start, end: one.end, title: one.title }).collect())
}

fn from_store(settings: &Settings, period: Period, zone: &TimeZone) -> Result<Vec<Line>> {
    let store = database::open(&settings.home)?;
    let agenda = store.read(|db| calendar::agenda_for(db, period, zone, Viewer::Keeper))?;
    for warning in agenda.warnings.iter().map(Rich::plain).chain(agenda.skipped) {
        eprintln!("{}", warning.as_str());
    }
    let line = |event: calendar::Event| Line {
        title: event.title.as_str().to_owned(),
        start: event.start.into(),
        end: event.end.into(),
    };
    Ok(agenda.events.into_iter().map(line).collect())
}

fn list(out: &mut dyn Write, lines: &[Line]) -> io::Result<()> {
    if lines.is_empty() {
        writeln!(out, "No events.")?;
    }
    for Line { start, end, title } in lines {
        let (hours, last) = match (start, end) {
            (When::Time(start), When::Time(end)) => {
                (format!("{}–{}", start.strftime("%H:%M"), end.strftime("%H:%M")), end.date())
            }
            _ => ("all day".to_owned(), end.date().yesterday().unwrap_or(start.date())),
        };
        let until = if last > start.date() { format!(" (until {})", last.strftime("%a %F")) } else { String::new() };
        writeln!(
            out,
            "{}  {hours:11}  {}{until}",
            start.date().strftime("%a %F"),
            Text::line(Kind::Outside, title).as_str()
        )?;
    }
    Ok(())
}
