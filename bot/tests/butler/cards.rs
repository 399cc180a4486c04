//! The life of a card.

use serde_json::json;

use crate::home::{BELL, Home, OWNER, texts};
use crate::stand_in::model::{call, calls, say};
use crate::stand_in::telegram::Shown;

fn task_card(home: &Home, title: &str) -> Shown {
    home.say("a task", [call("task_add", json!({"title": title})), say("")]).remove(0)
}

fn tasks(home: &Home) -> Vec<String> {
    home.strings("SELECT title FROM tasks ORDER BY id")
}

#[test]
fn a_card_shows_the_change_and_a_tap_runs_it_with_no_model_call() {
    let home = Home::running();
    let shown = home.say("Call the vet", [call("task_add", json!({"title": "Call the vet"})), say("It is on a card.")]);
    assert_eq!(texts(&shown), [&format!("{BELL} Approve this?\nAdd task: Call the vet"), "It is on a card."]);
    assert_eq!(shown[0].labels(), ["Approve", "Deny", "Always allow"]);
    assert!(home.model.result().contains("pending") && tasks(&home).is_empty());

    let receipt = home.tap(&shown[0], "Approve");
    assert_eq!(receipt.text, format!("{BELL} Done, approved by Ann\nAdd task: Call the vet"));
    assert_eq!((tasks(&home), home.model.calls()), (vec!["Call the vet".to_owned()], 2));
    let (proposed, ran) = (&home.audit("proposed")[0], &home.audit("ran")[0]);
    assert_eq!((&ran["proposedBy"], &ran["approvedBy"], &ran["run"]), (&json!(OWNER), &json!(OWNER), &proposed["run"]));
    assert_eq!(ran["summary"], "Add task: Call the vet");
    assert!(ran["ts"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());

    home.say("Is it in?", []);
    assert!(home.model.saw().contains("A card was approved by Ann"));
}

#[test]
fn a_denied_card_cannot_be_approved_afterwards() {
    let home = Home::running();
    let card = task_card(&home, "Sell the car");
    assert!(home.tap(&card, "Deny").buttons.is_empty());
    assert_eq!(home.tap_as(OWNER, &card, "Approve"), "Denied by Ann");
    assert!(tasks(&home).is_empty());
}

#[test]
fn a_tap_after_a_restart_works_and_a_second_tap_shows_the_first_outcome() {
    let mut home = Home::running();
    let card = task_card(&home, "Once");
    home.restart();
    home.tap(&card, "Approve");
    assert_eq!(home.tap_as(OWNER, &card, "Approve"), "Done, approved by Ann");
    assert_eq!(tasks(&home), ["Once"]);
}

#[test]
fn a_tap_after_expiry_says_expired_and_offers_renew() {
    let home = Home::running();
    let card = task_card(&home, "Late");
    assert_eq!(home.sql::<bool>("SELECT expires - unixepoch() BETWEEN 86000 AND 86400 FROM cards"), [true]);
    home.strings("UPDATE cards SET expires = unixepoch(), body = json_set(body, '$.expires', unixepoch())");
    let expired = home.tap(&card, "Approve");
    assert!(expired.text.starts_with(&format!("{BELL} Expired")) && tasks(&home).is_empty());
    let renewed = home.tap(&expired, "Renew");
    assert!(tasks(&home).is_empty());
    home.tap(&renewed, "Approve");
    assert_eq!(tasks(&home), ["Late"]);
}

#[test]
fn one_step_shares_one_card_and_items_can_be_unticked() {
    let home = Home::running();
    let step = calls(&[
        ("task_add", json!({"title": "Bake"})),
        ("list_add", json!({"list": "shopping", "items": ["flour", "gin"]})),
    ]);
    let shown = home.say("cake", [step, say("")]);
    assert_eq!(shown.len(), 1);
    let card = home.tap(&shown[0], "☑ 3");
    assert_eq!(
        card.text,
        format!("{BELL} Approve this?\n☑ 1. Add task: Bake\n☑ 2. Add to shopping: flour\n☐ 3. Add to shopping: gin")
    );
    let receipt = home.tap(&card, "Approve");
    assert!(receipt.text.ends_with("Left out: Add to shopping: gin"));
    assert_eq!(
        (tasks(&home), home.strings("SELECT text FROM list_items")),
        (vec!["Bake".into()], vec!["flour".into()])
    );
    home.tap(&receipt, "Undo");
    assert!(tasks(&home).is_empty() && home.strings("SELECT text FROM list_items").is_empty());
}

#[test]
fn a_correction_replaces_the_pending_card_and_leaves_others_alone() {
    let home = Home::running();
    let (other, first) = (task_card(&home, "Other"), task_card(&home, "Rent"));
    let second =
        home.say("Make that Friday", [call("task_add", json!({"title": "rent", "due": "friday"})), say("")]).remove(0);
    assert_eq!(home.tap_as(OWNER, &first, "Approve"), "Replaced by a newer request");
    home.tap(&second, "Approve");
    home.tap(&other, "Approve");
    assert_eq!(tasks(&home), ["rent", "Other"]);
}

#[test]
fn a_typed_yes_brings_the_card_down_and_approves_nothing() {
    let home = Home::running();
    let card = task_card(&home, "Mow");
    let again = home.say("Yes!", []);
    assert_eq!((texts(&again), home.model.calls()), (vec![card.text.as_str()], 2));
    assert!(tasks(&home).is_empty() && home.telegram.state().shown.len() == 1);
    assert!(home.tap(&again[0], "Approve").text.contains("approved"));
}

#[test]
fn an_edit_whose_item_has_changed_since_does_not_run() {
    let home = Home::running();
    home.tap(&task_card(&home, "Paint"), "Approve");
    let card =
        home.say("remove it", [call("task_change", json!({"task": "paint", "remove": true})), say("")]).remove(0);
    home.strings("UPDATE tasks SET title = 'Paint the shed'");
    let receipt = home.tap(&card, "Approve");
    assert!(receipt.text.starts_with(&format!("{BELL} Not done")) && receipt.text.contains("changed in the meantime"));
    assert_eq!(tasks(&home), ["Paint the shed"]);
}

#[test]
fn a_card_too_long_for_a_message_goes_whole_as_a_file_first() {
    let home = Home::running();
    let items: Vec<_> = (1..=300).map(|number| format!("a fairly long item, number {number}")).collect();
    let shown = home.forward("lots", [call("list_add", json!({"list": "big", "items": items})), say("")]);
    let file = String::from_utf8(shown[0].file.clone()).unwrap();
    assert!(shown[1].text.contains("after reading outside text"));
    assert!(shown[0].buttons.is_empty() && items.iter().all(|item| file.contains(item)));
    home.tap(
        &home.forward("one", [call("list_add", json!({"list": "big", "items": [items[0]]})), say("")])[0],
        "Approve",
    );
    home.tap(&home.now(&shown[1]), "Approve");
    assert_eq!(home.strings("SELECT text FROM list_items ORDER BY id"), items);
    assert!(String::from_utf8_lossy(&home.telegram.state().shown.last().unwrap().file).contains("Left out"));
}

#[test]
fn a_grant_covers_one_kind_of_change_for_adults_until_it_is_revoked() {
    let home = Home::running();
    home.admit(7, "adult");
    home.admit(8, "child");
    let add = |member, title: &str| {
        home.send(member, json!({"text": "x"}), [call("task_add", json!({"title": title})), say("")]).remove(0)
    };
    assert_eq!(add(7, "Adult's").labels(), ["Approve", "Deny"]);
    home.tap(&add(OWNER, "First"), "Always allow");
    assert_eq!(add(7, "Second").labels(), ["Undo"]);
    assert!(!add(8, "Child's").labels().contains(&"Undo"));
    let removal = home.say("x", [call("task_change", json!({"task": "First", "remove": true})), say("")]);
    assert!(removal[0].labels().contains(&"Approve"));
    assert_eq!(tasks(&home), ["First", "Second"]);

    let listing = home.send(7, json!({"text": "/grants"}), []).remove(0);
    assert_eq!(home.tap_as(7, &listing, "Revoke adding tasks"), "Only an owner can do this.");
    home.tap(&home.say("/grants", [])[0], "Revoke adding tasks");
    assert!(add(OWNER, "Third").labels().contains(&"Approve"));
}

#[test]
fn a_tap_counts_only_from_an_adult_in_the_cards_own_chat_on_a_button_it_has() {
    let home = Home::running();
    home.admit(7, "adult");
    home.admit(8, "child");
    let card = task_card(&home, "Mine");
    assert_eq!(home.tap_as(7, &Shown { chat: 7, ..card.clone() }, "Approve"), "That button no longer works.");
    assert_eq!(home.tap_as(666, &Shown { chat: 666, ..card.clone() }, "Approve"), "");
    assert_eq!(home.tap_as(666, &card, "Approve"), "");
    assert_eq!(home.tap_as(8, &Shown { chat: 8, ..card }, "Approve"), "That button no longer works.");

    let mut adults =
        home.send(7, json!({"text": "x"}), [call("task_add", json!({"title": "Theirs"})), say("")]).remove(0);
    adults.buttons[0].1 = adults.buttons[0].1.replace("approve", "always");
    home.tap_as(7, &adults, "Approve");
    assert!(tasks(&home).is_empty() && home.strings("SELECT scope FROM grants").is_empty());
}

#[test]
fn only_what_the_member_has_said_since_corrects_a_card() {
    let mut home = Home::running();
    let event = |start| call("calendar_add", json!({"title": "Parents' evening", "start": start}));
    let first = home.forward("Come on the 10th", [event("10 january 6pm"), say("")]).remove(0);
    home.sent = home.sent.map(|sent| sent + 60);
    home.forward("Come on the 20th", [event("20 february 6pm"), say("")]);
    assert_eq!(home.now(&first).labels(), ["Approve", "Deny"]);
    home.forward("Again: come on the 10th", [event("10 january 6pm"), say("")]);
    assert!(!home.now(&first).labels().contains(&"Approve"));

    // Some models make one call a step.
    let bins = |due| call("task_add", json!({"title": "Bins", "due": due}));
    let cards = home.say("Bins on Monday and Thursday", [bins("monday"), bins("thursday"), bins("thursday"), say("")]);
    let waiting = cards.iter().map(|card| home.now(card)).filter(|card| card.labels().contains(&"Approve"));
    assert_eq!(waiting.map(|card| card.text.contains("Monday")).collect::<Vec<_>>(), [true, false]);
}
