//! A household under test: an empty home, the stand-ins, and the real `butler` running against them.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nix::sys::signal::Signal;
use rusqlite::Connection;
use rusqlite::types::FromSql;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process;
use crate::stand_in::model::{KEY, Model};
use crate::stand_in::server::Response;
use crate::stand_in::telegram::{Shown, TOKEN, Telegram, too_many};
use crate::stand_in::web::Web;

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
pub const OWNER: i64 = 4242;
pub const GROUP: i64 = -500;
pub const BELL: &str = "🛎\u{FE0F}";
/// Saturday 5 January 2030, 10:00 in Berlin. Messages carry this date, and times count from it.
pub const SENT: i64 = 1_893_834_000;

pub struct Home {
    pub folder: TempDir,
    pub telegram: Telegram,
    pub model: Model,
    pub web: Web,
    pub env: BTreeMap<&'static str, String>,
    pub program: PathBuf,
    pub process: Option<Child>,
    /// The date on the next message, or `None` for the real time.
    pub sent: Option<i64>,
}

/// Polls until `probe` gives something. The limit only ends a test that has already failed.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match probe() {
            Some(found) => return found,
            None if began.elapsed() > Duration::from_secs(45) => panic!("gave up waiting for {what}"),
            None => thread::sleep(Duration::from_millis(20)),
        }
    }
}

pub fn texts(shown: &[Shown]) -> Vec<&str> {
    shown.iter().map(|shown| shown.text.as_str()).collect()
}

fn person(id: i64) -> Value {
    json!({"id": id, "is_bot": false, "first_name": if id == OWNER { "Ann".into() } else { format!("User{id}") }})
}

impl Home {
    /// Not yet started, so that a test can change the settings first.
    pub fn new() -> Self {
        Self::on(LOOPBACK)
    }

    pub fn on(host: IpAddr) -> Self {
        let (folder, telegram, model, web) =
            (TempDir::new().unwrap(), Telegram::start(host), Model::start(host), Web::start(host));
        let env = BTreeMap::from([
            ("BUTLER_HOME", folder.path().display().to_string()),
            ("BUTLER_OWNER", OWNER.to_string()),
            ("BUTLER_TELEGRAM_TOKEN", TOKEN.into()),
            ("BUTLER_TELEGRAM_URL", format!("http://{}", telegram.address)),
            ("BUTLER_MODEL", "openai:scripted".into()),
            ("BUTLER_MODEL_URL", format!("http://{}/v1", model.address)),
            ("BUTLER_MODEL_KEY", KEY.into()),
            ("BUTLER_TIMEZONE", "Europe/Berlin".into()),
            ("BUTLER_SEARXNG_URL", web.url("")),
            ("BUTLER_RESEARCH_ALLOW", web.address.to_string()),
        ]);
        Self {
            folder,
            telegram,
            model,
            web,
            env,
            program: env!("CARGO_BIN_EXE_butler").into(),
            process: None,
            sent: Some(SENT),
        }
    }

    pub fn running() -> Self {
        let mut home = Self::new();
        home.start();
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn settings(&self, toml: &str) {
        fs::write(self.path("butler.toml"), toml).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).env_clear().envs(&self.env).stdin(Stdio::piped());
        command
    }

    /// Runs a command to its end, and returns whether it succeeded and all that it printed.
    pub fn run(&self, arguments: &[&str], input: &str) -> (bool, String) {
        let mut child = self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    /// Starts `butler run`.
    pub fn launch(&mut self) {
        let log = || OpenOptions::new().create(true).append(true).open(self.path("test.log")).unwrap();
        self.process = Some(self.command(&["run"]).stdout(log()).stderr(log()).spawn().unwrap());
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    /// Starts `butler run`, and waits for its first poll.
    pub fn start(&mut self) {
        let polls = self.telegram.calls("getUpdates").len();
        self.launch();
        eventually("the first poll", || {
            assert!(self.process.as_mut().unwrap().try_wait().unwrap().is_none(), "it stopped: {}", self.log());
            (self.telegram.calls("getUpdates").len() > polls).then_some(())
        });
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    /// SIGTERM, which must end it cleanly within the ten seconds that Docker allows.
    pub fn stop(&mut self) {
        let began = Instant::now();
        process::signal(self.pid(), Signal::SIGTERM);
        let status = eventually("it to stop", || self.process.as_mut().unwrap().try_wait().unwrap());
        assert!(status.success() && began.elapsed() < Duration::from_secs(10), "{status} after {:?}", began.elapsed());
        self.process = None;
    }

    pub fn restart(&mut self) {
        self.kill();
        self.start();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("test.log")).unwrap_or_default()
    }

    pub fn audit(&self, event: &str) -> Vec<Value> {
        let lines = fs::read_to_string(self.path("audit.jsonl")).unwrap();
        lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|line| line["event"] == event)
            .collect()
    }

    /// The first column of a query. With no rows to give, it serves to change the store too.
    pub fn sql<T: FromSql>(&self, sql: &str) -> Vec<T> {
        let connection = Connection::open(self.path("butler.db")).unwrap();
        let mut statement = connection.prepare(sql).unwrap();
        statement.query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    pub fn strings(&self, sql: &str) -> Vec<String> {
        self.sql(sql)
    }

    pub fn admit(&self, id: i64, role: &str) {
        self.strings(&format!(
            "INSERT INTO members (id, name, role, joined) VALUES ({id}, 'User{id}', '{role}', 2000000000)"
        ));
    }

    pub fn admit_group(&self, address: i64) {
        self.strings(&format!("INSERT INTO groups (address, title, language) VALUES ({address}, 'Family', 'en')"));
    }

    /// A private message from `sender`, with `fields` laid over it.
    pub fn message(&self, sender: i64, fields: Value) -> Value {
        let date = self.sent.unwrap_or_else(|| Timestamp::now().as_second());
        let mut message = json!({"date": date, "from": person(sender), "chat": {"id": sender, "type": "private"}});
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        message
    }

    /// Sends the owner's text without waiting for what comes of it.
    pub fn post(&self, text: &str) -> Value {
        self.telegram.deliver("message", [self.message(OWNER, json!({"text": text}))]).remove(0)
    }

    /// Sends a message, with the model's answers to it, and returns the bot's new messages.
    pub fn send(&self, sender: i64, fields: Value, answers: impl IntoIterator<Item = Response>) -> Vec<Shown> {
        self.model.will(answers);
        self.after(|| drop(self.telegram.deliver("message", [self.message(sender, fields)])))
    }

    pub fn say(&self, text: &str, answers: impl IntoIterator<Item = Response>) -> Vec<Shown> {
        self.send(OWNER, json!({"text": text}), answers)
    }

    /// A message in the family's group, in `topic` unless that is 0.
    pub fn in_group(
        &self,
        sender: i64,
        topic: i64,
        mut fields: Value,
        answers: impl IntoIterator<Item = Response>,
    ) -> Vec<Shown> {
        fields["chat"] = json!({"id": GROUP, "type": "supergroup", "title": "Family"});
        if topic != 0 {
            (fields["message_thread_id"], fields["is_topic_message"]) = (topic.into(), true.into());
        }
        self.send(sender, fields, answers)
    }

    /// Telegram's description of a file that a member has uploaded.
    pub fn file(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        let (files, bytes) = (&mut self.telegram.state().files, bytes.into());
        let about =
            json!({"file_id": files.len().to_string(), "file_name": name, "file_size": bytes.len(), "width": 1});
        files.push(bytes);
        about
    }

    pub fn upload(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        answers: impl IntoIterator<Item = Response>,
    ) -> Vec<Shown> {
        self.send(OWNER, json!({"document": self.file(name, bytes)}), answers)
    }

    pub fn forward(&self, text: &str, answers: impl IntoIterator<Item = Response>) -> Vec<Shown> {
        let origin = json!({"type": "hidden_user", "date": 1, "sender_user_name": "The school"});
        self.send(OWNER, json!({"text": text, "forward_origin": origin}), answers)
    }

    /// Taps as the owner, and returns the message as it then stands.
    #[track_caller]
    pub fn tap(&self, shown: &Shown, label: &str) -> Shown {
        self.tap_as(OWNER, shown, label);
        self.now(shown)
    }

    /// Taps a button as it stood in `shown`, and returns the toast.
    #[track_caller]
    pub fn tap_as(&self, sender: i64, shown: &Shown, label: &str) -> String {
        let toasts = self.telegram.state().toasts.len();
        self.after(|| self.press(sender, shown, label));
        eventually("a toast", || self.telegram.state().toasts.get(toasts).cloned())
    }

    /// Taps without waiting for what comes of it.
    #[track_caller]
    pub fn press(&self, sender: i64, shown: &Shown, label: &str) {
        self.telegram.deliver("callback_query", [self.pressing(sender, shown, label)]);
    }

    /// What Telegram sends for a tap.
    #[track_caller]
    pub fn pressing(&self, sender: i64, shown: &Shown, label: &str) -> Value {
        let Some((_, data)) = shown.buttons.iter().find(|(text, _)| text == label) else {
            panic!("no {label} on {shown:?}")
        };
        let mut message = json!({"message_id": shown.id, "date": 0, "chat": {"id": shown.chat}});
        if let Some(thread) = shown.thread {
            (message["message_thread_id"], message["is_topic_message"]) = (thread.into(), true.into());
        }
        json!({"id": "1", "from": person(sender), "message": message, "data": data})
    }

    /// Has Telegram put off a post to `member`, and so all behind it, until [`Self::release_posts`].
    pub fn hold_posts(&self, member: i64) {
        let sends = self.telegram.calls("sendMessage").len();
        self.telegram.state().mishaps.extend(vec![("sendMessage", too_many(1)); 300]);
        self.telegram.deliver("message", [self.message(member, json!({"text": "/grants"}))]);
        eventually("a send", || (self.telegram.calls("sendMessage").len() > sends).then_some(()));
    }

    pub fn release_posts(&self) {
        self.telegram.state().mishaps.clear();
    }

    /// Waits until `count` posts are waiting to be made.
    pub fn has_orders(&self, count: usize) {
        let orders = "SELECT id FROM posts WHERE body ->> 'order' NOT NULL";
        eventually("the orders", || (self.sql::<i64>(orders).len() == count).then_some(()));
    }

    /// The files that the bot has sent, once it is at rest.
    pub fn files_sent(&self) -> Vec<Vec<u8>> {
        self.after(|| ());
        self.telegram.state().shown.iter().map(|shown| shown.file.clone()).filter(|file| !file.is_empty()).collect()
    }

    pub fn now(&self, shown: &Shown) -> Shown {
        self.telegram.state().shown.iter().find(|now| now.id == shown.id).unwrap().clone()
    }

    /// Does `act`, waits until the butler is at rest, and returns its new messages.
    pub fn after(&self, act: impl FnOnce()) -> Vec<Shown> {
        let newest = self.telegram.state().shown.last().map_or(0, |shown| shown.id);
        act();
        let busy = "SELECT 1 FROM turns WHERE state = 'open' UNION SELECT 1 FROM posts WHERE shown < version";
        eventually("the butler to come to rest", || {
            let confirmed = self.telegram.state().pending.is_empty();
            (confirmed && self.sql::<i64>(busy).is_empty()).then_some(())
        });
        self.telegram.state().shown.iter().filter(|shown| shown.id > newest).cloned().collect()
    }

    /// Waits for a message that holds `text`.
    #[track_caller]
    pub fn sees(&self, text: &str) -> Shown {
        eventually(text, || self.telegram.state().shown.iter().rfind(|shown| shown.text.contains(text)).cloned())
    }
}

impl Drop for Home {
    /// Whatever else a test checks, every request must be well formed and no secret may show.
    fn drop(&mut self) {
        self.kill();
        let (telegram, model) = (self.telegram.state(), self.model.state());
        if thread::panicking() {
            eprintln!(
                "log:\n{}\nchat: {:#?}\n{:?}{:?}",
                self.log(),
                texts(&telegram.shown),
                telegram.violations,
                model.violations
            );
            return;
        }
        assert_eq!([&telegram.violations[..], &model.violations].concat(), [""; 0]);
        let audit = fs::read_to_string(self.path("audit.jsonl")).unwrap_or_default();
        let seen = format!("{}{audit}{:?}{:?}{:?}", self.log(), telegram.shown, model.requests, model.worker_requests);
        assert!(!seen.contains("SECRET"), "a secret leaked: {seen}");
    }
}
