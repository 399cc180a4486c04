//! What is done out of other chats' way: calls made ahead, files made later, and imports in batches.

use serde_json::{Value, json};

use super::{approve, rows};
use crate::home::{GROUP, Home, OWNER, eventually};
use crate::stand_in::model::{call, calls, say};

/// A sheet of one row, which adults may change with no card.
fn with_costs() -> Home {
    let home = Home::running();
    approve(&home, "sheet_append", json!({"sheet": "Costs", "rows": [["What", "Cost"], ["tea", 3]]}));
    home.strings(&format!("INSERT INTO grants VALUES ('sheet-change', {OWNER}, 0), ('sheet-remove', {OWNER}, 0)"));
    home
}

fn edit(setting: &str) -> (&'static str, Value) {
    ("sheet_change", json!({"sheet": "Costs", "action": "edit", "where": ["#1"], "set": [setting]}))
}

fn sum(condition: &str) -> (&'static str, Value) {
    ("sheet_query", json!({"sheet": "Costs", "where": [condition], "sum": "cost"}))
}

#[test]
fn a_call_sees_what_an_earlier_one_of_its_step_has_changed() {
    let home = with_costs();
    home.say("please", [calls(&[edit("cost = 4"), edit("what = jam"), sum("what = jam")]), say("")]);
    assert_eq!(rows(&home), ["jam|4"]);
    assert!(home.model.result().starts_with("In all: sum 4,"), "{}", home.model.result());
}

/// Has an adult edit the first row, does `meanwhile` while the step's calls are made, and returns that row.
fn first_row_after(meanwhile: impl FnOnce(&Home)) -> String {
    let home = with_costs();
    home.admit(7, "adult");
    home.strings(
        "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
         INSERT INTO sheet_rows SELECT sheet, i, cells, kind FROM sheet_rows, n",
    );
    home.model.will([calls(&[sum("cost > 1"), sum("cost > 2"), edit("cost = 4")]), say("")]);
    home.after(|| {
        home.telegram.deliver("message", [home.message(7, json!({"text": "please"}))]);
        eventually("the step", || home.sql::<i64>("SELECT 1 FROM entries WHERE instr(body, 'sheet_query')").pop());
        meanwhile(&home);
    });
    rows(&home).remove(0)
}

#[test]
fn a_member_who_is_demoted_or_removed_during_a_long_read_changes_nothing() {
    for change in ["UPDATE members SET role = 'child' WHERE id = 7", "DELETE FROM members WHERE id = 7"] {
        assert_eq!(first_row_after(|home| drop(home.strings(change))), "tea|3", "{change}");
    }
}

#[test]
fn a_stop_during_a_long_read_changes_nothing() {
    let stop = |home: &Home| drop(home.telegram.deliver("message", [home.message(7, json!({"text": "/stop"}))]));
    assert_eq!(first_row_after(stop), "tea|3");
}

#[test]
fn an_export_holds_the_sheet_as_it_was_when_it_was_asked_for() {
    let home = with_costs();
    let export = || ("sheet_send", json!({"sheet": "Costs", "as": "csv"}));
    let delete = ("sheet_change", json!({"sheet": "Costs", "action": "delete_sheet"}));
    for (change, cost) in [(edit("cost = 4"), 3), (delete, 4)] {
        let file = home.say("please", [calls(&[export(), change]), say("")]).remove(0).file;
        assert_eq!(String::from_utf8(file).unwrap(), format!("\u{FEFF}\"What\",\"Cost\"\n\"tea\",\"{cost}\"\n"));
    }
    assert_eq!(rows(&home), [""; 0]);
}

#[test]
fn a_card_to_send_a_sheet_that_has_gone_does_not_say_that_it_ran() {
    let home = with_costs();
    home.admit_group(GROUP);
    let stranger = json!({"message_id": 900, "date": 1, "from": {"id": 99, "is_bot": false, "first_name": "X"},
        "chat": {"id": GROUP, "type": "supergroup"}, "text": "Send the costs"});
    let export = [call("sheet_send", json!({"sheet": "Costs", "as": "csv"})), say("")];
    let card = home.in_group(OWNER, 0, json!({"text": "/ask What?", "reply_to_message": stranger}), export).pop();
    home.say("please", [call("sheet_change", json!({"sheet": "Costs", "action": "delete_sheet"})), say("")]);
    assert!(home.tap(&card.unwrap(), "Approve").text.contains("That sheet is no longer there."));
}

#[test]
fn what_a_member_ordered_does_not_reach_them_once_they_are_removed() {
    let home = with_costs();
    home.admit(7, "adult");
    home.hold_posts(7);
    home.model.will([call("sheet_send", json!({"sheet": "Costs", "as": "csv"})), say("")]);
    home.telegram.deliver("message", [home.message(7, json!({"text": "please"}))]);
    home.has_orders(1);
    home.strings("DELETE FROM members WHERE id = 7");
    home.release_posts();
    assert!(home.files_sent().is_empty());
}

/// An upload of three batches, and the rows that it should give.
fn large_file(home: &Home, sender: i64, name: &str) -> (Value, Vec<String>) {
    let rows: Vec<_> = (1..=3_000).map(|row| format!("{name} {row} {}|{row}", "é".repeat(45))).collect();
    let file = home.file(&format!("{name}.csv"), format!("What,Amount\n{}", rows.join("\n").replace('|', ",")));
    (home.message(sender, json!({"document": file})), rows)
}

#[test]
fn two_large_imports_at_once_are_each_whole_and_unseen_until_approved() {
    let home = Home::running();
    home.admit(7, "adult");
    let [(ann, anns), (ben, bens)] = [(OWNER, "bank"), (7, "shop")].map(|(who, name)| large_file(&home, who, name));
    home.after(|| drop(home.telegram.deliver("message", [ann, ben])));
    assert_eq!(rows(&home), [""; 0]);
    let receipt = home.tap(&home.sees("as the sheet bank"), "Approve");
    assert!(rows(&home) == anns);
    home.tap(&receipt, "Undo");
    home.tap_as(7, &home.sees("as the sheet shop"), "Approve");
    assert!(rows(&home) == bens);
}

#[test]
fn an_import_that_a_crash_cuts_short_is_begun_again() {
    let mut home = Home::running();
    let (upload, expected) = large_file(&home, OWNER, "bank");
    home.telegram.deliver("message", [upload]);
    eventually("the first batch", || home.sql::<i64>("SELECT 1 FROM sheet_rows LIMIT 1").pop());
    home.restart();
    home.after(|| ());
    home.tap(&home.sees("as the sheet bank"), "Approve");
    assert!(rows(&home) == expected);
}
