//! Turns a `VTIMEZONE`'s own rules into a zone, by way of the TZif format (RFC 8536) that jiff reads.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use jiff::civil::{DateTime, date};
use jiff::tz::{Offset, TimeZone};

use super::parse_offset;
use crate::time::{Form, UTC, instant, parse_wall};
use crate::{Component, Rule};

pub(super) const NAME: &str = "Embedded";
const FIRST: DateTime = date(1900, 1, 1).at(0, 0, 0, 0);
const LAST: DateTime = date(2200, 1, 1).at(0, 0, 0, 0);
const MAX_CHANGES: usize = 2000;
const MAX_REMEMBERED: usize = 16;

thread_local! {
    /// Each stored object of a calendar carries the same definition, and compiling it takes longer than the rest.
    static COMPILED: RefCell<HashMap<Component, Option<TimeZone>>> = RefCell::default();
}

pub(super) fn compile(definition: &Component) -> Option<TimeZone> {
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(known) = compiled.get(definition) {
            return known.clone();
        }
        if compiled.len() >= MAX_REMEMBERED {
            compiled.clear();
        }
        let zone = changes(definition).and_then(|changes| TimeZone::tzif(NAME, &tzif(&changes)?).ok());
        compiled.insert(definition.clone(), zone.clone());
        zone
    })
}

/// Each clock change, with the offsets before and after it.
fn changes(definition: &Component) -> Option<BTreeMap<Timestamp, (Offset, Offset)>> {
    let mut changes = BTreeMap::new();
    for part in &definition.children {
        let to = parse_offset(part.get("TZOFFSETTO")?.value())?;
        let from = part.get("TZOFFSETFROM").and_then(|p| parse_offset(p.value())).unwrap_or(to);
        let before = TimeZone::fixed(from);
        let start = parse_wall(part.get("DTSTART")?.value()).ok()?.0;
        let mut onsets = vec![instant(start, &before)];
        for listed in part.all("RDATE").flat_map(|p| p.value().split(',')) {
            let (wall, form) = parse_wall(listed).ok()?;
            onsets.push(instant(wall, if form == Form::Utc { &UTC } else { &before }));
        }
        if let Some(rule) = part.get("RRULE") {
            let rule = Rule::from_rrule(rule.value()).ok()?.in_zone(&before);
            onsets.extend(rule.between(start, FIRST, LAST).take(MAX_CHANGES).map(|wall| instant(wall, &before)));
        }
        changes.extend(onsets.into_iter().map(|at| (at, (from, to))));
        if changes.len() > MAX_CHANGES {
            return None;
        }
    }
    Some(changes)
}

fn tzif(changes: &BTreeMap<Timestamp, (Offset, Offset)>) -> Option<Vec<u8>> {
    let mut offsets = vec![changes.values().next()?.0];
    let mut kinds = Vec::new();
    for (_, to) in changes.values() {
        if !offsets.contains(to) {
            offsets.push(*to);
        }
        kinds.push(u8::try_from(offsets.iter().position(|offset| offset == to)?).ok()?);
    }
    let mut data = Vec::new();
    // The first block is for 32-bit readers, and may be empty.
    for (times, kinds, offsets) in [(0, &[][..], &offsets[..1]), (changes.len(), &kinds, &offsets)] {
        data.extend(b"TZif2".iter().chain(&[0; 15]));
        data.extend([0, 0, 0, times, offsets.len(), 4].into_iter().flat_map(|count| (count as u32).to_be_bytes()));
        data.extend(changes.keys().take(times).flat_map(|at| at.as_second().to_be_bytes()));
        data.extend(kinds);
        data.extend(offsets.iter().flat_map(|offset| offset.seconds().to_be_bytes().into_iter().chain([0, 0])));
        data.extend(b"LOC\0");
    }
    data.extend(b"\n\n");
    Some(data)
}
