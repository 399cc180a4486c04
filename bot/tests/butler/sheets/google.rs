//! A Google sheet behind the same tools, against a stand-in that takes only what Google's API describes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{approve, exposes, propose, result, rows, service_account};
use crate::home::{Home, LOOPBACK, eventually};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::{Request, Response, serve};

const TAB: i64 = 7;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    requests: Vec<Update>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[expect(clippy::enum_variant_names, reason = "these are Google's names")]
enum Update {
    AppendCells { sheet_id: i64, rows: Vec<Row>, fields: String },
    UpdateCells { start: Place, rows: (Row,), fields: String },
    DeleteDimension { range: Span },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    values: Vec<Cell>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Cell {
    user_entered_value: Option<Entered>,
}

/// Google also has `formulaValue`, which must never be sent.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Entered {
    NumberValue(f64),
    StringValue(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Place {
    sheet_id: i64,
    row_index: usize,
    column_index: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Span {
    sheet_id: i64,
    dimension: String,
    start_index: usize,
    end_index: usize,
}

#[derive(Default)]
struct Tab {
    /// Numbers in the first column are formatted as dates.
    rows: Vec<Vec<Value>>,
    /// For the next writes: whether each is applied, and how it is answered.
    mishaps: VecDeque<(bool, Response)>,
    writes: usize,
}

impl Tab {
    fn answer(&mut self, request: &Request) -> Response {
        let is_signed = request.header("authorization") == "Bearer SECRET-access";
        match (&*request.method, request.url.path()) {
            ("POST", "/token") => Response::json(200, json!({"access_token": "SECRET-access", "expires_in": 3600})),
            ("GET", "/v4/spreadsheets/book-1") if is_signed && request.query("ranges") == "'Ann''s'" => {
                Response::json(200, self.grid())
            }
            ("POST", "/v4/spreadsheets/book-1:batchUpdate") if is_signed => {
                self.writes += 1;
                let done = Response::json(200, json!({"spreadsheetId": "book-1"}));
                let (applies, response) = self.mishaps.pop_front().unwrap_or((true, done));
                let Batch { requests } = serde_json::from_slice(&request.body).unwrap();
                requests.into_iter().filter(|_| applies).for_each(|update| self.apply(update));
                response
            }
            _ => Response::json(404, json!({})),
        }
    }

    fn grid(&self) -> Value {
        let cell = |(column, value): (usize, &Value)| match value {
            Value::Null => json!({}),
            Value::String(text) => json!({"effectiveValue": {"stringValue": text}, "formattedValue": text}),
            number => json!({
                "effectiveValue": {"numberValue": number},
                "formattedValue": "as the locale has it",
                "effectiveFormat": {"numberFormat": {"type": if column == 0 { "DATE" } else { "CURRENCY" }}},
            }),
        };
        let rows: Vec<_> = self
            .rows
            .iter()
            .map(|row| json!({"values": row.iter().enumerate().map(cell).collect::<Vec<_>>()}))
            .collect();
        json!({"sheets": [{"properties": {"sheetId": TAB}, "data": [{"rowData": rows}]}]})
    }

    fn apply(&mut self, update: Update) {
        let value = |cell: Cell| match cell.user_entered_value {
            Some(Entered::NumberValue(number)) => json!(number),
            Some(Entered::StringValue(text)) => json!(text),
            None => Value::Null,
        };
        match update {
            Update::AppendCells { sheet_id: TAB, rows, fields } if fields == "userEnteredValue" => {
                self.rows.extend(rows.into_iter().map(|row| row.values.into_iter().map(value).collect()));
            }
            Update::UpdateCells { start, rows: (row,), fields }
                if start.sheet_id == TAB && fields == "userEnteredValue" =>
            {
                for (cell, column) in row.values.into_iter().zip(start.column_index..) {
                    self.rows[start.row_index][column] = value(cell);
                }
            }
            Update::DeleteDimension { range } if range.sheet_id == TAB && range.dimension == "ROWS" => {
                self.rows.drain(range.start_index..range.end_index);
            }
            _ => panic!("Google would refuse that"),
        }
    }
}

struct Linked {
    home: Home,
    tab: Arc<Mutex<Tab>>,
}

impl Linked {
    fn new(household: bool) -> Self {
        let start = json!([["Date", "What", "Cost"], [], [47514, "Rent", 900.5]]);
        let tab = Arc::new(Mutex::new(Tab { rows: serde_json::from_value(start).unwrap(), ..Tab::default() }));
        let (mut home, served) = (Home::new(), tab.clone());
        let address = serve(LOOPBACK, move |request| served.lock().unwrap().answer(request));
        home.env.insert("BUTLER_GOOGLE_URL", format!("http://{address}"));
        std::fs::write(home.path("key.json"), service_account()).unwrap();
        home.settings(&format!(
            "[[sheet]]\nname = 'Budget'\ngoogle = 'https://docs.google.com/spreadsheets/d/book-1/edit#gid=7'\n\
             tab = \"Ann's\"\nkey_file = 'key.json'\nhousehold = {household}\nrefresh_seconds = 1"
        ));
        home.start();
        eventually("the copy", || (rows(&home) == ["2030-01-31|Rent|900.5"]).then_some(()));
        Self { home, tab }
    }

    fn tab(&self) -> MutexGuard<'_, Tab> {
        self.tab.lock().unwrap()
    }

    /// Google's rows below the header, once nothing waits to be sent.
    fn settled(&self) -> Value {
        eventually("an empty queue", || self.home.sql::<i64>("SELECT id FROM sheet_writes").is_empty().then_some(()));
        json!(self.tab().rows[2..])
    }
}

fn tea() -> Value {
    json!({"sheet": "budget", "rows": [["2030-02-01", "Tea", "3.50"]]})
}

#[test]
fn approved_rows_reach_google_as_text_and_numbers_and_undo_follows_them() {
    let linked = Linked::new(true);
    let card = propose(
        &linked.home,
        "sheet_append",
        json!({"sheet": "budget", "rows": [["", "=1+1", "42.50"], ["", "007", 1]]}),
    );
    assert_eq!(linked.tab().writes, 0);
    let receipt = linked.home.tap(&card, "Approve");
    assert_eq!(linked.settled(), json!([[47514, "Rent", 900.5], [null, "=1+1", 42.5], [null, "007", 1.0]]));
    assert_eq!(linked.tab().writes, 1);
    assert!(result(&linked.home, "sheet_query", json!({"sheet": "budget", "sum": "cost"})).contains("sum 944.00,"));
    linked.home.tap(&receipt, "Undo");
    assert_eq!(linked.settled(), json!([[47514, "Rent", 900.5]]));
}

#[test]
fn an_edit_finds_its_row_after_others_have_moved_it_and_touches_one_cell() {
    let linked = Linked::new(true);
    let card = propose(
        &linked.home,
        "sheet_change",
        json!({"sheet": "budget", "action": "edit", "where": "#1", "set": "cost = 950"}),
    );
    linked.tab().rows.insert(2, vec![json!(47500), json!("Gas"), json!(60)]);
    linked.home.tap(&card, "Approve");
    assert_eq!(linked.settled(), json!([[47500, "Gas", 60], [47514, "Rent", 950.0]]));
}

#[test]
fn a_write_whose_answer_was_lost_is_looked_for_and_never_sent_again() {
    let linked = Linked::new(true);
    linked.tab().mishaps.extend([(true, Response::HangUp), (false, Response::json(503, json!({})))]);
    let once = json!([[47514, "Rent", 900.5], ["2030-02-01", "Tea", 3.5]]);
    approve(&linked.home, "sheet_append", tea());
    assert_eq!(linked.settled(), once);
    assert!(linked.home.strings("SELECT body FROM posts WHERE body LIKE '%not confirmed%'").is_empty());
    approve(&linked.home, "sheet_append", tea());
    linked.home.sees("It was not sent again");
    assert_eq!((linked.settled(), linked.tab().writes), (once, 2));
    eventually("the copy to drop it", || (rows(&linked.home).len() == 2).then_some(()));
}

#[test]
fn a_write_arrives_once_through_a_busy_server_and_a_crash() {
    let mut linked = Linked::new(true);
    linked.tab().mishaps.extend([(false, Response::json(429, json!({}))), (true, Response::Hang)]);
    approve(&linked.home, "sheet_append", tea());
    eventually("the second try", || (linked.tab().writes == 2).then_some(()));
    linked.home.restart();
    assert_eq!((linked.settled().as_array().unwrap().len(), linked.tab().writes), (2, 2));
}

#[test]
fn a_refusal_is_reported_with_its_fix() {
    let linked = Linked::new(true);
    linked.tab().mishaps.push_back((false, Response::json(403, json!({}))));
    approve(&linked.home, "sheet_append", tea());
    linked.home.sees("share it with butler@service.example as an editor");
}

#[test]
fn a_sheet_is_outside_unless_declared_and_then_no_grant_covers_it() {
    let Linked { home, .. } = &Linked::new(false);
    assert!(exposes(home, json!({"sheet": "budget"})));
    assert_eq!(propose(home, "sheet_append", tea()).labels(), ["Approve", "Deny"]);
}

#[test]
fn outside_text_does_not_come_back_from_google_as_the_households() {
    let linked = Linked::new(true);
    let card = linked.home.forward("Tea, £3.50", [call("sheet_append", tea()), say("")]);
    linked.home.tap(&card[0], "Approve");
    linked.settled();
    linked.tab().rows[3][2] = json!(4);
    eventually("the refresh", || (rows(&linked.home)[1] == "2030-02-01|Tea|4").then_some(()));
    assert!(!exposes(&linked.home, json!({"sheet": "budget", "where": "what = rent"})));
    assert!(exposes(&linked.home, json!({"sheet": "budget", "where": "what = tea"})));
}
