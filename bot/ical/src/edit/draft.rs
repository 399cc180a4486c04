//! A series while it is being edited: copies of its components, beside the reading of how it was.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::fields::{apply, new_times, set_times};
use super::shift::Shift;
use crate::error::Result;
use crate::event::{Event, period, values};
use crate::series::{Instance, Series};
use crate::time::{Form, Length, Stamp, wall_plus};
use crate::zone::Zones;
use crate::{Change, Component, Property, Rule};

const REPEATS: [&str; 4] = ["RRULE", "RDATE", "EXDATE", "EXRULE"];

pub(super) struct Draft<'a> {
    series: &'a Series<'a>,
    zones: &'a Zones<'a>,
    pub master: Option<Component>,
    pub overrides: BTreeMap<Timestamp, Component>,
}

fn set_rules(master: &mut Component, rules: impl IntoIterator<Item = Rule>, start: &Stamp) {
    master.remove("RRULE");
    master.properties.extend(rules.into_iter().map(|rule| Property::new("RRULE", &rule.beside(start).to_string())));
}

fn set_id(event: &mut Component, id: &Stamp, covers_following: bool) {
    let property = id.to_property("RECURRENCE-ID");
    event.set(if covers_following { property.with_param("RANGE", "THISANDFUTURE") } else { property });
}

/// An override that says just what this instance already is.
fn spelt_out(instance: &Instance, covers_following: bool) -> Component {
    let mut event = instance.event.source.clone();
    REPEATS.iter().for_each(|name| event.remove(name));
    set_times(&mut event, &instance.start, &instance.end);
    set_id(&mut event, &instance.id, covers_following);
    event
}

impl<'a> Draft<'a> {
    pub fn new(series: &'a Series<'a>, zones: &'a Zones<'a>) -> Self {
        let overrides = series.overrides.iter().map(|(&key, event)| (key, event.source.clone())).collect();
        Self { series, zones, master: series.master.as_ref().map(|master| master.source.clone()), overrides }
    }

    /// If a range covers `id`, starts it again at the first occurrence from `first` on that has no override.
    fn restart_range(&mut self, id: &Stamp, first: Option<Instance>) {
        let Some((key, _)) = self.series.range_over(id.at) else { return };
        let mut instances = std::iter::successors(first, |instance| self.series.next(Some(&instance.id)));
        let plain =
            instances.find(|instance| instance.id.at == key || !self.series.overrides.contains_key(&instance.id.at));
        if let Some(heir) = plain.filter(|heir| self.series.range_over(heir.id.at).is_some_and(|range| range.0 == key))
        {
            self.overrides.insert(heir.id.at, spelt_out(&heir, true));
        }
    }

    fn take_override(&mut self, id: &Stamp) {
        if self.series.overrides.get(&id.at).is_some_and(Event::covers_following) {
            self.restart_range(id, self.series.next(Some(id)));
        }
        self.overrides.remove(&id.at);
    }

    pub fn change_one(&mut self, instance: &Instance, change: &Change) -> Result<()> {
        self.take_override(&instance.id);
        let mut event = spelt_out(instance, false);
        new_times(instance, change)?.iter().for_each(|(start, end)| set_times(&mut event, start, end));
        apply(&mut event, change, None)?;
        self.overrides.insert(instance.id.at, event);
        Ok(())
    }

    pub fn cancel_one(&mut self, id: &Stamp) {
        self.take_override(id);
        self.master.iter_mut().for_each(|master| master.properties.push(id.to_property("EXDATE")));
    }

    /// Keeps the overrides and listed dates whose id passes `keep`.
    fn retain(&mut self, keep: impl Fn(Timestamp) -> bool) {
        self.overrides.retain(|&key, _| keep(key));
        let (zones, frame) = (self.zones, &self.series.frame);
        let Some(master) = &mut self.master else { return };
        master.properties.retain_mut(|property| {
            if !matches!(property.name(), "RDATE" | "EXDATE") {
                return true;
            }
            let stays = |value: &&str| period(property, value, zones).is_ok_and(|(at, _)| keep(frame.name_for(&at).at));
            *property = property.with_value(&values(property).filter(stays).collect::<Vec<_>>().join(","));
            !property.value().is_empty()
        });
    }

    pub fn end_before(&mut self, id: &Stamp) {
        self.retain(|at| at < id.at);
        let (Some(master), start) = (&mut self.master, &self.series.frame) else { return };
        // Ending on the last occurrence, not just before the next, lets a card name the right day.
        let ended = self.series.rules().iter().filter_map(|rule| {
            let last = rule.last_up_to(start.wall, wall_plus(id.wall, -1))?;
            Some(Rule { count: None, until: Some((last, Form::Floating)), ..rule.clone() })
        });
        set_rules(master, ended, start);
        master.properties.extend((start.at >= id.at).then(|| start.to_property("EXDATE")));
    }

    pub fn start_at(&mut self, id: &Stamp) {
        let series = self.series;
        self.restart_range(id, series.find(id.clone()));
        self.retain(|at| at >= id.at);
        let (Some(master), Some(old)) = (&mut self.master, &series.master) else { return };
        let next = |rule: &Rule| rule.after(old.start.wall, wall_plus(id.wall, -1)).next();
        let first = old.rules.iter().filter_map(next).min().map_or_else(|| id.clone(), |wall| id.with_wall(wall));
        let remaining = old.rules.iter().filter(|rule| next(rule).is_some()).map(|rule| {
            let used = || rule.between(old.start.wall, old.start.wall, wall_plus(id.wall, -1)).count() as u32;
            Rule { count: rule.count.map(|count| count - used()), ..rule.clone() }
        });
        set_rules(master, remaining, &first);
        set_times(master, &first, &first.after(old.length));
    }

    pub fn change_all(&mut self, instance: &Instance, change: &Change) -> Result<()> {
        if change.rule == Some(None) {
            return self.keep_only(instance, change);
        }
        let old_master = self.series.master.as_ref().map(|master| master.source);
        for (&key, event) in &mut self.overrides {
            let named = key == instance.id.at || self.series.overrides.get(&key).is_some_and(Event::covers_following);
            apply(event, change, old_master.filter(|_| !named))?;
        }
        self.master.iter_mut().try_for_each(|master| apply(master, change, None))?;
        let mut start = self.series.frame.clone();
        if let Some((new_start, new_end)) = new_times(instance, change)? {
            start = self.move_all(instance, &new_start, &new_end, change)?;
        }
        change.rule.iter().flatten().try_for_each(|rule| self.replace_rule(rule, &start))
    }

    /// Moves every occurrence as `instance` moves, and returns the series' new start.
    fn move_all(&mut self, instance: &Instance, start: &Stamp, end: &Stamp, change: &Change) -> Result<Stamp> {
        let (series, length) = (self.series, Length::between(start, end));
        // "All at 17:00", said of an occurrence that was moved to another day, does not move the others to that day.
        let days_off = crate::time::days_between(instance.id.wall.date(), instance.start.wall.date());
        let same_day = start.wall.date() == instance.start.wall.date();
        let target = match &change.start {
            Some(_) if same_day => start.with_wall(wall_plus(start.wall, -days_off * crate::time::DAY)),
            Some(_) => start.clone(),
            None => instance.id.clone(),
        };
        let shift = Shift::new(series.rules(), &instance.id, target, change.rule.is_some())?;
        let mut moved = BTreeMap::new();
        for (key, mut event) in std::mem::take(&mut self.overrides) {
            let Some(old) = series.overrides.get(&key) else { continue };
            let id = shift.apply(&series.frame.with_instant(key));
            let usual_length = series.master.as_ref().is_none_or(|master| master.length == old.length);
            if key == instance.id.at {
                set_times(&mut event, start, end);
            } else if old.start.at == key || old.covers_following() {
                let keeps_length = !usual_length && id.is_date() == old.start.is_date();
                set_times(&mut event, &id, &id.after(if keeps_length { old.length } else { length }));
            }
            // With no master here, the ids belong to a series that someone else keeps.
            if self.master.is_some() {
                set_id(&mut event, &id, old.covers_following());
            }
            moved.insert(id.at, event);
        }
        self.overrides = moved;
        let first = shift.apply(&series.frame);
        let (Some(master), Some(old)) = (&mut self.master, &series.master) else { return Ok(first) };
        set_times(master, &first, &if series.repeats() { first.after(length) } else { end.clone() });
        set_rules(master, old.rules.iter().map(|rule| shift.rule(rule, &old.start)), &first);
        master.remove("EXDATE");
        master.remove("RDATE");
        let renamed = |stamp: &Stamp| shift.apply(&series.frame.name_for(stamp));
        master.properties.extend(old.removed.iter().map(|stamp| renamed(stamp).to_property("EXDATE")));
        for (stamp, length) in &old.added {
            let listed = renamed(stamp).to_property("RDATE");
            master.properties.push(match length.filter(|_| !first.is_date()) {
                Some(length) => listed
                    .with_value(&format!("{}/PT{}S", listed.value(), length.rough_seconds()))
                    .with_param("VALUE", "PERIOD"),
                None => listed,
            });
        }
        Ok(first)
    }

    /// Stops the repeat, leaving the occurrence that was named as a single event.
    fn keep_only(&mut self, instance: &Instance, change: &Change) -> Result<()> {
        self.change_one(instance, change)?;
        self.master = std::mem::take(&mut self.overrides).remove(&instance.id.at);
        self.master.iter_mut().for_each(|event| event.remove("RECURRENCE-ID"));
        Ok(())
    }

    fn replace_rule(&mut self, rule: &Rule, start: &Stamp) -> Result<()> {
        let Some(master) = &mut self.master else {
            return Err(crate::error::invalid("only its organiser can change how this repeats"));
        };
        let length = Event::read(master, self.zones)?.length;
        let (first, rule) = super::begin(start, rule)?;
        set_times(master, &first, &first.after(length));
        set_rules(master, [rule], &first);
        let series = Series::read([&*master].into_iter(), self.zones)?;
        self.overrides.retain(|&key, _| series.generates(&first.with_instant(key)));
        Ok(())
    }
}
