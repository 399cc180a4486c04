//! `.ics` files, in and out. What is imported is always outside text.

use anyhow::{Result, bail, ensure};
use butler_core::{Ask, Change, Kind, Permit, Problem, Reader, Rich, Text, say};
use butler_ical::{Component, Import, Object, Occurrence, Property, Window, expand};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::entry::{Entry, Stored};
use super::event::moment;
use super::origin::Origin;
use super::revision::{Act, Write};
use super::{Calendar, Event, Revision, Viewer, findings, warnings};

/// A card must show every event, and is read again at each tap.
const MOST_IN_CHAT: usize = 500;
const MOST_BYTES_IN_CHAT: usize = 2 << 20;
/// With more than this, they are approved as one.
const MOST_TICKABLE: usize = 20;

/// What the file does to one event.
struct Step {
    write: Write,
    object: Object,
    /// The changed occurrences that the file holds.
    exceptions: Vec<Occurrence>,
}

/// The changes that a file sent in chat would make, for a card under the tool `calendar_import`.
pub fn import(ask: &Ask, bytes: &[u8]) -> Result<Vec<Revision>> {
    let too_many = || Problem(say!("import-too-many", most = MOST_IN_CHAT));
    ensure!(bytes.len() <= MOST_BYTES_IN_CHAT, too_many());
    let unreadable = |why: butler_ical::Error| {
        Problem(say!("import-unreadable", why = &Text::line(Kind::Outside, &why.to_string())))
    };
    let file = butler_ical::read(bytes).map_err(unreadable)?;
    ensure!(file.objects.len() <= MOST_IN_CHAT, too_many());
    let (calendar, zone) = (Calendar::usual(ask.db, Viewer::of(ask), Some(ask.member))?, ask.now.time_zone());
    let (steps, notes) = plan(ask.db, &calendar, file, zone)?;
    if steps.is_empty() {
        bail!(Problem(say!("import-nothing").line(notes)));
    }
    let (few, origin) = (steps.len() <= MOST_TICKABLE, Origin::new(ask, None, false));
    let mut changes = Vec::new();
    for Step { write, object, exceptions } in steps {
        let event = |object: &Object, kind, viewer| {
            anyhow::Ok(Event::new(object.occurrence(None, zone)?, object, kind, &calendar, viewer))
        };
        let old = write.before.as_ref().and_then(|old| event(&old.object().ok()?, old.kind, Viewer::of(ask)).ok());
        let new = write.after.as_ref().map(|_| event(&object, Kind::Outside, Viewer::Keeper)).transpose()?;
        let mut shown = match (&old, &new) {
            (Some(old), Some(new)) => say!("event-change", event = old.show()).line("→ ").append(new.show()),
            (None, Some(new)) => say!("event-add", event = new.show()),
            (old, None) => {
                say!("event-remove", event = old.as_ref().map_or_else(|| say!("event-untitled"), Event::show))
            }
        };
        if let Some(new) = &new {
            shown =
                shown.line(Rich::lines(new.particulars())).line(departures(&object, new, exceptions, &calendar, zone));
            if few && old.is_none() {
                shown = shown.line(warnings::about(ask, new, Some(&object))?);
            }
        }
        changes.push(Revision { act: Act::Import, writes: vec![write], shown, origin: origin.clone() });
    }
    if !few {
        let heading = say!("import-events", count = changes.len());
        let shown = changes.iter().map(|change| change.shown.clone()).fold(heading, Rich::line);
        let writes = changes.into_iter().flat_map(|change| change.writes).collect();
        changes = vec![Revision { act: Act::Import, writes, shown, origin }];
    }
    if let Some(last) = changes.last_mut() {
        last.shown = last.shown.clone().line(notes);
    }
    Ok(changes)
}

/// Imports at the command line's word. Returns how many events changed, and what was left out.
pub fn import_now(permit: &Permit, calendar: &Calendar, file: Import, zone: &TimeZone) -> Result<(usize, Rich)> {
    let (steps, notes) = plan(permit, calendar, file, zone)?;
    let writes: Vec<_> = steps.into_iter().map(|step| step.write).collect();
    let (count, shown) = (writes.len(), say!("import-events", count = writes.len()));
    butler_core::audit::Event::new("ran", shown.plain().as_str()).with("approvedBy", "command line").log(permit)?;
    Revision { act: Act::Import, writes, shown, origin: Origin::default() }.apply(permit)?;
    Ok((count, notes))
}

/// Flags what an import brings in, as it is stored.
pub(super) fn flag(permit: &Permit, revision: &Revision) -> Result<()> {
    let Some(first) = revision.writes.first() else { return Ok(()) };
    let objects = revision.writes.iter().filter_map(|write| write.after.as_ref()?.object().ok());
    let quotes: Vec<_> = objects.flat_map(|object| findings::within(&object)).collect();
    let chat = revision.origin.chat.map(|chat| butler_core::Chat::load(permit, chat)).transpose()?;
    findings::raise(permit, &Calendar::load(permit, first.calendar)?.name(), &quotes, chat)
}

/// Where the series departs from its rule and from `usual`, its first occurrence.
fn departures(object: &Object, usual: &Event, changed: Vec<Occurrence>, calendar: &Calendar, zone: &TimeZone) -> Rich {
    let dates = |properties: Vec<&Property>| {
        let each = properties.into_iter().flat_map(|property| {
            let onwards = property.param("RANGE").map(|_| say!("event-and-following")).unwrap_or_default();
            property.value().split(',').filter_map(move |value| {
                let date = object.time(&property.with_value(value.split('/').next()?), zone).ok()?;
                Some(Rich::joined(". ", [moment(&date).in_zone(zone).show(), onwards.clone()]))
            })
        });
        Some(Rich::joined("; ", each)).filter(|dates| !dates.is_empty())
    };
    let cancelled = object.components().filter(|event| event.is("STATUS", "CANCELLED"));
    let dropped = object.main().all("EXDATE").chain(cancelled.filter_map(|event| event.get("RECURRENCE-ID")));
    let added = dates(object.main().all("RDATE").collect()).map(|dates| say!("import-added-dates", dates = dates));
    let dropped = dates(dropped.collect()).map(|dates| say!("import-dropped-dates", dates = dates));
    let usual = usual.particulars();
    let changed = changed.into_iter().map(|raw| {
        let event = Event::new(raw, object, Kind::Outside, calendar, Viewer::Keeper);
        let own = event.particulars().into_iter().filter(|line| !usual.contains(line));
        say!("import-exception", event = Rich::joined(" · ", [event.show()].into_iter().chain(own)))
    });
    Rich::lines(added.into_iter().chain(dropped).chain(changed))
}

fn exceptions(object: &Object, zone: &TimeZone) -> Vec<Occurrence> {
    let overrides: Vec<_> = object.components().filter(|event| event.get("RECURRENCE-ID").is_some()).cloned().collect();
    let alone = Some(overrides)
        .filter(|overrides| !overrides.is_empty())
        .and_then(|overrides| object.with_components(overrides).ok());
    expand(&alone, &Window { from: Timestamp::MIN, to: Timestamp::MAX, zone: zone.clone() }).occurrences
}

fn plan(db: &Reader, calendar: &Calendar, file: Import, zone: &TimeZone) -> Result<(Vec<Step>, Rich)> {
    let outside = |text: &str| Text::line(Kind::Outside, text);
    let mut notes: Vec<_> =
        file.problems.iter().map(|problem| Rich::from("⚠️ ").text(&outside(&problem.to_string()))).collect();
    let (mut steps, mut tasks, mut known) = (Vec::new(), 0, 0);
    for object in file.objects {
        if object.kind() != butler_ical::Kind::Event {
            tasks += 1;
            continue;
        }
        let before = Entry::load(db, calendar.id, &object.uid())?;
        let old = before.as_ref().map(Entry::object).transpose()?;
        if calendar.is_remote() && old.iter().flat_map(Object::components).any(|event| event.get("ATTENDEE").is_some())
        {
            notes.push(say!("import-has-guests", event = &outside(&object.title())));
            continue;
        }
        let exceptions = exceptions(&object, zone);
        let object = merged(&object, old.as_ref(), calendar)?;
        let shows = object.occurrence(None, zone).is_ok();
        let after = match Entry::new(&object, Kind::Outside) {
            Ok(entry) => Some(entry).filter(|_| shows),
            Err(why) => {
                notes.push(Rich::from("⚠️ ").text(&outside(&format!("\"{}\" was skipped: {why}", object.title()))));
                continue;
            }
        };
        if old.as_ref().is_some_and(|old| old.gist() == object.gist() || sequence(old) > sequence(&object)) {
            known += 1;
        } else if before.is_some() || after.is_some() {
            steps.push(Step {
                write: Write { calendar: calendar.id, uid: Some(object.uid()), before, after },
                object,
                exceptions,
            });
        }
    }
    notes.extend((known > 0).then(|| say!("import-known", count = known)));
    notes.extend((tasks > 0).then(|| say!("import-tasks", count = tasks)));
    Ok((steps, Rich::lines(notes)))
}

fn sequence(object: &Object) -> i64 {
    object.main().text("SEQUENCE").parse().unwrap_or(0)
}

/// The object to store. A file that holds single occurrences amends their series, and nothing that
/// would make a server send mail goes to one.
fn merged(new: &Object, old: Option<&Object>, calendar: &Calendar) -> Result<Object> {
    let mut events: Vec<Component> = new.components().cloned().collect();
    for event in events.iter_mut().filter(|_| calendar.is_remote()) {
        event.remove("ATTENDEE");
        event.remove("ORGANIZER");
        event.children.retain(|alarm| !alarm.is("ACTION", "EMAIL"));
    }
    let Some(old) = old.filter(|_| new.main().get("RECURRENCE-ID").is_some()) else {
        return Ok(new.with_components(events)?);
    };
    let id = |object: &Object, event: &Component| {
        Some(object.time(event.get("RECURRENCE-ID")?, &TimeZone::UTC).ok()?.timestamp(&TimeZone::UTC))
    };
    let amended: std::collections::HashSet<_> = events.iter().map(|event| id(new, event)).collect();
    let kept = old.components().filter(|event| !amended.contains(&id(old, event))).cloned();
    Ok(old.with_components(kept.chain(events).collect())?)
}

/// One file with the events of `calendars`, and how many those are.
pub fn export(db: &Reader, calendars: &[Calendar]) -> Result<(String, usize)> {
    let (mut objects, mut uids) = (Vec::new(), std::collections::HashSet::new());
    for calendar in calendars {
        for stored in Stored::matching(db, "calendar = ? ORDER BY id", [calendar.id])? {
            let object = stored.entry.object()?;
            // A file can hold a UID only once, but two calendars may each have it.
            let taken = !uids.insert(stored.uid.clone());
            objects.push(if taken {
                super::revision::with_property(&object, "UID", &format!("{}-{}", stored.uid, calendar.id))?
            } else {
                object
            });
        }
    }
    let name = if let [only] = calendars { &only.setting.name } else { "Butler" };
    Ok((butler_ical::export(name, &objects), objects.len()))
}
