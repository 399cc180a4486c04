//! Splits a file into objects, and joins objects into a file.

use std::collections::{HashMap, HashSet};

use crate::error::{Result, excerpt};
use crate::event::{Event, age, values};
use crate::object::{empty_calendar, zone_ids};
use crate::time::{Form, UTC, format_wall};
use crate::zone::{Zones, name_of, zone};
use crate::{Component, Kind, Object, Problem, Property, Task};

/// The largest file that [`read`] takes.
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Debug, Clone, Default)]
pub struct Import {
    /// The calendar's own name, if it gives one.
    pub name: Option<String>,
    /// Events and tasks, one for each UID, in the file's order.
    pub objects: Vec<Object>,
    pub problems: Vec<Problem>,
}

/// Reads a file or feed. A broken event is skipped and named; a file that is cut short is refused whole.
/// An event with no UID gets one from its content, so that reading the file again gives the same.
pub fn read(bytes: &[u8]) -> Result<Import> {
    let parsed = crate::parse::parse(bytes)?;
    let mut import = Import { problems: parsed.problems, ..Import::default() };
    let mut groups: Vec<Component> = Vec::new();
    let mut places = HashMap::new();
    let mut unnamed = HashMap::new();
    for mut calendar in parsed.calendars {
        import.name = import.name.or_else(|| calendar.get("X-WR-CALNAME").or(calendar.get("NAME")).map(Property::text));
        let items;
        (items, calendar.children) = calendar.children.into_iter().partition(|child| Kind::of(child).is_some());
        let zones = Zones::new(&calendar, &UTC);
        let definitions: HashMap<_, _> =
            calendar.children.iter().filter(|c| c.name == "VTIMEZONE").map(|c| (c.text("TZID"), c)).collect();
        let mut shell = empty_calendar();
        shell.properties.extend(calendar.get("X-WR-TIMEZONE").cloned());
        let cancelled = calendar.is("METHOD", "CANCEL");
        for mut item in items {
            if let Err(why) = check(&item, &zones, &mut import.problems) {
                import.problems.push(Problem::skipping(&item, why));
                continue;
            }
            if item.get("UID").is_none() {
                let print = fingerprint(&item);
                let copy = unnamed.entry(print).and_modify(|copy| *copy += 1).or_insert(1);
                item.set_text("UID", &format!("{print:016x}-{copy}"));
            }
            if cancelled {
                item.set_text("STATUS", "CANCELLED");
            }
            let (place, defined) = places.entry((item.name.clone(), item.text("UID"))).or_insert_with(|| {
                groups.push(shell.clone());
                (groups.len() - 1, HashSet::new())
            });
            let needed = zone_ids([&item])
                .into_iter()
                .chain(shell.get("X-WR-TIMEZONE").map(Property::text).filter(|id| zone(id).is_none()));
            let new =
                needed.filter(|id| defined.insert(id.clone())).filter_map(|id| definitions.get(&id).copied().cloned());
            groups[*place].children.extend(new.chain([item]));
        }
    }
    for mut group in groups {
        drop_old_versions(&mut group, &mut import.problems);
        import.objects.push(Object::from_calendar(group)?);
    }
    Ok(import)
}

/// Fails if the item cannot be shown, and notes what will be shown with a doubt.
fn check(item: &Component, zones: &Zones, problems: &mut Vec<Problem>) -> Result<()> {
    if Kind::of(item) == Some(Kind::Task) {
        return Task::read(item, zones).map(drop);
    }
    let event = Event::read(item, zones)?;
    if let Some(id) = item.get("DTSTART").and_then(|p| p.param("TZID")).filter(|_| event.start.form == Form::Floating) {
        let message = format!("its time zone \"{}\" is unknown, so its times are taken as local", excerpt(&id));
        problems.push(Problem::about(item, message));
    }
    if event.rules.iter().any(|rule| !rule.ends() && rule.times(event.start.wall).next().is_none()) {
        problems.push(Problem::about(item, "its repeat rule never matches a date, so only its first time is shown"));
    }
    Ok(())
}

/// FNV-1a, because the standard hasher may change between releases. Feeds renew `DTSTAMP` on every fetch.
fn fingerprint(item: &Component) -> u64 {
    let bytes = item
        .properties
        .iter()
        .filter(|p| p.name() != "DTSTAMP")
        .flat_map(|p| p.name().bytes().chain(p.value().bytes()));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// Keeps the newest version of the master and of each override, since servers refuse an object with two.
fn drop_old_versions(group: &mut Component, problems: &mut Vec<Problem>) {
    let mut newest: HashMap<Option<Property>, usize> = HashMap::new();
    let (items, mut kept): (Vec<_>, Vec<_>) = group.children.drain(..).partition(|child| Kind::of(child).is_some());
    for item in items {
        let place = *newest.entry(item.get("RECURRENCE-ID").cloned()).or_insert(kept.len());
        match kept.get_mut(place) {
            None => kept.push(item),
            Some(known) if age(&item) < age(known) => *known = item,
            Some(known)
                if age(&item) == age(known)
                    && ["DTSTART", "SUMMARY"].iter().any(|name| item.text(name) != known.text(name)) =>
            {
                problems.push(Problem::skipping(&item, "another event in the file has the same UID"));
            }
            Some(_) => {}
        }
    }
    group.children = kept;
}

/// One file that holds all these objects, each zone defined once.
pub fn export<'a>(name: &str, objects: impl IntoIterator<Item = &'a Object>) -> String {
    let mut calendar = empty_calendar();
    calendar.set_text("X-WR-CALNAME", name);
    let mut items = Vec::new();
    let mut custom: Vec<&Component> = Vec::new();
    for object in objects {
        let mut own: Vec<Component> = object.components().map(|item| object.pinned(item)).collect();
        // Known zones are described afresh below. Two calendars may each mean something else by "Customized Time Zone".
        for definition in
            object.root.children.iter().filter(|c| c.name == "VTIMEZONE" && zone(&c.text("TZID")).is_none())
        {
            let id = definition.text("TZID");
            let place = custom.iter().position(|&known| known == definition).unwrap_or(custom.len());
            if place == custom.len() {
                let taken = custom.iter().any(|known| known.text("TZID") == id);
                calendar.children.push(definition.clone());
                calendar.children[place].set_text("TZID", &if taken { format!("{id} {place}") } else { id.clone() });
                custom.push(definition);
            }
            for property in
                own.iter_mut().flat_map(|item| &mut item.properties).filter(|p| p.param("TZID").as_ref() == Some(&id))
            {
                *property = property.with_param("TZID", &calendar.children[place].text("TZID"));
            }
        }
        items.append(&mut own);
    }
    calendar.children.append(&mut items);
    crate::object::define_zones(&mut calendar);
    calendar.to_string()
}

impl Object {
    /// One of this object's components, with the zone of `X-WR-TIMEZONE` written into the times that depend on it.
    pub fn pinned(&self, item: &Component) -> Component {
        let zones = self.zones(&UTC);
        let mut item = item.clone();
        let Some(home) = &zones.home else { return item };
        let id = name_of(home).map_or_else(|| self.root.text("X-WR-TIMEZONE"), str::to_owned);
        let timed =
            |p: &&mut Property| matches!(p.name(), "DTSTART" | "DTEND" | "DUE" | "RECURRENCE-ID" | "EXDATE" | "RDATE");
        let all_day = item.get("DTSTART").is_some_and(|p| zones.stamp(p).is_ok_and(|start| start.is_date()));
        for property in item.properties.iter_mut().filter(timed).filter(|p| !all_day && p.param("TZID").is_none()) {
            let local = |value: &str| match zones.stamp_of(property, value) {
                Ok(stamp) if !stamp.is_date() => format_wall(stamp.wall, &Form::Floating),
                _ => value.to_owned(),
            };
            let values: Vec<_> =
                values(property).map(|value| value.split('/').map(local).collect::<Vec<_>>().join("/")).collect();
            if values.iter().all(|value| value.contains('T')) {
                *property = property.with_value(&values.join(",")).with_param("TZID", &id);
            }
        }
        item
    }
}
