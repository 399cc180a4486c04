//! Webhooks, n8n, Home Assistant and MCP.

mod home_assistant;
mod mcp;
mod n8n;
mod outcomes;
mod webhooks;

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::Value;

pub use self::outcomes::deaf_port;
use crate::home::{Home, LOOPBACK, OWNER, eventually};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::{Request, Response, serve};
use crate::stand_in::telegram::Shown;

/// Valid base64 that holds the word which every test watches for.
pub const SECRET: &str = "whsec_SECRETAAc2lnbmluZy1rZXktZm9yLXRlc3Rz";
pub const OTHER_SECRET: &str = "whsec_SECRETBBYW5vdGhlci1rZXktZm9yLXRlc3Q=";

/// A service that gives its answers in order, then "OK", and keeps the requests.
struct Receiver {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Receiver {
    fn start(answers: impl IntoIterator<Item = Response>) -> Self {
        let (answers, requests) = (Mutex::new(VecDeque::from_iter(answers)), Arc::<Mutex<Vec<_>>>::default());
        let kept = requests.clone();
        let address = serve(LOOPBACK, move |request| {
            kept.lock().unwrap().push(request.clone());
            answers.lock().unwrap().pop_front().unwrap_or_else(|| Response::new(200, "text/plain", "OK"))
        });
        Self { url: format!("http://{address}"), requests }
    }

    fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// A program that prints the port that it listens on, and then what it does.
struct Program {
    child: Child,
    port: String,
    printed: Arc<Mutex<Vec<String>>>,
}

impl Program {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        // This waits without a limit, because the MCP SDK is slow to load on a busy machine.
        let port = lines.next().unwrap_or_else(|| panic!("{command:?} ended at once"));
        let printed = Arc::<Mutex<Vec<_>>>::default();
        let kept = printed.clone();
        thread::spawn(move || lines.for_each(|line| kept.lock().unwrap().push(line)));
        Self { child, port, printed }
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// All that it has printed, once that is at least `count` lines.
    fn printed(&self, count: usize) -> Vec<String> {
        eventually("its output", || Some(self.printed.lock().unwrap().clone()).filter(|lines| lines.len() >= count))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn python() -> Command {
    let python = repository(std::env::var_os("BUTLER_TEST_VENV").unwrap_or("target/venv".into())).join("bin/python");
    assert!(python.exists(), "run `make test`, or set BUTLER_TEST_VENV to one with bot/tests/requirements.txt");
    Command::new(python)
}

/// Runs `script` with the Standard Webhooks reference library, and returns what it prints.
fn with_reference_library(script: &str, arguments: &[&str]) -> String {
    let script = format!("import json, sys\nfrom standardwebhooks import Webhook\n{script}");
    let output = python().args(["-c", &script]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn webhook(name: &str, url: &str) -> String {
    format!("[[webhook]]\nname = '{name}'\ndescription = 'Water the garden'\nurl = '{url}'\nsecret = '{SECRET}'\n")
}

fn running_with(settings: &str) -> Home {
    let mut home = Home::new();
    home.settings(settings);
    home.start();
    home
}

/// Has the model call a tool, and returns the card.
#[track_caller]
fn propose(home: &Home, tool: &str, arguments: Value) -> Shown {
    let shown = home.say("please", [call(tool, arguments), say("On a card.")]);
    shown.into_iter().find(|shown| shown.text.contains("Approve this?")).expect("a card")
}

/// Approves a card, and returns the receipt of its call.
#[track_caller]
fn approve(home: &Home, card: &Shown) -> String {
    home.after(|| home.press(OWNER, card, "Approve")).remove(0).text
}

fn offered(home: &Home, name: &str) -> Option<Value> {
    let tools = home.model.state().requests.last().unwrap()["tools"].as_array().unwrap().clone();
    tools.into_iter().map(|tool| tool["function"].clone()).find(|tool| tool["name"] == name)
}
