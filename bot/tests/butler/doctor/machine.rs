use std::fs::{self, OpenOptions};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Report, chmod, contents, home};
use crate::home::Home;

/// Stopped, with all that it stored in butler.db itself.
fn used() -> Home {
    let mut home = home();
    home.start();
    home.say("hello", []);
    home.kill();
    home.sql::<i64>("PRAGMA wal_checkpoint(TRUNCATE)");
    home
}

#[test]
fn loose_modes_are_mended_by_the_command_that_is_printed() {
    let home = used();
    [("", 0o755), ("butler.db", 0o644), ("files", 0o755)]
        .iter()
        .for_each(|(name, mode)| chmod(&home.path(name), *mode));
    let report = Report::of(&home);
    report.fails_only("File modes", &["butler.db", "files"]);
    let line = report.printed.lines().find(|line| line.starts_with('✗')).unwrap();
    assert!(Command::new("sh").args(["-c", line.split('`').nth(1).unwrap()]).status().unwrap().success());
    assert!(Report::of(&home).passed);
}

#[test]
fn a_corrupt_lost_or_newer_database_is_a_finding_and_is_left_as_it_is() {
    let spoil_page: fn(&Home) = |home| {
        let page = home.sql::<u32>("SELECT rootpage FROM sqlite_schema WHERE name = 'entries'")[0];
        let file = OpenOptions::new().write(true).open(home.path("butler.db")).unwrap();
        file.write_all_at(&[0xAA; 4_096], u64::from(page - 1) * 4_096).unwrap();
    };
    for (spoil, words) in [
        (spoil_page, ["corrupt", "butler restore"]),
        (|home| fs::write(home.path("butler.db"), [b'x'; 5_000]).unwrap(), ["corrupt", "butler restore"]),
        (|home| fs::remove_file(home.path("butler.db")).unwrap(), ["missing", "butler restore"]),
        (|home| drop(home.strings("UPDATE versions SET version = 99 WHERE feature = 'tasks'")), ["newer", "upgrade"]),
    ] {
        let home = used();
        spoil(&home);
        let before = contents(&home);
        Report::of(&home).fails_only("Database", &words);
        assert!(contents(&home) == before, "{words:?}");
    }
}

#[test]
fn an_older_database_is_not_migrated() {
    let home = used();
    home.strings("DROP TABLE troubles");
    home.strings("DELETE FROM versions WHERE feature = 'health'");
    let before = contents(&home);
    assert!(Report::of(&home).has("✓ Database", &["upgrades it"]).passed);
    assert!(contents(&home) == before);
}

#[test]
fn a_worker_that_is_missing_or_whose_lock_fails() {
    let mut home = home();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(&home.program, folder.path().join("butler")).unwrap();
    home.program = folder.path().join("butler");
    Report::of(&home).fails_only("Sandbox", &["research-worker", "beside butler"]);
    for (text, words) in [
        ("echo 'open a file: ALLOWED'; exit 1", "open a file"),
        ("echo 'seccomp was refused' >&2; exit 1", "seccomp was refused"),
        ("exit 0", "could not lock"),
    ] {
        script(folder.path(), "research-worker", text);
        Report::of(&home).fails_only("Sandbox", &[words, "selftest"]);
    }
}

#[test]
fn a_home_that_this_user_cannot_use_fails_and_is_not_called_corrupt() {
    let mut home = used();
    fs::remove_dir(home.path("files")).unwrap();
    fs::write(home.path("files"), "").unwrap();
    chmod(&home.path("files"), 0o600);
    Report::of(&home).fails_only("Disk", &["files is not a folder"]);
    fs::remove_file(home.path("files")).unwrap();

    // Root may write whatever a mode says, unless it gives that power up.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    if nix::unistd::getuid().is_root() {
        let run = format!(
            "exec /usr/bin/setpriv --bounding-set=-dac_override,-dac_read_search {} \"$@\"",
            home.program.display()
        );
        home.program = script(folder.path(), "butler", &run);
    }
    chmod(&home.path("butler.db"), 0o400);
    Report::of(&home).fails_only("Disk", &["cannot write butler.db", "chmod"]);
    chmod(home.folder.path(), 0o000);
    let report = Report::as_it_is(&home);
    chmod(home.folder.path(), 0o700);
    assert!(!report.has("✗ Database", &["who owns the home"]).printed.contains("restore"));
}

/// Written by another process, since a thread that forks meanwhile would keep the file busy.
fn script(folder: &Path, name: &str, text: &str) -> PathBuf {
    let write = "printf '#!/bin/sh\\n%s\\n' \"$0\" > \"$1\"; chmod 700 \"$1\"";
    assert!(Command::new("sh").args(["-c", write, text, name]).current_dir(folder).status().unwrap().success());
    folder.join(name)
}
