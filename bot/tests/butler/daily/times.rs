//! What a time means when it is said on Saturday 5 January 2030 at 10:00, or of something that has one already.

use serde_json::json;

use super::propose;
use crate::home::Home;

#[test]
fn a_reminder_takes_a_day_and_a_time_on_the_24_hour_clock() {
    let home = Home::running();
    let set = propose(&home, "remind", json!({"text": "Tea", "when": "friday 9:00"}));
    assert!(set.text.contains("Friday 11 January 2030, 09:00"), "{set:?}");
}

#[test]
fn a_move_keeps_the_day_or_the_time_that_it_does_not_name() {
    let home = Home::running();
    propose(&home, "remind", json!({"text": "Tea", "when": "friday 15:00"}));
    home.tap(&propose(&home, "task_add", json!({"title": "Tea", "due": "friday 15:00"})), "Approve");
    home.tap(&propose(&home, "calendar_add", json!({"title": "Tea", "start": "friday 15:00"})), "Approve");
    for (words, expected) in [
        ("4pm", "Friday 11 January 2030, 16:00"),
        ("thursday", "Thursday 10 January 2030, 16:00"),
        ("an hour later", "Thursday 10 January 2030, 17:00"),
        ("2 days earlier", "Tuesday 8 January 2030, 17:00"),
    ] {
        let moved = [
            propose(&home, "reminder_change", json!({"action": "move", "when": words})),
            home.tap(&propose(&home, "task_change", json!({"task": "tea", "due": words})), "Approve"),
            home.tap(&propose(&home, "calendar_change", json!({"event": "tea", "start": words})), "Approve"),
        ];
        for shown in moved {
            assert!(shown.text.split_once('→').unwrap().1.contains(expected), "{words}: {shown:?}");
        }
    }
}
