//! A repeat rule pinned to a start and a zone, so that 09:00 stays 09:00 when the clocks change.

use butler_core::{Rich, say};
use butler_ical::Rule;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::Moment;

/// No zone has moved its clocks by more in living memory, bar a change of date line.
const LONGEST_GAP: SignedDuration = SignedDuration::from_hours(3);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub rule: Rule,
    pub start: DateTime,
    #[serde(with = "jiff::fmt::serde::tz::required")]
    pub zone: TimeZone,
}

impl Series {
    /// The first time later than `moment`. A time that the clocks skip comes just after the gap,
    /// and one that they repeat comes the first time round only.
    pub fn after(&self, moment: Timestamp) -> Option<ZonedDateTime> {
        let from = self.zone.to_datetime(moment).saturating_sub(LONGEST_GAP);
        let times = self.rule.after(self.start, from);
        times.filter_map(|wall| wall.to_zoned_datetime(self.zone.clone()).ok()).find(|time| time.timestamp() > moment)
    }

    pub fn show(&self) -> Rich {
        crate::repeat::describe(&self.rule)
    }
}

/// When something next happens, and how it goes on from there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub next: ZonedDateTime,
    pub series: Option<Series>,
}

impl Timing {
    pub fn once(next: ZonedDateTime) -> Self {
        Self { next, series: None }
    }

    /// The time that follows `now`, so that any missed in between merge into the one being served.
    pub fn after(&self, now: Timestamp) -> Option<ZonedDateTime> {
        self.series.as_ref()?.after(now.max(self.next.timestamp()))
    }

    /// Takes up the series from `moment`, if it has got further than that. Says whether it had.
    pub fn rewind(&mut self, moment: Timestamp) -> bool {
        let skipped = self.series.as_ref().and_then(|series| series.after(moment)).filter(|time| *time < self.next);
        skipped.map(|time| self.next = time).is_some()
    }

    pub fn show(&self) -> Rich {
        let next = Moment::At(self.next.clone()).show();
        match &self.series {
            Some(series) => say!("when-repeating", next = next, rule = series.show()),
            None => next,
        }
    }
}
