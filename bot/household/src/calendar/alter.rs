//! `calendar_change`: changes or removes one occurrence, those from it on, or all.

use anyhow::{Context, Result, ensure};
use butler_core::{Ask, Param, Problem, Rich, Tool, say};
use butler_ical::{Edited, Object, Occurrence, Scope, Window, expand};
use jiff::ToSpan;
use serde::Deserialize;

use super::details::{self, Details, Whose, guest_warning, must_be_writable};
use super::entry::Entry;
use super::event::{WHO, people};
use super::origin::Origin;
use super::revision::{Act, Target, Write, with_property};
use super::search::{self, Match};
use super::{Event, Revision, Viewer, refused, warnings};
use crate::when;

#[derive(Deserialize)]
pub(super) struct Alter {
    event: String,
    on: Option<String>,
    scope: Option<String>,
    #[serde(default)]
    remove: bool,
    #[serde(flatten)]
    details: Details,
}

pub(super) fn tool() -> Tool {
    let own = vec![
        Param::text("event", "its title").required(),
        Param::text("on", "its present day"),
        Param::choice("scope", &["one", "following", "all"]),
        Param::flag("remove", ""),
        Param::text("title", ""),
        Param::text("start", ""),
    ];
    let about = "Change or remove an event. Give only what changes; none clears.";
    Tool::changing("calendar_change", about, [own, details::params(false)].concat(), alter)
}

pub(super) fn alter(ask: &Ask, mut given: Alter) -> Result<Vec<Revision>> {
    // With nothing to move, a start can only say which one is meant.
    let on = given.on.as_deref().or(given.details.start.as_deref().filter(|_| given.remove));
    let days = on.map(|words| when::period(words, &ask.now)).transpose()?;
    let found = search::only(ask, &given.event, days)?;
    // "Move Tom's swimming" repeats whose it is, and changes nothing about that.
    let whose = found.event.who.as_ref().map(|who| people(who.as_str()));
    given.details.who.take_if(|who| Some(people(who)) == whose);
    must_be_writable(ask, &found.calendar)?;
    let object = found.stored.entry.object()?;
    let Match { event, stored, calendar, .. } = &found;
    let scope = given.scope(event);
    let target = Target { event: event.id, occurrence: event.raw.recurrence_id.filter(|_| scope == Scope::One) };
    let write = |after| Write {
        calendar: calendar.id,
        uid: Some(stored.uid.clone()),
        before: Some(stored.entry.clone()),
        after,
    };
    let (act, writes, shown, after) = if given.remove {
        let left = object.cancel(event.raw.recurrence_id, scope, &ask.now).map_err(refused)?;
        let left = left.map(|left| Entry::new(&left, stored.entry.kind)).transpose().map_err(refused)?;
        let shown = say!("event-remove", event = event.show()).line(reach(event, scope));
        (Act::Remove(target), vec![write(left)], shown, None)
    } else {
        let Some((writes, after, shown)) = change(ask, &given.details, &found, &object, scope, write)? else {
            return Ok(Vec::new());
        };
        (Act::Change(target), writes, shown, Some(after))
    };
    let told =
        guests(&object).chain(after.iter().flat_map(|after| after.raw.guests.iter().map(|guest| guest.email.clone())));
    let told: std::collections::BTreeSet<_> = told.collect();
    let mut shown = shown;
    if !told.is_empty() {
        let kind = after.as_ref().unwrap_or(event).title.kind();
        let names = butler_core::Text::line(kind, &told.iter().map(String::as_str).collect::<Vec<_>>().join(", "));
        let named = say!("event-guests", guests = &names);
        if !shown.plain().as_str().contains(named.plain().as_str()) {
            shown = shown.line(named);
        }
        shown = shown.line(guest_warning(calendar));
    }
    Ok(vec![Revision { act, writes, shown, origin: Origin::new(ask, event.raw.recurrence_id, !told.is_empty()) }])
}

/// Everyone whom a server may write to when this object changes.
fn guests(object: &Object) -> impl Iterator<Item = String> {
    let people = object.components().flat_map(|event| {
        event.all("ATTENDEE").chain(event.all("ORGANIZER").filter(|_| event.get("ATTENDEE").is_some()))
    });
    people.map(|person| butler_ical::Person::from_property(person).email)
}

impl Alter {
    /// Unless told, moving or removing touches one occurrence, and so does anything on a named day.
    fn scope(&self, event: &Event) -> Scope {
        match self.scope.as_deref() {
            _ if !event.raw.repeats() => Scope::All,
            Some("one") => Scope::One,
            Some("following") => Scope::Following,
            Some(_) => Scope::All,
            None if self.details.repeat.is_some() => Scope::Following,
            None if self.on.is_some() || self.remove || self.details.start.is_some() => Scope::One,
            None => Scope::All,
        }
    }
}

fn reach(event: &Event, scope: Scope) -> Rich {
    match scope {
        _ if !event.raw.repeats() => Rich::default(),
        Scope::One => say!("event-only-this"),
        Scope::Following => say!("event-and-following"),
        Scope::All => say!("event-whole-series"),
    }
}

/// The writes, the occurrence as it will be, and the card's lines; or nothing if all stays the same.
fn change(
    ask: &Ask,
    details: &Details,
    Match { event, stored, calendar, .. }: &Match,
    object: &Object,
    scope: Scope,
    write: impl Fn(Option<Entry>) -> Write,
) -> Result<Option<(Vec<Write>, Event, Rich)>> {
    let whose = Whose::read(ask, details.who.as_deref())?;
    ensure!(
        details.who.is_none() || scope != Scope::One,
        Problem::new("`who` can change only for all occurrences, or this and following.")
    );
    let home = whose.calendar.as_ref().unwrap_or(calendar);
    must_be_writable(ask, home)?;
    let change = details.change(ask, Some(event), home)?;
    // The reason may quote the event, as when a guest's address is no address.
    let quoting = |why| Problem(refused(why).0.at_least(event.title.kind()));
    let Edited { object: kept, following } =
        object.change(event.raw.recurrence_id, scope, &change, &ask.now).map_err(quoting)?;
    let (earlier, mut changed) = match following {
        Some(following) => (Some(kept), following),
        None => (None, kept),
    };
    if details.who.is_some() {
        changed = with_property(&changed, WHO, whose.label())?;
    }
    let kind = stored.entry.kind.max(calendar.setting.kind);
    let kind = if details.has_text() { kind.max(ask.kind) } else { kind };
    let occurrence = counterpart(&changed, event, &change, scope, ask)?;
    let after = Event { id: event.id, ..Event::new(occurrence, &changed, kind, home, Viewer::Keeper) };

    let (old, new) = (event.particulars(), after.particulars());
    let only_in = |these: &[Rich], those: &[Rich]| {
        these
            .iter()
            .filter(|line| those.iter().all(|other| other.plain().as_str() != line.plain().as_str()))
            .cloned()
            .collect::<Vec<_>>()
    };
    let (dropped, added) = (only_in(&old, &new), only_in(&new, &old));
    let moved = (&event.start, &event.end) != (&after.start, &after.end);
    let renamed = event.title.as_str() != after.title.as_str();
    if !moved && !renamed && dropped.is_empty() && added.is_empty() && (scope == Scope::One || !event.raw.repeats()) {
        return Ok(None);
    }
    let arrows =
        (moved || renamed || added.is_empty() && dropped.is_empty()).then(|| after.show()).into_iter().chain(added);
    let mut shown = say!("event-change", event = event.show())
        .line(Rich::lines(dropped.into_iter().map(|line| say!("event-was", line = line))))
        .line(Rich::lines(arrows.map(|line| Rich::from("→ ").append(line))))
        .line(reach(event, scope));
    if moved || change.rule.is_some() {
        shown = shown.line(warnings::about(ask, &after, Some(&changed).filter(|_| scope != Scope::One))?);
    }

    let changed = Entry::new(&changed, kind).map_err(refused)?;
    let earlier = earlier.map(|earlier| Entry::new(&earlier, stored.entry.kind)).transpose().map_err(refused)?;
    // The write that can lose a race goes first, and the other waits for it.
    let writes = if earlier.is_some() || home.id != calendar.id {
        vec![write(earlier), Write::fresh(home.id, changed)]
    } else {
        vec![write(Some(changed))]
    };
    Ok(Some((writes, after, shown)))
}

/// What `event` has become in `changed`. Moving a series renames its occurrences.
fn counterpart(
    changed: &Object,
    event: &Event,
    change: &butler_ical::Change,
    scope: Scope,
    ask: &Ask,
) -> Result<Occurrence> {
    let zone = ask.now.time_zone();
    if scope == Scope::One {
        return Ok(changed.occurrence(event.raw.recurrence_id, zone).map_err(refused)?);
    }
    let from = change.start.as_ref().unwrap_or(&event.raw.start).timestamp(zone);
    let mut later = [1, 800].into_iter().flat_map(|days| {
        let window = Window { from, to: from.saturating_add((24 * days).hours()).unwrap_or(from), zone: zone.clone() };
        expand([changed], &window).occurrences
    });
    let found = later
        .find(|occurrence| occurrence.start.timestamp(zone) >= from)
        .or_else(|| changed.occurrence(None, zone).ok());
    found.with_context(|| Problem::new("That would leave no occurrence. Remove the event instead."))
}
