//! Finds events by their words.

use anyhow::{Result, bail};
use butler_core::{Ask, Problem, Rich};
use butler_ical::Window;
use jiff::{SignedDuration, Timestamp};

use super::entry::Stored;
use super::{Calendar, Event, Viewer, refused};
use crate::names::folded;
use crate::when::Period;

const FILLER: [&str; 12] = ["the", "a", "an", "my", "our", "with", "and", "for", "at", "to", "of", "next"];
/// Words that members add to a title when they speak of it.
const VAGUE: [&str; 3] = ["appointment", "event", "meeting"];
/// Ever wider looks, in days, so that a daily series is not expanded for years.
const REACHES: [i64; 4] = [8, 64, 800, 40_000];

/// The words of a title or a query that tell it from others.
pub(super) fn keywords(text: &str) -> Vec<String> {
    let text = folded(text).replace("'s", "").replace("’s", "");
    let all: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let telling: Vec<_> = all.iter().copied().filter(|word| !FILLER.contains(word) && !VAGUE.contains(word)).collect();
    let words = [telling, all, vec![text.as_str()]].into_iter().find(|words| !words.is_empty());
    words.into_iter().flatten().map(str::to_owned).collect()
}

impl Event {
    /// 3 for its very title, 2 for words of its title, 1 for words anywhere in it, and otherwise 0.
    pub(super) fn closeness(&self, wanted: &str) -> u8 {
        let (title, words) = (folded(self.title.as_str()), keywords(wanted));
        let within = |text: &str| words.iter().all(|word| text.contains(word));
        match () {
            () if self.hidden => 0,
            () if title == folded(wanted) => 3,
            () if within(&title) => 2,
            () => within(&folded(&[&*title, &self.raw.location, &self.raw.notes].join(" "))).into(),
        }
    }
}

pub(super) struct Match {
    pub event: Event,
    pub stored: Stored,
    pub calendar: Calendar,
    pub past: bool,
}

/// For each event that `wanted` names, by `#number` or by words: its first occurrence in `days`, or
/// with no days its next one, or else its last. Those to come are first, then the closest matches.
pub(super) fn matches(ask: &Ask, wanted: &str, days: Option<Period>) -> Result<Vec<Match>> {
    let (zone, now, calendars) = (ask.now.time_zone(), ask.now.timestamp(), Calendar::all(ask.db)?);
    let number = wanted.trim().strip_prefix('#').and_then(|rest| rest.split(' ').next()?.parse::<i64>().ok());
    let candidates = match number {
        Some(number) => Stored::matching(ask.db, "id = ?", [number])?,
        None => Stored::matching(ask.db, "instr(words, ?)", [keywords(wanted).into_iter().max_by_key(String::len)])?,
    };
    let moved = |days: i64| now.checked_add(SignedDuration::from_hours(24 * days)).unwrap_or(Timestamp::MAX);
    let windows = match days {
        Some(days) => vec![(Window::days(days.from, days.until, zone).map_err(refused)?, false)],
        None => {
            let window = |from, to| Window { from, to, zone: zone.clone() };
            let ahead = REACHES.map(|days| (window(now, moved(days)), false));
            [ahead, REACHES.map(|days| (window(moved(-days), now), true))].concat()
        }
    };
    let mut found = Vec::new();
    for stored in candidates {
        let Some(calendar) = calendars.iter().find(|calendar| calendar.id == stored.calendar) else { continue };
        for (window, past) in windows.iter().filter(|(window, _)| stored.entry.may_fall_in(window)) {
            let (mut events, _) = stored.within(window, calendar, Viewer::of(ask))?;
            // Tuesday's night shift is the one that starts then, not Monday's that ends then.
            events.sort_by_key(|event| days.is_some_and(|days| event.start.date() < days.from));
            let mut fitting = events
                .into_iter()
                .filter(|event| if number.is_some() { !event.hidden } else { event.closeness(wanted) > 0 });
            if let Some(event) = if *past { fitting.next_back() } else { fitting.next() } {
                found.push(Match { event, stored, calendar: calendar.clone(), past: *past });
                break;
            }
        }
    }
    found.sort_by_cached_key(|Match { event, past, .. }| {
        let distance = event.raw.start.timestamp(zone).duration_since(now);
        (*past, event.closeness(wanted) < 2, if *past { -distance } else { distance })
    });
    Ok(found)
}

/// The next event that has these words, such as "dentist".
pub fn find(ask: &Ask, words: &str) -> Result<Option<Event>> {
    Ok(matches(ask, words, None)?.into_iter().find(|found| !found.past).map(|found| found.event))
}

/// The one event that `wanted` names, or a problem that lists the choices.
pub(super) fn only(ask: &Ask, wanted: &str, days: Option<Period>) -> Result<Match> {
    let mut found = matches(ask, wanted, days)?;
    let rank = |one: &Match| {
        (one.event.closeness(wanted) < 2, one.past, !one.calendar.setting.writable, one.event.closeness(wanted) < 3)
    };
    let best = found.iter().map(rank).min();
    found.retain(|one| Some(rank(one)) == best);
    match <[_; 1]>::try_from(found) {
        Ok([one]) => Ok(one),
        Err(none) if none.is_empty() => bail!(Problem::new(
            "No event matches. List the calendar to see what there is. To correct one that is still on a card, call calendar_add again."
        )),
        Err(several) => {
            let choices =
                several.iter().take(10).map(|one| Rich::from(format!("#{} ", one.event.id)).append(one.event.show()));
            bail!(Problem(
                Rich::from("More than one event matches. Name one by its #number:").line(Rich::lines(choices))
            ))
        }
    }
}
