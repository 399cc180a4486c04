//! A home of each format that was ever released opens whole, and one of a later format is left alone.

pub mod family;
pub mod stored;

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use self::family::BEN;
use self::stored::{Stored, files, rows, strings, tables};
use crate::backup::{Shell, unzipped};
use crate::home::{Home, OWNER};
use crate::stand_in::model::{call, say};

const VERSIONS: &str = "SELECT feature || ' ' || version FROM versions ORDER BY feature";
/// The columns that a migration has dropped on purpose.
const DROPPED: [(&str, &str); 1] = [("calendars", "told")];

fn current_versions() -> Vec<String> {
    Home::running().strings(VERSIONS)
}

/// `BUTLER_OF_FORMAT` may name the `butler` of another release.
#[test]
#[ignore = "writes into the repository: make format-fixture"]
fn store_a_home_of_the_current_format() {
    let mut home = Home::new();
    home.program = std::env::var_os("BUTLER_OF_FORMAT").map_or(home.program.clone(), Into::into);
    family::live(&mut home);
    let all = Stored::all();
    if all.iter().all(|stored| strings(&stored.database(), VERSIONS) != home.strings(VERSIONS)) {
        // Whatever the date on which it is opened, the pending card has expired.
        home.strings("UPDATE cards SET expires = 1, body = json_set(body, '$.expires', 1) WHERE state = 'pending'");
        Stored::numbered(all.len() + 1).write(&home);
    }
}

#[test]
fn the_current_format_has_a_stored_home() {
    let stored = strings(&Stored::newest().database(), VERSIONS);
    assert_eq!(stored, current_versions(), "a migration makes a new format: run `make format-fixture`");
}

#[test]
fn no_stored_home_holds_a_secret() {
    for (name, bytes) in Stored::all().iter().flat_map(|stored| files(&stored.0)) {
        assert!(!String::from_utf8(bytes).unwrap().contains("SECRET"), "{name}");
    }
}

#[test]
fn each_format_is_backed_up_as_it_was_and_upgraded_row_for_row() {
    let (current, fresh) = (current_versions(), Home::running());
    assert!(!fresh.path("backups").exists());
    let schema = "SELECT name || coalesce(sql, '') FROM sqlite_schema ORDER BY name";
    for stored in Stored::all() {
        let (home, before) = (stored.home(), stored.database());
        assert!(home.run(&["agenda"], "").0);
        assert_eq!(home.strings(VERSIONS), current);
        assert_eq!(home.strings(schema), fresh.strings(schema), "a released script was edited");
        assert_eq!(home.strings("SELECT \"table\" FROM pragma_foreign_key_check"), [""; 0]);
        assert_eq!(home.strings("PRAGMA integrity_check"), ["ok"]);
        assert_eq!(fs::read_to_string(home.path("audit.jsonl")).unwrap(), stored.text("home/audit.jsonl"));
        let (after, shape) = (Connection::open(home.path("butler.db")).unwrap(), stored.database());
        for (table, column) in
            DROPPED.into_iter().filter(|(table, column)| before.column_exists(None, *table, *column).unwrap())
        {
            shape.execute_batch(&format!("ALTER TABLE {table} DROP COLUMN {column}")).unwrap();
        }
        for table in tables(&before).iter().filter(|table| *table != "versions") {
            assert_eq!(rows(&after, table, &shape), rows(&before, table, &shape), "{table}");
        }

        let backups: Vec<_> = fs::read_dir(home.path("backups")).into_iter().flatten().flatten().collect();
        assert_eq!(backups.len(), usize::from(strings(&before, VERSIONS) != current));
        for backup in backups {
            fs::write(home.path("kept.db"), &unzipped(&backup.path())["butler.db"]).unwrap();
            let kept = Connection::open(home.path("kept.db")).unwrap();
            tables(&before)
                .iter()
                .for_each(|table| assert_eq!(rows(&kept, table, &kept), rows(&before, table, &before)));
        }
    }
}

#[test]
fn each_format_carries_on_in_the_chat() {
    for stored in Stored::all() {
        let mut home = stored.home();
        home.start();
        carries_on(&home);
    }
}

/// What a home that [`family::live`] left must be able to do.
pub fn carries_on(home: &Home) {
    assert_eq!(home.sees("The shop shuts at six.").chat, OWNER);
    home.after(|| ());
    assert!(home.telegram.state().shown.iter().any(|shown| shown.chat == BEN && shown.text == "ok"));
    assert!(format!("{:?}", home.model.state().requests).contains("Is it going to rain?"));

    let renewed = home.tap(&home.tap(&home.sees("Fix the gate"), "Approve"), "Renew");
    home.tap(&renewed, "Approve");
    assert_eq!(home.strings("SELECT title FROM tasks ORDER BY id"), ["Bins", "Fix the gate"]);
    home.tap(&home.sees("Add event: Dentist"), "Undo");
    let agenda = home.run(&["agenda", "--from", "2030-01-05", "--to", "2030-01-20"], "").1;
    assert_eq!((agenda.matches("Swimming").count(), agenda.contains("Dentist")), (2, false), "{agenda}");
    home.tap(&home.sees("car/oil.txt"), "Undo");
    assert!(!home.path("files/car/oil.txt").exists());
    assert!(home.tap(&home.sees("☐ Käse"), "☐ Käse").labels().contains(&"✅ Käse"));

    home.say("What about cashews?", [call("recall", json!({"words": "tyres"})), say("")]);
    assert!(home.model.result().contains("Write down the tyres"));
    let prompt = home.model.saw();
    assert!(prompt.contains("allergic to cashews") && prompt.contains("Tidying up") && !prompt.contains("quarry"));
    // The grant holds, and the file is still the household's own, so there is no card.
    let add = call("list_add", json!({"list": "shopping", "items": ["tyres"]}));
    let shown = home.say("Buy those", [call("file_read", json!({"path": "car/tyres.txt"})), add, say("")]);
    assert!(home.model.saw().contains("205/55 R16"));
    assert_eq!(shown[0].labels(), ["Undo"]);
    assert!(home.say("/reminders", [])[0].text.contains("Renew passports"));
    assert!(home.say("/jobs", [])[0].text.contains("Plan the week"));
    home.say("Costs?", [call("sheet_query", json!({"sheet": "expenses"})), say("")]);
    assert!(home.model.result().contains("42.50"));
}

#[test]
fn a_newer_database_is_refused_by_every_command_and_keeps_every_byte() {
    for (later, was_killed) in [
        ("UPDATE versions SET version = version + 1 WHERE feature = 'core'", false),
        ("UPDATE versions SET version = version + 1 WHERE feature = 'memory'", true),
        ("INSERT INTO versions VALUES ('pets', 1)", true),
        ("INSERT INTO versions VALUES ('pets', 1); DELETE FROM versions WHERE feature = 'alerts'", false),
        ("PRAGMA user_version = 2; PRAGMA journal_mode = DELETE", false),
    ] {
        let (home, shell) = (Stored::newest().home(), Shell::new());
        assert!(home.run(&["agenda"], "").0);
        let database = Connection::open(home.path("butler.db")).unwrap();
        database.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, was_killed).unwrap();
        database.execute_batch(later).unwrap();
        drop(database);
        let state = || {
            let mut files = files(home.folder.path());
            files.retain(|name, _| !name.ends_with(".lock") && !name.ends_with("-shm"));
            files
        };
        let (before, out) = (state(), shell.path("out.csv").display().to_string());
        assert_eq!(before.contains_key("butler.db-wal"), was_killed);
        for command in
            ["run", "chat", "agenda", "report", "calendar export", "sheet export expenses", "backup", "export"]
        {
            let file = (command.contains("export") || command == "backup").then_some(&*out);
            let (worked, said) = home.run(&command.split(' ').chain(file).collect::<Vec<_>>(), "");
            assert!(!worked && said.contains("newer Butler"), "{later}: {command}: {said}");
            assert!(state() == before, "{later}: {command}");
        }
    }
}

#[test]
fn an_upgrade_does_not_begin_without_its_backup() {
    let home = Stored::numbered(1).home();
    fs::write(home.path("backups"), "in the way").unwrap();
    let before = fs::read(home.path("butler.db")).unwrap();
    let (worked, said) = home.run(&["run"], "");
    assert!(!worked && said.contains("cannot back up the database before its upgrade"), "{said}");
    assert!(fs::read(home.path("butler.db")).unwrap() == before);
}

#[test]
fn a_database_is_not_upgraded_under_an_older_butler_that_still_runs() {
    let (home, shell) = (Stored::numbered(1).home(), Shell::new());
    let (older, before) = (fs::File::create(home.path("run.lock")).unwrap(), home.strings(VERSIONS));
    older.lock().unwrap();
    let (worked, said) = home.run(&["agenda"], "");
    assert!(!worked && said.contains("restart it"), "{said}");
    shell.does(&home, &["backup", "b.zip"]);
    assert_eq!(home.strings(VERSIONS), before);
    older.unlock().unwrap();
    assert!(home.run(&["agenda"], "").0);
}
