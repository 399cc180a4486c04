//! `butler doctor`, `/status`, and what the owner is told when a part breaks.

mod machine;
mod model;
mod notices;
mod services;
mod telegram;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::home::Home;
use crate::stand_in::model::call;
use crate::stand_in::server::Response;

/// What `butler doctor` printed.
pub struct Report {
    passed: bool,
    printed: String,
}

impl Report {
    /// With a model that calls its tool, once for the short prompt and once for the long.
    pub fn of(home: &Home) -> Self {
        home.model.will(vec![call("confirm", json!({"word": "lantern"})); 2]);
        if home.path("butler.toml").exists() {
            chmod(&home.path("butler.toml"), 0o600);
        }
        Self::as_it_is(home)
    }

    fn as_it_is(home: &Home) -> Self {
        let (passed, printed) = home.run(&["doctor"], "");
        home.model.state().script.clear();
        assert!(!printed.contains("SECRET") && !printed.contains("panicked"), "{printed}");
        assert_eq!(passed, !printed.contains('✗'), "{printed}");
        Self { passed, printed }
    }

    /// There is a line that begins with `start`, and it holds each of `words`.
    #[track_caller]
    pub fn has(&self, start: &str, words: &[&str]) -> &Self {
        let is_it = |line: &str| line.starts_with(start) && words.iter().all(|word| line.contains(word));
        assert!(self.printed.lines().any(is_it), "no “{start}” with {words:?} in\n{}", self.printed);
        self
    }

    /// As [`Self::has`], for the one check that failed. The last check still ran.
    #[track_caller]
    fn fails_only(&self, subject: &str, words: &[&str]) {
        self.has(&format!("✗ {subject}"), words);
        assert!(self.printed.matches('✗').count() == 1 && self.printed.contains(" Database: "), "{}", self.printed);
    }
}

/// A home in which a look for a rival poller takes one second.
fn home() -> Home {
    let home = Home::new();
    home.settings("[telegram]\npoll_seconds = 1\n");
    chmod(&home.path("butler.toml"), 0o600);
    home
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Telegram's answer to a call that went well.
fn result(result: Value) -> Response {
    Response::json(200, json!({"ok": true, "result": result}))
}

/// Each file at the top of the home. SQLite's index of its log is left out, since any reader writes in that.
fn contents(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(home.folder.path()).unwrap().map(Result::unwrap);
    let files =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default()));
    files.filter(|(name, _)| name != "butler.db-shm").collect()
}

#[test]
fn a_sound_home_passes_and_nothing_in_it_changes() {
    let mut home = home();
    home.start();
    home.say("hello", []);
    home.kill();
    home.post("still waiting");
    let before = contents(&home);
    let report = Report::of(&home);
    assert!(report.passed && report.printed.ends_with("All is well.\n"), "{}", report.printed);
    for subject in [
        "Settings",
        "Telegram token",
        "Telegram messages",
        "Model",
        "Context",
        "Search",
        "Time zone",
        "Disk",
        "File modes",
    ] {
        report.has(&format!("✓ {subject}"), &[]);
    }
    report.has("✓ Sandbox", &["refused all", "Landlock"]).has("✓ Database", &["sound"]);
    assert!(contents(&home) == before);
    let telegram = home.telegram.state();
    assert_eq!((telegram.pending.len(), telegram.shown.len()), (1, 1));
}

#[test]
fn with_no_settings_it_names_each_that_is_missing_and_makes_no_home() {
    let mut home = Home::new();
    home.env.retain(|name, _| name.ends_with("_URL"));
    home.env.insert("BUTLER_HOME", home.path("absent").display().to_string());
    Report::of(&home)
        .has("✗ Telegram token", &["BUTLER_TELEGRAM_TOKEN"])
        .has("✗ Model", &["BUTLER_MODEL"])
        .has("✗ Time zone", &["BUTLER_TIMEZONE"])
        .has("✓ Database", &["none yet"]);
    assert!(!home.path("absent").exists());
}

#[test]
fn what_would_stop_a_run_is_a_finding_and_the_rest_goes_on() {
    for (toml, words) in [
        ("[model]\nkey = SECRET\n", "line 2"),
        ("tools = ['juggle']\n", "juggle"),
        ("[research]\nallow = ['nas']\n", "host:port"),
    ] {
        let mut home = Home::new();
        home.env.remove("BUTLER_RESEARCH_ALLOW");
        home.settings(toml);
        home.post("ends the poll at once");
        Report::of(&home).has("✓ Telegram token", &[]).fails_only("Settings", &[words]);
    }
    let home = home();
    fs::create_dir(home.path("identity")).unwrap();
    fs::write(home.path("identity/butler.md"), "x".repeat(9_000)).unwrap();
    Report::of(&home).has("✗ Settings", &["over 8 KB"]);
}

#[test]
fn what_unreadable_settings_may_hold_is_not_called_unset() {
    let mut home = home();
    home.env.insert("BUTLER_OWNER", "@ann".into());
    Report::of(&home).fails_only("Settings", &["numeric"]);
    home.env.retain(|name, _| name.ends_with("_URL") || *name == "BUTLER_HOME");
    home.settings("timezone = 'UTC'\ntelegram.token = '1:SECRET'\nmodel.name = 'openai:m'\noops");
    Report::of(&home).fails_only("Settings", &["line 4"]);
}
