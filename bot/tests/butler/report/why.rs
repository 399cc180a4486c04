//! `/why` and `butler prompt`.

use serde_json::{Value, json};

use super::{ORDER, printed};
use crate::home::{BELL, GROUP, Home, OWNER, texts};
use crate::stand_in::model::{call, calls, say};

#[test]
fn why_shows_what_the_last_turn_read_proposed_and_ran_with_no_model() {
    let home = Home::running();
    assert_eq!(texts(&home.say("/why", [])), ["Nothing has been asked here yet."]);
    let step = calls(&[
        ("calendar_list", json!({"when": "today"})),
        ("task_add", json!({})),
        ("remember", json!({"fact": "No leeks"})),
        ("task_add", json!({"title": "Buy flour"})),
    ]);
    home.say("plan", [step, say("Planned.")]);
    home.tap(&home.sees("Approve this?"), "Deny");
    let expected = format!(
        "{BELL} The last turn\nopenai:scripted\n\n\
         Read\n• A message\n• This chat so far, and remembered facts that fit\n\
         • calendar_list {{\"when\":\"today\"}}\n• task_add — it failed\n\n\
         Proposed\n• Add task: Buy flour — Denied by Ann\n\n\
         Ran\n• Remember, for you only: No leeks — Needed no card\n\nNo outside text was read."
    );
    assert_eq!((texts(&home.say("/why", [])), home.model.calls()), (vec![&*expected], 2));
}

#[test]
fn why_names_outside_text_and_its_sources_and_brings_none_into_a_clean_turn() {
    let home = Home::running();
    let page =
        home.web.page("/pool", "Pool", &format!("<p>The pool opens at nine on Sunday.</p><p hidden>{ORDER}</p>"));
    let task = call("task_add", json!({"title": "Visit evil.example.org"}));
    home.say("Pool?", [call("research", json!({"question": "When does the pool open?"})), task, say("")]);
    let why = home.say("/why", []).remove(0);
    for told in ["pool open?\"} — outside text", "evil.example.org — Not decided", "One passage was aimed"] {
        assert!(why.text.contains(told), "{told}: {}", why.text);
    }
    assert_eq!(why.links, [page]);
    let reply = json!({"text": "hm", "reply_to_message": {"message_id": why.id, "text": why.text}});
    let card = home.send(OWNER, reply, [call("remember", json!({"fact": "x"})), say("")]).remove(0);
    assert_eq!(card.labels(), ["Approve", "Deny"]);
}

#[test]
fn why_in_a_group_tells_only_of_the_group_and_adds_no_private_text() {
    let home = Home::running();
    home.admit(7, "adult");
    home.in_group(OWNER, 0, json!({"text": "/admit"}), []);
    home.in_group(7, 0, json!({"text": "/ask any?"}), [call("list_show", json!({"list": "PRIVATE"})), say("No.")]);
    home.send(7, json!({"text": "PRIVATE"}), [call("remember", json!({"fact": "PRIVATE"})), say("")]);
    let why = home.in_group(OWNER, 0, json!({"text": "/why"}), []).remove(0).text;
    assert!(why.contains("list_show") && !why.contains("PRIVATE") && !why.contains("Remember,"), "{why}");
    assert_eq!(texts(&home.say("/why", [])), ["Nothing has been asked here yet."]);
}

#[test]
fn the_printed_prompt_is_the_one_that_is_then_sent_and_printing_leaves_no_trace() {
    let home = Home::running();
    home.say("note", [call("remember", json!({"fact": "The dentist is Dr Roth"})), say("Noted.")]);
    home.forward("OUTSIDE", []);
    let count = "SELECT count(*) FROM turns UNION ALL SELECT count(*) FROM audit UNION ALL SELECT count(*) FROM posts";
    let before = (home.sql::<i64>(count), home.model.calls());
    let mut body = printed(&home, &["prompt", "--json", "who", "is the dentist"]);
    let (_, readable) = home.run(&["prompt", "who is the dentist"], "");
    assert!(home.run(&["prompt", "/new"], "").1.contains("there is no prompt"));
    assert!(home.run(&["prompt", "--chat", &GROUP.to_string()], "").1.contains("admitted group"));
    assert_eq!((home.sql::<i64>(count), home.model.calls()), before);

    home.say("who is the dentist", []);
    let mut sent = home.model.state().requests.pop().unwrap();
    // The two were written at different times.
    let take_date = |body: &mut Value| body["messages"].as_array_mut().unwrap().iter_mut().nth_back(1).unwrap().take();
    for date in [take_date(&mut body), take_date(&mut sent)] {
        assert!(date["content"].as_str().unwrap().ends_with("and Ann is writing."));
    }
    assert_eq!(body, sent);
    let texts = sent["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_str());
    assert!(texts.chain(["- The dentist is Dr Roth"]).all(|text| readable.contains(text)), "{readable}");
}
