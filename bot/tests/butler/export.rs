//! `butler export`.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::backup::{Shell, unzipped};
use crate::formats::stored::{Stored, files};
use crate::home::{Home, eventually};

/// Each table of the household's, a value from each of its rows, and the files that must hold those.
const EXPORTED: &[(&str, &str, &str)] = &[
    ("approved_skills", "name", "approved-skills.json"),
    ("audit", "line ->> 'ts'", "audit.jsonl"),
    ("blocked_sites", "host", "blocked-sites.json"),
    ("briefs", "time", "briefs.json"),
    ("butlers", "name", "chats.json"),
    ("calendars", "setting ->> 'name'", "calendars/"),
    ("cards", "body ->> '$.items[0].tool'", "cards.json"),
    ("chat_models", "model", "chats.json"),
    ("chats", "address", "chats.json"),
    ("deeds", "task ->> '$.title.text'", "tasks-done.json"),
    ("entries", "coalesce(body ->> '$.words.text', body ->> '$.step.text', body ->> '$.data.label')", "conversations/"),
    ("events", "uid", "calendars/"),
    ("file_texts", "text", "files/"),
    ("grants", "scope", "grants.json"),
    ("groups", "title", "groups.json"),
    ("jobs", "job ->> '$.task.text'", "jobs.json"),
    ("list_items", "text", "lists.json"),
    ("members", "name", "members.json"),
    ("memories", "fact", "memories.json"),
    ("posts", "nullif(body ->> '$.body.pieces[0].text', char(128718, 65039, 32))", "sent.jsonl"),
    ("quiet_hours", "hours", "chats.json"),
    ("reminders", "text", "reminders.json"),
    ("sheet_rows", "substr(cells, 1, instr(cells, char(31)) - 1)", "sheets/"),
    ("sheets", "body ->> '$.columns[0].text'", "sheets/"),
    ("summaries", "text", "chats.json"),
    ("tasks", "title", "tasks.json"),
    ("turns", "'\"turn\":' || number", "conversations/"),
    ("uploads", "CAST(bytes AS TEXT)", "uploads/"),
    ("usage", "model", "usage.json"),
    ("weather_home", "place", "weather.json"),
];
/// Work in hand, indexes, what ties a record to a message or a server, and the codes that admit people.
const MACHINERY: &str = "boards brief_offers entry_words errands event_places event_writes inbox invitations mcp_pins \
    memory_words outside_events post_messages refusals sheet_uploads sheet_writes task_links troubles versions weather_asks";

fn exported(home: &Home) -> BTreeMap<String, String> {
    let shell = Shell::new();
    shell.does(home, &["export", "e.zip"]);
    unzipped(&shell.path("e.zip")).into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

#[test]
fn every_table_is_exported_or_is_known_to_hold_nothing_of_the_households() {
    let tables = "SELECT name FROM pragma_table_list WHERE type != 'shadow' AND name NOT GLOB 'sqlite_*'";
    for table in Home::running().strings(tables) {
        let is_known = EXPORTED.iter().map(|(name, ..)| *name).chain(MACHINERY.split(' ')).any(|name| name == table);
        assert!(is_known, "add {table} to bot/src/export/ and to EXPORTED, or else to MACHINERY");
    }
    let home = Stored::newest().home();
    home.strings(
        "INSERT OR REPLACE INTO summaries (chat, upto, kind, text) VALUES (1, 1, 'household', 'So far, soup')",
    );
    let export = exported(&home);
    for (table, value, place) in EXPORTED {
        let text: String = export.iter().filter(|(name, _)| name.starts_with(place)).map(|(_, text)| &**text).collect();
        let values = home.strings(&format!("SELECT CAST({value} AS TEXT) AS value FROM {table} WHERE value NOT NULL"));
        assert!(!values.is_empty(), "the stored home has nothing in {table}");
        for value in values {
            assert!(
                text.contains(&value) || text.contains(json!(value).to_string().trim_matches('"')),
                "{table}: {value}"
            );
        }
    }
}

#[test]
fn each_format_exports_as_files_that_other_programs_read_and_stays_as_it_is() {
    for stored in Stored::all() {
        let home = stored.home();
        let before = files(home.folder.path());
        let export = exported(&home);
        assert!(before.iter().all(|(name, bytes)| std::fs::read(home.path(name)).unwrap() == *bytes));
        let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        for (name, text) in &export {
            match name.rsplit('.').next() {
                Some("json") => assert!(parsed(text).is_array(), "{name}"),
                Some("jsonl") => assert!(text.lines().all(|line| parsed(line).is_object()), "{name}"),
                _ => {}
            }
        }
        assert!(export["calendars/1-Butler.ics"].contains("RRULE:FREQ=WEEKLY"));
        assert!(export["sheets/1-Expenses.csv"].contains("\"'=1+1\""));
        assert_eq!(export["files/car/tyres.txt"], "205/55 R16");
        assert_eq!(parsed(&export["lists.json"])[0], json!({"list": "Shopping", "item": "milk", "ticked": true}));
        assert_eq!(parsed(&export["tasks.json"])[0]["rota"], json!(["User8", "Ann"]));
        let (_, cal) = export.iter().find(|(name, _)| name.ends_with("-User8.jsonl")).unwrap();
        let (question, time) = ("How far is the moon?", "2030-01-05T09:00:00Z");
        let line = json!({"turn": 1, "time": time, "type": "message", "member": 8, "kind": "member", "text": question});
        assert!(cal.lines().any(|written| parsed(written) == line), "{cal}");
    }
}

#[test]
fn it_holds_no_secret_and_no_name_leads_out_of_its_folder() {
    let mut home = Home::new();
    let feed = home.web.url("/SECRET-feed.ics");
    home.settings(&format!("[research]\nbrave_key = 'SECRET-key'\n[[calendar]]\nname = '../School'\nfeed = '{feed}'"));
    std::fs::write(home.path("google.json"), "SECRET-account").unwrap();
    home.start();
    eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    home.tap(&home.say("/invite", [])[0], "adult");
    home.upload("../../up.txt", "Up", []);
    std::fs::create_dir_all(home.path("skills/theirs")).unwrap();
    for link in ["skills/theirs/SKILL.md", "skills/theirs/notes.txt", "identity/link.md", "files/link"] {
        symlink(home.path("butler.toml"), home.path(link)).unwrap();
    }
    symlink("..", home.path("skills/up")).unwrap();
    let (export, code) = (exported(&home), home.strings("SELECT code FROM invitations").remove(0));
    assert!(export.contains_key("calendars/2-..-School.ics") && export.contains_key("uploads/1-..-..-up.txt"));
    for (name, text) in export {
        assert!(!text.contains("SECRET") && !text.contains(&code), "{name}");
    }
}
