//! A sheet and its rows in the store.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Json, Kind, Permit, Problem, Reader, Rich, Text, say};
use research_protocol::pipe::cells::{MAX_COLUMNS, NEXT_CELL};
use serde::{Deserialize, Serialize};

use crate::listing::bounded;
use crate::names::folded;

pub const LONGEST_NAME: usize = 60;
const SECONDS_IN_BIN: i64 = 30 * 24 * 3600;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Home {
    Here,
    /// The kind is that of what others write there.
    Google(Kind),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sheet {
    #[serde(skip)]
    pub id: i64,
    pub name: Text,
    pub columns: Vec<Text>,
    pub home: Home,
    /// The highest number that a row has had.
    pub last_row: i64,
    /// Why the copy of a Google sheet may be out of date.
    pub trouble: Option<Text>,
}

/// "Expenses", "expenses sheet" and "the_expenses" are one sheet.
pub fn key(name: &str) -> String {
    let name = folded(&name.replace('_', " "));
    let name = name.strip_prefix("the ").unwrap_or(&name);
    name.strip_suffix(" sheet").unwrap_or(name).to_owned()
}

/// The form in which two spellings of a column's name compare equal.
pub fn column_key(name: &str) -> String {
    folded(&name.replace('_', " "))
}

pub fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split(NEXT_CELL)
}

pub fn cell(row: &str, column: usize) -> &str {
    cells(row).nth(column).unwrap_or_default()
}

/// Cleaned cells as a stored row.
pub fn joined(cells: &[impl AsRef<str>]) -> String {
    let mut row: String = cells.iter().flat_map(|cell| cell.as_ref().chars().chain([NEXT_CELL])).collect();
    row.truncate(row.trim_end_matches(NEXT_CELL).len());
    row
}

/// Names for `width` columns, none of them blank and no two alike.
pub fn column_names(given: &[impl AsRef<str>], width: usize, kind: Kind) -> Vec<Text> {
    let mut names: Vec<Text> = Vec::new();
    for index in 0..width {
        let name = Text::line(kind, &butler_core::shorten(given.get(index).map_or("", AsRef::as_ref), LONGEST_NAME));
        let name = if name.is_empty() { Text::line(kind, &format!("Column {}", index + 1)) } else { name };
        names.push(untaken(&name, |new| names.iter().any(|old| column_key(old.as_str()) == column_key(new))));
    }
    names
}

/// `name`, with a number after it if it is taken.
pub fn untaken(name: &Text, is_taken: impl Fn(&str) -> bool) -> Text {
    let numbered = (2..).map(|number| format!("{} {number}", name.as_str()));
    let free = [name.as_str().to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name));
    Text::stored(name.kind(), free.unwrap_or_default())
}

pub fn listed(names: &[Text]) -> Rich {
    Rich::joined(", ", names.iter().map(Rich::from))
}

/// Forgets for good what has been in the bin, or has waited for an answer, for 30 days.
pub fn empty_bin(permit: &Permit) -> Result<()> {
    let long_ago = permit.now().as_second() - SECONDS_IN_BIN;
    permit.execute("DELETE FROM sheet_uploads WHERE added < ?", [long_ago])?;
    permit.execute("DELETE FROM sheets WHERE binned < ?", [long_ago]).map(drop)
}

impl Sheet {
    pub(super) fn new(name: Text, columns: Vec<Text>, home: Home) -> Self {
        Self { id: 0, name, columns, home, last_row: 0, trouble: None }
    }

    pub fn all(db: &Reader) -> Result<Vec<Self>> {
        db.rows("SELECT id, body FROM sheets WHERE binned IS NULL ORDER BY key", (), from_row)
    }

    pub fn find(db: &Reader, name: &str) -> Result<Option<Self>> {
        db.row("SELECT id, body FROM sheets WHERE key = ? AND binned IS NULL", [key(name)], from_row)
    }

    /// The sheet, or a problem that lists those that there are.
    pub fn named(db: &Reader, name: &str) -> Result<Self> {
        let Some(sheet) = Self::find(db, name)? else {
            bail!(Problem(Rich::from("No sheet has that name.").line(Self::catalogue(db)?)))
        };
        Ok(sheet)
    }

    pub(super) fn catalogue(db: &Reader) -> Result<Rich> {
        let sheets = Self::all(db)?;
        let line = |sheet: &Self| Rich::from("- ").text(&sheet.name).own(": ").append(listed(&sheet.columns));
        Ok(if sheets.is_empty() { "There are no sheets yet.".into() } else { bounded(sheets.iter().map(line)) })
    }

    pub(super) fn position(&self, column: &str) -> Option<usize> {
        let wanted = column_key(column.trim_matches([' ', '"', '\'', '`']));
        self.columns.iter().position(|name| column_key(name.as_str()) == wanted)
    }

    pub(super) fn column(&self, name: &str) -> Result<usize> {
        self.position(name).with_context(|| self.problem("No column has that name."))
    }

    /// `what` went wrong, with the columns' names for the next try.
    pub(super) fn problem(&self, what: &str) -> Problem {
        Problem(Rich::from(what).own(" The columns are: ").append(listed(&self.columns)))
    }

    /// Writes its name and columns, as a new sheet if it has no id.
    pub(super) fn save(&mut self, permit: &Permit) -> Result<()> {
        ensure!(self.columns.len() <= MAX_COLUMNS, Problem(say!("sheet-too-wide", most = MAX_COLUMNS)));
        let (key, body) = (key(self.name.as_str()), Json(&*self));
        match self.id {
            0 => self.id = permit.insert("INSERT INTO sheets (key, body) VALUES (?, ?)", (key, body))?,
            id => drop(permit.execute("UPDATE sheets SET key = ?, body = ? WHERE id = ?", (key, body, id))?),
        }
        Ok(())
    }

    pub(super) fn put(&self, permit: &Permit, number: i64, row: &str, kind: Kind) -> Result<()> {
        permit.execute("INSERT OR REPLACE INTO sheet_rows VALUES (?, ?, ?, ?)", (self.id, number, row, kind)).map(drop)
    }

    pub(super) fn remove(&self, permit: &Permit, number: i64) -> Result<()> {
        permit.execute("DELETE FROM sheet_rows WHERE sheet = ? AND number = ?", (self.id, number)).map(drop)
    }

    pub(super) fn bin(&self, permit: &Permit) -> Result<()> {
        permit.execute("UPDATE sheets SET binned = ? WHERE id = ?", (permit.now().as_second(), self.id)).map(drop)
    }

    pub(super) fn row(&self, db: &Reader, number: i64) -> Result<Option<(String, Kind)>> {
        db.row("SELECT cells, kind FROM sheet_rows WHERE sheet = ? AND number = ?", (self.id, number), |row| {
            row.try_into()
        })
    }

    pub(super) fn count(&self, db: &Reader) -> Result<i64> {
        db.one("SELECT count(*) FROM sheet_rows WHERE sheet = ?", [self.id], |row| row.get(0))
    }

    /// Shows `look` each row in turn, so that a large sheet is never in memory.
    pub(super) fn scan(&self, db: &Reader, mut look: impl FnMut(i64, &str, Kind)) -> Result<()> {
        let sql = "SELECT number, cells, kind FROM sheet_rows WHERE sheet = ? ORDER BY number";
        let each = |row: &rusqlite::Row| {
            look(row.get(0)?, row.get_ref(1)?.as_str()?, row.get(2)?);
            Ok(())
        };
        db.rows(sql, [self.id], each).map(drop)
    }
}

fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Sheet> {
    let (id, Json(sheet)) = row.try_into()?;
    Ok(Sheet { id, ..sheet })
}
