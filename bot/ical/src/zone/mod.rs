//! Finds the zone that a `TZID` means, and reads times with it.

mod embedded;
mod generated;
mod windows;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

pub(crate) use generated::describe;

use crate::error::Result;
use crate::time::{Form, Stamp, parse_wall};
use crate::{Component, Property};

/// The system's copy is often years behind, and would make answers differ between machines.
static DATABASE: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

/// The zone with this IANA or Windows name, also under a prefix such as `/mozilla.org/20050126_1/`.
pub fn zone(name: &str) -> Option<TimeZone> {
    let name = name.trim();
    let iana = |name: &str| DATABASE.get(name).ok().filter(|zone| !zone.is_unknown());
    let under_prefix = || name.rmatch_indices('/').take(3).find_map(|(at, _)| iana(name.split_at(at + 1).1));
    iana(name).or_else(|| iana(windows::to_iana(name)?)).or_else(under_prefix)
}

/// The IANA name to write as a `TZID`. UTC and nameless zones have none.
pub(crate) fn name_of(zone: &TimeZone) -> Option<&str> {
    zone.iana_name().filter(|name| !matches!(*name, "UTC" | "Etc/UTC" | embedded::NAME))
}

/// Reads labels such as `(UTC+01:00) Amsterdam, Berlin` or `GMT+0200`, by their city or else their offset.
fn from_label(label: &str) -> Option<TimeZone> {
    let label = label.trim_start_matches('(');
    let (offset, places) = label.split_once(')').unwrap_or((label, ""));
    let offset = offset.strip_prefix("UTC").or_else(|| offset.strip_prefix("GMT"))?;
    let by_place = |place: &str| {
        let place = place.split('(').next()?.trim();
        let regions = ["Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic"];
        let american = || zone(&format!("{} Standard Time", place.strip_suffix(" Time")?));
        regions.iter().find_map(|region| zone(&format!("{region}/{}", place.replace(' ', "_")))).or_else(american)
    };
    places.split([',', '/']).take(8).find_map(by_place).or_else(|| parse_offset(offset).map(TimeZone::fixed))
}

fn parse_offset(text: &str) -> Option<Offset> {
    let digits = text.strip_prefix(['+', '-'])?.replace([':', '.'], "");
    let number = i32::try_from(digits.parse::<u32>().ok()?).ok()?;
    let clock = number.checked_mul(*[10_000, 100, 1].get(digits.len().checked_sub(1)? / 2)?)?;
    let seconds = clock / 10_000 * 3600 + clock / 100 % 100 * 60 + clock % 100;
    Offset::from_seconds(if text.starts_with('-') { -seconds } else { seconds }).ok()
}

/// The zones of one calendar, as seen by one viewer.
pub(crate) struct Zones<'a> {
    calendar: &'a Component,
    pub viewer: &'a TimeZone,
    /// From `X-WR-TIMEZONE`: where floating times are, and by whose clock UTC times repeat.
    pub home: Option<TimeZone>,
    found: RefCell<HashMap<String, Option<TimeZone>>>,
}

impl<'a> Zones<'a> {
    pub fn new(calendar: &'a Component, viewer: &'a TimeZone) -> Self {
        let mut zones = Self { calendar, viewer, home: None, found: RefCell::default() };
        zones.home = calendar.get("X-WR-TIMEZONE").and_then(|name| zones.find(&name.text()));
        zones
    }

    /// A known name wins over the file's own rules, which are often cut down or out of date.
    pub fn find(&self, id: &str) -> Option<TimeZone> {
        if let Some(known) = self.found.borrow().get(id) {
            return known.clone();
        }
        let defined = || self.calendar.children.iter().find(|c| c.name == "VTIMEZONE" && c.text("TZID") == id);
        let found = zone(id).or_else(|| embedded::compile(defined()?)).or_else(|| from_label(id));
        self.found.borrow_mut().insert(id.to_owned(), found.clone());
        found
    }

    pub fn stamp(&self, property: &Property) -> Result<Stamp> {
        self.stamp_of(property, property.value())
    }

    /// Reads `value`, which is one of the values of `property`.
    pub fn stamp_of(&self, property: &Property, value: &str) -> Result<Stamp> {
        let (wall, form) = parse_wall(value)?;
        if form == Form::Floating {
            let named = property.param("TZID").and_then(|id| Some(Stamp::new(wall, self.find(&id)?, Form::Zoned(id))));
            return Ok(
                named.unwrap_or_else(|| Stamp::new(wall, self.home.as_ref().unwrap_or(self.viewer).clone(), form))
            );
        }
        let stamp = Stamp::new(wall, TimeZone::UTC, form);
        Ok(match self.home.clone().filter(|_| !stamp.is_date()) {
            Some(zone) => Stamp { wall: zone.to_datetime(stamp.at), zone, ..stamp },
            None => stamp,
        })
    }
}
