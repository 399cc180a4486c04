//! Walks a rule's clock times one period (day, week, month or year) at a time, starting at the period asked for.

use jiff::civil::{Date, DateTime, Time};

use super::parts::{add_days, fits};
use super::{Rule, Unit};
use crate::time::{DAY, days_between, wall_plus};

/// The work allowed between two results: enough to search 270 years day by day, in a few milliseconds.
const PATIENCE: i64 = 1_000_000;
const DAY_COST: i64 = 10;

/// A rule's clock times, in order.
#[derive(Debug, Clone)]
pub struct Times {
    /// With everything that it leaves open filled in from the start.
    rule: Rule,
    start: DateTime,
    from: DateTime,
    last: DateTime,
    left: i64,
    period: i64,
    /// The current period's results are each of `days` at each of `clock`, or just those at `picked`.
    days: Vec<Date>,
    clock: Vec<i32>,
    picked: Vec<usize>,
    cursor: usize,
    patience: i64,
}

impl Rule {
    /// Every time from `start` on. `start` gives the time of day, and is itself included only if it fits the rule.
    pub fn times(&self, start: DateTime) -> Times {
        self.between(start, start, DateTime::MAX)
    }

    /// The times later than `moment`, found without walking there from `start`.
    pub fn after(&self, start: DateTime, moment: DateTime) -> Times {
        self.between(start, wall_plus(whole_seconds(moment), 1), DateTime::MAX)
    }

    /// The nearest time from `earliest` on that can start the series: "every other Thursday" starts next Thursday.
    pub fn first(&self, earliest: DateTime) -> Option<DateTime> {
        let interval = if self.names_days() && self.unit > Unit::Day { 1 } else { self.interval };
        Self { interval, ..self.clone() }.times(earliest).next()
    }

    /// The last time up to `limit`. It looks back ever further, as walking from `start` may take millions of steps.
    pub(crate) fn last_up_to(&self, start: DateTime, limit: DateTime) -> Option<DateTime> {
        let limit = self.last_allowed().map_or(limit, |allowed| allowed.min(limit));
        (3..10).find_map(|power| self.between(start, wall_plus(limit, -(20_i64.pow(power))), limit).last())
    }

    /// The times from `from` to `last`, both included.
    pub(crate) fn between(&self, start: DateTime, from: DateTime, last: DateTime) -> Times {
        let start = whole_seconds(start);
        let rule = self.filled_from(start);
        let mut times = Times {
            start,
            from: whole_seconds(from).max(start),
            last: rule.last_allowed().map_or(last, |allowed| allowed.min(last)),
            left: rule.count.map_or(i64::MAX, i64::from),
            period: 0,
            days: Vec::new(),
            clock: if rule.unit >= Unit::Day { rule.offsets() } else { Vec::new() },
            picked: Vec::new(),
            cursor: 0,
            patience: PATIENCE,
            rule,
        };
        if times.rule.count.is_none() {
            times.period = times.period_of(times.from.date());
        }
        times
    }
}

fn whole_seconds(wall: DateTime) -> DateTime {
    wall.date().at(wall.hour(), wall.minute(), wall.second(), 0)
}

fn month_number(date: Date) -> i64 {
    i64::from(date.year()) * 12 + i64::from(date.month()) - 1
}

impl Times {
    /// Whether the search stopped because the rule matched nothing for centuries, or was too dense to count through.
    pub fn gave_up(&self) -> bool {
        self.patience < 0
    }

    fn step(&self) -> i64 {
        if self.rule.unit < Unit::Day { 1 } else { self.rule.interval.into() }
    }

    fn days_into_week(&self) -> i64 {
        self.start.weekday().since(self.rule.week_start).into()
    }

    fn period_of(&self, date: Date) -> i64 {
        let start = self.start.date();
        let units = match self.rule.unit {
            Unit::Year => i64::from(date.year() - start.year()),
            Unit::Month => month_number(date) - month_number(start),
            Unit::Week => (days_between(start, date) + self.days_into_week()) / 7,
            _ => days_between(start, date),
        };
        units / self.step()
    }

    /// The first day of the current period, and its length in days.
    fn bounds(&self) -> Option<(Date, i16)> {
        let (start, units) = (self.start.date(), self.period * self.step());
        let month = |number: i64| Date::new(i16::try_from(number / 12).ok()?, (number % 12) as i8 + 1, 1).ok();
        match self.rule.unit {
            Unit::Year => month((i64::from(start.year()) + units) * 12).map(|first| (first, first.days_in_year())),
            Unit::Month => month(month_number(start) + units).map(|first| (first, first.days_in_month().into())),
            Unit::Week => Some((add_days(start, units * 7 - self.days_into_week())?, 7)),
            _ => Some((add_days(start, units)?, 1)),
        }
    }

    /// With a count, earlier periods must be counted. Where each holds the same number, that is one multiplication.
    fn skip_counted_periods(&mut self) {
        if self.rule.is_even() {
            let skipped = (self.period_of(self.from.date()) - 1).max(0);
            self.left -= skipped * self.size() as i64;
            self.period += skipped;
        }
    }

    fn load_period(&mut self) -> Option<()> {
        if self.period == 1 && self.rule.count.is_some() {
            self.skip_counted_periods();
        }
        let (mut date, length) = self.bounds().filter(|(first, _)| *first <= self.last.date())?;
        self.period += 1;
        self.patience -= DAY_COST * i64::from(length) + self.rule.positions.len() as i64;
        self.days.clear();
        for _ in 0..length {
            if fits(&self.rule.months, || [date.month().into()]) && self.rule.allows(date) {
                self.days.push(date);
            }
            let Ok(next) = date.tomorrow() else { break };
            date = next;
        }
        if self.rule.unit >= Unit::Day {
            self.picked = self.rule.pick(self.days.len() * self.clock.len());
        } else if let Some(&date) = self.days.first() {
            self.load_clock(date);
        }
        self.cursor = 0;
        Some(())
    }

    /// The times on `date` of a rule that repeats by the hour, minute or second.
    fn load_clock(&mut self, date: Date) {
        let rule = &self.rule;
        let size = [1, 60, 3600][rule.unit as usize];
        let step = size * i64::from(rule.interval);
        let since_midnight = self.start.duration_since(date.to_datetime(Time::midnight())).as_secs();
        let first = (since_midnight.div_euclid(size) * size).rem_euclid(step);
        let mut offsets = rule.offsets();
        self.patience -= DAY / step + offsets.len() as i64;
        if !rule.positions.is_empty() {
            offsets = rule.pick(offsets.len()).into_iter().map(|place| offsets[place]).collect();
        }
        let allowed = |slot: &i64| {
            fits(&rule.hours, || [(slot / 3600) as i16])
                && (rule.unit > Unit::Minute || fits(&rule.minutes, || [(slot / 60 % 60) as i16]))
                && (rule.unit > Unit::Second || fits(&rule.seconds, || [(slot % 60) as i16]))
        };
        let slots = (first..DAY).step_by(step as usize).filter(allowed);
        self.clock = slots.flat_map(|slot| offsets.iter().map(move |offset| slot as i32 + offset)).collect();
    }

    fn picks(&self) -> bool {
        self.rule.unit >= Unit::Day && !self.rule.positions.is_empty()
    }

    fn size(&self) -> usize {
        if self.picks() { self.picked.len() } else { self.days.len() * self.clock.len() }
    }

    fn result(&self, index: usize) -> DateTime {
        let index = if self.picks() { self.picked[index] } else { index };
        let second = self.clock[index % self.clock.len()];
        self.days[index / self.clock.len()].at((second / 3600) as i8, (second / 60 % 60) as i8, (second % 60) as i8, 0)
    }

    /// How many of this period's results lie before `moment`.
    fn rank(&self, moment: DateTime) -> usize {
        let (mut low, mut high) = (0, self.size());
        while low < high {
            let middle = low.midpoint(high);
            if self.result(middle) < moment { low = middle + 1 } else { high = middle }
        }
        low
    }
}

impl Iterator for Times {
    type Item = DateTime;

    fn next(&mut self) -> Option<DateTime> {
        while self.cursor >= self.size() {
            if self.left <= 0 || self.gave_up() {
                return None;
            }
            self.load_period()?;
            self.cursor = self.rank(self.from);
            self.left -= (self.cursor - self.rank(self.start)) as i64;
        }
        let time = Some(self.result(self.cursor)).filter(|&time| time <= self.last && self.left > 0)?;
        (self.cursor, self.left, self.patience) = (self.cursor + 1, self.left - 1, PATIENCE);
        Some(time)
    }
}
