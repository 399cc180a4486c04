//! Real calendar servers and strict stand-ins, each on a loopback port of its own until it is dropped.
//!
//! Other test binaries can include this file with `#[path]`. It needs `tempfile` and `serde_json`.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const USER: &str = "anna";
pub const PASSWORD: &str = "app-password-4711";
pub const CLIENT_ID: &str = "butler.apps.example";
pub const CLIENT_SECRET: &str = "client-secret-4711";
pub const REFRESH_TOKEN: &str = "refresh-token-4711";
pub const GOOGLE_CALENDAR: &str = "family@group.example";
pub const GOOGLE_TASKS: &str = "tasks/chores";

const SCRIPTS: [(&str, &str); 5] = [
    ("serving.py", include_str!("serving.py")),
    ("real_caldav.py", include_str!("real_caldav.py")),
    ("icloud.py", include_str!("icloud.py")),
    ("google_api.py", include_str!("google_api.py")),
    ("google_data.py", include_str!("google_data.py")),
];

fn python() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("Cargo.lock").exists());
    let venv = std::env::var_os("BUTLER_TEST_VENV").unwrap_or("target/venv".into());
    let python = root.expect("the workspace has a lock file").join(venv).join("bin/python");
    assert!(
        python.exists(),
        "{} is missing. Run `make test`, or set BUTLER_TEST_VENV to a Python environment with the packages in \
         bot/calendar-servers/tests/requirements.txt",
        python.display()
    );
    python
}

pub struct Running {
    pub url: String,
    pub folder: TempDir,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Running {
    /// Radicale, with [`USER`], [`PASSWORD`] and a calendar `Family` that takes events and tasks.
    pub fn radicale() -> Self {
        Self::start(&["real_caldav.py", "radicale", USER, PASSWORD])
    }

    /// Xandikos, which takes any password, with a calendar `Family`.
    pub fn xandikos() -> Self {
        Self::start(&["real_caldav.py", "xandikos", USER, PASSWORD])
    }

    /// iCloud's quirks over TLS. The client must resolve every name to loopback and trust `certificate.pem`.
    pub fn icloud() -> Self {
        Self::start(&["icloud.py", USER, PASSWORD])
    }

    /// Google's sign-in, Calendar and Tasks, with [`GOOGLE_CALENDAR`] and [`GOOGLE_TASKS`].
    pub fn google() -> Self {
        Self::start(&["google_api.py", CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN])
    }

    fn start(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().expect("a scratch folder");
        for (name, source) in SCRIPTS {
            std::fs::write(folder.path().join(name), source).expect("room for a script");
        }
        let mut command = Command::new(python());
        command.args(arguments).current_dir(&folder).env("no_proxy", "*").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("Python starts");
        let answers = BufReader::new(child.stdout.take().expect("a pipe"));
        let mut running = Self { url: String::new(), folder, child, answers };
        running.url = running.answer().as_str().expect("an address").to_owned();
        running
    }

    /// Calls a function that the script marks with `@command`: what a phone, or the service itself, would do.
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        writeln!(self.child.stdin.as_ref().expect("a pipe"), "{command} {arguments}").expect("the server still runs");
        self.answer()
    }

    fn answer(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("a line of text");
        serde_json::from_str(&line).expect("the server's script failed; its error is printed above")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
