//! Everything with one UID, as a calendar of its own.

use std::collections::BTreeSet;
use std::fmt;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::error::{Result, invalid};
use crate::event::{Event, age};
use crate::series::Series;
use crate::time::{UTC, instant, parse_wall, plus};
use crate::zone::{Zones, describe};
use crate::{Component, Property, Rule, When};

/// No zone is further than this from UTC.
const ZONE_SLACK: i64 = 15 * 3600;
const MAX_COUNTED: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Event,
    Task,
}

impl Kind {
    /// `VEVENT` or `VTODO`.
    pub fn component(self) -> &'static str {
        match self {
            Self::Event => "VEVENT",
            Self::Task => "VTODO",
        }
    }

    pub(crate) fn of(component: &Component) -> Option<Self> {
        [Self::Event, Self::Task].into_iter().find(|kind| kind.component() == component.name)
    }
}

/// Bounds that hold all of an object's occurrences for a viewer in any zone, with some hours to spare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub first: Timestamp,
    /// `None` for a series with no end.
    pub last: Option<Timestamp>,
}

/// One event with its overrides, or one task. It prints as iCalendar text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Object {
    pub(crate) root: Component,
    kind: Kind,
}

pub(crate) fn empty_calendar() -> Component {
    let properties = vec![Property::new("VERSION", "2.0"), Property::new("PRODID", "-//Butler//Butler//EN")];
    Component { properties, ..Component::new("VCALENDAR") }
}

pub(crate) fn zone_ids<'a>(components: impl IntoIterator<Item = &'a Component>) -> BTreeSet<String> {
    components.into_iter().flat_map(|c| &c.properties).filter_map(|p| p.param("TZID")).collect()
}

/// Adds a `VTIMEZONE` for each zone that the calendar names and does not define.
pub(crate) fn define_zones(calendar: &mut Component) {
    let mut missing = zone_ids(&calendar.children);
    for definition in calendar.children.iter().filter(|child| child.name == "VTIMEZONE") {
        missing.remove(&definition.text("TZID"));
    }
    let zoned = calendar.children.iter().flat_map(|c| &c.properties).filter(|p| p.param("TZID").is_some());
    let earliest = zoned.filter_map(|p| parse_wall(p.value().split([',', '/']).next()?).ok()).map(|time| time.0).min();
    let since = earliest.map_or(Timestamp::UNIX_EPOCH, |wall| instant(wall.date().first_of_year().into(), &UTC));
    let zones = Zones::new(calendar, &UTC);
    let definitions: Vec<_> = missing.iter().filter_map(|id| Some(describe(id, &zones.find(id)?, since))).collect();
    calendar.children.splice(..0, definitions);
}

impl Object {
    /// Reads stored text, or one resource from a server, and keeps all of it. Files go through [`crate::read`].
    pub fn parse(text: &str) -> Result<Self> {
        let mut parsed = crate::parse::parse(text.as_bytes())?;
        match parsed.problems.first() {
            Some(problem) => Err(invalid(problem.to_string())),
            None => Self::from_calendar(parsed.calendars.swap_remove(0)),
        }
    }

    pub(crate) fn from_calendar(root: Component) -> Result<Self> {
        let kind = root.children.iter().find_map(Kind::of).ok_or_else(|| invalid("it holds no event or task"))?;
        Ok(Self { root, kind })
    }

    /// An object of these `VEVENT`s or this `VTODO`, with a `VTIMEZONE` for each zone that they name.
    pub fn from_components(children: Vec<Component>) -> Result<Self> {
        Ok(Self::from_calendar(Component { children, ..empty_calendar() })?.with_zones_defined())
    }

    /// This object with other `VEVENT`s or `VTODO`s in place of its own.
    pub fn with_components(&self, components: Vec<Component>) -> Result<Self> {
        let others = self.root.children.iter().filter(|child| child.name != self.kind.component()).cloned();
        let root = Component {
            properties: self.root.properties.clone(),
            children: others.chain(components).collect(),
            ..empty_calendar()
        };
        Ok(Self::from_calendar(root)?.with_zones_defined())
    }

    fn with_zones_defined(mut self) -> Self {
        define_zones(&mut self.root);
        self
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn uid(&self) -> String {
        self.main().text("UID")
    }

    pub fn title(&self) -> String {
        self.main().text("SUMMARY")
    }

    /// The master and its overrides, as written.
    pub fn components(&self) -> impl Iterator<Item = &Component> {
        self.root.children.iter().filter(|child| child.name == self.kind.component())
    }

    /// The master, or the first override if there is none.
    pub fn main(&self) -> &Component {
        self.components().min_by_key(|c| (c.get("RECURRENCE-ID").is_some(), age(c))).unwrap_or(&self.root)
    }

    /// The time in one of this object's properties, in the zone that it names. Floating times are in `viewer`.
    pub fn time(&self, property: &Property, viewer: &TimeZone) -> Result<When> {
        self.zones(viewer).stamp(property).map(|stamp| stamp.to_when(&stamp.zone))
    }

    /// The start and end of one of this object's events, in its own zone.
    pub fn start_and_end(&self, event: &Component, viewer: &TimeZone) -> Result<(When, When)> {
        let Event { start, length, .. } = Event::read(event, &self.zones(viewer))?;
        Ok((start.to_when(&start.zone), start.after(length).to_when(&start.zone)))
    }

    /// What it says, without the order, spelling and bookkeeping that servers change.
    pub fn gist(&self) -> Vec<(Option<i64>, Vec<String>)> {
        let said = |property: &Property| {
            let value = match property.name() {
                "DTSTAMP" | "LAST-MODIFIED" | "CREATED" | "SEQUENCE" => return None,
                name if name.starts_with("X-") => return None,
                "RRULE" => property.value().parse::<Rule>().map_or_else(|_| property.text(), |rule| rule.to_string()),
                _ => self.time(property, &TimeZone::UTC).map_or_else(|_| property.text(), |time| time.to_string()),
            };
            Some(format!("{}:{value}", property.name()))
        };
        let component = |component: &Component| {
            let mut lines: Vec<String> = component.properties.iter().filter_map(said).collect();
            lines.sort();
            (self.alarm(component, &TimeZone::UTC), lines)
        };
        let mut components: Vec<_> = self.components().map(component).collect();
        components.sort();
        components
    }

    pub(crate) fn zones<'a>(&'a self, viewer: &'a TimeZone) -> Zones<'a> {
        Zones::new(&self.root, viewer)
    }

    pub(crate) fn series(&self, zones: &Zones) -> Result<Series<'_>> {
        Series::read(self.components().filter(|_| self.kind == Kind::Event), zones)
    }

    /// The bounds to index an event by: expand it only when they overlap the window. An error means that the event
    /// cannot be shown, and says why. A task spans all time.
    pub fn span(&self) -> Result<Span> {
        if self.kind == Kind::Task {
            return Ok(Span { first: Timestamp::MIN, last: None });
        }
        let series = self.series(&self.zones(&UTC))?;
        let (start, (before, after)) = (&series.frame, series.reach());
        let bounds = (plus(start.at, -before), start.at);
        let (first, last) = series.fixed().fold(bounds, |(first, last), i| (first.min(i.start.at), last.max(i.end.at)));
        let last = series.rules().iter().try_fold(last, |last, rule| {
            let wall = rule.last_allowed().or_else(|| {
                let mut times =
                    rule.count.filter(|&count| count as usize <= MAX_COUNTED).map(|_| rule.times(start.wall))?;
                Some(times.by_ref().last().unwrap_or(DateTime::MIN)).filter(|_| !times.gave_up())
            })?;
            Some(last.max(plus(start.with_wall(wall).at, after)))
        });
        Ok(Span { first: plus(first, -ZONE_SLACK), last: last.map(|last| plus(last, ZONE_SLACK)) })
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.fmt(f)
    }
}
