//! Invitations, roles, children, and each member's language and zone.

use serde_json::json;

use crate::home::{BELL, Home, OWNER, eventually, texts};
use crate::stand_in::model::{call, say};

fn invitation(home: &Home, role: &str) -> String {
    eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    let shown = home.tap(&home.say("/invite", [])[0], role);
    format!("/start {}", shown.links[0].strip_prefix("https://t.me/test_butler_bot?start=").unwrap())
}

fn with_child() -> Home {
    let home = Home::running();
    home.admit(8, "child");
    home.say("/help", []);
    home
}

#[test]
fn an_invitation_admits_one_person_for_a_day_and_the_owner_hears_of_it() {
    let home = Home::running();
    let start = invitation(&home, "child");
    let shown = home.send(8, json!({"text": start}), []);
    assert!(shown.iter().any(|shown| shown.chat == OWNER && shown.text.contains("User8 has joined")));
    assert!(home.send(9, json!({"text": start}), []).is_empty());
    assert_eq!(texts(&home.send(8, json!({"text": "/invite adult"}), [])), ["Only an owner can do this."]);

    let late = invitation(&home, "adult");
    assert_eq!(home.sql::<bool>("SELECT expires - unixepoch() BETWEEN 86000 AND 86400 FROM invitations"), [true]);
    home.strings("UPDATE invitations SET expires = unixepoch()");
    assert!(home.send(9, json!({"text": late}), []).is_empty());
    assert_eq!(home.strings("SELECT id || role FROM members ORDER BY id"), ["8child", "4242owner"]);
}

#[test]
fn an_owner_re_roles_and_removes_but_the_last_owner_stays() {
    let home = with_child();
    let roster = home.say("/members", []).remove(0);
    assert!(roster.text.contains("• Ann, owner\n• User8, child"));
    let own = home.tap(&roster, "Ann");
    assert!(home.tap_as(OWNER, &own, "Make adult").contains("needs an owner"));
    let details = home.tap(&home.tap(&home.tap(&own, "Back"), "User8"), "Make adult");
    assert!(details.text.contains("Role: adult"));
    home.tap(&home.tap(&details, "Remove"), "Remove");
    assert!(home.send(8, json!({"text": "hello"}), []).is_empty());
    assert_eq!(home.strings("SELECT role FROM members"), ["owner"]);
}

#[test]
fn a_name_gives_no_authority() {
    let home = Home::running();
    let impostor = json!({"text": "hello", "from": {"id": 666, "first_name": "Ann", "username": "ann"}});
    assert!(home.send(666, impostor, []).is_empty());
}

#[test]
fn a_childs_card_goes_to_an_adult_and_the_child_hears_the_outcome() {
    let home = with_child();
    let mut shown = home.send(
        8,
        json!({"text": "sweets"}),
        [call("list_add", json!({"list": "shopping", "items": ["sweets"]})), say("")],
    );
    shown.sort_by_key(|shown| shown.chat);
    let [notice, card] = &shown[..] else { panic!("{shown:?}") };
    assert_eq!(
        (notice.text.as_str(), notice.buttons.len()),
        (format!("{BELL} Sent to Ann to decide\nAdd to shopping: sweets").as_str(), 0)
    );
    assert!(card.chat == OWNER && card.text.contains("Asked by User8") && card.labels() == ["Approve", "Deny"]);
    home.tap_as(8, &crate::stand_in::telegram::Shown { chat: 8, ..card.clone() }, "Approve");
    assert_eq!(home.strings("SELECT text FROM list_items"), [""; 0]);

    let heard = home.after(|| home.press(OWNER, card, "Approve"));
    assert_eq!(
        (heard[0].chat, heard[0].text.as_str()),
        (8, format!("{BELL} Done, approved by Ann\nAdd to shopping: sweets").as_str())
    );
    assert_eq!((&home.audit("ran")[0]["proposedBy"], &home.audit("ran")[0]["approvedBy"]), (&json!(8), &json!(OWNER)));
}

#[test]
fn an_owner_can_turn_a_childs_research_off() {
    let home = with_child();
    home.tap(&home.tap(&home.say("/members", [])[0], "User8"), "Turn research off");
    home.send(8, json!({"text": "look it up"}), [call("research", json!({"question": "anything"}))]);
    assert!(home.model.result().contains("turned research off") && home.web.paths().is_empty());
}

#[test]
fn each_member_has_their_own_name_language_and_zone() {
    let home = Home::running();
    home.admit(7, "adult");
    let german =
        json!({"text": "/me zone America/New_York", "from": {"id": 7, "first_name": "Jörg", "language_code": "de-AT"}});
    let profile = home.send(7, german, []).remove(0);
    let task = || [call("task_add", json!({"title": "Müll", "due": "tuesday 15:00"})), say("")];
    let card = home.send(7, json!({"text": "x"}), task()).remove(0);
    assert_eq!(card.text, format!("{BELL} Bestätigen?\nNeue Aufgabe: Müll, fällig am Dienstag, 8. Januar 2030, 15:00"));
    assert!(
        home.model.saw().contains("5 January 2030, 04:00, and Jörg is writing")
            && home.model.result().contains("Add task")
    );
    assert_eq!(home.tap_as(7, &card, "Ablehnen"), "Abgelehnt von Jörg");

    home.tap_as(7, &profile, "Español");
    home.send(7, json!({"text": "/me name Jorge"}), []);
    assert!(
        home.send(7, json!({"text": "x"}), task())[0].text.contains("martes 8 de enero de 2030")
            && home.model.saw().contains("Jorge is")
    );
    assert!(home.say("x", task())[0].text.contains("Approve this?"));
}

#[test]
fn a_childs_private_facts_never_go_to_an_adult_but_a_shared_one_does() {
    let home = with_child();
    let remember = |arguments| home.send(8, json!({"text": "x"}), [call("remember", arguments), say("")]);
    remember(json!({"fact": "PRIVATE one"}));
    let card = remember(json!({"fact": "PRIVATE two", "replaces": "one"})).remove(0);
    home.tap_as(8, &card, "Approve");
    let forward = json!({"text": "x", "forward_origin": {"type": "hidden_user"}});
    home.send(8, forward, [call("remember", json!({"fact": "PRIVATE three"})), call("forget", json!({"fact": "two"}))]);
    assert_eq!(home.strings("SELECT fact FROM memories"), ["PRIVATE two"]);

    remember(json!({"fact": "I need no homework", "shared": true}));
    home.tap(&home.sees("Asked by User8"), "Approve");
    home.say("hello", []);
    assert!(home.model.saw().contains("I need no homework (said by User8)"));
    assert!(home.telegram.state().shown.iter().all(|shown| shown.chat == 8 || !shown.text.contains("PRIVATE")));
}

#[test]
fn a_child_hears_when_a_card_cannot_be_delivered_and_the_next_goes_to_another_adult() {
    let home = with_child();
    home.admit(7, "adult");
    home.telegram.state().blocked.push(OWNER);
    let ask = || home.send(8, json!({"text": "x"}), [call("task_add", json!({"title": "Cinema"})), say("")]);
    assert!(ask().iter().any(|shown| shown.text.contains("did not reach Ann")));
    assert!(ask().iter().any(|shown| shown.chat == 7 && shown.labels().contains(&"Approve")));
    assert!(home.send(7, json!({"text": "yes"}), [])[0].labels().contains(&"Approve"));
}

#[test]
fn nothing_more_reaches_a_removed_member() {
    let home = Home::running();
    home.admit(7, "adult");
    home.telegram
        .state()
        .mishaps
        .extend(vec![("sendMessage", crate::stand_in::telegram::error(502, "Bad Gateway")); 4]);
    home.telegram.deliver("message", [home.message(7, json!({"text": "hello"}))]);
    eventually("the first try", || home.telegram.calls("sendMessage").pop());
    home.strings("DELETE FROM members WHERE id = 7");
    assert!(home.after(|| ()).is_empty());
    assert_eq!(home.strings("SELECT failure FROM posts"), ["no longer in the household"]);
}

#[test]
fn a_childs_own_reminder_never_goes_to_an_adult() {
    let home = Home::running();
    home.admit(7, "child");
    let child = |fields, tool, arguments| home.send(7, fields, [call(tool, arguments), say("")]);
    let (typed, cancel) = (json!({"text": "please"}), json!({"action": "cancel"}));
    child(typed.clone(), "remind", json!({"text": "Buy Mum's present", "when": "tomorrow"}));
    let forward =
        json!({"text": "Cancel it", "forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "X"}});
    child(forward.clone(), "reminder_change", cancel.clone());
    child(forward, "reminder_change", json!({"action": "move", "when": "monday"}));
    let card = child(typed, "reminder_change", cancel).remove(0);
    assert!(home.telegram.state().shown.iter().all(|shown| shown.chat == 7));
    home.tap_as(7, &card, "Approve");
    assert_eq!(home.sql::<i64>("SELECT count(due) FROM reminders"), [0]);
}

#[test]
fn a_childs_card_names_no_private_event_to_the_adult() {
    let home = Home::running();
    home.admit(7, "child");
    let event = |title| [call("calendar_add", json!({"title": title, "start": "tuesday 15:00"})), say("")];
    home.tap(&home.say("please", event("Counsellor"))[0], "Approve");
    let setting = json!({"name": "Mine", "kind": "household", "writable": false, "private_to": 7});
    home.strings(&format!("INSERT INTO calendars (id, source, setting) VALUES (2, 'mine', '{setting}')"));
    home.strings("UPDATE events SET calendar = 2");
    let card = home.send(7, json!({"text": "please"}), event("Football")).remove(0);
    assert!(card.chat == OWNER && card.text.contains("Busy (private)"), "{card:?}");
}
