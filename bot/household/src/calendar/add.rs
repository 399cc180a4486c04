//! `calendar_add`.

use anyhow::{Context, Result};
use butler_core::{Ask, Param, Rich, Tool, say};
use butler_ical::{NewEvent, Object};

use super::details::{self, Details, Whose, guest_warning, must_be_writable};
use super::entry::Entry;
use super::event::WHO;
use super::origin::Origin;
use super::revision::{Act, Write, with_property};
use super::{Calendar, Event, Revision, Viewer, refused, warnings};
use crate::names::folded;

pub(super) fn tool() -> Tool {
    let required =
        vec![Param::text("title", "").required(), Param::text("start", "as said, e.g. tuesday 15:00").required()];
    let about = "Add an event. Call again to correct a pending one.";
    Tool::changing("calendar_add", about, [required, details::params(true)].concat(), add)
}

pub(super) fn add(ask: &Ask, given: Details) -> Result<Vec<Revision>> {
    let whose = Whose::read(ask, given.who.as_deref())?;
    let calendar =
        whose.calendar.clone().map_or_else(|| Calendar::usual(ask.db, Viewer::of(ask), Some(ask.member)), Ok)?;
    must_be_writable(ask, &calendar)?;
    let change = given.change(ask, None, &calendar)?;
    let (title, start) = change.title.zip(change.start).context("the title and start are required")?;
    let new = NewEvent {
        end: change.end,
        rule: change.rule.flatten(),
        location: change.location.unwrap_or_default(),
        notes: change.notes.unwrap_or_default(),
        alarm: change.alarm.flatten(),
        organiser: change.organiser,
        guests: change.guests.unwrap_or_default(),
        ..NewEvent::new("new", &title, start)
    };
    let object = with_property(&Object::new_event(&new, &ask.now).map_err(refused)?, WHO, whose.label())?;
    let first = object.occurrence(None, ask.now.time_zone()).map_err(refused)?;
    let event = Event::new(first, &object, ask.kind, &calendar, Viewer::Keeper);
    let guests = !new.guests.is_empty();
    let shown = say!("event-add", event = event.show())
        .line(Rich::lines(event.particulars().into_iter().chain(guests.then(|| guest_warning(&calendar)))))
        .line(warnings::about(ask, &event, Some(&object))?);
    Ok(vec![Revision {
        act: Act::Add {
            title: folded(&title),
            start: event.raw.start.wall(),
            who: event.who.as_ref().map(|who| folded(who.as_str())),
        },
        writes: vec![Write::fresh(calendar.id, Entry::new(&object, ask.kind).map_err(refused)?)],
        shown,
        origin: Origin::new(ask, None, guests),
    }])
}
