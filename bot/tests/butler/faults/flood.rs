//! Far more messages than a household sends, from outside it and from within.

use std::time::Instant;

use serde_json::{Value, json};

use crate::home::{GROUP, Home, OWNER, eventually, texts};
use crate::process;
use crate::stand_in::model::say;
use crate::stand_in::server::Response;

const FLOODER: i64 = 7;

fn with_flooder() -> Home {
    let home = Home::running();
    home.admit(FLOODER, "child");
    home.admit_group(GROUP);
    home
}

fn in_group(text: &str, topic: i64) -> Value {
    let (text, chat) = (format!("/ask {text}"), json!({"id": GROUP, "type": "supergroup"}));
    json!({"text": text, "chat": chat, "message_thread_id": topic, "is_topic_message": topic != 0})
}

fn flood(home: &Home, count: i64, fields: impl Fn(i64) -> Value) {
    home.telegram.deliver("message", (0..count).map(|number| home.message(FLOODER, fields(number))));
}

fn is_all_taken(home: &Home) {
    eventually("all to be confirmed", || home.telegram.state().pending.is_empty().then_some(()));
}

#[test]
fn strangers_get_nothing_and_leave_nothing() {
    let home = with_flooder();
    home.say("hello", []);
    let (memory, log, began) = (process::heap_kib(home.pid()), home.log().lines().count(), Instant::now());
    let stored = || home.path("butler.db-wal").metadata().unwrap().len();
    eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    let before = stored();
    for fields in [json!({"text": "hello"}), json!({"text": "/start 1234"}), in_group("hello", 3)] {
        home.telegram.deliver("message", (9_000..10_000).map(|stranger| home.message(stranger, fields.clone())));
    }
    let tap = json!({"id": "1", "from": {"id": 666}, "message": {"chat": {"id": GROUP}}, "data": "approve:1:0"});
    home.telegram.deliver("callback_query", vec![tap; 1_000]);
    is_all_taken(&home);
    assert_eq!(stored(), before);
    assert_eq!(texts(&home.say("still there?", [])), ["ok"]);
    let noticed = home.telegram.state().toasts.len() + home.log().lines().count() - log;
    assert!(noticed as u64 <= 10 * (1 + began.elapsed().as_secs() / 60), "{noticed} toasts and lines of the log");
    assert_eq!((home.telegram.state().shown.len(), home.model.calls()), (2, 2));
    assert!(process::heap_kib(home.pid()) - memory < 4_096);
}

#[test]
fn a_batch_too_large_to_read_is_taken_in_smaller_ones() {
    let home = Home::running();
    let link = json!({"type": "text_link", "offset": 0, "length": 1, "url": format!("http://a/{}", "a".repeat(2_000))});
    home.telegram.deliver("message", vec![home.message(666, json!({"text": "a", "entities": vec![link; 42]})); 100]);
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
}

#[test]
fn a_members_flood_is_kept_whole_and_worked_off_no_faster_than_it_can_be_answered() {
    let home = with_flooder();
    let memory = process::heap_kib(home.pid());
    flood(&home, 1_000, |number| json!({"text": format!("number {number}")}));
    home.post("hello");
    eventually("the other member's answer", || home.telegram.state().shown.iter().find(|s| s.chat == OWNER).cloned());
    eventually("a dozen answers", || (home.telegram.state().shown.len() > 12).then_some(()));
    let calls = home.model.calls();
    assert!(calls <= home.telegram.state().shown.len() + 21, "{calls} model calls");
    assert_eq!(home.sql::<i64>(&format!("SELECT count(*) FROM turns WHERE member = {FLOODER}")), [1_000]);
    assert!(process::heap_kib(home.pid()) - memory < 8_192);
}

#[test]
fn a_flood_in_the_group_lets_the_others_go_first() {
    let home = with_flooder();
    flood(&home, 300, |number| in_group(&format!("number {number}"), 0));
    home.telegram.deliver("message", [home.message(OWNER, in_group("my turn", 0))]);
    let is_mine = |request: &&Value| request["messages"].as_array().unwrap().last().unwrap()["content"] == "my turn";
    let prompt = eventually("the other member's turn", || home.model.state().requests.iter().find(is_mine).cloned());
    assert!(!prompt.to_string().contains("number 299"), "what has yet to be answered is no part of the history");
}

#[test]
fn one_member_has_only_a_few_model_calls_at_once() {
    let home = with_flooder();
    home.model.will(vec![Response::Hang; 4]);
    flood(&home, 50, |topic| in_group("hello", topic + 1));
    is_all_taken(&home);
    eventually("four calls", || (home.model.calls() >= 4).then_some(()));
    home.model.will([say("for the owner")]);
    home.post("hello");
    assert_eq!((home.sees("for the owner").chat, home.model.calls()), (OWNER, 5));
}

#[test]
fn second_thoughts_without_end_do_not_make_one_endless_turn() {
    let home = with_flooder();
    home.model.will(vec![Response::Hang; 20]);
    flood(&home, 400, |number| json!({"text": format!("no, {number}")}));
    is_all_taken(&home);
    let sizes = home.sql::<i64>("SELECT count(*) FROM entries WHERE message NOT NULL GROUP BY turn");
    assert!(sizes.iter().sum::<i64>() == 400 && sizes.iter().all(|size| *size < 250), "{sizes:?}");
}
