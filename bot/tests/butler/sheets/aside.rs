//! What is done out of other chats' way: calls made ahead, files made later, and imports in batches.

use serde_json::{Value, json};

use super::{approve, rows};
use crate::home::{Home, OWNER};
use crate::stand_in::model::{calls, say};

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
