//! The arguments that adding and changing an event share, read into the engine's terms.

use anyhow::{Context, Result, ensure};
use butler_core::{Ask, Kind, Param, Problem, Rich, Text, say};
use butler_ical::{Change, Person, When};
use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use serde::Deserialize;

use super::event::{LONGEST_LINE, people};
use super::{Calendar, Event, Viewer, times};
use crate::names::folded;
use crate::{repeat, when};

const LONGEST_NOTES: usize = 4_000;
const MOST_GUESTS: usize = 50;
const EVERYBODY: [&str; 13] = [
    "all",
    "any",
    "anyone",
    "everyone",
    "everybody",
    "family",
    "household",
    "us",
    "we",
    "both",
    "default",
    "primary",
    "none",
];

#[derive(Deserialize)]
pub(super) struct Details {
    pub title: Option<String>,
    pub start: Option<String>,
    end: Option<String>,
    pub repeat: Option<String>,
    zone: Option<String>,
    location: Option<String>,
    notes: Option<String>,
    alarm: Option<String>,
    pub who: Option<String>,
    guests: Option<Vec<String>>,
}

/// All but the title and start. The hints are paid for once, on the tool that is listed first.
pub(super) fn params(hinted: bool) -> Vec<Param> {
    let hint = |about| if hinted { about } else { "" };
    vec![
        Param::text("end", hint("time, last day or length")),
        Param::text("repeat", hint("only if it recurs, as said")),
        Param::text("location", ""),
        Param::text("notes", ""),
        Param::text("alarm", hint("minutes before")),
        Param::text("who", hint("person or calendar")),
        Param::texts("guests", hint("emails to invite")),
        Param::text("zone", hint("IANA, only if one is named")),
    ]
}

pub(super) fn unless_none(words: &str) -> Option<&str> {
    (!["none", "never", "no", "false", "once"].contains(&folded(words).as_str())).then_some(words)
}

impl Details {
    /// What these make of `old`, or of a new event.
    pub fn change(&self, ask: &Ask, old: Option<&Event>, calendar: &Calendar) -> Result<Change> {
        let now = self.now(ask)?;
        let text = |name, given: &Option<String>, most| -> Result<_> {
            let read = |given| {
                unless_none(given)
                    .map_or(Ok(String::new()), |given| ask.line(name, given, most).map(|text| text.as_str().to_owned()))
            };
            given.as_deref().map(read).transpose()
        };
        let (start, end) = self.times(&now, old)?;
        let guests = self
            .guests
            .as_ref()
            .filter(|given| !given.is_empty())
            .map(|given| guests(ask, given, old))
            .transpose()?
            .filter(|guests| old.is_some() || !guests.is_empty());
        let invites = guests.as_ref().is_some_and(|guests| !guests.is_empty());
        let no_sender = || Problem(say!("calendar-no-email", calendar = &calendar.name()));
        ensure!(!invites || !calendar.is_remote() || calendar.setting.email.is_some(), no_sender());
        Ok(Change {
            title: self
                .title
                .as_ref()
                .map(|title| ask.line("title", title, LONGEST_LINE))
                .transpose()?
                .map(|title| title.as_str().to_owned()),
            location: text("location", &self.location, LONGEST_LINE)?,
            notes: text("notes", &self.notes, LONGEST_NOTES)?,
            start,
            end,
            rule: self
                .repeat
                .as_deref()
                .map(|words| unless_none(words).map(|words| repeat::read(words, &now)).transpose())
                .transpose()?,
            alarm: self.alarm.as_deref().map(|words| unless_none(words).map(times::minutes).transpose()).transpose()?,
            organiser: calendar.setting.email.as_deref().filter(|_| invites).map(Person::new),
            guests,
        })
    }

    /// Whether any text that a model wrote would be stored. A time carries none.
    pub fn has_text(&self) -> bool {
        [&self.title, &self.location, &self.notes, &self.who].iter().any(|text| text.is_some())
            || self.guests.iter().flatten().next().is_some()
    }

    fn now(&self, ask: &Ask) -> Result<ZonedDateTime> {
        let Some(name) = self.zone.as_deref().and_then(unless_none).filter(|name| folded(name) != "local") else {
            return Ok(ask.now.clone());
        };
        let unknown = || Problem::new("That zone is unknown. Give its IANA name, or leave `zone` out for local time.");
        Ok(ask.now.with_time_zone(butler_ical::zone(name.trim()).with_context(unknown)?))
    }

    fn times(&self, now: &ZonedDateTime, old: Option<&Event>) -> Result<(Option<When>, Option<When>)> {
        let old_start = old.map(|old| &old.raw.start);
        let at_old_time = |day: Date| match old_start {
            Some(When::Time(time)) => {
                anyhow::Ok(day.to_datetime(time.time()).to_zoned_datetime(now.time_zone().clone())?.into())
            }
            _ => Ok(day.into()),
        };
        let (start, range_end) = match self.start.as_deref().map(folded) {
            Some(words) if let Some(start) = old.and_then(|old| when::shifted(&words, &old.start)) => {
                (Some(when::ahead(start.in_zone(now.time_zone()), now)?.into()), None)
            }
            Some(words) => {
                let bare = words.replace("all day", "").replace("all-day", "");
                let (start, end) = match old_start {
                    Some(old) if bare.trim().is_empty() => (old.date().into(), None),
                    _ => times::start(&bare, old_start.map(When::date), now)?,
                };
                // "Move it to Friday" keeps the time of day.
                let start =
                    if let (When::Date(day), true) = (&start, bare == words) { at_old_time(*day)? } else { start };
                (Some(start), end)
            }
            None => (old_start.filter(|_| self.zone.is_some()).map(|old| at_old_time(old.date())).transpose()?, None),
        };
        let end = self.end.as_ref().or(range_end.as_ref()).zip(start.as_ref().or(old_start));
        let end = end.map(|(words, start)| times::end(words, start, now)).transpose()?;
        // Models write whole days as 00:00 to 23:59.
        Ok(match (start, end) {
            (Some(When::Time(first)), Some(When::Time(last)))
                if first.time() == Time::midnight() && (last.hour(), last.minute()) == (23, 59) =>
            {
                (Some(first.date().into()), Some(last.date().tomorrow()?.into()))
            }
            times => times,
        })
    }
}

/// The whole new list. Newcomers alone join those who are invited already: "invite Gran too".
fn guests(ask: &Ask, given: &[String], old: Option<&Event>) -> Result<Vec<Person>> {
    ensure!(given.len() <= MOST_GUESTS, Problem::new(format!("The limit is {MOST_GUESTS} guests.")));
    let addresses = given.iter().flat_map(|list| list.split(',')).filter_map(unless_none);
    let named = addresses.map(|address| Ok(Person::new(ask.line("guest", address, 254)?.as_str())));
    let named = named.collect::<Result<Vec<_>>>()?;
    let invited = old.map_or(&[][..], |old| &old.raw.guests);
    let is_new = |guest: &Person| invited.iter().all(|other| !other.email.eq_ignore_ascii_case(&guest.email));
    Ok(if !named.is_empty() && named.iter().all(is_new) { [invited, &named].concat() } else { named })
}

pub(super) fn is_everybody(words: &str) -> bool {
    EVERYBODY.contains(&folded(words).trim_start_matches("the "))
}

/// What `who` names: a calendar, some people, or a person who has a calendar of their own.
#[derive(Default)]
pub(super) struct Whose {
    pub calendar: Option<Calendar>,
    pub people: Option<Text>,
}

impl Whose {
    pub fn read(ask: &Ask, words: Option<&str>) -> Result<Self> {
        let Some(words) = words else { return Ok(Self::default()) };
        let words = ask.line("name", words, 100)?;
        let bare = words.as_str().trim_start_matches("the ").trim_end_matches(" calendar").trim_end_matches("'s");
        let calendars = Calendar::all(ask.db)?;
        if let Some(named) =
            calendars.iter().find(|calendar| calendar.is_called(bare) || calendar.is_called(words.as_str()))
        {
            // A calendar is often named after its person, whose other events count too.
            let person = named.setting.who.as_deref().filter(|who| people(who) == people(words.as_str()));
            let people = person.map(|who| Text::line(Kind::Household, who));
            return Ok(Self { calendar: Some(named.clone()), people });
        }
        if is_everybody(bare) {
            return Ok(Self::default());
        }
        let spaced = bare.replace(',', " , ");
        let me = |word| {
            if ["me", "my", "mine", "i"].contains(&folded(word).as_str()) { ask.member.name.as_str() } else { word }
        };
        let names =
            Text::line(words.kind(), &spaced.split(' ').map(me).collect::<Vec<_>>().join(" ").replace(" ,", ","));
        let theirs = |calendar: &Calendar| {
            calendar.takes_from(Viewer::of(ask))
                && calendar.setting.who.as_deref().is_some_and(|who| people(who) == people(names.as_str()))
        };
        Ok(Self { calendar: calendars.into_iter().find(theirs), people: Some(names) })
    }

    /// The name to write on an event, unless its calendar says it already.
    pub fn label(&self) -> &str {
        self.people.as_ref().filter(|_| self.calendar.is_none()).map_or("", Text::as_str)
    }
}

/// Refuses a calendar that this member cannot write to from here.
pub(super) fn must_be_writable(ask: &Ask, calendar: &Calendar) -> Result<()> {
    ensure!(calendar.takes_from(Viewer::of(ask)), Problem(say!("calendar-read-only", calendar = &calendar.name())));
    Ok(())
}

/// What a card says of an event's guests.
pub(super) fn guest_warning(calendar: &Calendar) -> Rich {
    if calendar.is_remote() { say!("event-guests-told") } else { say!("event-guests-not-told") }
}
