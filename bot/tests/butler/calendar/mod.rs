//! The calendar, from a message to the store, the servers and back.

mod built_in;
mod caldav;
mod files;
mod google;
mod line;
#[expect(dead_code, reason = "only the clients' own tests use the iCloud stand-in")]
#[path = "../../../calendar-servers/tests/servers/support/mod.rs"]
mod servers;

use serde_json::{Value, json};

use crate::home::{Home, eventually};
use crate::stand_in::model::{call, say};
use crate::stand_in::telegram::Shown;

#[track_caller]
fn propose(home: &Home, words: &str, tool: &str, arguments: Value) -> Shown {
    let shown = home.say(words, [call(tool, arguments), say("")]);
    shown.into_iter().find(|shown| !shown.buttons.is_empty()).unwrap_or_else(|| panic!("{}", home.model.result()))
}

/// The receipt.
#[track_caller]
fn approve(home: &Home, tool: &str, arguments: Value) -> Shown {
    home.tap(&propose(home, "please", tool, arguments), "Approve")
}

fn body(shown: &Shown) -> &str {
    shown.text.split_once('\n').unwrap().1
}

/// What the model is told of `when`.
fn list(home: &Home, when: &str) -> String {
    home.say("please", [call("calendar_list", json!({"when": when}))]);
    home.model.result()
}

/// January 2030 from `butler agenda`, as "day time title".
fn january(home: &Home) -> Vec<String> {
    let (_, printed) = home.run(&["agenda", "--from", "2030-01-01", "--to", "2030-02-01", "--json"], "");
    let events: Vec<Value> = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
    let line = |event: &Value| {
        let start: String = event["start"].as_str().unwrap().chars().skip(8).take(8).collect();
        format!("{} {}", start.replace('T', " "), event["title"].as_str().unwrap())
    };
    events.iter().map(line).collect()
}

/// Waits until every calendar has been read once, and no write is waiting.
fn settle(home: &Home) {
    let behind = "SELECT 1 FROM event_writes UNION SELECT 1 FROM calendars WHERE id > 1 AND fresh IS NULL";
    eventually("the calendars to be in step", || {
        (home.sql::<i64>("SELECT id FROM calendars").len() > 1 && home.sql::<i64>(behind).is_empty()).then_some(())
    });
}

#[track_caller]
fn comes_to(home: &Home, expected: &[&str]) {
    eventually(&format!("{expected:?}"), || (january(home) == expected).then_some(()));
}

/// An iCalendar file of events whose lines are joined by `|`.
fn ics(events: &[&str]) -> String {
    let event = |lines: &&str| format!("BEGIN:VEVENT|DTSTAMP:20290101T000000Z|{lines}|END:VEVENT|");
    format!("BEGIN:VCALENDAR|VERSION:2.0|PRODID:test|{}END:VCALENDAR|", events.iter().map(event).collect::<String>())
        .replace('|', "\r\n")
}

/// Has each calendar in the settings read again every second.
fn hurry(home: &Home) {
    let settings = std::fs::read_to_string(home.path("butler.toml")).unwrap();
    home.settings(&settings.replace("[[calendar]]", "[[calendar]]\nrefresh_seconds = 1"));
}
