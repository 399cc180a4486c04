//! The fifth promise: after `kill -9` at any point, nothing is lost and nothing is done twice.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

#[test]
fn a_message_in_flight_is_answered_once() {
    let mut home = Home::running();
    home.model.will([Response::Hang, say("pong")]);
    home.post("ping");
    eventually("the model call and the confirmation", || {
        (home.model.calls() == 1 && home.telegram.state().pending.is_empty()).then_some(())
    });
    home.restart();
    assert_eq!(texts(&home.after(|| ())), ["pong"]);
}

#[test]
fn posts_that_were_ordered_are_made_and_sent_once() {
    let mut home = Home::running();
    let row = call("sheet_append", json!({"sheet": "Costs", "rows": [{"what": "tea"}]}));
    home.tap(&home.say("add", [row, say("")])[0], "Approve");
    home.hold_posts(OWNER);
    home.model.will([call("sheet_send", json!({"sheet": "Costs", "as": "csv"})), say("")]);
    for (words, orders) in ["send it", "/report", "/refusals"].into_iter().zip(1..) {
        home.post(words);
        home.has_orders(orders);
    }
    home.kill();
    home.release_posts();
    home.start();
    let files: Vec<_> = home.files_sent().into_iter().map(|file| String::from_utf8(file).unwrap()).collect();
    assert!(matches!(&files[..], [sheet, report] if sheet.contains("\"tea\"") && report.contains("<h2>")), "{files:?}");
    assert_eq!(texts(&home.telegram.state().shown).iter().filter(|text| text.contains("Refusals in")).count(), 1);
}

#[test]
fn an_update_that_is_delivered_again_is_not_answered_twice() {
    let mut home = Home::running();
    let mut update = json!(null);
    home.after(|| update = home.post("ping"));
    home.kill();
    home.telegram.state().pending.push(update);
    home.start();
    home.after(|| ());
    assert_eq!((home.model.calls(), home.telegram.state().shown.len()), (1, 1));
}

#[test]
fn a_turn_continues_after_its_calls_have_run_and_does_not_run_them_again() {
    let mut home = Home::running();
    home.model.will([call("remember", json!({"fact": "once"})), Response::Hang]);
    home.post("note this");
    eventually("the second model call", || (home.model.calls() == 2).then_some(()));
    home.restart();
    home.sees("ok");
    assert_eq!(home.audit("ran").len(), 1);
    assert!(home.model.result().starts_with("Done"));
}

#[test]
fn research_that_was_under_way_is_done_again_and_answered() {
    let mut home = Home::running();
    home.web.list(home.web.route("/pool", Response::Hang));
    home.model.will([call("research", json!({"question": "pool"})), say("At nine.")]);
    home.post("pool?");
    eventually("the fetch", || home.web.paths().contains(&"/pool".into()).then_some(()));
    home.kill();
    home.web.route("/pool", Response::new(200, "text/plain", "The pool opens at nine."));
    home.start();
    assert_eq!(home.sees("At nine.").links, [home.web.url("/pool")]);
}

#[test]
fn a_reply_that_was_not_yet_sent_arrives() {
    let mut home = Home::running();
    home.telegram.state().mishaps.push_back(("sendMessage", Response::Hang));
    home.post("ping");
    eventually("the send", || home.telegram.calls("sendMessage").pop());
    home.restart();
    home.sees("ok");
    assert_eq!(home.model.calls(), 1);
}

#[test]
fn kills_around_a_tap_leave_each_change_done_exactly_once() {
    let mut home = Home::running();
    for round in 0..12 {
        let card = home.say("x", [call("task_add", json!({"title": format!("task {round}")})), say("")]).remove(0);
        home.press(OWNER, &card, "Approve");
        sleep(Duration::from_micros(round * 700));
        home.restart();
        home.after(|| ());
        assert!(home.now(&card).text.contains("approved by Ann"));
    }
    assert_eq!(
        home.strings("SELECT title FROM tasks ORDER BY id"),
        (0..12).map(|round| format!("task {round}")).collect::<Vec<_>>()
    );
    assert_eq!(home.audit("ran").len(), 12);
}

#[test]
fn an_audit_file_that_was_cut_short_catches_up_with_the_database() {
    let mut home = Home::running();
    home.say("note", [call("remember", json!({"fact": "a fact"}))]);
    home.kill();
    let whole = fs::read(home.path("audit.jsonl")).unwrap();
    fs::write(home.path("audit.jsonl"), &whole[..whole.len() / 2]).unwrap();
    home.start();
    assert_eq!(fs::read(home.path("audit.jsonl")).unwrap(), whole);
}
