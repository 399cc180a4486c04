//! `calendar_list`: what is on, a search, or free time.

use anyhow::{Result, ensure};
use butler_core::{Ask, Member, Param, Problem, Rich, Text, Tool, shorten};
use serde::Deserialize;

use super::details::{Whose, is_everybody, unless_none};
use super::event::{names, people};
use super::{Calendar, Event, Viewer, agenda_for, free, search, times};
use crate::listing::bounded;
use crate::names::folded;
use crate::when::{self, Period, show_day};

const MOST_DAYS: i32 = 3 * 366;
const MOST_FOUND: usize = 10;
/// With more events than this, each keeps to one line.
const MOST_IN_FULL: usize = 8;
const LONGEST_PARTICULAR: usize = 600;

#[derive(Deserialize)]
pub(super) struct List {
    when: String,
    search: Option<String>,
    who: Option<String>,
    free: Option<String>,
}

pub(super) fn tool() -> Tool {
    let params = [
        Param::text("when", "e.g. today, next week, any").required(),
        Param::text("search", ""),
        Param::text("who", ""),
        Param::text("free", "length of a gap to find"),
    ];
    Tool::reading("calendar_list", "List or search events, or find free time.", params, list).slow()
}

pub(super) fn list(ask: &Ask, mut given: List) -> Result<Rich> {
    // Small models fill in every argument.
    given.free.take_if(|length| length == "0" || unless_none(length).is_none());
    given.search.take_if(|words| ["*", "all", "any", "none"].contains(&folded(words).as_str()));
    given.who.take_if(|who| is_everybody(who));
    let any_time =
        ["any", "anytime", "any time", "all", "ever", "next", "upcoming"].contains(&folded(&given.when).as_str());
    if let (true, Some(wanted), None) = (any_time, &given.search, &given.free) {
        let calendars = Calendar::all(ask.db)?;
        let stale = calendars.iter().filter_map(|calendar| calendar.staleness(ask.db.now(), ask.now.time_zone()));
        return Ok(nearest(ask, wanted)?.line(Rich::lines(stale)));
    }
    let period = when::period(if any_time { "upcoming" } else { &given.when }, &ask.now)?;
    ensure!((period.until - period.from).get_days() <= MOST_DAYS, Problem::new("The limit is three years at once."));
    let mut agenda = agenda_for(ask.db, period, ask.now.time_zone(), Viewer::of(ask))?;
    match Whose::read(ask, given.who.as_deref())? {
        Whose { people: Some(asked), .. } => {
            let (asked, known) = (people(asked.as_str()), known_people(ask, &agenda.events)?);
            // "My wife" matches no label, and must not be found free for that reason.
            if asked.iter().all(|name| known.iter().any(|other| names(name, other))) {
                agenda.events.retain(|event| asked.iter().any(|name| event.concerns(name)));
            } else {
                agenda.warnings.push("Nothing here is under one of those names, so everyone's events count.".into());
            }
        }
        Whose { calendar: Some(calendar), .. } if given.free.is_none() => {
            agenda.events.retain(|event| event.calendar == calendar.is_remote().then(|| calendar.name()));
        }
        _ => {}
    }
    let answer = match (&given.free, &given.search) {
        (Some(length), _) => free::times(&agenda.events, period, times::minutes(length)?, &ask.now)?,
        (None, Some(wanted)) => {
            agenda.events.retain(|event| event.closeness(wanted) > 0);
            let found = listing(&agenda.events, period);
            if agenda.events.is_empty() { found.line("At other times:").line(nearest(ask, wanted)?) } else { found }
        }
        (None, None) => listing(&agenda.events, period),
    };
    // Their names are outside text, and would expose every turn that reads the agenda.
    let count = agenda.skipped.len();
    agenda
        .warnings
        .extend((count > 0).then(|| format!("Events of unknown date that could not be read: {count}.").into()));
    Ok(answer.line(bounded(agenda.warnings.into_iter())))
}

fn known_people(ask: &Ask, events: &[Event]) -> Result<Vec<String>> {
    let members = Member::all(ask.db)?.into_iter().chain([ask.member.clone()]).map(|member| member.name);
    let labels =
        members.chain(events.iter().filter_map(|event| event.who.clone())).map(|name| name.as_str().to_owned());
    let holders = Calendar::all(ask.db)?.into_iter().filter_map(|calendar| calendar.setting.who);
    Ok(labels.chain(holders).flat_map(|label| people(&label)).collect())
}

fn listing(events: &[Event], period: Period) -> Rich {
    if events.is_empty() {
        let last = period.until.yesterday().unwrap_or(period.from);
        let until = if last > period.from { Rich::from(" to ").append(show_day(last)) } else { Rich::default() };
        return Rich::from("No events: ").append(show_day(period.from)).append(until).own(".");
    }
    bounded(events.iter().map(|event| entry(event, events.len() <= MOST_IN_FULL)))
}

fn nearest(ask: &Ask, wanted: &str) -> Result<Rich> {
    let found = search::matches(ask, wanted, None)?;
    let (past, ahead): (Vec<_>, Vec<_>) = found.iter().partition(|one| one.past);
    let ahead = ahead.into_iter().take(MOST_FOUND).map(|one| entry(&one.event, true));
    let past = past.into_iter().take(MOST_FOUND / 2).map(|one| Rich::from("Past: ").append(entry(&one.event, false)));
    Ok(if found.is_empty() {
        "No event has those words.".into()
    } else {
        bounded(ahead.chain(past).collect::<Vec<_>>().into_iter())
    })
}

fn entry(event: &Event, in_full: bool) -> Rich {
    let line = Rich::from(format!("#{} ", event.id)).append(event.show());
    if !in_full {
        return line.append(event.tags());
    }
    let short = |line: Rich| Text::stored(line.kind(), shorten(line.plain().as_str(), LONGEST_PARTICULAR));
    let particulars = event.particulars().into_iter().chain(event.wait());
    particulars.fold(line, |line, particular| line.own(" · ").text(&short(particular)))
}
