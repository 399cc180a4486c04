//! Live lists.

use serde_json::json;

use super::{command, propose};
use crate::home::{Home, OWNER};
use crate::stand_in::model::{call, say};

#[test]
fn two_people_shop_at_once_and_agree_when_both_tap_the_same_item() {
    let home = Home::running();
    home.admit(7, "child");
    let (ann, tom) = (command(&home, OWNER, "/add milk, eggs"), command(&home, 7, "/list"));
    assert_eq!(tom.text, "Shopping: 2 left\n☐ milk\n☐ eggs");
    home.tap(&ann, "☐ milk");
    home.tap_as(7, &tom, "☐ milk");
    for shown in [&ann, &tom] {
        assert_eq!(home.now(shown).labels(), ["✅ milk", "☐ eggs", "Clear 1 ticked"]);
    }
    home.tap_as(7, &home.now(&tom), "Clear 1 ticked");
    assert_eq!(home.now(&ann).text, "Shopping: 1 left\n☐ eggs");
    assert_eq!(home.model.calls(), 0);
}

#[test]
fn a_card_and_its_undo_reach_the_live_list_but_not_someone_who_has_left() {
    let home = Home::running();
    home.admit(7, "adult");
    home.admit(8, "adult");
    let (stays, leaves) = (command(&home, 7, "/list"), command(&home, 8, "/list"));
    home.strings("DELETE FROM members WHERE id = 8");
    let receipt = home.tap(&propose(&home, "list_add", json!({"list": "shopping", "items": ["tea"]})), "Approve");
    assert_eq!((home.now(&stays).labels(), home.now(&leaves).text), (vec!["☐ tea"], leaves.text));
    home.tap(&receipt, "Undo");
    assert!(home.now(&stays).text.starts_with("The list is empty"));
}

#[test]
fn adding_reads_items_as_people_type_them_and_doubles_nothing() {
    let home = Home::running();
    for typed in
        ["/add milk, 1,5 kg flour\n- jam (red, not green);", "/add Milk", "/add DIY: nails", "/add glue to diy"]
    {
        command(&home, OWNER, typed);
    }
    assert_eq!(
        home.strings("SELECT list || '/' || text FROM list_items ORDER BY id"),
        ["Shopping/milk", "Shopping/1,5 kg flour", "Shopping/jam (red, not green)", "DIY/nails", "DIY/glue"]
    );
    assert_eq!(home.telegram.state().shown.len(), 2, "one live message a list");
    assert_eq!(command(&home, OWNER, "/lists").labels(), ["DIY (2)", "Shopping (3)"]);
}

#[test]
fn a_long_list_pages_within_one_message() {
    let home = Home::running();
    let items: Vec<_> =
        (1..=25).map(|number| format!("{number} {}", "😀".repeat(if number < 25 { 140 } else { 0 }))).collect();
    let last = command(&home, OWNER, &format!("/add {}", items.join(", ")));
    assert_eq!(last.labels(), ["☐ 25", "‹ Back"]);
    let middle = home.tap(&last, "‹ Back");
    assert!(middle.text.ends_with("Page 2 of 3") && middle.buttons.len() == 14, "{middle:?}");
    assert_eq!(home.telegram.state().shown.len(), 1);
}

#[test]
fn a_list_that_outside_text_began_does_not_expose_those_who_add_to_it() {
    let home = Home::running();
    let add = |list: &str, item: &str| call("list_add", json!({"list": list, "items": [item]}));
    home.tap(&home.forward("Trip", [add("Shopping", "wellies"), say("")])[0], "Approve");
    home.tap(&command(&home, OWNER, "/add milk"), "☐ wellies");
    let shown =
        home.say("please", [add("shopping", "Wellies"), call("remember", json!({"fact": "Tom is 8"})), say("")]);
    assert_eq!(shown[1].labels(), ["Undo"], "the turn is still clean");
    assert_eq!(home.strings("SELECT list_kind || ' ' || kind FROM list_items ORDER BY id")[0], "outside outside");
    home.tap(&shown[0], "Approve");
    assert_eq!(home.strings("SELECT list_kind || ' ' || kind FROM list_items"), ["household household"; 2]);
}

#[test]
fn an_item_is_named_by_whole_words() {
    let home = Home::running();
    command(&home, OWNER, "/add shampoo, peanut butter, free-range eggs, tomato, 全脂牛奶");
    let remove = |item| json!({"list": "shopping", "action": "remove", "items": [item]});
    for absent in ["ham", "pea"] {
        home.say("please", [call("list_change", remove(absent))]);
        assert!(home.model.result().contains("No item matches"), "{absent}");
    }
    for (said, item) in [("egg", "free-range eggs"), ("Tomatoes", "tomato"), ("牛奶", "全脂牛奶")] {
        assert!(propose(&home, "list_change", remove(said)).text.contains(item), "{said}");
    }
}
