//! Moves a whole series the way that one of its occurrences moved: its rule, and every date that names an occurrence.

use jiff::civil::{Date, DateTime, Time};

use crate::Rule;
use crate::error::{Result, invalid};
use crate::rule::Unit;
use crate::time::{DAY, Form, Stamp, days_between, wall_plus};

pub(super) struct Shift {
    from: DateTime,
    to: Stamp,
    /// For a monthly or yearly series that changes its day: where in the month it now falls.
    place: Option<Place>,
}

#[derive(Clone, Copy)]
enum Place {
    Day,
    Weekday(i8),
}

impl Shift {
    pub fn new(rules: &[Rule], from: &Stamp, to: Stamp, rule_is_replaced: bool) -> Result<Self> {
        let mut shift = Self { from: from.wall, to, place: None };
        for rule in rules.iter().filter(|_| !rule_is_replaced) {
            let fixed_clock = [&rule.hours, &rule.minutes, &rule.seconds].iter().any(|list| list.len() > 1);
            let new_clock = from.wall.time() != shift.to.wall.time() || from.is_date() != shift.to.is_date();
            let simple = rule.year_days.is_empty() && rule.weeks.is_empty();
            let one_day = rule.day_or_last().is_some() || rule.month_days.len() <= 1 && rule.positions.is_empty();
            let day = shift.to.wall.day();
            let movable = match (rule.unit >= Unit::Month, &rule.weekdays[..]) {
                _ if shift.days() == 0 => true,
                (false, _) => simple && rule.month_days.is_empty() && rule.months.is_empty(),
                (true, []) => {
                    shift.place = Some(Place::Day);
                    simple && one_day && rule.months.len() <= 1
                }
                (true, [(place, _)]) => {
                    let last = day > 28 || *place == -1 && day + 7 > shift.to.wall.days_in_month();
                    shift.place = Some(Place::Weekday(if last { -1 } else { (day + 6) / 7 }));
                    let in_month = rule.months.len() == usize::from(rule.unit == Unit::Year);
                    simple && in_month && rule.month_days.is_empty() && (*place != 0 || rule.positions.len() == 1)
                }
                (true, _) => false,
            };
            if !movable || fixed_clock && new_clock {
                return Err(invalid(format!("this repeats by {rule}. Say how it should repeat after the move")));
            }
        }
        Ok(shift)
    }

    fn days(&self) -> i64 {
        days_between(self.from.date(), self.to.wall.date())
    }

    fn months(&self) -> i32 {
        i32::from(self.to.wall.year() - self.from.year()) * 12 + i32::from(self.to.wall.month() - self.from.month())
    }

    fn in_month(&self, old: Date, place: Place) -> Option<Date> {
        let month = old.first_of_month().checked_add(jiff::Span::new().try_months(self.months()).ok()?).ok()?;
        match place {
            Place::Day => month.with().day(self.to.wall.day().min(month.days_in_month())).build().ok(),
            Place::Weekday(nth) => month.nth_weekday_of_month(nth, self.to.wall.weekday()).ok(),
        }
    }

    /// The new name of the occurrence that was called `id`.
    pub fn apply(&self, id: &Stamp) -> Stamp {
        if id.wall == self.from {
            return self.to.clone();
        }
        let by_days = wall_plus(id.wall, self.days() * DAY).date();
        let date = self.place.and_then(|place| self.in_month(id.wall.date(), place)).unwrap_or(by_days);
        let later = self.to.wall.time().duration_since(self.from.time()).as_secs();
        let wall = if self.to.is_date() {
            date.to_datetime(Time::midnight())
        } else {
            wall_plus(date.to_datetime(id.wall.time()), later)
        };
        self.to.with_wall(wall)
    }

    pub fn rule(&self, old: &Rule, start: &Stamp) -> Rule {
        let (mut rule, to) = (old.clone(), self.to.wall);
        if let Some(until) = old.last_allowed() {
            let last = old.last_up_to(start.wall, until).unwrap_or(until);
            rule.until = Some((self.apply(&start.with_wall(last)).wall, Form::Floating));
        }
        for list in [&mut rule.hours, &mut rule.minutes, &mut rule.seconds] {
            if list.len() == 1 && old.unit >= Unit::Day {
                list.clear();
            }
        }
        let Some(place) = self.place else {
            rule.weekdays.iter_mut().for_each(|(_, day)| *day = day.wrapping_add(self.days()));
            rule.tidy_weekdays();
            if old.interval > 1 && old.weekdays.len() > 1 {
                rule.week_start = old.week_start.wrapping_add(self.days());
            }
            return rule;
        };
        if old.unit == Unit::Year || !old.months.is_empty() {
            rule.months = vec![to.month().into()];
        }
        match place {
            Place::Day => rule.set_day_or_last(to.day().into()),
            Place::Weekday(nth) => (rule.weekdays, rule.positions) = (vec![(nth.into(), to.weekday())], Vec::new()),
        }
        rule
    }
}
