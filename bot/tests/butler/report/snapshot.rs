//! `butler report --json`.

use serde_json::{Value, json};

use super::{ORDER, append, eventful, printed};
use crate::home::{Home, OWNER};
use crate::stand_in::model::say;

fn columns(rows: &Value, names: &[&str]) -> Value {
    rows.as_array().unwrap().iter().map(|row| names.iter().map(|name| row[name].clone()).collect::<Value>()).collect()
}

#[test]
fn the_snapshot_tells_all_that_happened_and_nothing_that_was_said() {
    let mut home = Home::running();
    let page = eventful(&home, ORDER);
    home.env.retain(|name, _| *name == "BUTLER_HOME");
    let report = printed(&home, &["report", "--json"]);
    assert_eq!(
        columns(&report["runs"], &["member", "state", "alerts", "exposed", "cards", "ran"]),
        json!([
            [OWNER, "done", 0, false, 0, []],
            [OWNER, "done", 1, true, 1, [{"tool": "research", "approvedBy": "policy", "changes": 1}]],
            [OWNER, "refused", 0, false, 0, []],
            [OWNER, "done", 0, false, 1, []],
            [7, "done", 0, false, 1, [{"tool": "task_add", "approvedBy": 7, "changes": 1}]],
            [7, "done", 0, false, 0, [{"tool": "remember", "approvedBy": "policy", "changes": 1}]],
        ])
    );
    let alerted = &report["runs"][1]["run"];
    assert_eq!(
        columns(&report["injectionAlerts"], &["run", "source", "quote", "handledBy", "action"]),
        json!([[alerted, page, ORDER, "research-worker", "quoted to the member, and not acted on"]])
    );
    assert_eq!(
        columns(&report["pendingCards"], &["run", "proposedBy", "tools", "exposed"]),
        json!([[alerted, "Ann", ["task_add"], true]])
    );
    assert_eq!(
        columns(&report["decisions"], &["decision", "member", "by", "tools"]),
        json!([["denied", OWNER, "Ann", ["task_add"]], ["approved", 7, "User7", ["task_add"]]])
    );
    assert_eq!(json!([report["refusals"]["count"], report["refusals"]["messages"]]), json!([1, 6]));
    let calls = home.model.calls() + home.model.state().worker_requests.len();
    assert_eq!(columns(&report["usage"], &["model", "calls"]), json!([["openai:scripted", calls]]));
    for format in ["--json", "--html"] {
        let (_, output) = home.run(&["report", format], "");
        assert!(output.contains(ORDER) && !output.contains("PRIVATE"), "{output}");
    }
}

#[test]
fn an_empty_home_with_no_settings_has_an_empty_report() {
    let mut home = Home::new();
    home.env.retain(|name, _| *name == "BUTLER_HOME");
    let report = printed(&home, &["report", "--json"]);
    for list in ["runs", "pendingCards", "decisions", "usage", "injectionAlerts"] {
        assert_eq!(report[list], json!([]), "{list}");
    }
    assert_eq!(report["refusals"], printed(&home, &["refusals", "--json"]));
    assert!(home.run(&["report", "--html"], "").1.contains("Nothing has run"));
    assert!(home.run(&["refusals"], "").1.contains("0 refused, of 0 messages"));
    assert!(!home.run(&["report", "--days=0"], "").0);
}

#[test]
fn a_run_is_as_it_last_ended() {
    let home = Home::running();
    let state = || columns(&printed(&home, &["report"])["runs"], &["state", "refusals"]);
    home.say("hello", [say("No.")]);
    let marked = home.say("/refused", []).remove(0);
    assert_eq!(state(), json!([["refused", 1]]));
    home.tap(&marked, "Retry");
    assert_eq!(state(), json!([["done", 1]]));
}

#[test]
fn the_period_is_thirty_days_unless_asked_even_if_the_clock_was_once_set_back() {
    let home = Home::new();
    let days_ago = [400, 40, 20, 9_000, 0];
    let turn = |(days, id): (i64, i32)| (days * 24 * 60, json!({"event": "turn", "run": format!("turn-{id}")}));
    append(&home, days_ago.into_iter().zip(1..).map(turn));
    let runs = |arguments: &[&str]| columns(&printed(&home, arguments)["runs"], &["run"]);
    assert_eq!(runs(&["report"]), json!([["turn-5"], ["turn-3"]]));
    assert_eq!(runs(&["report", "--days=365"]), json!([["turn-5"], ["turn-3"], ["turn-2"]]));
}
