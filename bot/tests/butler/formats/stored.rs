//! A home as text, in `bot/tests/formats/NUMBER/`: its database as SQL, its files, and the chat as Telegram shows it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::home::Home;
use crate::stand_in::telegram::Shown;

pub struct Stored(pub PathBuf);

pub fn strings(database: &Connection, sql: &str) -> Vec<String> {
    database.prepare(sql).unwrap().query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Those of a search index are its own, and the index itself has no rows to read.
pub fn tables(database: &Connection) -> Vec<String> {
    let sql =
        "SELECT name FROM pragma_table_list WHERE type IN ('table', 'shadow') AND name NOT GLOB '*_schema' ORDER BY 1";
    strings(database, sql)
}

/// Each row of `table` as SQL values, in the columns that it has in `shape`.
pub fn rows(database: &Connection, table: &str, shape: &Connection) -> Vec<String> {
    let columns = strings(shape, &format!("SELECT 'quote([' || name || '])' FROM pragma_table_info('{table}')"));
    strings(database, &format!("SELECT {} FROM {table} NOT INDEXED", columns.join(" || ', ' || ")))
}

/// Every plain file under `root`, by its path from there.
pub fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.is_file() {
                files.insert(path.strip_prefix(root).unwrap().display().to_string(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

pub fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

impl Stored {
    pub fn numbered(number: usize) -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{number}")))
    }

    /// Oldest first.
    pub fn all() -> Vec<Self> {
        (1..).map(Self::numbered).take_while(|stored| stored.0.exists()).collect()
    }

    pub fn newest() -> Self {
        Self::all().pop().unwrap()
    }

    pub fn write(&self, home: &Home) {
        let database = Connection::open(home.path("butler.db")).unwrap();
        let schema = "SELECT sql || ';' FROM sqlite_schema WHERE sql NOT NULL AND name != 'sqlite_sequence'
                      AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') AND type";
        let mut lines = vec!["PRAGMA foreign_keys = OFF;\nBEGIN;".to_owned()];
        lines.extend(strings(&database, &format!("{schema} = 'table'")));
        let mut tables = tables(&database);
        tables.sort_by_key(|table| table == "sqlite_sequence");
        for table in tables {
            lines.push(format!("DELETE FROM {table};"));
            lines.extend(
                rows(&database, &table, &database).iter().map(|row| format!("INSERT INTO {table} VALUES ({row});")),
            );
        }
        lines.extend(strings(&database, &format!("{schema} != 'table'")));
        put(&self.0.join("butler.sql"), lines.join("\n") + "\nCOMMIT;\n");

        let mut modified = BTreeMap::new();
        let is_kept = |name: &str| name == "audit.jsonl" || name.contains('/') && !name.starts_with("backups/");
        for (name, bytes) in files(home.folder.path()).into_iter().filter(|(name, _)| is_kept(name)) {
            put(&self.0.join("home").join(&name), bytes);
            let time = home.path(&name).metadata().unwrap().modified().unwrap();
            modified.insert(name, Timestamp::try_from(time).unwrap());
        }
        put(&self.0.join("modified.json"), format!("{:#}\n", json!(modified)));
        let line =
            |shown: &Shown| format!("{}\n", json!([shown.id, shown.chat, shown.thread, shown.text, shown.buttons]));
        put(&self.0.join("chat.jsonl"), home.telegram.state().shown.iter().map(line).collect::<String>());
    }

    pub fn database(&self) -> Connection {
        let database = Connection::open_in_memory().unwrap();
        database.execute_batch(&self.text("butler.sql")).unwrap();
        database
    }

    /// Not yet started.
    pub fn home(&self) -> Home {
        let home = Home::new();
        let database = Connection::open(home.path("butler.db")).unwrap();
        // As the release of that format had it.
        database.pragma_update(None, "secure_delete", !self.0.ends_with("1")).unwrap();
        database.execute_batch(&format!("PRAGMA journal_mode = WAL; {}", self.text("butler.sql"))).unwrap();
        let modified: BTreeMap<String, Timestamp> = serde_json::from_str(&self.text("modified.json")).unwrap();
        for (name, time) in modified {
            put(&home.path(&name), self.text(&format!("home/{name}")));
            File::open(home.path(&name)).unwrap().set_modified(time.try_into().unwrap()).unwrap();
        }
        self.show_chat(&home);
        home
    }

    pub fn show_chat(&self, home: &Home) {
        // New messages must get higher numbers than those that are stored.
        home.telegram.deliver("unused", vec![Value::Null; 1000]);
        home.telegram.state().pending.clear();
        for line in self.text("chat.jsonl").lines() {
            let (id, chat, thread, text, buttons) = serde_json::from_str(line).unwrap();
            home.telegram.state().shown.push(Shown { id, chat, thread, text, buttons, ..Shown::default() });
        }
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }
}
