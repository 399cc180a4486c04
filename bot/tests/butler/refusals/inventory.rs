//! What is logged of a refusal, and how refusals are counted.

use std::fs;

use serde_json::{Value, json};

use super::{DENIED, replying, with_further_model};
use crate::home::{Home, OWNER};
use crate::report::{append, printed};
use crate::stand_in::model::{call, say};

#[test]
fn a_refusal_is_logged_with_its_trigger_butler_chat_and_model_and_no_words() {
    let home = Home::running();
    let answer = home.say("hello", []).remove(0);
    home.say("PRIVATE", [say("Request denied: PRIVATE")]);
    home.send(OWNER, replying(&answer, "PRIVATE"), [say(DENIED)]);
    home.upload("note.txt", "PRIVATE", [say(DENIED)]);
    home.forward("PRIVATE", [say(DENIED)]);
    let card = home.forward("Trip", [call("research", json!({"question": "When?"})), say("")]).remove(0);
    home.model.will([say(DENIED)]);
    home.tap(&card, "Approve");
    let logged = home.audit("refusal");
    let triggers: Vec<_> = logged.iter().map(|event| &event["trigger"]).collect();
    assert_eq!(triggers, ["message", "reply", "file", "forward", "approval"]);
    for event in &logged {
        assert_eq!(
            json!([event["butler"], event["chat"], event["model"]]),
            json!(["butler", OWNER, "openai:scripted"])
        );
    }
    assert!(!fs::read_to_string(home.path("audit.jsonl")).unwrap().contains("PRIVATE"));
}

#[test]
fn the_rate_is_by_family_and_words_are_shown_only_to_their_own_chat() {
    let (home, _fallback) = with_further_model(true);
    home.admit(7, "adult");
    home.in_group(OWNER, 0, json!({"text": "/admit"}), []);
    for _ in 0..3 {
        home.send(7, json!({"text": "THEIRS"}), [say(DENIED)]);
    }
    home.say("hello", []);
    home.tap(&home.say("OWN", [say(DENIED)])[0], "Retry");

    let inventory = printed(&home, &["refusals", "--json"]);
    let tally = |family: &Value| json!([family["family"], family["count"], family["messages"], family["rate"]]);
    let families: Vec<_> = inventory["families"].as_array().unwrap().iter().map(tally).collect();
    assert_eq!(families, [json!(["claude", 4, 5, 0.8]), json!(["gpt", 0, 1, 0.0])]);
    assert_eq!(inventory["events"][0]["words"], "OWN");

    let command = json!({"text": "/refusals"});
    for (text, expected) in [
        (inventory.to_string(), [true, false, false]),
        (home.run(&["refusals"], "").1, [true, false, true]),
        (home.say("/refusals", []).remove(0).text, [true, false, true]),
        (home.send(7, command.clone(), []).remove(0).text, [false, true, true]),
        (home.in_group(OWNER, 0, command, []).remove(0).text, [false, false, false]),
    ] {
        assert_eq!(["OWN", "THEIRS", "User7"].map(|word| text.contains(word)), expected, "{text}");
        assert!(text.starts_with('{') || text.contains("claude: 4 refused, of 5 messages (80.0%)"), "{text}");
    }
}

#[test]
fn a_burst_is_three_or_more_in_one_chat_each_within_five_minutes_of_the_last() {
    let home = Home::new();
    let minutes_ago = [(1, 90), (1, 86), (2, 85), (1, 82), (1, 78), (2, 77), (1, 60), (1, 59), (2, 58)];
    append(
        &home,
        minutes_ago.map(|(chat, minutes)| {
            (
                minutes,
                json!({"event": "refusal", "run": "turn-1", "chat": chat, "model": "openai:o3", "trigger": "message"}),
            )
        }),
    );
    let inventory = printed(&home, &["refusals", "--json"]);
    let [burst] = &inventory["bursts"].as_array().unwrap()[..] else { panic!("{inventory}") };
    assert_eq!(json!([inventory["count"], burst["count"], burst["chat"]]), json!([9, 4, 1]));
    assert!(home.run(&["refusals"], "").1.contains("4 within 12 min"));
}

#[test]
fn refusals_from_a_log_that_names_no_turns_model_do_not_swell_the_rate() {
    let home = Home::new();
    let events = [
        json!({"event": "refusal", "run": "turn-1", "chat": 1, "model": "openai:o3"}),
        json!({"event": "turn", "run": "turn-1", "member": 1, "state": "refused", "steps": 0, "exposed": false}),
        json!({"event": "turn", "run": "turn-2", "member": 1, "state": "done", "model": "openai:o3"}),
    ];
    append(&home, events.map(|event| (1, event)));
    let refusals = &printed(&home, &["report"])["refusals"];
    assert_eq!(json!([refusals["count"], refusals["messages"], refusals["rate"]]), json!([1, 1, 0.0]));
}
