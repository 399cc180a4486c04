//! Sheets, from a message or a file to the store, to Google and back.

mod aside;
mod everyday;
mod google;
mod imports;

use std::process::Command;

use serde_json::{Value, json};

use crate::home::Home;
use crate::stand_in::model::{call, say};
use crate::stand_in::telegram::Shown;

fn propose(home: &Home, tool: &str, arguments: Value) -> Shown {
    home.say("please", [call(tool, arguments), say("")]).remove(0)
}

fn approve(home: &Home, tool: &str, arguments: Value) -> Shown {
    home.tap(&propose(home, tool, arguments), "Approve")
}

/// What a card says below its heading.
fn body(card: &Shown) -> &str {
    card.text.split_once('\n').unwrap().1
}

/// What the model is told.
fn result(home: &Home, tool: &str, arguments: Value) -> String {
    home.say("please", [call(tool, arguments), say("")]);
    home.model.result()
}

fn rows(home: &Home) -> Vec<String> {
    home.strings(
        "SELECT replace(cells, char(31), '|') FROM sheet_rows JOIN sheets ON id = sheet WHERE binned IS NULL ORDER BY id, number",
    )
}

/// Imports `contents` as the file `name`, and returns whether that worked and all that was printed.
fn import(home: &Home, name: &str, contents: impl AsRef<[u8]>, options: &[&str]) -> (bool, String) {
    std::fs::write(home.path(name), contents).unwrap();
    home.run(&[&["sheet", "import", home.path(name).to_str().unwrap()], options].concat(), "")
}

/// Whether a query exposes the turn, which shows in a memory needing a card.
fn exposes(home: &Home, query: Value) -> bool {
    let fact = serde_json::json!({"fact": format!("Asked {query}")});
    home.say("please", [call("sheet_query", query), call("remember", fact), say("")])[0].labels().contains(&"Approve")
}

/// The text of a new key file.
pub fn service_account() -> String {
    let key = Command::new("openssl").args(["genpkey", "-algorithm", "RSA"]).output().expect("openssl is installed");
    json!({"client_email": "butler@service.example", "private_key": String::from_utf8(key.stdout).unwrap()}).to_string()
}
