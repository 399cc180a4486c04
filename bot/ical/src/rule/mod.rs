//! Repeat rules: the whole of RFC 5545's `RRULE`.

mod english;
mod parts;
mod times;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;

pub use times::Times;

use crate::Error;
use crate::error::{Result, excerpt, invalid};
use crate::time::{Form, Stamp, format_wall, instant, parse_wall};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

/// Each unit with its `FREQ` and its English name.
const UNITS: [(Unit, &str, &str); 7] = [
    (Unit::Second, "SECONDLY", "second"),
    (Unit::Minute, "MINUTELY", "minute"),
    (Unit::Hour, "HOURLY", "hour"),
    (Unit::Day, "DAILY", "day"),
    (Unit::Week, "WEEKLY", "week"),
    (Unit::Month, "MONTHLY", "month"),
    (Unit::Year, "YEARLY", "year"),
];

pub(crate) fn weekday_code(weekday: Weekday) -> &'static str {
    ["MO", "TU", "WE", "TH", "FR", "SA", "SU"][weekday.to_monday_zero_offset() as usize]
}

/// How something repeats. It parses from `RRULE` text or plain English, and prints and serialises as `RRULE` text.
///
/// ```
/// use butler_ical::Rule;
/// use jiff::civil::date;
///
/// let rule: Rule = "every other thursday".parse()?;
/// assert_eq!(rule.to_string(), "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH");
/// let start = rule.first(date(2027, 1, 8).at(7, 0, 0, 0)).unwrap();
/// assert_eq!(start.date(), date(2027, 1, 14));
/// assert_eq!(rule.after(start, start).next().unwrap().date(), date(2027, 1, 28));
/// # Ok::<(), butler_ical::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub(crate) unit: Unit,
    pub(crate) interval: u32,
    pub(crate) count: Option<u32>,
    pub(crate) until: Option<(DateTime, Form)>,
    pub(crate) week_start: Weekday,
    /// Each with its place in the month or year; 0 is every one.
    pub(crate) weekdays: Vec<(i16, Weekday)>,
    pub(crate) months: Vec<i16>,
    pub(crate) weeks: Vec<i16>,
    pub(crate) year_days: Vec<i16>,
    pub(crate) month_days: Vec<i16>,
    pub(crate) hours: Vec<i16>,
    pub(crate) minutes: Vec<i16>,
    pub(crate) seconds: Vec<i16>,
    pub(crate) positions: Vec<i16>,
}

fn numbers(text: &str, range: RangeInclusive<i16>) -> Option<Vec<i16>> {
    let allowed = |n: &i16| range.contains(n) && (*n != 0 || *range.start() == 0);
    let mut numbers: Vec<i16> =
        text.split(',').map(|n| n.trim().parse().ok().filter(allowed)).collect::<Option<_>>()?;
    numbers.sort_unstable();
    numbers.dedup();
    Some(numbers)
}

fn placed_weekday(text: &str) -> Option<(i16, Weekday)> {
    let text = text.trim();
    let (place, code) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let weekday = Weekday::Monday.cycle_forward().take(7).find(|&day| weekday_code(day) == code)?;
    Some((if place.is_empty() { 0 } else { place.parse().ok().filter(|n| (-53..=53).contains(n))? }, weekday))
}

impl Rule {
    fn every(interval: u32, unit: Unit) -> Self {
        let [months, weeks, year_days, month_days, hours, minutes, seconds, positions] = Default::default();
        let (count, until, week_start, weekdays) = (None, None, Weekday::Monday, Vec::new());
        #[rustfmt::skip]
        let rule = Self { unit, interval, count, until, week_start, weekdays,
            months, weeks, year_days, month_days, hours, minutes, seconds, positions };
        rule
    }

    pub(crate) fn from_rrule(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_uppercase();
        let (mut rule, mut has_unit) = (Self::every(1, Unit::Day), false);
        for part in text.trim_start_matches("RRULE:").split(';').map(str::trim).filter(|part| !part.is_empty()) {
            has_unit |= part.starts_with("FREQ=");
            let taken = part.split_once('=').and_then(|(name, value)| rule.take(name, value.trim_matches([',', ' '])));
            taken.ok_or_else(|| invalid(format!("\"{}\" in the repeat rule is not valid", excerpt(part))))?;
        }
        has_unit.then_some(rule).ok_or_else(|| invalid("the repeat rule has no FREQ"))
    }

    fn take(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "FREQ" => self.unit = UNITS.iter().find(|unit| unit.1 == value)?.0,
            _ if value.is_empty() => {}
            "INTERVAL" => self.interval = value.parse::<u32>().ok()?.max(1),
            // Some programs write 0 or -1 for no limit.
            "COUNT" => self.count = u32::try_from(value.parse::<i64>().ok()?).ok().filter(|&count| count > 0),
            "UNTIL" => self.until = Some(parse_wall(value).ok()?),
            "WKST" => self.week_start = placed_weekday(value)?.1,
            "BYDAY" => {
                self.weekdays = value.split(',').map(placed_weekday).collect::<Option<_>>()?;
                self.tidy_weekdays();
            }
            "BYMONTH" => self.months = numbers(value, 1..=12)?,
            "BYWEEKNO" => self.weeks = numbers(value, -53..=53)?,
            "BYYEARDAY" => self.year_days = numbers(value, -366..=366)?,
            "BYMONTHDAY" => self.month_days = numbers(value, -31..=31)?,
            "BYHOUR" => self.hours = numbers(value, 0..=23)?,
            "BYMINUTE" => self.minutes = numbers(value, 0..=59)?,
            "BYSECOND" => self.seconds = numbers(value, 0..=60)?,
            "BYSETPOS" => self.positions = numbers(value, -366..=366)?,
            _ if name.starts_with("X-") || matches!((name, value), ("RSCALE", "GREGORIAN") | ("SKIP", "OMIT")) => {}
            _ => return None,
        }
        Some(())
    }

    pub(crate) fn tidy_weekdays(&mut self) {
        self.weekdays.sort_unstable_by_key(|&(place, day)| (place < 0, place, day.to_monday_zero_offset()));
        self.weekdays.dedup();
    }

    pub(crate) fn names_days(&self) -> bool {
        !(self.weekdays.is_empty() && self.month_days.is_empty() && self.year_days.is_empty() && self.weeks.is_empty())
    }

    /// Whether its start alone says which day of the week, month or year it falls on.
    pub fn keeps_to_its_start(&self) -> bool {
        self.unit > Unit::Day && !self.names_days()
    }

    /// Whether the rule has a count or a last day.
    pub fn ends(&self) -> bool {
        self.count.is_some() || self.until.is_some()
    }

    /// The rule as a person means it from `start`: "monthly" from the 31st, or "yearly" from 29 February, falls back to
    /// the last day of a shorter month, which RFC 5545 would skip. Call it once, before storing a rule that was typed.
    #[must_use]
    pub fn for_start(&self, start: Date) -> Self {
        let mut rule = self.clone();
        let leap_day = (start.month(), start.day()) == (2, 29) && self.months.is_empty();
        if !self.names_days() && (self.unit == Unit::Month || self.unit == Unit::Year && leap_day) {
            rule.months.extend((self.unit == Unit::Year).then_some(2));
            if start.day() > 28 {
                rule.set_day_or_last(start.day().into());
            }
        }
        rule
    }

    pub(crate) fn set_day_or_last(&mut self, day: i16) {
        (self.month_days, self.positions) = match day {
            29 | 30 if self.unit == Unit::Month => ((28..=day).collect(), vec![-1]),
            29 if self.months == [2] => (vec![-1], vec![]),
            31 => (vec![-1], vec![]),
            _ => (vec![day], vec![]),
        };
    }

    /// The day that [`Self::set_day_or_last`] spelt as a list.
    pub(crate) fn day_or_last(&self) -> Option<i16> {
        let listed = matches!(self.month_days[..], [28, 29] | [28, 29, 30]) && self.positions == [-1];
        self.month_days.last().copied().filter(|_| listed && self.weekdays.is_empty())
    }

    /// The same rule with an `UNTIL` in UTC turned into the clock time of `zone`. Rules in English never need this.
    #[must_use]
    pub fn in_zone(mut self, zone: &TimeZone) -> Self {
        if let Some((wall, form @ Form::Utc)) = &mut self.until {
            (*wall, *form) = (zone.to_datetime(instant(*wall, &TimeZone::UTC)), Form::Floating);
        }
        self
    }

    /// The last clock time that the rule allows. A date includes its whole day.
    pub(crate) fn last_allowed(&self) -> Option<DateTime> {
        let (wall, form) = self.until.as_ref()?;
        Some(if *form == Form::Date { wall.date().to_datetime(Time::constant(23, 59, 59, 0)) } else { *wall })
    }

    /// The rule with its `UNTIL` spelt as RFC 5545 demands beside this start.
    pub(crate) fn beside(self, start: &Stamp) -> Self {
        let mut rule = self.in_zone(&start.zone);
        rule.until = rule.last_allowed().map(|wall| match start.form {
            Form::Date => (wall.date().to_datetime(Time::midnight()), Form::Date),
            Form::Floating => (wall, Form::Floating),
            Form::Utc | Form::Zoned(_) => (TimeZone::UTC.to_datetime(instant(wall, &start.zone)), Form::Utc),
        });
        rule
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains('=') { Self::from_rrule(text) } else { english::parse(text) }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |numbers: &[i16]| numbers.iter().map(i16::to_string).collect::<Vec<_>>().join(",");
        let weekday = |&(place, day): &(i16, Weekday)| match place {
            0 => weekday_code(day).to_owned(),
            _ => format!("{place}{}", weekday_code(day)),
        };
        let parts = [
            ("INTERVAL", if self.interval > 1 { self.interval.to_string() } else { String::new() }),
            ("COUNT", self.count.map(|count| count.to_string()).unwrap_or_default()),
            ("UNTIL", self.until.as_ref().map(|(wall, form)| format_wall(*wall, form)).unwrap_or_default()),
            ("BYMONTH", list(&self.months)),
            ("BYWEEKNO", list(&self.weeks)),
            ("BYYEARDAY", list(&self.year_days)),
            ("BYMONTHDAY", list(&self.month_days)),
            ("BYDAY", self.weekdays.iter().map(weekday).collect::<Vec<_>>().join(",")),
            ("BYHOUR", list(&self.hours)),
            ("BYMINUTE", list(&self.minutes)),
            ("BYSECOND", list(&self.seconds)),
            ("BYSETPOS", list(&self.positions)),
            ("WKST", if self.week_start == Weekday::Monday { String::new() } else { weekday(&(0, self.week_start)) }),
        ];
        write!(f, "FREQ={}", UNITS[self.unit as usize].1)?;
        parts.iter().filter(|part| !part.1.is_empty()).try_for_each(|(name, value)| write!(f, ";{name}={value}"))
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
