//! The daily round: lists, chores, reminders, the brief, weather and standing jobs.

mod lists;
mod tasks;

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
