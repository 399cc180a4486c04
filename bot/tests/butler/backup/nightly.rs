//! The nightly backup. A home whose owner joined long ago has missed last night's, and catches up after its start.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::Shell;
use crate::formats::stored::{files, put};
use crate::home::{Home, OWNER, eventually};

/// Stopped, with a backup of each of these names and ages in days.
fn lived_in(earlier: &[(&str, u64)]) -> Home {
    let mut home = Home::running();
    home.say("/add milk", []);
    home.kill();
    home.strings("UPDATE members SET joined = 1000");
    for (name, days) in earlier {
        let path = home.path("backups").join(name);
        put(&path, "earlier");
        File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
    home
}

/// Starts it, and waits for the step after the backup, which is to delete an old upload.
pub fn pass_the_night(home: &mut Home) {
    home.kill();
    home.strings("INSERT INTO turns (chat, number, state, sent) SELECT id, 0, 'done', 0 FROM chats LIMIT 1 ON CONFLICT DO NOTHING");
    home.strings(
        "INSERT INTO uploads (chat, turn, received, about) SELECT chat, id, 0, '{}' FROM turns WHERE number = 0",
    );
    home.start();
    eventually("the night's round", || home.sql::<i64>("SELECT 1 FROM uploads").is_empty().then_some(()));
}

fn backups(home: &Home) -> Vec<String> {
    files(&home.path("backups")).into_keys().collect()
}

#[test]
fn a_missed_night_is_caught_up_once_and_the_oldest_make_way() {
    let mut home = lived_in(&[
        ("before-upgrade-3.zip", 400),
        ("before-upgrade-9.zip", 120),
        ("mine.zip", 400),
        ("nightly-2001-01-01.zip", 101),
        ("nightly-2001-01-02.zip", 100),
        ("nightly-2001-01-03.zip", 99),
        ("nightly-2999-01-01.zip", 0),
        (".nightly-2001-01-04.zip.butler-draft/butler.db", 98),
    ]);
    home.settings("nightly_backups = 2");
    pass_the_night(&mut home);
    let mut names = backups(&home);
    let new = home.path("backups").join(names.remove(3));
    assert_eq!(names, ["before-upgrade-9.zip", "mine.zip", "nightly-2001-01-03.zip", "nightly-2999-01-01.zip"]);
    let (copy, made) = (Home::new(), fs::read(&new).unwrap());
    Shell::new().does(&copy, &["restore", new.to_str().unwrap()]);
    assert_eq!(copy.strings("SELECT text FROM list_items"), ["milk"]);
    pass_the_night(&mut home);
    assert!(fs::read(&new).unwrap() == made);
}

#[test]
fn a_new_home_takes_none_and_nor_does_one_that_has_switched_them_off() {
    let mut home = lived_in(&[]);
    home.env.insert("BUTLER_NIGHTLY_BACKUPS", "0".into());
    pass_the_night(&mut home);
    home.env.remove("BUTLER_NIGHTLY_BACKUPS");
    home.strings("UPDATE members SET joined = unixepoch() + 60");
    pass_the_night(&mut home);
    assert!(!home.path("backups").exists());
}

#[test]
fn a_failure_deletes_nothing_and_the_owner_is_told_once_and_when_it_is_over() {
    let mut home = lived_in(&[("nightly-2001-01-01.zip", 2), ("nightly-2001-01-02.zip", 1)]);
    home.settings("nightly_backups = 1");
    home.strings("CREATE TABLE damaged (n CHECK (n > 0))");
    let database = rusqlite::Connection::open(home.path("butler.db")).unwrap();
    database.execute_batch("PRAGMA ignore_check_constraints = ON; INSERT INTO damaged VALUES (0)").unwrap();
    for _ in 0..2 {
        pass_the_night(&mut home);
        home.after(|| ());
    }
    let told = home.sees("Nightly backup has a problem");
    assert!(told.chat == OWNER && told.text.contains("the database is damaged"), "{}", told.text);
    assert_eq!((home.audit("broken").len(), backups(&home).len()), (1, 2));

    database.execute_batch("DROP TABLE damaged").unwrap();
    pass_the_night(&mut home);
    home.sees("Nightly backup works again");
    assert_eq!(backups(&home).len(), 1);
}
