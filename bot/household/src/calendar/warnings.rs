//! What an approver should know before an event is added or moved: clashes and near-duplicates.

use anyhow::Result;
use butler_core::{Ask, Rich, Role, say};
use butler_ical::{Object, Window, expand};
use jiff::ToSpan;

use super::search::keywords;
use super::{Event, Viewer, agenda_for, refused};
use crate::listing::at_most;
use crate::when::Period;

/// How far ahead a series is checked.
const DAYS_OF_A_SERIES: i32 = 56;
const MOST_SHOWN: usize = 4;
const SHORTEST_STEM: usize = 4;

/// Warnings for `event`, and for the next occurrences of `series` too.
pub(super) fn about(ask: &Ask, event: &Event, series: Option<&Object>) -> Result<Rich> {
    let zone = ask.now.time_zone();
    let series = series.filter(|_| event.raw.repeats());
    let days = if series.is_some() { DAYS_OF_A_SERIES } else { 1 };
    let period = Period { from: event.start.date(), until: event.last_day().saturating_add(days.days()) };
    let later = expand(series, &Window::days(period.from, period.until, zone).map_err(refused)?).occurrences;
    let times: Vec<_> =
        later.into_iter().take(2 * DAYS_OF_A_SERIES as usize).map(|raw| event.at(raw)).chain([event.clone()]).collect();

    // A child's card is read by an adult.
    let viewer = if ask.member.role < Role::Adult { Viewer::Anyone } else { Viewer::of(ask) };
    let agenda = agenda_for(ask.db, period, zone, viewer)?;
    let (mut named, mut lines) = (std::collections::HashSet::from([event.id]), Vec::new());
    for other in &agenda.events {
        let twin = times.iter().any(|time| other.is_on(time.start.date())) && alike(event, other);
        if (twin || times.iter().any(|time| time.clashes_with(other))) && named.insert(other.id) {
            lines.push((
                !twin,
                if twin { say!("event-twin", event = other.show()) } else { say!("event-clash", event = other.show()) },
            ));
        }
    }
    lines.sort_by_key(|(clash, _)| *clash);
    Ok(at_most(MOST_SHOWN, lines.into_iter().map(|(_, line)| line)))
}

/// Whether all the words of one title are in the other, give or take an ending.
fn alike(one: &Event, other: &Event) -> bool {
    let (ours, theirs) = (keywords(one.title.as_str()), keywords(other.title.as_str()));
    let same = |a: &String, b: &String| {
        a == b || a.len().min(b.len()) >= SHORTEST_STEM && (a.starts_with(b) || b.starts_with(a))
    };
    let within = |few: &[String], many: &[String]| few.iter().all(|word| many.iter().any(|other| same(word, other)));
    !other.title.is_empty() && (within(&ours, &theirs) || within(&theirs, &ours))
}
