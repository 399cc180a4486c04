//! Streaming, second thoughts, edits and replies.

use std::time::Duration;

use serde_json::json;

use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::model::{call, delta, say};
use crate::stand_in::server::Response;

fn slowly(pieces: &[&str], finish: bool) -> Response {
    let end = finish.then(|| json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
    Response::Events(
        pieces.iter().map(|piece| delta(json!({"content": piece}))).chain(end).collect(),
        Duration::from_millis(450),
    )
}

fn edit(home: &Home, id: &serde_json::Value, text: &str) {
    home.telegram.deliver("edited_message", [home.message(OWNER, json!({"message_id": id, "text": text}))]);
}

#[test]
fn a_reply_streams_at_most_once_a_second_with_no_live_link() {
    let home = Home::running();
    let pieces = [
        "See example.",
        "org/a and ",
        "[this](https://exa",
        "mple.org/b) ",
        "🛎 or ",
        "/stop ",
        "now ",
        "and ",
        "then.",
    ];
    let shown = home.say("go", [slowly(&pieces, true)]);
    assert_eq!(texts(&shown), ["See example.org/a and this (https://example.org/b)  or /stop now and then."]);
    let (times, drafts) = (home.telegram.calls("sendMessageDraft"), home.telegram.state().drafts.clone());
    assert!(
        drafts.len() >= 2
            && drafts
                .iter()
                .all(|draft| draft.text.starts_with("See") && draft.links.is_empty() && !draft.text.contains('🛎'))
    );
    assert!(times.windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::from_secs(1)));
}

#[test]
fn under_flood_control_drafts_are_dropped_and_the_reply_still_comes() {
    let home = Home::running();
    let flood = Response::json(
        429,
        json!({"ok": false, "error_code": 429, "description": "x", "parameters": {"retry_after": 240}}),
    );
    home.telegram.state().mishaps.push_back(("sendMessageDraft", flood));
    assert_eq!(texts(&home.say("go", [slowly(&["a "; 8], true)])), ["a a a a a a a a"]);
    assert_eq!(home.telegram.calls("sendMessageDraft").len(), 1);
}

#[test]
fn a_stream_that_breaks_off_is_asked_again_and_half_an_answer_is_never_sent() {
    let home = Home::running();
    assert_eq!(texts(&home.say("go", [slowly(&["Half an "], false), say("A whole answer.")])), ["A whole answer."]);
}

#[test]
fn a_correction_or_an_edit_mid_turn_gets_one_answer_that_takes_it_in() {
    let home = Home::running();
    for (round, by_editing) in [(0, false), (1, true)] {
        home.model.will([Response::Hang]);
        let sent = home.post("Dentist at 3");
        eventually("the model call", || (home.model.calls() == round * 2 + 1).then_some(()));
        let shown = home.after(|| {
            if by_editing {
                edit(&home, &sent["message"]["message_id"], "Dentist at 5")
            } else {
                drop(home.post("No, at 4"))
            }
        });
        assert_eq!(texts(&shown), ["ok"]);
        assert_eq!(home.model.prompt().pop().unwrap().1, if by_editing { "Dentist at 5" } else { "No, at 4" });
    }
}

#[test]
fn an_edit_of_the_newest_message_is_answered_and_of_an_older_one_only_noted() {
    let home = Home::running();
    let (old, new) =
        (home.post("first")["message"]["message_id"].clone(), home.post("second")["message"]["message_id"].clone());
    home.after(|| ());
    assert!(
        home.after(|| edit(&home, &old, "FIRST")).is_empty() && home.after(|| edit(&home, &new, "second")).is_empty()
    );
    assert_eq!(texts(&home.after(|| edit(&home, &new, "SECOND"))), ["ok"]);
    assert!(home.model.saw().contains("FIRST") && home.model.saw().contains("SECOND"));
}

#[test]
fn a_reply_to_an_old_message_brings_it_back_with_its_stored_kind() {
    let home = Home::running();
    let own = home.post("OWN WORDS");
    home.after(|| ());
    let origin = json!({"type": "hidden_user", "date": 1, "sender_user_name": "x"});
    let forward = home
        .telegram
        .deliver("message", [home.message(OWNER, json!({"text": "THEIRS", "forward_origin": origin}))])
        .remove(0);
    home.after(|| ());
    for (old, text, button) in [(own, "OWN WORDS", "Undo"), (forward, "THEIRS", "Approve")] {
        home.say("/new", []);
        let reply = json!({"text": "keep that", "reply_to_message": {"message_id": old["message"]["message_id"], "text": "not what was stored"}});
        let shown = home.send(OWNER, reply, [call("remember", json!({"fact": button})), say("")]);
        assert!(home.model.saw().contains(text) && shown[0].labels().contains(&button), "{shown:?}");
    }
}
