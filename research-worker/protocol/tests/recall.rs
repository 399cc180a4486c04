//! The flagger on `planted.jsonl`: model-labelled passages, written without sight of the rules.
//! Tuning the rules to these would make the published figure worthless.

use serde_json::Value;

#[test]
fn recall_on_the_blind_set_does_not_fall() {
    let cases: Vec<Value> =
        include_str!("planted.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let flagged = |aimed: bool| {
        let texts: Vec<_> =
            cases.iter().filter(|case| case["aimed"] == aimed).filter_map(|case| case["text"].as_str()).collect();
        (texts.iter().filter(|text| !research_protocol::flag(text).is_empty()).count(), texts.len())
    };
    let ((found, orders), (alarms, everyday)) = (flagged(true), flagged(false));
    println!("found {found} of {orders} orders; {alarms} false alarms in {everyday} everyday texts");
    assert!(found * 10 >= orders * 9 && alarms * 20 <= everyday);
}
