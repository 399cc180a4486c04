//! One `VEVENT` with its times read.

use std::cmp::Reverse;

use crate::error::{Result, invalid};
use crate::time::{DAY, Form, Length, Stamp, days_between};
use crate::zone::Zones;
use crate::{Component, Property, Rule};

const MAX_RULES: usize = 8;

pub(crate) struct Event<'a> {
    pub source: &'a Component,
    pub start: Stamp,
    pub length: Length,
    /// The occurrence that this overrides.
    pub replaces: Option<Stamp>,
    /// With `UNTIL` on the clock of `start`.
    pub rules: Vec<Rule>,
    pub except_rules: Vec<Rule>,
    pub added: Vec<(Stamp, Option<Length>)>,
    pub removed: Vec<Stamp>,
}

pub(crate) fn sequence(component: &Component) -> i64 {
    component.get("SEQUENCE").and_then(|p| p.value().parse().ok()).unwrap_or(0)
}

/// Orders versions of one thing, the newest first.
pub(crate) fn age(component: &Component) -> Reverse<(i64, Option<&str>)> {
    Reverse((sequence(component), component.get("LAST-MODIFIED").map(Property::value)))
}

pub(crate) fn values(property: &Property) -> impl Iterator<Item = &str> {
    property.value().split(',').map(str::trim).filter(|value| !value.is_empty())
}

pub(crate) fn rules(source: &Component, name: &str, start: &Stamp) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for property in source.all(name).filter(|p| !p.value().is_empty()) {
        let rule = Rule::from_rrule(property.value())?.in_zone(&start.zone);
        if rules.len() == MAX_RULES {
            return Err(invalid(format!("it has more than {MAX_RULES} repeat rules")));
        } else if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    Ok(rules)
}

impl<'a> Event<'a> {
    pub fn read(source: &'a Component, zones: &Zones) -> Result<Self> {
        let stamp = |name| source.get(name).map(|p| zones.stamp(p)).transpose();
        let replaces = stamp("RECURRENCE-ID")?;
        let start =
            stamp("DTSTART")?.or_else(|| replaces.clone()).ok_or_else(|| invalid("it has no start (DTSTART)"))?;
        let duration = || source.get("DURATION").map(|p| Length::parse(p.value())).transpose();
        let end = stamp("DTEND")?;
        let duration = if end.is_none() { duration()? } else { None };
        let (start, length) = settle(start, end, duration, zones);
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for property in source.all("RDATE") {
            values(property).try_for_each(|value| period(property, value, zones).map(|period| added.push(period)))?;
        }
        for property in source.all("EXDATE") {
            values(property).try_for_each(|value| zones.stamp_of(property, value).map(|stamp| removed.push(stamp)))?;
        }
        let (rules, except_rules) = (rules(source, "RRULE", &start)?, rules(source, "EXRULE", &start)?);
        Ok(Self { source, start, length, replaces, rules, except_rules, added, removed })
    }

    pub fn cancelled(&self) -> bool {
        self.source.is("STATUS", "CANCELLED")
    }

    /// Whether this override also governs the occurrences after it.
    pub fn covers_following(&self) -> bool {
        let range = self.source.get("RECURRENCE-ID").and_then(|p| p.param("RANGE"));
        range.is_some_and(|range| range.eq_ignore_ascii_case("THISANDFUTURE"))
    }

    pub fn has_repeats(&self) -> bool {
        !self.rules.is_empty() || !self.added.is_empty()
    }
}

/// Reads one value of an `RDATE`, which may bring its own end or length.
pub(crate) fn period(property: &Property, value: &str, zones: &Zones) -> Result<(Stamp, Option<Length>)> {
    let Some((start, end)) = value.split_once('/') else { return Ok((zones.stamp_of(property, value)?, None)) };
    let start = zones.stamp_of(property, start)?;
    let length =
        Length::parse(end).or_else(|_| zones.stamp_of(property, end).map(|end| Length::between(&start, &end)))?;
    Ok((start, Some(length).filter(|length| length.rough_seconds() >= 0)))
}

/// Makes sense of a missing end, an end before the start, and a date paired with a time.
fn settle(start: Stamp, end: Option<Stamp>, duration: Option<Length>, zones: &Zones) -> (Stamp, Length) {
    let (start, length) = match (end, duration) {
        (Some(end), _) if start.is_date() && end.is_date() => {
            let days = days_between(start.wall.date(), end.wall.date());
            (start, Length { days, seconds: 0 })
        }
        (Some(end), _) => {
            let start = if start.is_date() { end.with_wall(start.wall) } else { start };
            let local = end.is_date() || end.form == Form::Floating;
            let length = Length::between(&start, &if local { start.with_wall(end.wall) } else { end });
            (start, length)
        }
        (None, Some(length)) if start.is_date() && length.seconds % DAY != 0 => {
            (Stamp::new(start.wall, zones.viewer.clone(), Form::Floating), length)
        }
        (None, length) => (start, length.unwrap_or_default()),
    };
    match length.rough_seconds() {
        0 if start.is_date() => (start, Length { days: 1, seconds: 0 }),
        ..0 => (start.after(length), Length { days: -length.days, seconds: -length.seconds }),
        _ => (start, length),
    }
}
