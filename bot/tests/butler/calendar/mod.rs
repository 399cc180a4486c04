//! The calendar, from a message to the store, the servers and back.

mod built_in;

use serde_json::{Value, json};

use crate::home::Home;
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
