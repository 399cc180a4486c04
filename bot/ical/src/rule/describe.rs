//! Says a rule in plain English, leaving none of its parts out.

use jiff::civil::Weekday;

use super::{Rule, UNITS, Unit};

pub(super) const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(super) const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
#[rustfmt::skip]
pub(super) const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

fn list<T: Copy>(items: &[T], say: impl Fn(T) -> String) -> String {
    let mut said: Vec<String> = items.iter().map(|&item| say(item)).collect();
    let last = said.pop().unwrap_or_default();
    if said.is_empty() { last } else { format!("{} and {last}", said.join(", ")) }
}

fn numbered(place: i16) -> String {
    let suffix = match (place % 100, place % 10) {
        (..0, _) => return format!("{} day", worded(place)),
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

fn worded(place: i16) -> String {
    match place {
        -1 => "last".into(),
        ..=0 => format!("{} to last", worded(-place)),
        1..=5 => ORDINALS[place as usize - 1].into(),
        _ => numbered(place),
    }
}

fn placed_weekday((place, day): (i16, Weekday)) -> String {
    let name = WEEKDAYS[day.to_monday_zero_offset() as usize];
    if place == 0 { name.into() } else { format!("the {} {name}", worded(place)) }
}

impl Rule {
    /// The rule for a card, such as "every other week on Thursday, until 30 June 2027".
    pub fn describe(&self) -> String {
        let unit = UNITS[self.unit as usize].2;
        let workdays = self.weekdays.iter().copied().eq(Weekday::Monday.cycle_forward().take(5).map(|day| (0, day)));
        let every_workday = workdays && self.interval == 1 && matches!(self.unit, Unit::Day | Unit::Week);
        let mut text = match self.interval {
            _ if every_workday => "every weekday".to_owned(),
            1 => format!("every {unit}"),
            2 => format!("every other {unit}"),
            interval => format!("every {interval} {unit}s"),
        };
        let mut add = |before: &str, said: String, after: &str| {
            if !said.is_empty() {
                text.extend([before, &said, after]);
            }
        };
        let mut positions = &self.positions[..];
        if workdays && !every_workday && !positions.is_empty() {
            add(" on the ", list(std::mem::take(&mut positions), worded), " weekday");
        } else if !every_workday {
            add(" on ", if workdays { "weekdays".into() } else { list(&self.weekdays, placed_weekday) }, "");
        }
        if let Some(day) = self.day_or_last() {
            add(" on the ", numbered(day), " (or the last day of a shorter month)");
            positions = &[];
        } else {
            add(
                if self.weekdays.is_empty() { " on the " } else { " if it is the " },
                list(&self.month_days, numbered),
                "",
            );
        }
        add(" on the ", list(&self.year_days, worded), " day of the year");
        add(" in the ", list(&self.weeks, worded), " week of the year");
        let of = if self.month_days.is_empty() { " in " } else { " of " };
        add(of, list(&self.months, |month| MONTHS[month as usize - 1].into()), "");
        for (label, values) in
            [(" at hour ", &self.hours), (" at minute ", &self.minutes), (" at second ", &self.seconds)]
        {
            add(label, list(values, |value| value.to_string()), "");
        }
        add(", only the ", list(positions, worded), &format!(" of these each {unit}"));
        add(
            ", ",
            self.count.map(|n| if n == 1 { "once".into() } else { format!("{n} times") }).unwrap_or_default(),
            "",
        );
        add(", until ", self.last_allowed().map(|last| last.strftime("%-d %B %Y").to_string()).unwrap_or_default(), "");
        text
    }
}
