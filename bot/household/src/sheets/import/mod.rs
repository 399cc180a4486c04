//! Turns a spreadsheet's cells, as people really save them, into clean tables.

mod column;
mod layout;
mod offer;
mod stage;

use anyhow::{Result, ensure};
use butler_core::{Kind, Problem, Rich, Text, say, shorten};
use research_protocol::pipe::cells::{MAX_TABS, NEXT_ROW, TAB};
use serde::{Deserialize, Serialize};

use self::layout::Tab;
pub(super) use self::offer::{ANSWER, TOOL, answer};
pub use self::offer::{Upload, add_now};
use super::sheet::{LONGEST_NAME, cells};

/// What can be spelled so that it has two meanings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Matter {
    /// The first meaning has the day first.
    Dates,
    /// The first meaning has a decimal point.
    Numbers,
}

/// For each [`Matter`], whether its first meaning holds, if a person has said.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Answers(pub [Option<bool>; 2]);

/// A cell that nothing else in the file explains.
pub struct Question {
    pub matter: Matter,
    pub row: usize,
    pub cell: Text,
    pub meanings: [String; 2],
}

pub struct Table {
    pub name: Text,
    pub columns: Vec<Text>,
    /// One string, which goes back to the system whole when the import is over.
    rows: String,
    /// What was left out or read in a particular way.
    pub notes: Vec<Rich>,
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.rows.split_terminator(NEXT_ROW)
    }

    /// The cells of one of its rows, one for each column.
    pub fn cells<'a>(&self, row: &'a str) -> Vec<&'a str> {
        cells(row).chain(std::iter::repeat("")).take(self.columns.len()).collect()
    }
}

/// A table for each tab of the file called `name`, from the worker's `cells`.
pub fn read(name: &str, cells: &str, answers: Answers) -> Result<Result<Vec<Table>, Question>> {
    let tabs = cells.split(TAB).skip(1).take(MAX_TABS).map(Tab::new).collect::<Result<Vec<_>>>()?;
    let tabs: Vec<_> = tabs.into_iter().flatten().collect();
    ensure!(!tabs.is_empty(), Problem(say!("sheet-empty-file")));
    // Beside a real table, a line or two in one column is a cover or a note.
    let has_table = tabs.iter().any(|tab| tab.columns.len() > 1);
    let (covers, tabs): (Vec<_>, Vec<_>) = tabs.into_iter().partition(|tab| has_table && tab.is_cover());
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut tables = Vec::new();
    for tab in &tabs {
        let name = if tabs.len() > 1 {
            format!("{} {}", shorten(stem, LONGEST_NAME / 2), tab.name.as_str())
        } else {
            stem.to_owned()
        };
        let name = Text::line(Kind::Outside, &shorten(&name, LONGEST_NAME));
        let name = if name.is_empty() { Text::line(Kind::Outside, "Imported") } else { name };
        match column::clean(tab, answers) {
            Ok((rows, notes)) => tables.push(Table {
                name,
                columns: tab.columns.clone(),
                rows,
                notes: [tab.notes.clone(), notes].concat(),
            }),
            Err(question) => return Ok(Err(question)),
        }
    }
    tables[0].notes.extend(covers.iter().map(|tab| say!("sheet-left-tab", tab = &tab.name)));
    Ok(Ok(tables))
}
