//! How long conversations are kept.

use std::fs;

use serde_json::json;

use crate::backup::nightly::pass_the_night;
use crate::formats::family::{approve, ask};
use crate::formats::stored::Stored;
use crate::home::{Home, eventually};
use crate::stand_in::model::{call, say};

/// Leaves no stray copies of its own in the file.
fn change(home: &Home, sql: &str) {
    let database = rusqlite::Connection::open(home.path("butler.db")).unwrap();
    database.execute_batch(&format!("PRAGMA secure_delete = ON; {sql}")).unwrap();
}

/// Dates all that the home holds to long ago, and stops it.
fn age(home: &mut Home) {
    home.kill();
    change(home, "UPDATE turns SET sent = 1000");
    change(home, "UPDATE posts SET made = 1000");
    change(home, "UPDATE cards SET expires = 1000, body = json_set(body, '$.expires', 1000)");
}

/// Whether the bytes of the database or of its log hold `word`.
fn is_on_disk(home: &Home, word: &str) -> bool {
    let bytes = ["butler.db", "butler.db-wal"].map(|name| fs::read(home.path(name)).unwrap_or_default()).concat();
    regex::bytes::Regex::new(&format!("(?i){word}")).unwrap().is_match(&bytes)
}

fn keep_a_month(home: &mut Home, gone: &[&str]) {
    assert_eq!(gone.iter().find(|word| !is_on_disk(home, word)), None);
    home.kill();
    home.settings("keep_conversations_days = 30\nnightly_backups = 0");
    home.start();
    for word in gone {
        eventually(&format!("“{word}” to go"), || (!is_on_disk(home, word)).then_some(()));
    }
}

#[test]
fn by_default_nothing_that_was_said_is_deleted() {
    let mut home = Home::running();
    approve(&home, "Add it", "task_add", json!({"title": "Bake"}));
    age(&mut home);
    let counts =
        "SELECT count(*) FROM entries UNION ALL SELECT count(*) FROM posts UNION ALL SELECT count(*) FROM cards";
    let before: Vec<i64> = home.sql(counts);
    pass_the_night(&mut home);
    home.say("/help", []);
    assert!(home.sql::<i64>(counts).iter().zip(before).all(|(now, before)| *now >= before));
}

#[test]
fn what_is_old_leaves_the_disk_and_what_is_recent_stays() {
    let mut home = Home::running();
    home.say("Where is the xylograph?", [say("Under the quokka.")]);
    home.upload("letter.txt", "About the zeugma", [say("A letter.")]);
    change(&home, "INSERT INTO summaries (chat, upto, kind, text) VALUES (1, 1, 'household', 'We spoke of a wyvern')");
    for batch in
        ["turns (chat, number, state, sent) SELECT 1, -n, 'done', 0", "posts (chat, body, shown) SELECT 1, 'jabiru', 1"]
    {
        change(
            &home,
            &format!(
                "WITH RECURSIVE many (n) AS (VALUES (1) UNION SELECT n + 1 FROM many LIMIT 350) INSERT INTO {batch} FROM many"
            ),
        );
    }
    age(&mut home);
    home.start();
    home.sent = None;
    home.say("Where is the ladder?", [say("In the shed.")]);
    // The index keeps a word without the letters that it shares with the one before.
    keep_a_month(&mut home, &["ylograph", "uokka", "zeugma", "wyvern", "jabiru"]);

    assert_eq!(home.sql::<i64>("SELECT number FROM turns UNION ALL SELECT count(*) FROM posts"), [3, 1]);
    home.say("Look it up", [call("recall", json!({"words": "ladder xylograph"})), say("")]);
    assert!(home.model.result().contains("In the shed.") && !home.model.saw().contains("quokka"));
    assert_eq!(home.strings("PRAGMA integrity_check"), ["ok"]);

    // A later summary holds none of the turns that have gone, so it outlasts the next night.
    change(&home, "UPDATE summaries SET upto = 3, text = 'The ladder'");
    pass_the_night(&mut home);
    home.say("/help", []);
    assert_eq!(home.strings("SELECT text FROM summaries"), ["The ladder"]);
}

#[test]
fn cards_lists_reminders_and_jobs_outlive_the_conversations_that_made_them() {
    for stored in Stored::all() {
        let mut home = stored.home();
        home.start();
        home.after(|| ());
        ask(&home, "Nag me", "remind", json!({"text": "Pills", "when": "tomorrow 9am"}));
        home.kill();
        change(&home, "UPDATE reminders SET due = 1, nag = 1 WHERE text = 'Pills'");
        home.start();
        let pills = home.sees("⏰ Pills");
        home.after(|| ());
        age(&mut home);
        let log = fs::read(home.path("audit.jsonl")).unwrap();
        keep_a_month(&mut home, &["quarry", "needed from March", "Lentil", "384,000", "needs fixing"]);
        assert_eq!(home.strings("SELECT state FROM cards UNION ALL SELECT body FROM entries"), ["pending"]);
        assert!(fs::read(home.path("audit.jsonl")).unwrap().starts_with(&log));

        home.tap(&home.sees("Add event: Dentist"), "Undo");
        assert!(home.run(&["agenda", "--from", "2030-01-08"], "").1.contains("Dentist"));
        home.tap(&home.tap(&home.tap(&home.sees("Fix the gate"), "Approve"), "Renew"), "Approve");
        assert_eq!(home.strings("SELECT title FROM tasks ORDER BY id"), ["Bins", "Fix the gate"]);
        assert!(home.tap(&home.sees("☐ Käse"), "☐ Käse").labels().contains(&"✅ Käse"));
        assert!(home.tap(&pills, "Done").text.contains("Done by Ann"));
        home.kill();
        change(&home, "UPDATE reminders SET due = 1 WHERE text = 'Renew passports'");
        change(&home, "UPDATE jobs SET due = 1");
        home.model.will([say("The week is planned.")]);
        home.start();
        home.sees("⏰ Renew passports");
        home.sees("The week is planned.");
    }
}

#[test]
fn a_length_that_is_not_a_number_of_days_is_refused() {
    let mut home = Home::new();
    for days in ["0", "-1", "a month"] {
        home.env.insert("BUTLER_KEEP_CONVERSATIONS_DAYS", days.into());
        let (worked, said) = home.run(&["run"], "");
        assert!(!worked && said.contains("BUTLER_KEEP_CONVERSATIONS_DAYS must be"), "{said}");
    }
}
