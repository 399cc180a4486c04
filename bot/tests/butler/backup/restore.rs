//! `butler restore`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::os::unix::fs::{MetadataExt, chown};
use std::process::{Command, Stdio};

use ring::digest::{SHA256, digest};
use rusqlite::Connection;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Shell, mode, unzipped};
use crate::formats::carries_on;
use crate::formats::stored::{Stored, files, put};
use crate::home::Home;

/// A shell with the family's backup in `b.zip`.
fn with_backup(stored: &Stored) -> Shell {
    let shell = Shell::new();
    shell.does(&stored.home(), &["backup", "b.zip"]);
    shell
}

fn used() -> Home {
    let mut home = Home::running();
    home.say("/add left behind", []);
    home.kill();
    put(&home.path("files/mine.txt"), "mine");
    home.settings("not = [toml");
    home
}

fn state(home: &Home) -> BTreeMap<String, Vec<u8>> {
    files(home.folder.path())
        .into_iter()
        .filter(|(name, _)| !name.ends_with(".lock") && !name.ends_with("-shm"))
        .collect()
}

/// The backup again, with its checksum right, after `change` has been made to it.
fn remade(shell: &Shell, change: impl FnOnce(&mut BTreeMap<String, Vec<u8>>)) -> Vec<u8> {
    let (mut entries, mut zip) = (unzipped(&shell.path("b.zip")), ZipWriter::new(Cursor::new(Vec::new())));
    change(&mut entries);
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        match bytes.strip_prefix(b"-> ") {
            Some(target) => zip.add_symlink(name, String::from_utf8_lossy(target), options).unwrap(),
            None => zip.start_file(name, options).map(|()| zip.write_all(&bytes).unwrap()).unwrap(),
        }
    }
    zip.set_comment(format!("Butler backup sha256:{:64}", "")).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    bytes.truncate(bytes.len() - 64);
    let digits: String = digest(&SHA256, &bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    [bytes, digits.into()].concat()
}

#[test]
fn a_backup_of_each_format_carries_on_in_an_empty_home() {
    for stored in Stored::all() {
        let (shell, mut home) = (with_backup(&stored), Home::new());
        assert!(!shell.does(&home, &["restore", "b.zip"]).contains("What was there"));
        assert_eq!(fs::read_to_string(home.path("audit.jsonl")).unwrap(), stored.text("home/audit.jsonl"));
        assert!(state(&home).keys().all(|name| mode(&home.path(name)) == 0o600) && mode(&home.path("files")) == 0o700);
        stored.show_chat(&home);
        home.start();
        carries_on(&home);
    }
}

#[test]
fn a_used_home_is_replaced_only_when_told_and_is_kept_aside_in_the_same_folder() {
    let (shell, mut home) = (with_backup(&Stored::newest()), used());
    let (before, folder) = (state(&home), home.folder.path().metadata().unwrap().ino());
    shell.refuses(&home, &["restore", "b.zip"], "add --force");
    assert!(state(&home) == before);

    let said = shell.does(&home, &["restore", "--force", "b.zip"]);
    let aside = said.split_once("What was there is in ").unwrap().1.split_once(". Delete").unwrap().0;
    let kept = files(aside.as_ref());
    for (name, bytes) in before.iter().filter(|(name, _)| *name != "test.log") {
        assert!(kept[name] == *bytes, "{name}");
    }
    assert!(!home.path("files/mine.txt").exists() && !home.path("butler.toml").exists());
    assert_eq!(home.folder.path().metadata().unwrap().ino(), folder);
    let log = fs::read_to_string(home.path("audit.jsonl")).unwrap();
    assert_eq!(log.lines().collect::<Vec<_>>(), home.strings("SELECT line FROM audit"));
    home.start();
    assert_eq!(home.strings("SELECT text FROM list_items ORDER BY id"), ["milk", "Käse", "=2+2", "tea"]);
    shell.refuses(&home, &["restore", "--force", "b.zip"], "stop it first");
}

#[test]
fn files_come_back_whatever_they_are_called() {
    let (shell, from, to) = (Shell::new(), Stored::newest().home(), Home::new());
    for name in ["back\\/slash\\", "two\nlines", "Käse/€", ".hidden", ".a.butler-draft/b", "c:/..d", " ", "butler.db"]
    {
        put(&from.path("files").join(name), name);
    }
    shell.does(&from, &["backup", "b.zip"]);
    shell.does(&to, &["restore", "b.zip"]);
    assert_eq!(files(&to.path("files")), files(&from.path("files")));
}

#[test]
fn what_root_leaves_in_a_services_home_is_the_services() {
    const SERVICE: u32 = 54_321;
    let (shell, home) = (with_backup(&Stored::numbered(1)), Home::new());
    if chown(home.folder.path(), Some(SERVICE), Some(SERVICE)).is_err() {
        return eprintln!("skipped: only root can do this to a home");
    }
    for command in ["restore b.zip", "restore --force b.zip", "backup -", "export e.zip"] {
        assert!(shell.command(&home, &command.split(' ').collect::<Vec<_>>()).output().unwrap().status.success());
        let mut others = Command::new("find");
        others.arg(home.folder.path()).args(["!", "-uid", &SERVICE.to_string()]);
        assert_eq!(String::from_utf8(others.output().unwrap().stdout).unwrap(), "", "{command}");
    }
}

#[test]
fn at_a_terminal_it_asks() {
    let (shell, home) = (with_backup(&Stored::newest()), used());
    for (answer, restores) in [("\n", false), ("no\n", false), ("y\n", true)] {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut keys = File::from(terminal.master);
        keys.write_all(answer.as_bytes()).unwrap();
        let output = shell.command(&home, &["restore", "b.zip"]).stdin(terminal.slave).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains("(y/n)"));
        assert_eq!((output.status.success(), home.path("files/car").exists()), (restores, restores));
    }
}

#[test]
fn a_backup_goes_through_a_pipe() {
    let (shell, from, to) = (Shell::new(), Stored::newest().home(), Home::new());
    let mut backup =
        shell.command(&from, &["backup", "-"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let restore = shell.command(&to, &["restore", "-"]).stdin(backup.stdout.take().unwrap()).output().unwrap();
    assert!(backup.wait().unwrap().success() && restore.status.success(), "{restore:?}");
    assert_eq!(to.strings("SELECT fact FROM memories"), from.strings("SELECT fact FROM memories"));
    assert!(files(&from.path("backups")).is_empty());
}

#[test]
fn whatever_is_not_a_whole_backup_is_refused_and_changes_nothing() {
    let (shell, home) = (with_backup(&Stored::newest()), used());
    let (good, mut random) = (fs::read(shell.path("b.zip")).unwrap(), fastrand::Rng::with_seed(1));
    let mut bad =
        vec![(Vec::new(), "not a file from"), ((0..9000).map(|_| random.u8(..)).collect(), "not a file from")];
    bad.extend([10, good.len() / 2, good.len() - 1].map(|length| (good[..length].to_vec(), "end is missing")));
    for at in (0..good.len() - 100).step_by(good.len() / 20).chain([good.len() - 100, good.len() - 1]) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << random.u8(..8);
        bad.push((flipped, "damaged"));
    }
    let outside = shell.path("escaped").display().to_string();
    for name in ["../escaped", "files/../../escaped", &outside, "./run.lock", "run.lock", "backups/x", "butler.db-wal"]
    {
        bad.push((remade(&shell, |entries| drop(entries.insert(name.into(), "x".into()))), "which no backup has"));
    }
    let link = format!("-> {}", shell.path("").display());
    bad.push((remade(&shell, |entries| drop(entries.insert("files/out".into(), link.into()))), "is a link"));
    bad.push((remade(&shell, |entries| drop(entries.remove("butler.db"))), "holds no database"));
    bad.push((remade(&shell, |entries| entries.get_mut("butler.db").unwrap().clear()), "database is empty"));
    bad.push((remade(&shell, |entries| entries.get_mut("butler.db").unwrap().fill(7)), "not a database"));
    let newer = |entries: &mut BTreeMap<String, Vec<u8>>| {
        put(&shell.path("newer.db"), &entries["butler.db"]);
        Connection::open(shell.path("newer.db"))
            .unwrap()
            .execute_batch("INSERT INTO versions VALUES ('pets', 1)")
            .unwrap();
        entries.insert("butler.db".into(), fs::read(shell.path("newer.db")).unwrap());
    };
    bad.push((remade(&shell, newer), "newer Butler"));
    shell.does(&home, &["export", "export.zip"]);
    bad.push((fs::read(shell.path("export.zip")).unwrap(), "it is an export"));

    let before = state(&home);
    for (bytes, why) in bad {
        put(&shell.path("bad.zip"), bytes);
        shell.refuses(&home, &["restore", "--force", "bad.zip"], why);
        assert!(state(&home) == before && !shell.path("escaped").exists(), "{why}");
    }
    put(&shell.path("same.zip"), remade(&shell, |_| ()));
    shell.does(&home, &["restore", "--force", "same.zip"]);
}

#[test]
fn a_restore_that_was_cut_short_stops_the_butler_until_it_is_done_again() {
    let (shell, mut home) = (with_backup(&Stored::newest()), Home::new());
    put(&home.path("restore.unfinished"), "");
    put(&home.path(".restore.butler-draft/butler.db"), "half");
    let (worked, said) = home.run(&["run"], "");
    assert!(!worked && said.contains("was cut short") && !home.path("butler.db").exists(), "{said}");
    shell.does(&home, &["restore", "--force", "b.zip"]);
    home.start();
    home.sees("The shop shuts at six.");
}
