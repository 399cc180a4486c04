//! The gaps between events in which people are free, worked out by code.

use anyhow::Result;
use butler_core::Rich;
use jiff::civil::{Time, time};
use jiff::{ToSpan, ZonedDateTime};

use super::Event;
use super::event::clock;
use crate::listing::bounded;
use crate::when::{Period, show_day};

const WAKING_HOURS: (Time, Time) = (time(8, 0, 0, 0), time(22, 0, 0, 0));
const MOST_DAYS: usize = 62;

/// A line for each day that has a gap of `minutes`. An all-day event may be a birthday or a trip, so
/// it is named beside the gaps and does not close them.
pub(super) fn times(events: &[Event], period: Period, minutes: i64, now: &ZonedDateTime) -> Result<Rich> {
    let (zone, mut lines) = (now.time_zone(), Vec::new());
    let days: Vec<_> =
        period.from.max(now.date()).series(1.day()).take_while(|day| *day < period.until).take(MOST_DAYS).collect();
    for &day in &days {
        let at = |time| zone.to_timestamp(day.to_datetime(time));
        let (mut from, close) = (at(WAKING_HOURS.0)?.max(now.timestamp()), at(WAKING_HOURS.1)?);
        let (on_the_day, mut gaps) = (events.iter().filter(|event| event.is_on(day)), Vec::new());
        for (start, end) in on_the_day.clone().filter_map(Event::busy).chain([(close, close)]) {
            let to = start.min(close);
            if to.duration_since(from).as_mins() >= minutes.max(1) {
                gaps.push([from, to].map(|time| clock(&time.to_zoned_datetime(zone.clone()))).join("–"));
            }
            from = from.max(end);
        }
        if !gaps.is_empty() {
            let all_day = on_the_day.filter(|event| event.all_day());
            let line = show_day(day).own(": ").own(gaps.join(", "));
            lines.push(all_day.fold(line, |line, event| line.own(" · all day: ").append(event.name())));
        }
    }
    let looked = format!("{minutes} minutes between 08:00 and 22:00, in {} days", days.len());
    Ok(match lines.is_empty() {
        true => format!("No free time of {looked}.").into(),
        false => Rich::from(format!("Free for at least {looked}:")).line(bounded(lines.into_iter())),
    })
}
