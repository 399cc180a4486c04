//! The household's folder.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::home::{Home, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::telegram::Shown;

fn approve(home: &Home, tool: &str, arguments: Value) -> Shown {
    home.tap(&home.say("please", [call(tool, arguments), say("")])[0], "Approve")
}

fn read(home: &Home, arguments: Value) -> String {
    home.say("please", [call("file_read", arguments), say("Here.")]);
    home.model.result()
}

fn content(home: &Home, path: &str) -> Option<String> {
    fs::read_to_string(home.path("files").join(path)).ok()
}

#[test]
fn a_file_is_written_found_moved_sent_and_deleted_to_the_bin() {
    let home = Home::running();
    let card = home
        .say("x", [call("file_write", json!({"path": "car/notes.txt", "text": "Tyres\nÖlwechsel in May"})), say("")])
        .remove(0);
    assert!(
        card.text.ends_with("car/notes.txt:\nTyres\nÖlwechsel in May") && content(&home, "car/notes.txt").is_none()
    );
    home.tap(&card, "Approve");
    assert_eq!(read(&home, json!({"search": "olwechsel"})), "car/notes.txt: Ölwechsel in May");
    approve(&home, "file_change", json!({"action": "move", "path": "car/notes.txt", "to": "garage/"}));
    assert_eq!(read(&home, json!({"path": "garage/notes.txt"})), "Tyres\nÖlwechsel in May");
    let sent =
        home.say("send it", [call("file_change", json!({"action": "send", "path": "garage/notes.txt"})), say("")]);
    assert_eq!(sent[0].file, "Tyres\nÖlwechsel in May".as_bytes());
    let receipt = approve(&home, "file_change", json!({"action": "delete", "path": "garage/notes.txt"}));
    assert_eq!(read(&home, json!({})), "No file matches.");
    home.tap(&receipt, "Undo");
    assert!(content(&home, "garage/notes.txt").is_some());
}

#[test]
fn overwriting_loses_nothing_and_a_file_that_changed_since_is_left_alone() {
    let home = Home::running();
    fs::write(home.path("files/a.txt"), "by hand").unwrap();
    let receipt = approve(&home, "file_write", json!({"path": "a.txt", "text": "new"}));
    assert!(receipt.text.contains("goes to the bin") && content(&home, "a.txt").unwrap() == "new");
    home.tap(&receipt, "Undo");
    assert_eq!(content(&home, "a.txt").unwrap(), "by hand");

    let card = home.say("x", [call("file_write", json!({"path": "a.txt", "text": "newer"})), say("")]).remove(0);
    fs::write(home.path("files/a.txt"), "by hand, again").unwrap();
    assert!(home.tap(&card, "Approve").text.contains("changed in the meantime"));
    assert_eq!(content(&home, "a.txt").unwrap(), "by hand, again");
}

#[test]
fn a_file_that_the_gate_did_not_write_as_it_is_reads_as_outside_text() {
    let home = Home::running();
    approve(&home, "file_write", json!({"path": "a.txt", "text": "own"}));
    fs::write(home.path("files/a.txt"), "swapped").unwrap();
    assert!(read(&home, json!({"path": "a.txt"})).starts_with("<outside-text-"));
    assert!(read(&home, json!({})).starts_with("<outside-text-"));
}

#[test]
fn an_upload_is_saved_as_it_came_under_a_harmless_name_and_found_by_its_text() {
    let home = Home::running();
    let page = "<p>The boiler's warranty runs until 2034, and covers all parts.</p>";
    home.upload("../../butler.html", page, []);
    approve(&home, "file_change", json!({"action": "save_upload", "path": "house"}));
    assert_eq!(content(&home, "house/-..-butler.html").unwrap(), page);
    let found = read(&home, json!({"search": "warranty"}));
    assert!(found.starts_with("<outside-text-") && found.contains("until 2034") && !found.contains("<p>"), "{found}");
}

#[test]
fn no_path_or_link_leads_out_of_the_folder() {
    let home = Home::running();
    symlink(home.folder.path(), home.path("files/up")).unwrap();
    symlink("../identity/butler.md", home.path("files/link")).unwrap();
    let absolute = home.path("identity/butler.md").display().to_string();
    for path in ["../identity/butler.md", &absolute, "up/identity/butler.md", "link", "a/../../x", ".bin/x"] {
        let tries = [
            call("file_read", json!({"path": path})),
            call("file_write", json!({"path": path, "text": "x"})),
            call("file_change", json!({"action": "send", "path": path})),
            call("file_change", json!({"action": "delete", "path": path})),
        ];
        assert_eq!(home.say("try", tries).len(), 1, "{path}");
        assert_eq!(home.model.saw().matches("You are Butler").count(), 1, "{path}");
    }
}

#[test]
fn a_written_csv_file_holds_no_formula() {
    let home = Home::running();
    approve(&home, "file_write", json!({"path": "a.CSV", "text": "=1+1,-2.50,\"@home\"\n007;+A1"}));
    assert_eq!(content(&home, "a.CSV").unwrap(), "'=1+1,-2.50,\"'@home\"\n007;'+A1");
}

#[test]
fn a_second_upload_of_one_name_is_saved_beside_the_first() {
    let home = Home::running();
    for text in ["The first letter.", "The second letter."] {
        home.upload("letter.txt", text, []);
        approve(&home, "file_change", json!({"action": "save_upload", "path": "Dr. Lee/"}));
    }
    assert_eq!(content(&home, "Dr. Lee/letter.txt").unwrap(), "The first letter.");
    assert_eq!(content(&home, "Dr. Lee/letter 2.txt").unwrap(), "The second letter.");
}

#[test]
fn the_model_is_told_when_it_gets_only_the_start_of_a_document() {
    let home = Home::running();
    home.upload("long.txt", &*"The term begins soon. ".repeat(700), []);
    assert!(home.model.saw().contains("only the start of the file"));
}

#[test]
fn no_new_name_makes_formulas_of_a_files_text() {
    let home = Home::running();
    fs::write(home.path("files/sums.txt"), "\u{FEFF}=1+1").unwrap();
    fs::write(home.path("files/plain.txt"), "tea,-2.50").unwrap();
    fs::write(home.path("files/own.csv"), "=1+1").unwrap();
    home.upload("note.txt", "The total for the trip is below.\n=1+1", []);
    for (tool, arguments) in [
        ("file_change", json!({"action": "move", "path": "sums.txt", "to": "sums.CSV"})),
        ("file_change", json!({"action": "move", "path": "sums.txt", "to": "sums.tsv."})),
        ("file_change", json!({"action": "move", "path": "plain.txt", "to": "plain.slk"})),
        ("file_change", json!({"action": "save_upload", "path": "note.csv"})),
        ("file_write", json!({"path": "page.xls", "text": "<table><td>=1+1</td></table>"})),
    ] {
        assert_eq!(texts(&home.say("please", [call(tool, arguments.clone()), say("No.")])), ["No."], "{arguments}");
    }
    approve(&home, "file_change", json!({"action": "move", "path": "plain.txt", "to": "plain.csv"}));
    approve(&home, "file_change", json!({"action": "move", "path": "own.csv", "to": "old/"}));
    assert_eq!(["plain.csv", "old/own.csv"].map(|path| content(&home, path).unwrap()), ["tea,-2.50", "=1+1"]);
}

#[test]
fn a_card_says_which_upload_it_saves() {
    let home = Home::running();
    home.upload("letter.txt", "The first letter.", []);
    home.upload("letter.txt", "The second\nletter.", []);
    let receipt = approve(&home, "file_change", json!({"action": "save_upload", "path": "post"}));
    let about = "Unchanged, as it was sent here on Saturday 5 January 2030, 10:00 (1 KB)\nThe second letter.";
    assert!(receipt.text.ends_with(about), "{receipt:?}");
}
