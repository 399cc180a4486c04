//! Builds events, and changes or cancels one occurrence, those from it on, or all.

mod draft;
mod fields;
mod shift;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;

use self::draft::Draft;
use crate::error::{Result, invalid};
use crate::event::sequence;
use crate::time::{Length, Stamp, format_wall, utc_property};
use crate::{Component, Kind, Object, Person, Property, Rule, When};

#[derive(Debug, Clone)]
pub struct NewEvent {
    pub uid: String,
    pub title: String,
    /// Its zone becomes the event's. With a rule, the event starts at the first time from here on that fits it.
    pub start: When,
    /// Exclusive. `None` is an hour after the start, or the one day.
    pub end: Option<When>,
    pub rule: Option<Rule>,
    pub location: String,
    pub notes: String,
    /// Minutes before the start.
    pub alarm: Option<i64>,
    /// CalDAV servers send invitations only if this is the account's own address.
    pub organiser: Option<Person>,
    pub guests: Vec<Person>,
}

impl NewEvent {
    pub fn new(uid: &str, title: &str, start: When) -> Self {
        let (end, rule, location, notes, alarm, organiser, guests) = Default::default();
        Self { uid: uid.into(), title: title.into(), start, end, rule, location, notes, alarm, organiser, guests }
    }
}

/// `None` leaves a field as it is. Empty text, or an inner `None`, removes it.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub title: Option<String>,
    pub location: Option<String>,
    pub notes: Option<String>,
    /// The new start of the occurrence that was named; others in the scope move likewise. Its zone becomes the event's.
    pub start: Option<When>,
    /// The new end of that occurrence. If only the start changes, the length is kept.
    pub end: Option<When>,
    /// A new rule holds from the first occurrence in the scope, and drops overrides of times that it no longer has.
    pub rule: Option<Option<Rule>>,
    pub alarm: Option<Option<i64>>,
    /// Used only if the event has none.
    pub organiser: Option<Person>,
    /// The whole new list. Guests who stay keep their answers.
    pub guests: Option<Vec<Person>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    One,
    Following,
    All,
}

#[derive(Debug, Clone)]
pub struct Edited {
    /// Replaces the object that was edited.
    pub object: Object,
    /// The later part of a series that was split: a new object with a new UID. Store it first, so that nothing is lost.
    pub following: Option<Object>,
}

pub(crate) fn created(kind: Kind, uid: &str, now: &ZonedDateTime) -> Result<Component> {
    let mut component = Component::new(kind.component());
    component.set_text("UID", uid);
    component.set(utc_property("CREATED", now.timestamp()));
    touch(&mut component, 0, now);
    component.get("UID").is_some().then_some(component).ok_or_else(|| invalid("a new entry needs a UID"))
}

pub(crate) fn touch(component: &mut Component, sequence: i64, now: &ZonedDateTime) {
    component.set(utc_property("DTSTAMP", now.timestamp()));
    component.set(utc_property("LAST-MODIFIED", now.timestamp()));
    component.set(Property::new("SEQUENCE", &sequence.to_string()));
}

/// The first start from `earliest` on that fits a typed rule, and the rule as it is written beside that start.
fn begin(earliest: &Stamp, rule: &Rule) -> Result<(Stamp, Rule)> {
    use crate::rule::Unit;
    if rule.unit < Unit::Hour || earliest.is_date() && (rule.unit < Unit::Day || !rule.hours.is_empty()) {
        return Err(invalid(format!("the repeat {rule} is too often for this entry")));
    }
    let rule = rule.for_start(earliest.wall.date()).in_zone(&earliest.zone);
    let never = || invalid(format!("the repeat {rule} has no date from {} on", earliest.wall.date()));
    let first = rule.first(earliest.wall).ok_or_else(never)?;
    let start = if first == earliest.wall { earliest.clone() } else { earliest.with_wall(first) };
    let rule = rule.beside(&start);
    Ok((start, rule))
}

impl Object {
    /// `now`, here and below, is in the household's zone.
    pub fn new_event(new: &NewEvent, now: &ZonedDateTime) -> Result<Self> {
        let mut event = created(Kind::Event, &new.uid, now)?;
        let mut start = Stamp::from_when(&new.start);
        let mut end = fields::end_of(&start, new.end.as_ref(), None)?;
        if let Some(rule) = &new.rule {
            let (first, rule) = begin(&start, rule)?;
            end = end.with_instant(first.after(Length::between(&start, &end)).at);
            start = first;
            event.set(Property::new("RRULE", &rule.to_string()));
        }
        fields::set_times(&mut event, &start, &end);
        let details = Change {
            title: Some(new.title.clone()),
            location: Some(new.location.clone()),
            notes: Some(new.notes.clone()),
            alarm: Some(new.alarm),
            organiser: new.organiser.clone(),
            guests: Some(new.guests.clone()),
            ..Change::default()
        };
        fields::apply(&mut event, &details, None)?;
        Self::from_components(vec![event])
    }

    /// Changes the occurrence with this [`crate::Occurrence::recurrence_id`] (the first for `None`), and others in
    /// the scope. Whatever the change does not name is kept.
    pub fn change(&self, id: Option<DateTime>, scope: Scope, change: &Change, now: &ZonedDateTime) -> Result<Edited> {
        let zones = self.zones(now.time_zone());
        let series = self.series(&zones)?;
        let instance = series.named(id)?;
        let mut draft = Draft::new(&series, &zones);
        let alone = !series.repeats();
        if scope == Scope::One && !alone {
            if change.rule.is_some() {
                return Err(invalid("one occurrence cannot have its own repeat. Change all, or this and following"));
            }
            draft.change_one(&instance, change)?;
        } else if scope == Scope::Following && series.named(None)?.id.at < instance.id.at {
            let mut later = Draft::new(&series, &zones);
            later.start_at(&instance.id);
            let first = format_wall(instance.id.wall, &instance.id.form);
            let uid = format!("{}-{first}-{}", self.uid(), sequence(self.main()));
            let later = self.finish(later, now, Some(&uid))?.change(id, Scope::All, change, now)?.object;
            draft.end_before(&instance.id);
            return Ok(Edited { object: self.finish(draft, now, None)?, following: Some(later) });
        } else {
            draft.change_all(&instance, change)?;
        }
        Ok(Edited { object: self.finish(draft, now, None)?, following: None })
    }

    /// Cancels occurrences, named as for [`Self::change`]. `None` means that none is left: delete the object.
    pub fn cancel(&self, id: Option<DateTime>, scope: Scope, now: &ZonedDateTime) -> Result<Option<Self>> {
        if scope == Scope::All {
            return Ok(None);
        }
        let zones = self.zones(now.time_zone());
        let series = self.series(&zones)?;
        let instance = series.named(id)?;
        if series.named(None)?.id.at == instance.id.at
            && (scope != Scope::One || series.next(Some(&instance.id)).is_none())
        {
            return Ok(None);
        }
        let mut draft = Draft::new(&series, &zones);
        if scope == Scope::One {
            draft.cancel_one(&instance.id)
        } else {
            draft.end_before(&instance.id)
        }
        self.finish(draft, now, None).map(Some)
    }

    /// Marks each component that differs from before as a new version.
    fn finish(&self, draft: Draft, now: &ZonedDateTime, uid: Option<&str>) -> Result<Self> {
        let next = self.components().map(sequence).max().unwrap_or(0).saturating_add(1);
        let before: std::collections::HashSet<_> = self.components().collect();
        let mut components: Vec<_> = draft.master.into_iter().chain(draft.overrides.into_values()).collect();
        for component in &mut components {
            uid.iter().for_each(|uid| component.set_text("UID", uid));
            if !before.contains(component) {
                touch(component, next, now);
            }
        }
        self.with_components(components)
    }
}
