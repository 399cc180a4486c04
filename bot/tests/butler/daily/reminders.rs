//! Reminders on a running bot.

use serde_json::json;

use super::{command, make_due, propose};
use crate::home::{Home, OWNER};
use crate::stand_in::model::{call, say};

fn in_real_time() -> Home {
    let mut home = Home::running();
    home.sent = None;
    home
}

#[test]
fn a_reminder_fires_with_no_model_call_and_snooze_that_finds_it() {
    let home = in_real_time();
    assert_eq!(propose(&home, "remind", json!({"text": "Tea", "when": "in 3 seconds"})).labels(), ["Undo"]);
    let (calls, ring) = (home.model.calls(), home.sees("⏰ Tea"));
    assert_eq!((home.model.calls(), ring.labels()), (calls, vec!["Done", "Snooze 10 min", "1 hour", "Tomorrow"]));
    let receipt = propose(&home, "reminder_change", json!({"action": "snooze", "when": "20"}));
    assert!(home.model.saw().contains(r"You sent a reminder:\n⏰ Tea") && receipt.text.contains("Snooze: Tea"));
    assert!(home.tap(&ring, "Done").text.ends_with("✅ Done by Ann"));
    assert!(home.tap(&command(&home, OWNER, "/reminders"), "Cancel 1: Tea").text.starts_with("No reminders"));
}

#[test]
fn a_reminder_comes_once_and_with_no_model_however_often_the_bot_is_killed() {
    let mut home = in_real_time();
    propose(&home, "remind", json!({"text": "Tea", "when": "2099-01-01T10:00:05"}));
    let calls = home.model.calls();
    home.restart();
    make_due(&mut home, "reminders");
    home.after(|| drop(home.sees("⏰ Tea")));
    home.restart();
    assert!(command(&home, OWNER, "/reminders").text.starts_with("No reminders"));
    let rings = home.telegram.state().shown.iter().filter(|shown| shown.text.starts_with("⏰ Tea")).count();
    assert_eq!((rings, home.model.calls()), (1, calls));
}

#[test]
fn one_for_someone_else_needs_a_card_stays_private_and_is_reported_if_they_block_the_bot() {
    let home = in_real_time();
    home.admit(7, "child");
    home.admit(8, "adult");
    home.telegram.state().blocked.push(7);
    home.tap(&propose(&home, "remind", json!({"text": "Homework", "when": "in 1 second", "who": "User7"})), "Approve");
    assert_eq!(home.sees("could not deliver your reminder to User7: Homework").chat, OWNER);
    propose(&home, "remind", json!({"text": "Buy the present", "when": "tomorrow"}));
    assert!(command(&home, 8, "/reminders").text.starts_with("No reminders"));
}

#[test]
fn text_from_an_exposed_turn_stays_outside_when_it_fires() {
    let home = in_real_time();
    let shown = home.forward("Trip", [call("remind", json!({"text": "Pack wellies", "when": "in 1 second"})), say("")]);
    home.tap(&shown[0], "Approve");
    home.sees("⏰ Pack wellies");
    home.say("hello", []);
    assert!(home.model.saw().contains("You sent a reminder") && !home.model.saw().contains("wellies"));
}

#[test]
fn a_reminder_can_count_back_from_an_event_and_be_moved() {
    let home = Home::running();
    home.tap(&propose(&home, "calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"})), "Approve");
    let set = propose(&home, "remind", json!({"text": "Leave", "when": "an hour before the dentist"}));
    assert!(set.text.contains("Tuesday 8 January 2030, 14:00"), "{set:?}");
    let moved =
        propose(&home, "reminder_change", json!({"action": "move", "reminder": "Leave", "when": "tuesday 13:30"}));
    assert!(moved.text.contains("Tuesday 8 January 2030, 13:30"), "{moved:?}");
}

#[test]
fn one_reaches_the_group_where_a_button_snoozes_it() {
    let mut home = in_real_time();
    home.in_group(OWNER, 0, json!({"text": "/admit"}), []);
    home.tap(&propose(&home, "remind", json!({"text": "Bins", "when": "tomorrow", "who": "group"})), "Approve");
    make_due(&mut home, "reminders");
    let ring = home.sees("⏰ Bins");
    assert!(ring.chat == crate::home::GROUP && home.tap(&ring, "1 hour").text.contains("Snoozed until"));
    assert_eq!(
        home.sql::<bool>("SELECT due - unixepoch() BETWEEN 3400 AND 3700 FROM reminders WHERE due NOT NULL"),
        [true]
    );
    assert!(command(&home, OWNER, "/quiet 21:30-06:30").text.contains("from 21:30 to 06:30"));
}

#[test]
fn one_set_at_the_terminal_reaches_the_owner_on_telegram() {
    let mut home = in_real_time();
    home.model.will([call("remind", json!({"text": "Tea", "when": "tomorrow"})), say("")]);
    assert!(home.run(&["chat"], "remind me\n").0);
    make_due(&mut home, "reminders");
    assert_eq!(home.sees("⏰ Tea").chat, OWNER);
}
