//! Dates as they are spelled in sheets: `31/01/2024`, `Jan 31, 2024 2:05 PM`, `31. März 24`.

use anyhow::{Result, ensure};
use butler_core::Problem;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::number::sole;
use crate::when;

const MONTHS: [&str; 12] = [
    "january januar enero",
    "february februar febrero",
    "march märz mrz marzo",
    "april abril",
    "may mai mayo",
    "june juni junio",
    "july juli julio",
    "august agosto",
    "september septiembre",
    "october oktober octubre",
    "november noviembre",
    "december dezember diciembre",
];
const DATE_WORDS: [&str; 9] = ["date", "datum", "fecha", "day", "when", "due", "tag", "valuta", "wertstellung"];
/// A year of two digits is in the last century if it would be further ahead than this.
const YEARS_AHEAD: i16 = 15;

pub fn names_dates(column: &str) -> bool {
    let column = column.to_lowercase();
    let mut words = column.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| DATE_WORDS.iter().any(|ending| word.ends_with(ending)))
}

/// Whether even a bare number is a date there. Not so under "Amount due" or "Paid to date".
pub fn names_only_dates(column: &str) -> bool {
    let column = column.to_lowercase();
    let words: Vec<_> = column.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["due" | "tag" | "candidate" | "mandate"] => false,
        [word] => names_dates(word),
        _ if words.windows(2).any(|pair| pair == ["to", "date"]) => false,
        _ => words.iter().any(|word| matches!(*word, "date" | "fecha") || word.ends_with("datum")),
    }
}

/// The day of a cell that can mean only one.
pub fn value(cell: &str) -> Option<Date> {
    let day = |text: &str| text.get(..10).filter(|day| day.as_bytes()[4] == b'-')?.parse().ok();
    day(cell).or_else(|| day(&sole(readings(cell, false))?))
}

/// What a model wrote for a date, in ISO form if it is one.
pub fn written(text: &str, now: &ZonedDateTime) -> Result<String> {
    let read = readings(text, false);
    let is_unclear = matches!(&read, [Some(first), Some(second)] if first != second);
    ensure!(!is_unclear, Problem::new("A date could be day first or month first. Write it as 2030-01-31."));
    // Other words, such as "friday", could be past or future.
    let is_clear = matches!(&*text.to_lowercase(), "today" | "yesterday" | "tomorrow");
    Ok(match sole(read) {
        None if is_clear => when::moment(text, now)?.date().to_string(),
        read => read.unwrap_or_else(|| text.to_owned()),
    })
}

/// In ISO form, if the day comes first, and if the month does. Spellings that could as well be a
/// bank code or a sum count only if a date is `expected`.
pub fn readings(text: &str, expected: bool) -> [Option<String>; 2] {
    let Some((days, time)) = split_time(text).and_then(|(day, time)| Some((days(day, expected)?, time))) else {
        return [None, None];
    };
    days.map(|day| Some(format!("{}{time}", day?)))
}

/// The day, and the time if it has one, that a spreadsheet stores as `serial`.
pub fn serial_text(serial: f64) -> Option<String> {
    let minutes = (serial * 1440.0).round() as i64;
    let day = from_serial(minutes.div_euclid(1440).try_into().ok()?)?;
    Some(match minutes.rem_euclid(1440) {
        0 => day.to_string(),
        time => format!("{day} {:02}:{:02}", time / 60, time % 60),
    })
}

fn from_serial(serial: i32) -> Option<Date> {
    date(1899, 12, 30).checked_add(jiff::Span::new().try_days(serial).ok()?).ok()
}

/// The date, and the time on the 24-hour clock after a space.
fn split_time(text: &str) -> Option<(&str, String)> {
    let Some((front, rest)) = text.split_once(':') else { return Some((text, String::new())) };
    let (day, hour) = front.rsplit_once([' ', 'T'])?;
    let (hour, lower) = (hour.parse::<u8>().ok().filter(|hour| *hour < 24)?, rest.to_lowercase());
    let (hour, rest) = match (lower.strip_suffix("am"), lower.strip_suffix("pm")) {
        (Some(rest), _) => (hour % 12, rest.trim_end()),
        (_, Some(rest)) => (hour % 12 + 12, rest.trim_end()),
        _ => (hour, rest),
    };
    Some((day.trim_end_matches([',', ' ']), format!(" {hour:02}:{rest}")))
}

fn days(text: &str, expected: bool) -> Option<[Option<Date>; 2]> {
    if text.len() > 30 || !text.ends_with(|last: char| last.is_ascii_digit()) {
        return None;
    }
    let parts = text.split(['/', '.', '-', ' ', ',']).filter(|part| !matches!(*part, "" | "de" | "of"));
    let parts: Vec<_> = parts.collect();
    let day = |year: &str, month: Option<i8>, day: &str| {
        let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
        Date::new(full_year(year)?, month?, day.parse().ok()?).ok()
    };
    let sure = match parts[..] {
        [digits] if expected && digits.len() == 8 => {
            day(digits.get(..4)?, digits.get(4..6)?.parse().ok(), digits.get(6..)?)
        }
        [serial] if expected && text.len() == 5 => {
            from_serial(serial.parse().ok().filter(|days| (20_000..60_000).contains(days))?)
        }
        [year, month, last] if year.len() == 4 && year.parse::<u16>().is_ok() && !text.contains(' ') => {
            day(year, month.parse().ok().or_else(|| month_named(month)), last)
        }
        [first, month, year] | [month, first, year] if let Some(month) = month_named(month) => {
            day(year, Some(month), first)
        }
        [first, second, year] if !text.contains([' ', ',']) => {
            let is_usual = year.len() == 4 || text.contains('/') || (text.contains('.') && text.len() == 8);
            // 24-01-31 cannot have its month first, but may well have its year first.
            let year_first = || day(first, second.parse().ok(), year).filter(|_| text.contains('-'));
            let both =
                || [day(year, second.parse().ok(), first), day(year, first.parse().ok(), second).or_else(year_first)];
            return (is_usual || expected).then(both);
        }
        _ => None,
    };
    Some([sure; 2])
}

fn full_year(digits: &str) -> Option<i16> {
    match (digits.len(), digits.parse::<i16>().ok()?) {
        (4, year @ 1800..2200) => Some(year),
        (2, year) => {
            let latest = TimeZone::UTC.to_datetime(Timestamp::now()).date().saturating_add(YEARS_AHEAD.years()).year();
            Some(latest - (latest - year).rem_euclid(100))
        }
        _ => None,
    }
}

fn month_named(word: &str) -> Option<i8> {
    let word = Some(word).filter(|word| word.len() >= 3 && word.starts_with(char::is_alphabetic))?.to_lowercase();
    (1..).zip(MONTHS).find_map(|(number, names)| names.split(' ').any(|name| name.starts_with(&word)).then_some(number))
}
