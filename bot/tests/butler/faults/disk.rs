//! A real file system that fills up: a small tmpfs, which holds the home and the log.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::process::Command;
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::home::{BELL, Home, OWNER, eventually};
use crate::process;
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

/// Long enough for each part of the butler to have tried again.
const A_WHILE: Duration = Duration::from_secs(7);

/// Runs this test again in namespaces of its own, where temporary folders are on the small disk.
fn on_a_small_disk(test: fn(Home)) {
    if env::var_os("BUTLER_TEST_SMALL_DISK").is_some() {
        return test(Home::new());
    }
    // Mounting takes the namespace's root, and the worker refuses to be root.
    let script = r#"mount -t tmpfs -o size=12m small "$TMPDIR" && exec unshare --map-user=1000 --map-group=1000 "$@""#;
    let (disk, mut unshare) = (TempDir::new().unwrap(), Command::new("unshare"));
    unshare.args(["--map-root-user", "--mount", "sh", "-c", script, "sh"]).arg(env::current_exe().unwrap());
    unshare.args(["--ignored", "--exact", thread::current().name().unwrap()]);
    let output = unshare.env("TMPDIR", disk.path()).env("BUTLER_TEST_SMALL_DISK", "1").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("1 passed"), "{said}");
}

/// Takes the last byte, and the rest of the log's last block.
fn fill(home: &Home) {
    for name in ["filler", "test.log"] {
        let mut file = File::options().create(true).append(true).open(home.path(name)).unwrap();
        assert_eq!(io::copy(&mut io::repeat(b'\n'), &mut file).unwrap_err().kind(), ErrorKind::StorageFull);
    }
}

fn make_room(home: &Home) {
    fs::remove_file(home.path("filler")).unwrap();
}

/// All but cards and notices. On a disk this small, the owner is also warned of it.
fn said(home: &Home) -> Vec<String> {
    home.after(|| ());
    home.telegram.state().shown.iter().map(|shown| shown.text.clone()).filter(|text| !text.starts_with(BELL)).collect()
}

#[track_caller]
fn bears_it_quietly(home: &Home) {
    let (processor, requests) = (process::processor_time(home.pid()), home.telegram.state().calls.len());
    sleep(A_WHILE);
    assert!(process::is_alive(home.pid()), "it died");
    assert!(process::processor_time(home.pid()) - processor < A_WHILE / 5, "it spins");
    assert!(home.telegram.state().calls.len() - requests < 25, "it hammers Telegram");
}

#[test]
#[ignore = "needs user namespaces: make faults"]
fn nothing_is_confirmed_that_was_not_stored_and_all_is_answered_once_there_is_room() {
    on_a_small_disk(|mut home| {
        home.sent = None;
        home.start();
        let card = home.say("task", [call("task_add", json!({"title": "Bins"})), say("")]).pop().unwrap();
        home.say("remind", [call("remind", json!({"text": "Tea", "when": "in 5 seconds"})), say("")]);
        fill(&home);
        home.model.will([say("one"), say("two")]);
        home.post("first");
        home.press(OWNER, &card, "Approve");
        home.post("second");
        bears_it_quietly(&home);
        assert_eq!((home.telegram.state().pending.len(), home.model.calls()), (3, 4));
        make_room(&home);
        home.sees("⏰ Tea");
        let mut said = said(&home);
        said.sort();
        assert_eq!(said, ["one", "two", "⏰ Tea"]);
        assert_eq!(home.strings("SELECT title FROM tasks"), ["Bins"]);
        let audit = fs::read_to_string(home.path("audit.jsonl")).unwrap();
        assert_eq!(audit.lines().collect::<Vec<_>>(), home.strings("SELECT line FROM audit ORDER BY seq"));
    });
}

#[test]
#[ignore = "needs user namespaces: make faults"]
fn work_that_was_under_way_is_not_done_again_and_again() {
    on_a_small_disk(|mut home| {
        home.start();
        home.web.page("/pool", "The pool", "<p>The pool opens at nine.</p>");
        home.model.will([call("research", json!({"question": "pool"})), say("At nine.")]);
        // Holding the site's lock keeps the search waiting until the disk is full.
        let site = home.web.state();
        home.post("pool?");
        home.sees("pool");
        fill(&home);
        drop(site);
        eventually("the fetch", || home.web.paths().contains(&"/pool".into()).then_some(()));
        bears_it_quietly(&home);
        make_room(&home);
        assert_eq!(home.sees("At nine.").links, [home.web.url("/pool")]);
        assert_eq!(home.web.paths().iter().filter(|path| *path == "/pool").count(), 1);
    });
}

#[test]
#[ignore = "needs user namespaces: make faults"]
fn a_send_that_cannot_be_recorded_is_not_repeated() {
    on_a_small_disk(|mut home| {
        home.start();
        home.sees("disk");
        home.after(|| ());
        let (sends, polls) = (home.telegram.calls("sendMessage").len(), || home.telegram.calls("getUpdates").len());
        eventually("a waiting poll", || (polls() > 1).then_some(()));
        home.telegram.state().down = Some(Response::json(502, json!({})));
        home.post("hello");
        eventually("the send", || (home.telegram.calls("sendMessage").len() > sends).then_some(()));
        fill(&home);
        home.telegram.state().down = None;
        eventually("the reply", || home.telegram.state().shown.iter().any(|shown| shown.text == "ok").then_some(()));
        bears_it_quietly(&home);
        make_room(&home);
        assert_eq!(said(&home), ["ok"]);
    });
}

#[test]
#[ignore = "needs user namespaces: make faults"]
fn a_start_on_a_full_disk_waits_for_room_and_can_be_stopped() {
    on_a_small_disk(|mut home| {
        home.start();
        home.say("hello", []);
        home.stop();
        fill(&home);
        home.post("again");
        home.launch();
        bears_it_quietly(&home);
        home.stop();
        home.launch();
        bears_it_quietly(&home);
        make_room(&home);
        assert_eq!(said(&home), ["ok", "ok"]);
    });
}

#[test]
#[ignore = "needs user namespaces: make faults"]
fn an_export_that_cannot_be_made_waits_for_room() {
    on_a_small_disk(|mut home| {
        home.start();
        home.sees("disk");
        let row = call("sheet_append", json!({"sheet": "Costs", "rows": [{"what": "tea"}]}));
        home.say("add", [row, say("")]);
        home.tap(&home.sees("Costs"), "Approve");
        home.hold_posts(OWNER);
        home.model.will([call("sheet_send", json!({"sheet": "Costs", "as": "xlsx"})), say("")]);
        home.post("send it");
        home.has_orders(1);
        // The post ahead of it is passed over, since on a full disk its sending could not be recorded.
        home.strings(
            "UPDATE posts SET shown = version WHERE id < (SELECT id FROM posts WHERE body ->> 'order' NOT NULL)",
        );
        fill(&home);
        home.release_posts();
        bears_it_quietly(&home);
        make_room(&home);
        assert!(matches!(&home.files_sent()[..], [file] if file.starts_with(b"PK")));
    });
}
