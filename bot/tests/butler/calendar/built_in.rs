//! The built-in calendar.

use serde_json::{Value, json};

use super::{approve, body, january, list, propose};
use crate::home::Home;

#[test]
fn an_event_goes_from_a_card_to_the_agenda_and_can_be_undone() {
    let mut home = Home::running();
    let card =
        propose(&home, "Dentist Tuesday at 3", "calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"}));
    assert_eq!((body(&card), january(&home).len()), ("Add event: Dentist, Tuesday 8 January 2030, 15:00–16:00", 0));
    let receipt = home.tap(&card, "Approve");
    assert_eq!(list(&home, "tuesday"), "#1 Dentist, Tuesday 8 January 2030, 15:00–16:00");

    home.env.retain(|name, _| ["BUTLER_HOME", "BUTLER_TIMEZONE"].contains(name));
    let (_, printed) = home.run(&["agenda", "--from", "2030-01-08", "--to", "2030-01-09", "--json"], "");
    let expected =
        json!([{"start": "2030-01-08T15:00:00+01:00", "end": "2030-01-08T16:00:00+01:00", "title": "Dentist"}]);
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), expected);
    assert_eq!(home.run(&["agenda", "--from", "2030-01-05"], "").1, "Tue 2030-01-08  15:00–16:00  Dentist\n");

    home.tap(&receipt, "Undo");
    assert_eq!(january(&home), [""; 0]);
}

#[test]
fn a_correction_replaces_the_card_and_a_second_event_does_not() {
    let home = Home::running();
    let add = |words, start| propose(&home, words, "calendar_add", json!({"title": "Dentist", "start": start}));
    let cards = [
        add("Dentist Tuesday at 3", "tuesday at 3"),
        add("Make that 4 o'clock", "tuesday at 4"),
        add("No, Wednesday", "wednesday at 4"),
        add("And the dentist again on Friday", "friday at 4"),
    ];
    assert_eq!(cards.map(|card| home.now(&card).text.contains("Replaced")), [true, true, false, false]);
}

#[test]
fn a_card_for_an_event_that_has_changed_since_does_nothing() {
    let home = Home::running();
    home.admit(7, "adult");
    approve(&home, "calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"}));
    let mine = propose(&home, "please", "calendar_change", json!({"event": "dentist", "start": "friday"}));
    assert_eq!(
        body(&mine),
        "Change event: Dentist, Tuesday 8 January 2030, 15:00–16:00\n→ Dentist, Friday 11 January 2030, 15:00–16:00"
    );
    let answers = [super::call("calendar_change", json!({"event": "dentist", "start": "5pm"})), super::say("")];
    home.tap_as(7, &home.send(7, json!({"text": "5pm"}), answers)[0], "Approve");
    assert!(home.tap(&mine, "Approve").text.contains("changed in the meantime"));
    assert_eq!(january(&home), ["08 17:00 Dentist"]);
}
