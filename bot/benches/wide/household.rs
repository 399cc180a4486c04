//! A household to measure: its home, the running butler, and a model that checks what it is given.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;

use crate::bank::Bank;
use crate::history::{self, today};
use crate::home::Home;
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;
use crate::stand_in::telegram_rules::list;
use crate::words::Words;

/// What the model says when its prompt held what it should.
pub const RIGHT: &str = "That is right.";
pub const SETTINGS: &str = "nightly_backups = 0";
const PAGES: usize = 5;

/// What the model does with each message.
#[derive(Clone, Default)]
pub struct Brief {
    pub call: Option<(&'static str, Value)>,
    /// What must be in the call's result, or with no call, beside the message.
    pub needs: String,
}

#[derive(Default)]
pub struct Mind {
    pub brief: Brief,
    /// When each of its requests came.
    pub asked: Vec<Instant>,
}

pub struct Household {
    pub home: Home,
    pub bank: Bank,
    pub mind: Arc<Mutex<Mind>>,
}

impl Household {
    pub fn aged(years: i64) -> Self {
        let mut home = Home::new();
        // The system's folder for temporary files may be in memory, where a sync costs nothing.
        home.folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        home.env.insert("BUTLER_HOME", home.folder.path().display().to_string());
        home.sent = None;
        home.settings(SETTINGS);
        let household = Self { home, bank: Bank::with(100.max(10_000 * years)), mind: Arc::default() };
        household.remember(years);
        fs::write(household.home.path("bank.csv"), &household.bank.csv).unwrap();
        household.run(&["sheet", "import", &household.path("bank.csv")]);
        household.run(&["calendar", "export", &household.path("calendar.ics")]);

        let (home, mind, mut words) = (&household.home, household.mind.clone(), Words::new());
        home.model.state().unscripted = Some(Box::new(move |request| mind.lock().unwrap().answer(request)));
        for page in 0..PAGES {
            let filler: String = (0..12).map(|_| format!("<p>{}</p>", words.letter())).collect();
            home.web.page(
                &format!("/{page}"),
                "Town pool",
                &format!("<p>The pool opens at nine on Sunday.</p>{filler}"),
            );
        }
        household
    }

    /// Ten years take minutes to write, so they are kept while the day and the schema last.
    fn remember(&self, years: i64) {
        self.run(&["refusals"]);
        let mut recipe = DefaultHasher::new();
        let schema = self.home.strings("SELECT sql FROM sqlite_schema WHERE sql NOT NULL");
        (today(), schema, include_str!("history.rs"), include_str!("words.rs")).hash(&mut recipe);
        let shelf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{years}-years"));
        let kept = shelf.join(recipe.finish().to_string());
        if kept.exists() {
            return copy(&kept, self.home.folder.path());
        }
        eprintln!("Writing {years} years of history, to be kept in {}", kept.display());
        history::write(self.home.folder.path(), years).unwrap();
        fs::remove_dir_all(&shelf).ok();
        fs::create_dir(&shelf).unwrap();
        copy(self.home.folder.path(), &shelf.join("draft"));
        fs::rename(shelf.join("draft"), kept).unwrap();
    }

    pub fn path(&self, name: &str) -> String {
        self.home.path(name).display().to_string()
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        let (worked, printed) = self.home.run(arguments, "");
        assert!(worked, "{arguments:?}: {printed}");
        printed
    }

    pub fn count(&self, rows: &str) -> i64 {
        self.home.sql(&format!("SELECT count(*) FROM {rows}"))[0]
    }

    pub fn brief(&self, brief: Brief) {
        *self.mind.lock().unwrap() = Mind { brief, asked: Vec::new() };
    }
}

impl Mind {
    fn answer(&mut self, request: &Value) -> Response {
        self.asked.push(Instant::now());
        let messages = list(&request["messages"]);
        let newest = match (&self.brief.call, messages.last().unwrap()["role"] == "tool") {
            (Some((tool, arguments)), false) => return call(tool, arguments.clone()),
            (Some(_), true) => 1,
            // The facts, the date and the member's words.
            (None, _) => 3,
        };
        let given: String = messages.iter().rev().take(newest).filter_map(|said| said["content"].as_str()).collect();
        if given.contains(&self.brief.needs) { say(RIGHT) } else { say(&format!("Wrong: {given}")) }
    }
}

/// With the files' dates, by which the butler knows those that it wrote.
fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-aT").args([from, to]).status().unwrap().success());
    assert!(Command::new("sync").arg("-f").arg(to).status().unwrap().success());
}
