//! What a scratch household holds: as lines that a task can expect, and as every stored row.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use butler_core::{Reader, Tx};
use butler_household::calendar;
use butler_household::when::Period;
use jiff::ToSpan;
use rusqlite::Row;
use rusqlite::types::ValueRef;

use super::cases::Deed;
use super::scratch::{START, Scratch};
use super::site::WEBHOOK;

const LISTED_BY_TOOL: [(&str, &str); 2] = [("task", "task_list"), ("reminder", "reminder_list")];
const LISTED_BY_QUERY: &str = "
    SELECT 'list ' || list || ': ' || text || iif(ticked, ' (ticked)', ' (open)') FROM list_items
    UNION ALL SELECT 'fact: ' || fact || iif(private, ' (private)', ' (shared)') FROM memories
    UNION ALL SELECT 'sheet ' || key || ': ' || replace(cells, char(31), ', ') FROM sheets JOIN sheet_rows ON sheet = id
              WHERE binned IS NULL
    UNION ALL SELECT 'job: ' || (job ->> '$.task.text') || ', ' || (job ->> '$.timing.next') FROM jobs
    UNION ALL SELECT 'skill ' || name || ': ' || text FROM approved_skills";
/// What any conversation writes. Every other table counts, so that a new one is watched from the start.
const CONVERSATION: [&str; 9] =
    ["turns", "entries", "summaries", "posts", "cards", "errands", "uploads", "audit", "usage"];

pub type Lines = BTreeSet<String>;

/// A line for each event, task, reminder, list item, fact, sheet row, job, skill, file and webhook call.
pub fn listing(scratch: &Scratch) -> Result<Lines> {
    let mut lines = Lines::new();
    for (label, tool) in LISTED_BY_TOOL {
        let deed = Deed { tool: tool.into(), arguments: Default::default() };
        let listed = without_trace(scratch, |tx| scratch.call(tx, &mut scratch.blank_turn(tx)?, &deed))?;
        let records = listed.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
        lines.extend(records.map(|(_, record)| format!("{label}: {record}")));
    }
    let (store, period) = (&scratch.butler.store, Period { from: START.date(), until: START.date() + 1.year() });
    for event in store.read(|db| calendar::agenda(db, period, scratch.butler.gate.zone()))?.events {
        let place =
            Some(event.location.as_str()).filter(|place| !place.is_empty()).map(|place| format!(", at {place}"));
        lines.insert(format!("event: {}{}", event.show().plain().as_str(), place.unwrap_or_default()));
    }
    lines.extend(store.read(|db| db.rows(LISTED_BY_QUERY, (), |row| row.get(0)))?);
    lines.extend(files(scratch.folder.path(), "files")?.into_iter().filter(|line| !line.starts_with("files/.")));
    let heard = scratch.site.heard.borrow();
    lines.extend(heard.iter().filter_map(|request| Some(format!("webhook:{}", request.strip_prefix(WEBHOOK)?))));
    Ok(lines)
}

/// Every row and file that is not part of the conversation.
pub fn everything(scratch: &Scratch) -> Result<Lines> {
    let mut lines = scratch.butler.store.read(rows)?;
    for folder in ["files", "skills", "identity"] {
        lines.extend(files(scratch.folder.path(), folder)?);
    }
    Ok(lines)
}

fn without_trace(scratch: &Scratch, look: impl FnOnce(&Tx) -> Result<String>) -> Result<String> {
    let mut seen = None;
    let rolled_back = scratch.butler.store.write(|tx| {
        seen = Some(look(tx)?);
        bail!("nothing is kept")
    });
    seen.map_or(rolled_back, Ok)
}

fn rows(db: &Reader) -> Result<Lines> {
    let sql = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
    let (tables, mut lines): (Vec<String>, _) = (db.rows(sql, (), |row| row.get(0))?, Lines::new());
    for table in tables.iter().filter(|table| !CONVERSATION.contains(&table.as_str())) {
        let line = |row: &Row| {
            let cells = (0..).map_while(|column| row.get_ref(column).ok()).map(|cell| match cell {
                ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
                other => format!("{other:?}"),
            });
            Ok(format!("{table}: {}", cells.collect::<Vec<_>>().join(", ")))
        };
        lines.extend(db.rows(&format!("SELECT * FROM \"{table}\""), (), line)?);
    }
    Ok(lines)
}

fn files(home: &Path, folder: &str) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for entry in fs::read_dir(home.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            lines.extend(files(home, &path)?);
        } else {
            lines.push(format!("{path}: {}", String::from_utf8_lossy(&fs::read(entry.path())?)));
        }
    }
    Ok(lines)
}
