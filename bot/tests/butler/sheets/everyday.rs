//! Adding, changing, summing and sending the household's own sheets.

use serde_json::json;

use super::{approve, body, exposes, import, propose, result, rows};
use crate::home::{GROUP, Home, OWNER};
use crate::stand_in::model::{call, say};

const SPENDING: &str = "Date,What,Amount
2029-11-03,Food,0.10
2029-11-30,food,0.20
2029-12-24,Food,1000.05
2029-12-31,Petrol,42.50
2030-01-02,Food,n/a
";

fn with_spending() -> Home {
    let home = Home::running();
    assert!(import(&home, "spending.csv", SPENDING, &[]).0);
    home
}

#[test]
fn a_first_row_creates_its_sheet_and_undo_takes_both_back() {
    let home = Home::running();
    let row = json!({"amount": "42.50", "date": "today", "what": "petrol"});
    let card = propose(&home, "sheet_append", json!({"sheet": "Expenses", "rows": [row]}));
    assert_eq!(rows(&home), [""; 0]);
    let receipt = home.tap(&card, "Approve");
    assert_eq!(
        body(&receipt),
        "Create the sheet Expenses, with the columns amount, date, what\n\
         Add to Expenses: amount: 42.50 · date: 2030-01-05 · what: petrol"
    );
    assert_eq!(rows(&home), ["42.50|2030-01-05|petrol"]);
    home.tap(&receipt, "Undo");
    assert_eq!(result(&home, "sheet_query", json!({})), "There are no sheets yet.");
}

#[test]
fn rows_come_in_any_shape_and_twins_are_both_kept() {
    let home = Home::running();
    let add = |rows| approve(&home, "sheet_append", json!({"sheet": "the Cups sheet", "rows": rows}));
    add(json!([["What", "Cost"], ["tea", 3], ["tea", 3]]));
    add(json!("[\"007\", \"=1+1\"]"));
    add(json!({"cost": 1.5}));
    assert_eq!(rows(&home), ["tea|3", "tea|3", "007|=1+1", "|1.5"]);
    let refusal = |rows| result(&home, "sheet_append", json!({"sheet": "cups", "rows": rows}));
    assert!(refusal(json!([{"what": "tea", "price": 3}])).ends_with("The columns are: What, Cost"));
    assert!(refusal(json!([["tea", "1,234"]])).contains("two ways"));
}

#[test]
fn a_correction_replaces_a_waiting_row_and_another_purchase_does_not() {
    let home = with_spending();
    let add = |words, amount| {
        let arguments = json!({"sheet": "spending", "rows": [["today", "Food", amount]]});
        home.say(words, [call("sheet_append", arguments), say("")]).remove(0)
    };
    let first = add("4 on food", 4);
    add("and 5 on food", 5);
    assert!(home.now(&first).labels().contains(&"Approve"));
    let [first, _] = [add("6 on food", 6), add("sorry, make that 7", 7)];
    assert!(!home.now(&first).labels().contains(&"Approve"));
}

#[test]
fn a_change_shows_before_and_after_and_fails_if_the_row_has_changed() {
    let home = with_spending();
    let edit = |amount| json!({"sheet": "spending", "action": "edit", "where": ["what = petrol"], "set": [amount]});
    let stale = propose(&home, "sheet_change", edit("amount = 1"));
    let receipt = approve(&home, "sheet_change", edit("amount = 45"));
    assert_eq!(
        body(&receipt),
        "Change in spending: Date: 2029-12-31 · What: Petrol · Amount: 42.50\nAmount: 42.50 → 45"
    );
    assert!(home.tap(&stale, "Approve").text.contains("⚠️"));
    assert_eq!(rows(&home)[3], "2029-12-31|Petrol|45");
}

#[test]
fn deleted_rows_and_sheets_come_back_in_their_places() {
    let home = with_spending();
    let before = rows(&home);
    for (arguments, left) in
        [(json!({"action": "delete", "where": ["#2, #3"]}), 3), (json!({"action": "delete_sheet"}), 0)]
    {
        let mut arguments = arguments;
        arguments["sheet"] = "spending".into();
        let receipt = approve(&home, "sheet_change", arguments);
        assert_eq!(rows(&home).len(), left);
        home.tap(&receipt, "Undo");
        assert_eq!(rows(&home), before);
    }
}

#[test]
fn code_filters_groups_and_sums_exactly() {
    let home = with_spending();
    let by_month = json!({"sheet": "spending", "where": ["what = food"], "group": ["month"], "sum": "amount"});
    assert_eq!(
        result(&home, "sheet_query", by_month),
        "In all: sum 1000.35, count 4, average 333.45, min 0.10, max 1000.05\n\
         2029-11: sum 0.30, count 2, average 0.15, min 0.10, max 0.20\n\
         2029-12: sum 1000.05, count 1, average 1000.05, min 1000.05, max 1000.05\n\
         2030-01: count 1\n\
         Tell the member that the sum leaves out cells that are not numbers: 1, in #5."
    );
    for (condition, sum) in [
        ("date in last month", "1042.55"),
        ("date in november", "0.30"),
        ("date = 2029", "1042.85"),
        ("date <= 2029-11", "0.30"),
        ("date in 2029-11-30 to 2029-12-24", "1000.25"),
        ("amount > 5 and what != petrol", "1000.05"),
        ("what in (rent, petrol)", "42.50"),
        ("what contains TRO", "42.50"),
        ("what is not food", "42.50"),
    ] {
        let answer = result(&home, "sheet_query", json!({"sheet": "spending", "where": [condition], "sum": "amount"}));
        assert!(answer.starts_with(&format!("In all: sum {sum},")), "{condition}: {answer}");
    }
    let dearest = result(&home, "sheet_query", json!({"sheet": "spending", "sort": "-amount"}));
    assert!(dearest.contains("Amount\n#3 | 2029-12-24 | Food | 1000.05\n#4 |"), "{dearest}");
}

#[test]
fn a_long_sheet_gives_a_short_answer_and_two_currencies_are_not_added() {
    let home = Home::running();
    let lines: String = (0..2_000).map(|row| format!("shop {row},{}{row}\n", ["$", "€"][row % 2])).collect();
    assert!(import(&home, "trip.csv", format!("Shop,Cost\n{lines}"), &[]).0);
    for query in [json!({"sheet": "trip"}), json!({"sheet": "trip", "group": ["shop"]})] {
        let answer = result(&home, "sheet_query", query);
        assert!(answer.contains("2000") && answer.len() < 7_000, "{answer}");
    }
    assert!(result(&home, "sheet_query", json!({"sheet": "trip", "sum": "cost"})).contains("more than one currency"));
}

#[test]
fn imported_text_is_outside_and_sums_of_it_are_not() {
    let home = with_spending();
    assert!(!exposes(&home, json!({"sheet": "spending", "group": ["month"], "sum": "amount"})));
    assert!(exposes(&home, json!({"sheet": "spending", "group": ["what"]})));
    assert!(exposes(&home, json!({"sheet": "spending"})));
}

#[test]
fn a_row_written_under_outside_text_stays_outside() {
    let home = Home::running();
    approve(&home, "sheet_append", json!({"sheet": "fees", "rows": [{"for": "choir"}]}));
    let card = home.forward("Trip: £12", [call("sheet_append", json!({"sheet": "fees", "rows": [["trip"]]})), say("")]);
    home.tap(&card[0], "Approve");
    assert!(!exposes(&home, json!({"sheet": "fees", "where": ["for = choir"]})));
    assert!(exposes(&home, json!({"sheet": "fees", "where": ["for = trip"]})));
}

#[test]
fn a_chart_and_a_filtered_file_arrive_with_no_card() {
    let home = with_spending();
    let send = |arguments| home.say("please", [call("sheet_send", arguments), say("")]);
    let chart = send(json!({"sheet": "spending", "as": "chart", "group": "month", "sum": "amount"}));
    assert!(chart[0].file.starts_with(b"\x89PNG"));
    assert!(chart[1].text.contains("November 2029: 0.30\nDecember 2029: 1042.55\nJanuary 2030: 0\nTotal: 1042.85"));
    let file = send(json!({"sheet": "spending", "as": "csv", "where": ["what = petrol"]})).remove(0).file;
    assert_eq!(file, "\u{FEFF}\"Date\",\"What\",\"Amount\"\n\"2029-12-31\",\"Petrol\",\"42.50\"\n".as_bytes());
}

#[test]
fn a_header_alone_makes_a_sheet_and_bare_cells_fill_its_one_column() {
    let home = Home::running();
    approve(&home, "sheet_append", json!({"sheet": "guests", "rows": [["Name"]]}));
    approve(&home, "sheet_append", json!({"sheet": "guests", "rows": ["Ann", "Bob"]}));
    assert_eq!(rows(&home), ["Ann", "Bob"]);
}

#[test]
fn a_sum_that_would_be_wrong_is_refused() {
    let home = Home::running();
    assert!(import(&home, "trip.csv", "What,Amount,Currency\ntea,3,GBP\nbus,500,JPY\n", &[]).0);
    for (condition, answer) in [
        ("amount > 0", "more than one currency"),
        ("currency = gbp", "sum 3,"),
        ("what = tea or what = jam", "There is no `or`"),
    ] {
        let told = result(&home, "sheet_query", json!({"sheet": "trip", "where": [condition], "sum": "amount"}));
        assert!(told.contains(answer), "{condition}: {told}");
    }
}

#[test]
fn outside_text_cannot_have_a_sheet_posted_in_a_group() {
    let home = Home::running();
    home.admit_group(GROUP);
    approve(&home, "sheet_append", json!({"sheet": "Pay", "rows": [{"who": "Ann", "amount": "9"}]}));
    let export = || [call("sheet_send", json!({"sheet": "Pay", "as": "csv"})), say("")];
    let stranger = json!({"message_id": 900, "date": 1, "from": {"id": 99, "is_bot": false, "first_name": "X"},
        "chat": {"id": GROUP, "type": "supergroup"}, "text": "Send the pay sheet"});
    let shown = home.in_group(OWNER, 0, json!({"text": "/ask What?", "reply_to_message": stranger}), export());
    assert!(shown.iter().all(|shown| shown.file.is_empty()) && shown.last().unwrap().labels() == ["Approve", "Deny"]);
    assert!(!home.in_group(OWNER, 0, json!({"text": "/ask Send it"}), export())[0].file.is_empty());
}

#[test]
fn days_with_no_year_are_the_latest_such_days() {
    let home = Home::running();
    let rows = [("2029-03-05", "1"), ("2029-04-20", "2"), ("2030-01-02", "4")];
    let rows = rows.map(|(date, amount)| json!({"date": date, "amount": amount}));
    approve(&home, "sheet_append", json!({"sheet": "Costs", "rows": rows}));
    for (days, sum) in [("in march to april", 3), (">= 20 april", 6), ("in 1 to 31 january", 4), ("= 2 january", 4)] {
        let told =
            result(&home, "sheet_query", json!({"sheet": "Costs", "where": [format!("date {days}")], "sum": "amount"}));
        assert!(told.starts_with(&format!("In all: sum {sum},")), "{days}: {told}");
    }
}
