//! The daily round: lists, chores, reminders, the brief, weather and standing jobs.

mod brief;
mod jobs;
mod lists;
mod reminders;
mod tasks;
mod times;

use serde_json::{Value, json};

use crate::home::Home;
use crate::stand_in::model::{call, say};
use crate::stand_in::telegram::Shown;

/// The one message that a member's command brings.
#[track_caller]
fn command(home: &Home, sender: i64, text: &str) -> Shown {
    let [shown] = home.send(sender, json!({"text": text}), []).try_into().unwrap();
    shown
}

/// The card or receipt for one call by the model.
#[track_caller]
fn propose(home: &Home, tool: &str, arguments: Value) -> Shown {
    let shown = home.say("please", [call(tool, arguments), say("")]);
    shown.into_iter().next().unwrap_or_else(|| panic!("{}", home.model.result()))
}

/// Brings the time of everything in `table` forward to now, by way of a restart.
fn make_due(home: &mut Home, table: &str) {
    home.kill();
    home.strings(&format!("UPDATE {table} SET due = unixepoch() WHERE due IS NOT NULL"));
    home.start();
}
