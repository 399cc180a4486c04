//! What a rule's `BY` parts allow within one period.

use jiff::civil::{Date, DateTime};

use super::{Rule, Unit};
use crate::time::DAY;

impl Rule {
    pub(super) fn filled_from(&self, start: DateTime) -> Self {
        let mut rule = self.clone();
        let fill = |list: &mut Vec<i16>, wanted: bool, value: i8| {
            list.extend((wanted && list.is_empty()).then_some(value as i16))
        };
        let bare = !self.names_days();
        fill(&mut rule.months, bare && self.unit == Unit::Year, start.month());
        fill(&mut rule.month_days, bare && self.unit >= Unit::Month, start.day());
        fill(&mut rule.hours, self.unit > Unit::Hour, start.hour());
        fill(&mut rule.minutes, self.unit > Unit::Minute, start.minute());
        fill(&mut rule.seconds, self.unit > Unit::Second, start.second());
        let no_day = self.weekdays.is_empty() && self.month_days.is_empty() && self.year_days.is_empty();
        if no_day && (self.unit == Unit::Week || !self.weeks.is_empty()) {
            rule.weekdays.push((0, start.weekday()));
        }
        rule
    }

    /// The seconds into each day, or each hour or minute for those units, at which the rule fires.
    pub(super) fn offsets(&self) -> Vec<i32> {
        let mut offsets = vec![0];
        for (unit, values, size) in
            [(Unit::Hour, &self.hours, 3600), (Unit::Minute, &self.minutes, 60), (Unit::Second, &self.seconds, 1)]
        {
            if self.unit > unit {
                let values = values.iter().filter(|&&value| value < 60).map(|&value| i32::from(value) * size);
                offsets = offsets.iter().flat_map(|offset| values.clone().map(move |value| offset + value)).collect();
            }
        }
        offsets
    }

    pub(super) fn allows(&self, date: Date) -> bool {
        let (day, month_length) = (i16::from(date.day()), || i16::from(date.days_in_month()));
        let nth = |day: i16, length: i16| [(day + 6) / 7, -((length - day) / 7) - 1];
        let on_weekday = |&(place, weekday): &(i16, _)| {
            weekday == date.weekday()
                && match self.unit {
                    _ if place == 0 => true,
                    Unit::Year if self.months.is_empty() => {
                        nth(date.day_of_year(), date.days_in_year()).contains(&place)
                    }
                    Unit::Year | Unit::Month => nth(day, month_length()).contains(&place),
                    _ => true,
                }
        };
        // A week belongs to the year that holds its fourth day.
        let week = || {
            let fourth = add_days(date, 3 - i64::from(date.weekday().since(self.week_start))).unwrap_or(date);
            nth(fourth.day_of_year(), fourth.days_in_year())
        };
        fits(&self.month_days, || [day, day - month_length() - 1])
            && (self.weekdays.is_empty() || self.weekdays.iter().any(on_weekday))
            && fits(&self.year_days, || [date.day_of_year(), date.day_of_year() - date.days_in_year() - 1])
            && fits(&self.weeks, week)
    }

    /// Whether every period holds the same number of times.
    pub(super) fn is_even(&self) -> bool {
        let days = match (self.unit, &self.month_days[..], &self.weekdays[..]) {
            (Unit::Day, [], []) | (Unit::Week, [], _) => true,
            (Unit::Month, [day], []) => day.abs() <= 28,
            (Unit::Month, [], [(place, _)]) => (1..=4).contains(&place.abs()),
            _ => false,
        };
        days && self.months.is_empty() && self.year_days.is_empty() && self.weeks.is_empty()
    }

    /// The places that `BYSETPOS` picks from a set of `size`.
    pub(super) fn pick(&self, size: usize) -> Vec<usize> {
        let place = |&position: &i16| match position.unsigned_abs().into() {
            steps if position < 0 => size.checked_sub(steps),
            steps => (steps <= size).then(|| steps - 1),
        };
        let mut places: Vec<usize> = self.positions.iter().filter_map(place).collect();
        places.sort_unstable();
        places.dedup();
        places
    }
}

pub(super) fn fits<const N: usize>(list: &[i16], names: impl FnOnce() -> [i16; N]) -> bool {
    list.is_empty() || names().iter().any(|name| list.binary_search(name).is_ok())
}

pub(super) fn add_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(jiff::SignedDuration::from_secs(days.checked_mul(DAY)?)).ok()
}
