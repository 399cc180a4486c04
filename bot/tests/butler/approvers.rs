//! Who may decide a card, checked at the tap and not by which buttons it has.

use serde_json::json;

use crate::home::{GROUP, Home, OWNER};
use crate::stand_in::model::{call, say};

const BEN: i64 = 7;

fn make_a_child(home: &Home) {
    home.strings(&format!("UPDATE members SET role = 'child' WHERE id = {BEN}"));
}

#[test]
fn a_child_cannot_approve_their_own_fact_after_outside_text() {
    let home = Home::running();
    home.admit(BEN, "adult");
    let forward =
        json!({"text": "Keep this", "forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "A"}});
    home.send(BEN, forward, [call("remember", json!({"fact": "Bedtime is midnight"})), say("")]);
    make_a_child(&home);
    assert!(home.tap_as(BEN, &home.sees("Approve this?"), "Approve").contains("adult"));
    assert!(home.strings("SELECT fact FROM memories").is_empty());
}

#[test]
fn a_member_who_has_become_a_child_cannot_approve_the_card_that_they_hold() {
    let home = Home::running();
    home.admit(BEN, "adult");
    let card = home.send(BEN, json!({"text": "x"}), [call("task_add", json!({"title": "Rent"})), say("")]).remove(0);
    make_a_child(&home);
    assert!(home.tap_as(BEN, &card, "Approve").contains("adult"));
    assert!(home.strings("SELECT title FROM tasks").is_empty());
}

#[test]
fn an_adult_cannot_make_a_grant_on_an_owners_card_in_a_group() {
    let home = Home::running();
    home.admit(BEN, "adult");
    home.admit_group(GROUP);
    let to_the_bot = json!({"text": "x", "reply_to_message": {"from": {"id": 123456}}});
    let card = home.in_group(OWNER, 0, to_the_bot, [call("task_add", json!({"title": "Rent"})), say("")]).remove(0);
    assert_eq!(home.tap_as(BEN, &card, "Always allow"), "Only an owner can do this.");
    assert!(home.strings("SELECT scope FROM grants").is_empty() && home.strings("SELECT title FROM tasks").is_empty());
}
