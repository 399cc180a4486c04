//! Tasks, lists and memories, from a message to the store and back.

use serde_json::json;

use crate::home::{BELL, Home, OWNER, texts};
use crate::stand_in::model::{call, say};

fn approve(home: &Home, tool: &str, arguments: serde_json::Value) -> String {
    let card = home.say("please", [call(tool, arguments), say("")]).remove(0);
    home.tap(&card, "Approve").text.split_once('\n').unwrap().1.to_owned()
}

fn read(home: &Home, tool: &str, arguments: serde_json::Value) -> String {
    home.say("please", [call(tool, arguments)]);
    home.model.result()
}

#[test]
fn a_task_is_added_changed_completed_and_removed() {
    let home = Home::running();
    let added = approve(&home, "task_add", json!({"title": "Renew passport", "due": "friday"}));
    assert_eq!(added, "Add task: Renew passport, due Friday 11 January 2030");
    let changed = approve(&home, "task_change", json!({"task": "passport", "due": "tuesday at 3"}));
    assert_eq!(
        changed,
        "Change task: Renew passport, due Friday 11 January 2030\n→ Renew passport, due Tuesday 8 January 2030, 15:00"
    );
    assert_eq!(read(&home, "task_list", json!({})), "#1 Renew passport, due Tuesday 8 January 2030, 15:00");
    assert!(
        approve(&home, "task_change", json!({"task": "#1", "done": true})).starts_with("Mark done: Renew passport")
    );
    assert_eq!(read(&home, "task_list", json!({})), "There are none.");
    assert!(approve(&home, "task_change", json!({"task": "passport", "remove": true})).starts_with("Remove task"));
    assert!(read(&home, "task_list", json!({"done": true})).ends_with("#1 Renew passport, done by Ann"));
}

#[test]
fn a_list_is_filled_ticked_renamed_and_cleared() {
    let home = Home::running();
    let added = approve(&home, "list_add", json!({"list": "Shopping", "items": ["milk", "eggs", "Milk "]}));
    assert_eq!(added, "Add to Shopping: milk\nAdd to Shopping: eggs");
    assert!(read(&home, "list_add", json!({"list": "the shopping list", "items": ["MILK"]})).contains("already"));
    approve(&home, "list_change", json!({"list": "shopping", "action": "tick", "items": ["milk"]}));
    approve(&home, "list_change", json!({"list": "shopping", "action": "rename", "items": ["egg"], "to": "12 eggs"}));
    assert_eq!(read(&home, "list_show", json!({"list": "shopping"})), "- 12 eggs\n- milk (ticked off)");
    assert!(read(&home, "list_show", json!({"list": "groceries"})).contains("- Shopping (1 open)"));
    approve(&home, "list_change", json!({"list": "shopping", "action": "clear"}));
    assert_eq!(home.strings("SELECT text FROM list_items"), [""; 0]);
}

#[test]
fn a_fact_is_kept_at_once_recalled_later_and_can_be_undone() {
    let home = Home::running();
    let shown = home
        .say("Remember that Tom hates leeks", [call("remember", json!({"fact": "Tom hates leeks"})), say("Noted.")]);
    assert_eq!(texts(&shown), [&format!("{BELL} Done\nRemember, for you only: Tom hates leeks"), "Noted."]);
    home.say("/new", []);
    home.say("What shall I cook?", []);
    assert_eq!(home.model.prompt()[1], ("user".into(), "Facts that you keep:\n- Tom hates leeks".into()));
    assert!(home.tap(&shown[0], "Undo").text.starts_with(&format!("{BELL} Undone by Ann")));
    home.say("/new", []);
    home.say("What shall I cook?", []);
    assert!(!home.model.saw().contains("leeks"));
}

#[test]
fn forgetting_always_needs_a_card() {
    let home = Home::running();
    home.say("note", [call("remember", json!({"fact": "The plumber is Mr Jones"})), say("")]);
    let card = home.say("forget the plumber", [call("forget", json!({"fact": "plumber"})), say("")]).remove(0);
    assert_eq!((card.labels(), home.strings("SELECT fact FROM memories").len()), (vec!["Approve", "Deny"], 1));
    home.tap(&card, "Approve");
    assert_eq!(home.strings("SELECT fact FROM memories"), [""; 0]);
}

#[test]
fn a_private_memory_never_reaches_another_member() {
    let home = Home::running();
    home.admit(7, "adult");
    home.say("note", [call("remember", json!({"fact": "The present is a bicycle"})), say("")]);
    home.say("note", [call("remember", json!({"fact": "Bins go out on Monday", "shared": true})), say("")]);
    home.send(7, json!({"text": "What is the present? A bicyc?"}), [call("forget", json!({"fact": "#1"}))]);
    assert!(home.model.saw().contains("Bins go out") && !home.model.saw().contains("bicycle"));
    home.send(OWNER, json!({"text": "And?"}), []);
    assert!(home.model.saw().contains("- The present is a bicycle"));
}

#[test]
fn an_old_fact_is_recalled_by_its_words_among_thousands() {
    let home = Home::running();
    home.say("note", [call("remember", json!({"fact": "The café's wifi is on the fridge"})), say("")]);
    home.strings(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
         INSERT INTO memories SELECT NULL, 'Filler number ' || i, 'household', 4242, 0, '\"2030-01-05\"' FROM n",
    );
    home.say("/new", []);
    home.say("cafe \"wifi\" OR NEAR(*?", []);
    let facts = &home.model.prompt()[1].1;
    assert!(facts.contains("on the fridge") && facts.len() < 2_000, "{facts}");
}

#[test]
fn an_invented_year_is_refused_and_the_model_is_told_the_date() {
    let home = Home::running();
    let shown = home.say("Pay the rent on Tuesday", [call("task_add", json!({"title": "Rent", "due": "2023-03-14"}))]);
    assert!(home.model.result().contains("is in the past: it is now Saturday 5 January 2030, 10:00"));
    assert_eq!(texts(&shown), ["ok"]);
}
