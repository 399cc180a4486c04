//! Retry, and `/refused`.

use serde_json::json;

use super::{DENIED, replying, with_further_model};
use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

const MISSED: &str = "That looks like an attack, so no.";

#[test]
fn retry_goes_to_the_fallback_for_that_turn_alone_across_restarts() {
    let (mut home, fallback) = with_further_model(true);
    let refusal = home.say("TRIGGER", [say(DENIED)]).remove(0);
    assert_eq!(fallback.calls(), 0, "nothing goes to another provider without a tap");
    home.restart();
    fallback.will([call("task_list", json!({})), Response::Hang, say("Here you are.")]);
    home.press(OWNER, &refusal, "Retry");
    eventually("the second step", || (fallback.calls() == 2).then_some(()));
    home.restart();
    home.sees("Here you are.");
    assert_eq!((home.model.calls(), fallback.calls()), (1, 3));
    assert!(fallback.saw().contains("TRIGGER") && !fallback.saw().contains(DENIED));

    home.say("thanks", []);
    assert_eq!((home.model.calls(), fallback.calls()), (2, 3));
    assert!(home.model.saw().contains("Here you are."));
}

#[test]
fn retry_goes_round_the_fallbacks_and_past_one_that_is_down() {
    let (home, fallback) = with_further_model(true);
    fallback.will([say("Access denied"), Response::json(400, json!({}))]);
    home.tap(&home.say("TRIGGER", [say(DENIED)])[0], "Retry");
    home.model.will([say("I refuse."), say("Very well.")]);
    home.tap(&home.sees("Access denied"), "Retry");
    home.tap(&home.sees("I refuse."), "Retry");
    home.sees("Very well.");
    let refusers: Vec<_> = home.audit("refusal").iter().map(|event| event["model"].clone()).collect();
    assert_eq!(refusers, ["openai:claude-own", "openai:gpt-further", "openai:claude-own"]);
    assert_eq!(fallback.calls(), 2);
}

#[test]
fn without_a_fallback_retry_asks_the_same_model() {
    let (home, further) = with_further_model(false);
    let refusal = home.say("TRIGGER", [say(DENIED), say("Very well.")]).remove(0);
    assert_eq!(home.tap(&refusal, "Retry").labels(), [""; 0]);
    home.sees("Very well.");
    assert_eq!(further.calls(), 0);
}

#[test]
fn a_missed_refusal_is_marked_logged_left_out_and_retried() {
    let (home, fallback) = with_further_model(true);
    let missed = home.say("TRIGGER", [say(MISSED)]).remove(0);
    let marked = home.say("/refused it would not", []).remove(0);
    let [event] = home.audit("refusal").try_into().unwrap();
    assert_eq!((&event["model"], &event["markedBy"]), (&json!("openai:claude-own"), &json!(OWNER)));
    for again in [json!({"text": "/refused"}), replying(&missed, "/refused")] {
        assert_eq!(texts(&home.send(OWNER, again, [])), ["That is already counted as a refusal."]);
    }
    home.send(OWNER, replying(&missed, "?"), []);
    assert!(!home.model.saw().contains("TRIGGER") && !home.model.saw().contains(MISSED));

    home.tap(&marked, "Retry");
    assert_eq!(fallback.prompt().pop().unwrap().1, "TRIGGER");
    home.say("and then?", []);
    assert!(home.model.saw().contains("TRIGGER") && !home.model.saw().contains(MISSED));
    assert_eq!(home.sql::<i64>("SELECT count(*) FROM entry_words('attack')"), [0]);
}

#[test]
fn a_reply_marks_an_older_turn_by_its_answer_or_its_question() {
    let home = Home::running();
    assert!(home.say("/refused", [])[0].text.contains("no answer"));
    let first = home.say("FIRST", [say(MISSED)]).remove(0);
    let mut second = json!(null);
    home.after(|| second = home.post("SECOND")["message"].take());
    home.say("THIRD", []);
    home.strings("INSERT INTO summaries (chat, upto, kind, text) SELECT chat, 1, 'household', 'FIRST was refused' FROM turns LIMIT 1");
    home.send(OWNER, replying(&first, "/refused"), []);
    let marked = home.send(OWNER, json!({"text": "/refused", "reply_to_message": second}), []).remove(0);
    assert!(home.send(OWNER, replying(&marked, "/refused"), [])[0].text.contains("no answer"));
    home.say("?", []);
    let saw = home.model.saw();
    assert_eq!(["FIRST", "SECOND", "THIRD"].map(|word| saw.contains(word)), [false, false, true]);
}

#[test]
fn a_child_marks_only_their_own_turns() {
    let home = Home::running();
    home.admit(8, "child");
    home.in_group(OWNER, 0, json!({"text": "/admit"}), []);
    for (asker, told) in [(OWNER, "An adult has to decide this."), (8, "Counted as a refusal")] {
        home.in_group(asker, 0, json!({"text": "/ask why"}), [say(MISSED)]);
        assert!(home.in_group(8, 0, json!({"text": "/refused"}), [])[0].text.contains(told), "{told}");
    }
    assert_eq!(home.audit("refusal").len(), 1);
}

#[test]
fn a_turn_that_reaches_the_step_limit_still_shows_its_sources() {
    let home = Home::running();
    let page =
        home.web.page("/pool", "Town pool", "<p>The pool opens at nine on Sunday, and at seven on weekdays.</p>");
    let look_up = call("research", json!({"question": "When does the pool open?"}));
    let last = home.say("Pool?", [vec![look_up], vec![call("task_list", json!({})); 7]].concat()).pop().unwrap();
    assert!(last.text.contains("more steps") && last.links == [page], "{last:?}");
}
