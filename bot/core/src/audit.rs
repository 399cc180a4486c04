//! The audit log. An event commits with the change that it describes, and `audit.jsonl` follows
//! the database, so the two agree after any crash.

mod logged;

use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

pub use self::logged::{Logged, since};
use crate::{Chat, Member, Reader, Tx};

#[must_use = "an event is recorded by `log`"]
pub struct Event {
    fields: Map<String, Value>,
    turn: Option<i64>,
    butler: Option<i64>,
}

impl Event {
    pub fn new(event: &str, summary: impl Into<String>) -> Self {
        Self { fields: Map::new(), turn: None, butler: None }
            .with("event", event)
            .with("summary", summary.into())
            .with("run", "butler")
    }

    /// Ties the event to the turn that caused it.
    pub fn during(self, turn: i64) -> Self {
        Self { turn: Some(turn), ..self.with("run", format!("turn-{turn}")) }
    }

    /// Ties an event outside any turn to the member who caused it, and to the butler that they used.
    pub fn by(self, member: &Member, chat: Chat) -> Self {
        Self { butler: Some(chat.butler), ..self.with("member", member.id) }
    }

    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(field.to_owned(), value.into());
        self
    }

    pub fn log(self, tx: &Tx) -> Result<()> {
        let seq = tx.value::<i64>("SELECT max(seq) FROM audit", ())?.unwrap_or(0) + 1;
        let sql = "SELECT name FROM butlers
                   WHERE id = coalesce(?, (SELECT butler FROM turns JOIN chats ON chats.id = chat WHERE turns.id = ?))";
        let butler: Option<String> = tx.value(sql, (self.butler, self.turn))?;
        let line = json!(self.with("ts", format!("{:.3}", tx.now())).with("seq", seq).with("butler", butler).fields);
        tx.execute("INSERT INTO audit VALUES (?, ?)", (seq, line.to_string()))?;
        tx.logged.set(true);
        Ok(())
    }
}

/// Appends the events that the file lacks.
pub(crate) fn catch_up(db: &Reader) -> Result<()> {
    let path = &db.home().join("audit.jsonl");
    let file = OpenOptions::new().create(true).read(true).append(true).mode(0o600).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    // `butler chat` may be writing beside `butler run`.
    file.lock()?;
    let mut seq = match last_line(&file)? {
        Some(line) => number_of(db, &line)?.map_or_else(|| set_aside(db, &file, path).map(|()| 0), Ok)?,
        None => 0,
    };
    let mut out = BufWriter::new(&file);
    loop {
        let sql = "SELECT seq, line FROM audit WHERE seq > ? ORDER BY seq LIMIT 1000";
        let batch: Vec<(i64, String)> = db.rows(sql, [seq], |row| row.try_into())?;
        let Some((last, _)) = batch.last() else { return Ok(out.flush()?) };
        seq = *last;
        batch.iter().try_for_each(|(_, line)| writeln!(out, "{line}"))?;
    }
}

/// The number of `line`, if the database holds that very event.
fn number_of(db: &Reader, line: &[u8]) -> Result<Option<i64>> {
    let seq = serde_json::from_slice::<Value>(line).ok().and_then(|event| event["seq"].as_i64());
    db.value("SELECT seq FROM audit WHERE seq = ? AND line = ?", (seq, String::from_utf8_lossy(line)))
}

/// A file that tells another story, as after a power cut or when an older database is put back, is
/// kept under another name and begun again.
fn set_aside(db: &Reader, file: &File, path: &Path) -> Result<()> {
    let kept = path.with_file_name(format!("audit-{}.jsonl", db.now().strftime("%Y%m%dT%H%M%S%.3fZ")));
    fs::copy(path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
    File::open(&kept)?.sync_all()?;
    tracing::warn!("audit.jsonl did not agree with the database, and is kept as {}", kept.display());
    Ok(file.set_len(0)?)
}

/// The last whole line, after dropping a line that a crash cut short.
fn last_line(file: &File) -> Result<Option<Vec<u8>>> {
    let length = file.metadata()?.len();
    let end = line_start(file, length)?;
    if end < length {
        file.set_len(end)?;
    }
    let Some(last) = end.checked_sub(1) else { return Ok(None) };
    let start = line_start(file, last)?;
    let mut line = vec![0; usize::try_from(last - start)?];
    file.read_exact_at(&mut line, start)?;
    Ok(Some(line))
}

/// The offset just after the last line break before `end`.
fn line_start(file: &File, mut end: u64) -> Result<u64> {
    while end > 0 {
        let start = end.saturating_sub(1024);
        let mut block = vec![0; usize::try_from(end - start)?];
        file.read_exact_at(&mut block, start)?;
        if let Some(at) = block.iter().rposition(|&byte| byte == b'\n') {
            return Ok(start + at as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}
