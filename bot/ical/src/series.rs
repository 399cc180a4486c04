//! A master and its overrides: which occurrences exist, and which event governs each.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use crate::error::{Result, invalid};
use crate::event::{Event, age, sequence};
use crate::time::{DAY, Form, Length, Stamp, plus, wall_plus};
use crate::zone::Zones;
use crate::{Component, Rule};

/// More than one every five minutes is no calendar entry.
const MAX_A_DAY: usize = 300;
const MAX_STEPS: usize = 200_000;

pub(crate) struct Series<'a> {
    pub master: Option<Event<'a>>,
    /// The clock and spelling that name this series' occurrences.
    pub frame: Stamp,
    pub overrides: BTreeMap<Timestamp, Event<'a>>,
    /// The keys of the overrides that also govern what follows them.
    ranges: Vec<Timestamp>,
    added: BTreeMap<Timestamp, Option<Length>>,
    removed: HashSet<Timestamp>,
    removed_days: HashSet<Date>,
}

pub(crate) struct Instance<'a> {
    pub id: Stamp,
    pub event: &'a Event<'a>,
    pub start: Stamp,
    pub end: Stamp,
}

impl Stamp {
    /// The occurrence of a series starting at `self` that `other` names, however `other` was spelt.
    pub fn name_for(&self, other: &Stamp) -> Stamp {
        if self.is_date() {
            // Some programs name a day by its local midnight in UTC.
            let in_utc = other.form == Form::Utc && other.wall.time() != Time::midnight();
            let wall = if in_utc { TimeZone::UTC.to_datetime(plus(other.at, DAY / 2 - 1)) } else { other.wall };
            return self.with_wall(wall.date().to_datetime(Time::midnight()));
        }
        match other.form {
            Form::Date => self.with_wall(other.wall.date().to_datetime(self.wall.time())),
            Form::Floating => self.with_wall(other.wall),
            Form::Utc | Form::Zoned(_) => self.with_instant(other.at),
        }
    }
}

impl<'a> Series<'a> {
    pub fn read(components: impl Iterator<Item = &'a Component>, zones: &Zones) -> Result<Self> {
        let mut events = components.map(|component| Event::read(component, zones)).collect::<Result<Vec<_>>>()?;
        events.sort_by_key(|event| (event.replaces.is_some(), age(event.source)));
        let first = events.first().ok_or_else(|| invalid("it holds no event"))?;
        let frame = first.replaces.as_ref().unwrap_or(&first.start).clone();
        let (mut master, mut overrides) = (None, BTreeMap::new());
        for event in events {
            match &event.replaces {
                Some(id) => overrides.entry(frame.name_for(id).at).or_insert(event),
                None => master.get_or_insert(event),
            };
        }
        let (ranges, added, removed, removed_days) = Default::default();
        let mut series = Self { master, frame, overrides, ranges, added, removed, removed_days };
        if let Some(master) = &series.master {
            series.added = master.added.iter().map(|(at, length)| (series.frame.name_for(at).at, *length)).collect();
            let (days, times): (Vec<_>, Vec<_>) = master.removed.iter().partition(|stamp| stamp.is_date());
            series.removed_days = days.iter().map(|day| day.wall.date()).collect();
            series.removed = times.iter().map(|time| series.frame.name_for(time).at).collect();
        }
        series.drop_void_overrides();
        series.ranges =
            series.overrides.iter().filter(|(_, event)| event.covers_following()).map(|(&at, _)| at).collect();
        Ok(series)
    }

    /// Drops overrides of removed occurrences, and older copies of the series that its rule has since left behind.
    fn drop_void_overrides(&mut self) {
        let mut overrides = std::mem::take(&mut self.overrides);
        overrides.retain(|&at, event| {
            let id = self.frame.with_instant(at);
            let older = self.master.as_ref().is_some_and(|master| sequence(event.source) < sequence(master.source));
            let stale = older && event.has_repeats() && !self.generates(&id);
            !stale && (!self.is_removed(&id) || event.covers_following())
        });
        self.overrides = overrides;
    }

    pub fn repeats(&self) -> bool {
        !self.overrides.is_empty() || self.master.as_ref().is_some_and(Event::has_repeats)
    }

    pub fn rules(&self) -> &[Rule] {
        self.master.as_ref().map_or(&[], |master| &master.rules)
    }

    fn is_removed(&self, id: &Stamp) -> bool {
        let excepted = |rule: &Rule| rule.between(self.frame.wall, id.wall, id.wall).next().is_some();
        self.removed.contains(&id.at)
            || self.removed_days.contains(&id.wall.date())
            || self.master.iter().flat_map(|master| &master.except_rules).any(excepted)
    }

    /// The start and the listed dates. A rule that ends before the start takes the start with it.
    fn listed(&self) -> impl Iterator<Item = Stamp> {
        let ended = |rule: &Rule| rule.last_allowed().is_some_and(|last| last < self.frame.wall);
        let starts = self.master.is_some() && (self.rules().is_empty() || !self.rules().iter().all(ended));
        starts.then(|| self.frame.clone()).into_iter().chain(self.added.keys().map(|&at| self.frame.with_instant(at)))
    }

    pub fn generates(&self, id: &Stamp) -> bool {
        // A time in a clock change's gap is named by the clock an hour later.
        let near = |rule: &Rule| rule.between(self.frame.wall, wall_plus(id.wall, -3600), id.wall);
        self.added.contains_key(&id.at)
            || self.listed().take(1).any(|start| start.at == id.at)
            || self.rules().iter().flat_map(near).any(|wall| self.frame.with_wall(wall).at == id.at)
    }

    /// The override that covers `at` by its range, with its key.
    pub fn range_over(&self, at: Timestamp) -> Option<(Timestamp, &Event<'a>)> {
        let key = *self.ranges[..self.ranges.partition_point(|&key| key <= at)].last()?;
        Some((key, self.overrides.get(&key)?))
    }

    /// How far on the clock the override with this key moves its occurrence.
    fn shift(&self, key: Timestamp, event: &Event) -> i64 {
        let start = if event.start.is_date() || self.frame.is_date() {
            event.start.wall
        } else {
            self.frame.name_for(&event.start).wall
        };
        start.duration_since(self.frame.with_instant(key).wall).as_secs()
    }

    /// What takes place for `id`, unless it is removed or cancelled.
    pub fn instance(&self, id: Stamp) -> Option<Instance<'_>> {
        if self.is_removed(&id) || self.master.as_ref().is_some_and(Event::cancelled) {
            return None;
        }
        let (event, start, length) = if let Some(event) = self.overrides.get(&id.at) {
            (event, event.start.clone(), event.length)
        } else if let Some((key, event)) = self.range_over(id.at) {
            let clock = if event.start.is_date() || id.is_date() { &event.start } else { &id };
            (event, clock.with_wall(wall_plus(id.wall, self.shift(key, event))), event.length)
        } else {
            let master = self.master.as_ref()?;
            let own_length = self.added.get(&id.at).copied().flatten().filter(|_| !id.is_date());
            (master, id.clone(), own_length.unwrap_or(master.length))
        };
        (!event.cancelled()).then(|| Instance { end: start.after(length), id, event, start })
    }

    pub fn find(&self, id: Stamp) -> Option<Instance<'_>> {
        (self.overrides.contains_key(&id.at) || self.generates(&id)).then(|| self.instance(id))?
    }

    /// The instances that no rule is needed for.
    pub fn fixed(&self) -> impl Iterator<Item = Instance<'_>> {
        let overridden = self.overrides.keys().map(|&at| self.frame.with_instant(at));
        self.listed().chain(overridden).filter_map(|id| self.instance(id))
    }

    /// The first instance with an id after `after`, or the very first.
    pub fn next(&self, after: Option<&Stamp>) -> Option<Instance<'_>> {
        let from = after.map_or(DateTime::MIN, |id| wall_plus(id.wall, 1));
        let by_rule = self.rules().iter().filter_map(|rule| {
            let mut times = rule.between(self.frame.wall, from, DateTime::MAX).take(MAX_STEPS);
            times.find_map(|wall| self.instance(self.frame.with_wall(wall)))
        });
        let fixed = self.fixed().filter(|instance| after.is_none_or(|id| instance.id.at > id.at));
        fixed.chain(by_rule).min_by_key(|instance| instance.id.at)
    }

    /// How many seconds before, and after, its id a rule's instance can be under way.
    pub fn reach(&self) -> (i64, i64) {
        let ranges = self.ranges.iter().filter_map(|key| self.overrides.get_key_value(key));
        let moved = ranges.map(|(&key, event)| (self.shift(key, event), event.length));
        let all = moved.chain(self.master.iter().map(|master| (0, master.length)));
        all.fold((0, 0), |(before, after), (shift, length)| {
            (before.max(-shift), after.max(shift + length.rough_seconds()))
        })
    }

    /// The instances that `wanted` accepts, of those near `from`..`to`, and whether a rule had to be cut off.
    pub fn near(
        &self,
        from: Timestamp,
        to: Timestamp,
        wanted: impl Fn(&Instance) -> bool,
    ) -> (Vec<Instance<'_>>, bool) {
        let mut found: Vec<Instance> = self.fixed().filter(&wanted).collect();
        let mut cut_off = false;
        // A daily event that lasts for years overlaps any window thousands of times.
        let most = found.len() + MAX_A_DAY * (1 + (to.as_second() - from.as_second()).max(0) / DAY) as usize;
        let (before, after) = self.reach();
        let slack = if self.frame.is_date() || !self.ranges.is_empty() { DAY } else { 2 * 3600 };
        let clock = |at, seconds| wall_plus(self.frame.zone.to_datetime(at), seconds);
        for rule in self.rules() {
            let mut times = rule.between(self.frame.wall, clock(from, -after - slack), clock(to, before + slack));
            let (mut day, mut that_day) = (Date::MIN, 0);
            for (step, wall) in times.by_ref().enumerate() {
                (day, that_day) = (wall.date(), if wall.date() == day { that_day } else { 0 });
                if that_day == MAX_A_DAY || step == MAX_STEPS || found.len() == most {
                    cut_off = true;
                    break;
                }
                let id =
                    self.frame.with_wall(if self.frame.is_date() { day.to_datetime(Time::midnight()) } else { wall });
                if let Some(instance) = self.instance(id).filter(&wanted) {
                    found.push(instance);
                    that_day += 1;
                }
            }
            cut_off |= times.gave_up();
        }
        found.sort_by_key(|instance| instance.id.at);
        found.dedup_by_key(|instance| instance.id.at);
        (found, cut_off)
    }
}
