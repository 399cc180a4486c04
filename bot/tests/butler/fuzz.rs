//! The running butler under random callback data, and with random lines from its worker.

use std::fs;

use butler_fuzz::{Rng, check, damaged, damaged_json, one_of};
use serde_json::{Value, json};

use crate::home::{Home, OWNER, eventually};
use crate::research::with_false_worker;
use crate::stand_in::model::{call, say};
use crate::stand_in::telegram::Shown;

const ADULT: i64 = 7;
const STRANGER: i64 = 8;
const VERBS: [&str; 9] = ["approve", "always", "deny", "undo", "renew", "tick", "list-clear", "revoke", "invite"];

fn tokens(shown: &[Shown]) -> Vec<String> {
    shown.iter().flat_map(|shown| &shown.buttons).map(|(_, token)| token.clone()).collect()
}

/// A real token, a mixture of the parts of several, or a damaged one.
fn token(rng: &mut Rng, known: &[String]) -> String {
    let [real, other] = [(); 2].map(|()| rng.choice(known).unwrap());
    let mut parts: Vec<&str> = real.split(':').collect();
    let place = rng.usize(..parts.len());
    let (signed, padded) = (format!("+{}", parts[place]), format!("0{}", parts[place]));
    match rng.u8(..5) {
        0 => return damaged(rng, real),
        1 => parts[0] = one_of(rng, &VERBS),
        2 => parts[place] = other.split(':').nth(place).unwrap(),
        3 => parts[place] = one_of(rng, &["", "-1", "9223372036854775808", "1 OR 1", &signed, &padded]),
        _ => {}
    }
    parts.join(":")
}

#[test]
fn nothing_runs_from_data_that_is_not_a_live_button_of_that_chat() {
    let home = Home::running();
    home.admit(ADULT, "adult");
    let add = |item: &str| call("list_add", json!({"list": "shopping", "items": [item]}));
    let denied = home.say("Add salt", [add("salt")]).remove(0);
    home.tap(&denied, "Deny");
    let done = home.say("Add milk", [add("milk")]).remove(0);
    home.tap(&done, "Approve");
    home.say("/list", []);
    let pending = home.say("Dentist", [call("calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"}))]);
    let live = tokens(&home.telegram.state().shown);
    let known = [live.clone(), tokens(&[denied, done])].concat();
    let state = || {
        let events = ["tap", "approved", "denied", "undone", "granted", "ran"].map(|event| home.audit(event).len());
        (events, home.strings("SELECT id || version || body FROM posts"), home.model.calls())
    };
    let before = state();
    check(3, |rng| {
        let mut taps = Vec::new();
        for _ in 0..100 {
            // A live button counts from the owner in the owner's chat, and from no other of these.
            let (sender, chat) =
                one_of(rng, &[(OWNER, OWNER), (OWNER, OWNER), (ADULT, ADULT), (STRANGER, OWNER), (ADULT, OWNER)]);
            let data = token(rng, &known);
            let message = json!({"message_id": pending[0].id, "date": 0, "chat": {"id": chat}});
            let tap = json!({"id": "1", "from": {"id": sender, "first_name": "Ann"}, "message": message, "data": data});
            taps.extend((sender != OWNER || !live.contains(&data)).then_some(tap));
        }
        let toasts = home.telegram.state().toasts.len();
        home.after(|| drop(home.telegram.deliver("callback_query", taps.clone())));
        eventually("the answers", || (home.telegram.state().toasts.len() > toasts).then_some(()));
        assert!(state() == before, "{}", Value::from(taps));
    });
    assert!(home.tap(&pending[0], "Approve").text.contains("approved by Ann"));
}

#[test]
fn whatever_the_worker_writes_the_member_is_answered_and_only_a_source_is_a_link() {
    let (home, worker_does) = with_false_worker();
    let source = json!({"url": "https://example.org/pool", "title": "Pool at example.com"});
    // No request to resolve a name is among these, since the butler would ask this machine's resolver.
    let messages = [
        json!({"progress": {"reading": {"pages": 2}}}),
        json!({"ask": {"id": 1, "request": {"model": {"system": "s", "user": "u"}}}}),
        json!({"ask": {"id": 2, "request": {"search": {"query": "pool"}}}}),
        json!({"chunk": "text"}),
        json!({"failed": "see example.com or /stop"}),
        json!({"report": {"text": "At nine [1]", "sources": [source], "unread": [], "injections": []}}),
    ];
    worker_does(&format!("read job; cat '{}'", home.path("lines").display()));
    check(2, |rng| {
        let mut lines = String::new();
        for place in (0..rng.u8(..4)).map(|_| rng.usize(..5)).chain([5]).collect::<Vec<_>>() {
            lines += &if rng.bool() { damaged_json(rng, &messages[place]) } else { messages[place].to_string() };
            lines += one_of(rng, &["\n", "\n", "\n", "\n", "\r\n", ""]);
        }
        fs::write(home.path("lines"), &lines).unwrap();
        let shown = home.say("Pool?", [call("research", json!({"question": "Pool?"})), say("Done.")]);
        let (answer, research) = (shown.last().unwrap(), home.audit("research").pop().unwrap());
        assert!(answer.text.starts_with("Done."), "{lines:?} gave {shown:?}");
        assert_eq!(
            json!(shown.iter().flat_map(|shown| &shown.links).collect::<Vec<_>>()),
            research["sources"],
            "{lines:?}"
        );
    });
}
