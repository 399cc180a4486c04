//! Calendars as text in, agendas as text out.

mod editing;
mod expanding;
mod files;
mod rules;
mod tasks;

use butler_ical::{Object, When, Window, expand, read, zone};
use jiff::ZonedDateTime;

/// Wraps events, each given as its lines joined by `|`. They share a UID unless they bring their own.
fn calendar(head: &str, events: &[&str]) -> String {
    let event = |lines: &&str| {
        format!("BEGIN:VEVENT|{lines}|{}END:VEVENT|", if lines.contains("UID:") { "" } else { "UID:a|" })
    };
    format!("BEGIN:VCALENDAR|{head}|{}END:VCALENDAR|", events.iter().map(event).collect::<String>())
        .replace('|', "\r\n")
}

fn objects(text: &str) -> Vec<Object> {
    read(text.as_bytes()).expect("a calendar").objects
}

fn window(viewer: &str, from: &str, to: &str) -> Window {
    Window::days(from.parse().expect("a date"), to.parse().expect("a date"), &zone(viewer).expect("a zone"))
        .expect("a window")
}

/// Each occurrence as `start..end title`. As a store would, it keeps text and looks only at overlapping spans.
fn shown(objects: &[Object], window: &Window) -> Vec<String> {
    let stored = objects.iter().map(|object| Object::parse(&object.to_string()).expect("stored text"));
    let overlaps = |object: &Object| {
        let span = object.span().expect("a span");
        span.first < window.to && span.last.is_none_or(|last| last > window.from)
    };
    let short = |when: &When| match when {
        When::Date(date) => date.strftime("%m-%d").to_string(),
        When::Time(time) => time.strftime("%m-%d %H:%M").to_string(),
    };
    let found = expand(&stored.filter(overlaps).collect::<Vec<_>>(), window).occurrences;
    found
        .iter()
        .map(|o| {
            format!(
                "{}..{} {}",
                short(&o.start),
                short(&o.end).replace(&format!("{} ", o.start.date().strftime("%m-%d")), ""),
                o.title
            )
            .trim()
            .to_owned()
        })
        .collect()
}

fn spring() -> Window {
    window("Europe/Berlin", "2027-03-01", "2027-06-01")
}

fn berlin(time: &str) -> ZonedDateTime {
    let wall: jiff::civil::DateTime = time.parse().expect("a time");
    wall.to_zoned_datetime(spring().zone).expect("a time in range")
}

fn now() -> ZonedDateTime {
    berlin("2027-03-01T09:00")
}
