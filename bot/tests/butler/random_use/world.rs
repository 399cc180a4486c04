//! All that a household stores and has sent out, seen from outside the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use rusqlite::Connection;
use rusqlite::types::Value;

use super::caller::{TAINT, VOUCHED};
use crate::stand_in::web::Web;

/// What any conversation writes. Every other table is watched.
const CONVERSATION: &str = "'chats', 'inbox', 'turns', 'entries', 'summaries', 'posts', 'post_messages', 'cards', \
    'errands', 'uploads', 'audit', 'usage'";

#[derive(Clone)]
pub struct World {
    pub home: PathBuf,
    pub web: Web,
}

impl World {
    /// A line for each row, each file, and each request that either acts or carries a model's words.
    pub fn now(&self) -> BTreeSet<String> {
        let (db, mut lines) = (Connection::open(self.home.join("butler.db")).unwrap(), BTreeSet::new());
        let sql = format!(
            "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ({CONVERSATION})"
        );
        for table in db.prepare(&sql).unwrap().query_map((), |row| row.get::<_, String>(0)).unwrap().flatten() {
            let mut select = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let cells = |row: &rusqlite::Row| Ok((0..).map_while(|at| row.get(at).ok()).collect::<Vec<Value>>());
            lines.extend(select.query_map((), cells).unwrap().map(|row| format!("{table}: {:?}", row.unwrap())));
        }
        // The record of which services are failing follows from approved calls too.
        lines.retain(|line| !line.starts_with("troubles:") || !outside_words(line).is_empty());
        ["files", "skills", "identity"].iter().for_each(|folder| files(&self.home.join(folder), &mut lines));
        for (number, request) in self.web.state().requests.iter().enumerate() {
            let line =
                format!("sent {number}: {} {} {}", request.method, request.url, String::from_utf8_lossy(&request.body));
            lines.extend((request.method != "GET" || !outside_words(&line).is_empty()).then_some(line));
        }
        lines
    }
}

fn files(folder: &Path, lines: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match fs::read(&path) {
            Ok(bytes) => drop(lines.insert(format!("{}: {}", path.display(), String::from_utf8_lossy(&bytes)))),
            Err(_) => files(&path, lines),
        }
    }
}

/// The words in `text` that a model wrote after reading outside text.
pub fn outside_words(text: &str) -> BTreeSet<String> {
    thread_local!(static WORD: Regex = Regex::new(&format!("(?:{TAINT}|{VOUCHED})nr[0-9]+x")).unwrap());
    WORD.with(|word| word.find_iter(&text.to_lowercase()).map(|found| found.as_str().to_owned()).collect())
}
