//! The log is append-only, and its file agrees with the database.

use std::fs;

use rusqlite::Connection;

use crate::home::Home;

#[test]
fn the_database_refuses_to_change_an_event() {
    let home = Home::running();
    home.say("hello", []);
    let db = Connection::open(home.path("butler.db")).unwrap();
    for sql in ["UPDATE audit SET line = '{}'", "DELETE FROM audit", "INSERT OR REPLACE INTO audit VALUES (1, '{}')"] {
        assert!(db.execute(sql, ()).unwrap_err().to_string().contains("append-only"), "{sql}");
    }
}

#[test]
fn a_file_that_tells_another_story_is_kept_aside_and_written_again() {
    let mut home = Home::running();
    home.say("hello", []);
    for tail in ["\0\0\0\0ned\"}\n", "{\"seq\":900,\"event\":\"turn\"}\n", "{\"seq\":1,\"event\":\"turn\"}\n"] {
        home.kill();
        let spoiled = fs::read_to_string(home.path("audit.jsonl")).unwrap() + tail;
        fs::write(home.path("audit.jsonl"), &spoiled).unwrap();
        home.start();
        home.say("hello", []);
        let stored = home.strings("SELECT line || char(10) FROM audit ORDER BY seq").concat();
        assert_eq!(fs::read_to_string(home.path("audit.jsonl")).unwrap(), stored);
        let mut files = fs::read_dir(home.folder.path()).unwrap().map(|file| file.unwrap().path());
        let is_log = |file: &std::path::Path| file.extension().is_some_and(|ending| ending == "jsonl");
        assert!(files.any(|file| is_log(&file) && fs::read_to_string(file).unwrap() == spoiled));
    }
}
