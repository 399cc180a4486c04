//! Recall, corrections, old conversations and summaries.

use serde_json::json;

use crate::home::{Home, OWNER, eventually};
use crate::stand_in::model::{call, calls, say};

fn remember(home: &Home, fact: &str) {
    home.say("note", [call("remember", json!({"fact": fact})), say("")]);
}

/// A long talk at the terminal, where nothing is paced.
fn talk(home: &Home, turns: usize) {
    let lines: String = (1..=turns).map(|number| format!("message {number} {}\n", "padding ".repeat(40))).collect();
    assert!(home.run(&["chat"], &lines).0);
}

#[test]
fn facts_are_found_across_accents_and_scripts() {
    let home = Home::running();
    let facts = ["Zoë trägt Größe 36", "Ο γιατρός είναι κλειστός", "我们的牙医是王医生", "Бабушка любит ёлки"];
    home.say("note", [calls(&facts.map(|fact| ("remember", json!({"fact": fact})))), say("")]);
    for (words, fact) in ["ZOE grosse", "γιατρος", "牙医电话是多少", "елки"].into_iter().zip(facts) {
        let found = home.say(&format!("/memory {words}"), []).remove(0);
        assert_eq!((found.text.contains(fact), found.labels()), (true, vec!["Forget 1"]), "{words}");
    }
}

#[test]
fn a_correction_replaces_the_old_fact() {
    let home = Home::running();
    remember(&home, "Tom wears size 30");
    let card = home
        .say("31 now", [call("remember", json!({"fact": "Tom wears size 31", "replaces": "size 30"})), say("")])
        .remove(0);
    assert!(card.text.ends_with("Forget: Tom wears size 30\nRemember, for you only: Tom wears size 31"));
    home.tap(&card, "Approve");
    assert_eq!(home.strings("SELECT fact FROM memories"), ["Tom wears size 31"]);
}

#[test]
fn memory_shows_author_date_and_origin_and_forgets_with_a_tap() {
    let home = Home::running();
    home.tap(
        &home.forward("Trip on Friday", [call("remember", json!({"fact": "A trip", "shared": true})), say("")])[0],
        "Approve",
    );
    let shelf = home.say("/memory", []).remove(0);
    assert!(shelf.text.ends_with("1. A trip\nHousehold, Ann, Saturday 5 January 2030, from outside text"), "{shelf:?}");
    assert!(home.tap(&shelf, "Forget 1").text.contains("Nothing is remembered"));
    assert_eq!(home.sql::<i64>("SELECT count(*) FROM memory_words('trip')"), [0]);
}

#[test]
fn old_conversations_are_searched_in_their_own_chat_only_and_expose_nothing() {
    let home = Home::running();
    home.admit(7, "adult");
    home.say("The boiler man is called Quentin", [say("Good to know.")]);
    home.forward("The boiler is OUTSIDE", [say("The boiler is TAINTED")]);
    home.say("/new", []);
    let search = || call("recall", json!({"words": "boilers"}));
    let shown = home.say("Who was it?", [search(), call("remember", json!({"fact": "x"}))]);
    assert!(
        home.model
            .saw()
            .contains("Saturday 5 January 2030:\\n  Member: The boiler man is called Quentin\\n  You: Good to know.")
    );
    assert!(
        shown[0].labels() == ["Undo"] && !home.model.saw().contains("OUTSIDE") && !home.model.saw().contains("TAINTED")
    );
    home.send(7, json!({"text": "Who was it?"}), [search()]);
    assert_eq!(home.model.result(), "Nothing matches.");
}

#[test]
fn a_long_chat_is_summarised_from_its_clean_text_only() {
    let home = Home::running();
    home.model.state().worker_says = Some("SUMMARY".into());
    home.forward("OUTSIDE", [say("TAINTED")]);
    let long = |number| home.message(OWNER, json!({"text": format!("message {number} {}", "padding ".repeat(300))}));
    home.after(|| drop(home.telegram.deliver("message", (1..=4).map(long))));
    eventually("the summary", || home.strings("SELECT text FROM summaries").pop());
    home.say("And now?", []);
    assert_eq!(home.model.prompt()[1], ("user".into(), "Earlier in this chat:\nSUMMARY".into()));
    let asked = home.model.state().worker_requests[0].to_string();
    assert!(asked.contains("Ann: message 1 ") && !asked.contains("OUTSIDE") && !asked.contains("TAINTED"));
    assert!(!home.model.saw().contains("message 1 ") && home.model.saw().contains("message 4 "));
}

#[test]
fn when_summaries_come_back_empty_the_prompt_stays_bounded_and_nothing_is_deleted() {
    let home = Home::new();
    home.model.state().worker_says = Some(String::new());
    talk(&home, 80);
    let prompt = home.model.saw();
    assert!(prompt.contains("message 70 ") && !prompt.contains("message 40 ") && prompt.contains("You are Butler"));
    assert_eq!(home.sql::<i64>("SELECT count(*) FROM entries WHERE kind = 'member'"), [80]);
    assert_eq!(home.strings("SELECT text FROM summaries"), [""; 0]);
}

#[test]
fn a_search_says_whose_fact_it_found() {
    let home = Home::running();
    home.admit(7, "adult");
    home.send(7, json!({"text": "note"}), [call("remember", json!({"fact": "I hate nuts", "shared": true}))]);
    home.say("Anything?", [call("recall", json!({"words": "nuts"}))]);
    assert_eq!(home.model.result(), "Fact #1: I hate nuts (said by User7)");
}

#[test]
fn private_facts_of_others_do_not_crowd_out_an_older_one() {
    let home = Home::running();
    remember(&home, "The dentist is Quentin");
    home.strings(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
         INSERT INTO memories SELECT NULL, 'hidden dentist ' || i, origin, 7, 1, day FROM memories, n",
    );
    home.strings("INSERT INTO memory_words (rowid, words) SELECT id, fact FROM memories WHERE author = 7");
    let found = home.say("/memory dentist", []).remove(0);
    assert_eq!((found.text.contains("Quentin"), found.labels()), (true, vec!["Forget 1"]));
}
