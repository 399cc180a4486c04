//! `butler backup`, with nothing set but the home.

pub mod nightly;
mod replay;
mod restore;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;
use zip::ZipArchive;

use crate::formats::stored::{Stored, files, put};
use crate::home::{Home, OWNER};

/// A working folder outside the home.
pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, home: &Home, arguments: &[&str]) -> Command {
        let mut command = Command::new(&home.program);
        command.args(arguments).env_clear().env("BUTLER_HOME", home.folder.path());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    #[track_caller]
    fn ends(&self, home: &Home, arguments: &[&str], code: i32) -> String {
        let output = self.command(home, arguments).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {said}");
        said
    }

    #[track_caller]
    pub fn does(&self, home: &Home, arguments: &[&str]) -> String {
        self.ends(home, arguments, 0)
    }

    #[track_caller]
    pub fn refuses(&self, home: &Home, arguments: &[&str], why: &str) {
        let said = self.ends(home, arguments, 1);
        assert!(said.contains(why), "{arguments:?}: {said}");
    }
}

pub fn unzipped(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let entries = (0..zip.len()).map(|index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    });
    entries.filter(|(name, _)| !name.ends_with('/')).collect()
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn backups_made_during_traffic_each_hold_one_moment() {
    let (home, shell) = (Home::running(), Shell::new());
    for round in 0..4 {
        let add = |item| home.message(OWNER, json!({"text": format!("/add item {round} {item}")}));
        let mut backup =
            shell.command(&home, &["backup", &format!("{round}.zip")]).stdout(Stdio::null()).spawn().unwrap();
        for item in 0..25 {
            home.telegram.deliver("message", [add(item)]);
            std::thread::sleep(std::time::Duration::from_millis(3));
        }
        assert!(backup.wait().unwrap().success());
        home.after(|| ());

        let copy = Home::new();
        shell.does(&copy, &["restore", &format!("{round}.zip")]);
        let items = copy.sql::<i64>("SELECT id FROM list_items").len();
        assert!(items >= round * 25 && copy.audit("command").len() == items, "{items} in round {round}");
    }
    assert_eq!(home.sql::<i64>("SELECT count(*) FROM list_items"), [100]);
}

#[test]
fn it_holds_the_home_less_backups_and_locks_and_is_private() {
    let (mut home, shell) = (Stored::newest().home(), Shell::new());
    home.start();
    home.settings("not = [toml");
    put(&home.path("keys/google.json"), "{}");
    put(&home.path("backups/old.zip"), "old");
    put(&home.path("files/bike.lock"), "1234");
    put(&shell.path("shared/SKILL.md"), "linked");
    symlink(shell.path("shared"), home.path("skills/shared")).unwrap();
    for link in ["files/link", "skills/tidy/link"] {
        symlink(shell.path("shared/SKILL.md"), home.path(link)).unwrap();
    }
    symlink(shell.path(""), home.path("skills/no-skill")).unwrap();
    shell.does(&home, &["backup", home.path("earlier.zip").to_str().unwrap()]);

    let said = shell.does(&home, &["backup", "b.zip"]);
    assert!(said.contains("secrets") && said.contains("left out \"files/link\""), "{said}");
    assert_eq!(said.matches("left out").count(), 3, "{said}");
    assert_eq!(mode(&shell.path("b.zip")), 0o600);
    assert_eq!(
        unzipped(&shell.path("b.zip")).into_keys().collect::<Vec<_>>().join(" "),
        "butler-backup.json butler.db butler.toml files/bike.lock files/car/oil.txt files/car/tyres.txt \
         identity/butler.md keys/google.json skills/shared/SKILL.md skills/tidy/SKILL.md test.log"
    );
    assert_eq!(files(shell.0.path()).into_keys().collect::<Vec<_>>(), ["b.zip", "shared/SKILL.md"]);
}

#[test]
fn it_replaces_an_earlier_backup_and_nothing_else() {
    let (home, shell) = (Stored::newest().home(), Shell::new());
    put(&shell.path("b.zip"), "");
    shell.does(&home, &["backup", "b.zip"]);
    put(&home.path("files/new.txt"), "new");
    shell.does(&home, &["backup", "b.zip"]);
    assert!(unzipped(&shell.path("b.zip")).contains_key("files/new.txt"));

    put(&shell.path("thesis/one.txt"), "years of work");
    symlink("b.zip", shell.path("link")).unwrap();
    shell.does(&home, &["export", "export.zip"]);
    let before = (files(shell.0.path()), files(home.folder.path()));
    for (name, why) in [
        ("thesis/one.txt", "not an earlier backup"),
        ("link", "not an earlier backup"),
        ("export.zip", "not an earlier backup"),
        ("thesis", "names a folder"),
        ("absent/b.zip", "cannot find the folder"),
    ] {
        shell.refuses(&home, &["backup", name], why);
    }
    for name in ["butler.db", "butler.db-wal", "butler.toml", "run.lock", "files/car/b.zip"] {
        shell.refuses(&home, &["backup", home.path(name).to_str().unwrap()], "uses that place itself");
    }
    assert!((files(shell.0.path()), files(home.folder.path())) == before);
}

#[test]
fn with_no_database_or_a_damaged_one_it_fails_and_the_earlier_backup_stays() {
    let (home, shell) = (Stored::newest().home(), Shell::new());
    shell.does(&home, &["backup", "b.zip"]);
    let before = files(shell.0.path());
    shell.refuses(&Home::new(), &["backup", "b.zip"], "check BUTLER_HOME");
    let page = home.sql::<u32>("SELECT rootpage FROM sqlite_schema WHERE name = 'entries'")[0] as usize;
    let mut database = fs::read(home.path("butler.db")).unwrap();
    database[(page - 1) * 4096..page * 4096].fill(0xFF);
    fs::write(home.path("butler.db"), database).unwrap();
    shell.refuses(&home, &["backup", "b.zip"], "malformed");
    assert!(files(shell.0.path()) == before);
}
