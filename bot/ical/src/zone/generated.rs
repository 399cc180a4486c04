//! Writes the `VTIMEZONE` for a zone, as yearly rules where its clock changes follow one.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use crate::rule::weekday_code;
use crate::time::{DAY, Form, format_wall, plus};
use crate::{Component, Property};

const YEAR: i64 = 366 * DAY;
/// Dates and weekdays line up again after 28 years, so a pattern that holds that long holds for good.
const YEARS_AHEAD: i64 = 29;

/// The same clock change in consecutive years.
struct Run {
    first: DateTime,
    last: DateTime,
    offsets: (Offset, Offset),
    summer: bool,
    label: String,
    /// The lowest and highest day of the month that it fell on.
    days: (i8, i8),
}

impl Run {
    fn continues_with(&self, next: &Self) -> bool {
        let pattern = |run: &Self| (run.offsets, run.last.month(), run.last.weekday(), run.last.time());
        let spread = self.days.1.max(next.days.1) - self.days.0.min(next.days.0);
        pattern(self) == pattern(next) && next.last.year() == self.last.year() + 1 && spread < 7
    }

    fn rule(&self, goes_on: bool) -> String {
        let (weekday, (low, high)) = (weekday_code(self.first.weekday()), self.days);
        let days = if self.first.month() != 2 && low > self.first.days_in_month() - 7 {
            format!("-1{weekday}")
        } else if (low - 1) / 7 == (high - 1) / 7 {
            format!("{}{weekday}", (low + 6) / 7)
        } else {
            format!("{weekday};BYMONTHDAY={}", (low..=high).map(|day| day.to_string()).collect::<Vec<_>>().join(","))
        };
        let last = crate::time::wall_plus(self.last, -i64::from(self.offsets.0.seconds()));
        let until = if goes_on { String::new() } else { format!(";UNTIL={}", format_wall(last, &Form::Utc)) };
        format!("FREQ=YEARLY;BYMONTH={};BYDAY={days}{until}", self.first.month())
    }

    fn to_component(&self, horizon: i16) -> Component {
        let mut part = Component::new(if self.summer { "DAYLIGHT" } else { "STANDARD" });
        part.set(Property::new("DTSTART", &format_wall(self.first, &Form::Floating)));
        if self.first != self.last {
            part.set(Property::new("RRULE", &self.rule(self.last.year() >= horizon - 1)));
        }
        part.set(Property::new("TZOFFSETFROM", &format_offset(self.offsets.0)));
        part.set(Property::new("TZOFFSETTO", &format_offset(self.offsets.1)));
        part.set_text("TZNAME", &self.label);
        part
    }
}

fn format_offset(offset: Offset) -> String {
    let (sign, seconds) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs());
    let rest = if seconds % 60 == 0 { String::new() } else { format!("{:02}", seconds % 60) };
    format!("{sign}{:02}{:02}{rest}", seconds / 3600, seconds / 60 % 60)
}

/// A definition of `zone` under the name `id` that is right from a year before `since`.
pub(crate) fn describe(id: &str, zone: &TimeZone, since: Timestamp) -> Component {
    // Lawmakers' announced changes all lie before 2040, so that is where looking ahead starts.
    let horizon = plus(since.max(Timestamp::constant(70 * YEAR, 0)), YEARS_AHEAD * YEAR);
    let since = plus(since, -YEAR);
    let change_at = |at: Timestamp| {
        let (from, info) = (zone.to_offset(plus(at, -1)), zone.to_offset_info(at));
        let wall = from.to_datetime(at);
        let (summer, label) = (info.dst().is_dst(), info.abbreviation().to_owned());
        Run { first: wall, last: wall, offsets: (from, info.offset()), summer, label, days: (wall.day(), wall.day()) }
    };
    let mut runs: Vec<Run> = Vec::new();
    for next in zone.following(since).map(|change| change.timestamp()).take_while(|&at| at < horizon).map(change_at) {
        match runs.iter_mut().find(|run| run.continues_with(&next)) {
            Some(run) => (run.last, run.days) = (next.last, (run.days.0.min(next.days.0), run.days.1.max(next.days.1))),
            None => runs.push(next),
        }
    }
    let year_later = zone.to_datetime(plus(since, YEAR - DAY));
    if runs.first().is_none_or(|run| run.first > year_later) {
        runs.insert(0, change_at(since));
    }
    let mut definition = Component::new("VTIMEZONE");
    definition.set_text("TZID", id);
    definition.children = runs.iter().map(|run| run.to_component(zone.to_datetime(horizon).year())).collect();
    definition
}
