//! Gathers a spreadsheet's cells within the limits, in the form in which the bot takes them.

use std::iter::repeat_n;

use research_protocol::pipe::cells::{MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_TABS, NEXT_CELL, NEXT_ROW, NUMBER, TAB};

use super::DAMAGED;
use crate::read::{Page, read_plain};
use crate::text::start;

const PREVIEW_ROWS: usize = 40;
const PREVIEW_ROW_BYTES: usize = 1_000;

#[derive(Default)]
pub struct Grid {
    pub cells: String,
    tabs: usize,
    /// Where the last cell went. The tab's name is row 0.
    row: usize,
    column: usize,
}

impl Grid {
    pub fn begin_tab(&mut self, name: &str) -> Result<(), String> {
        if self.tabs == MAX_TABS {
            return Err(format!("it has more than {MAX_TABS} tabs"));
        }
        (self.tabs, self.row, self.column) = (self.tabs + 1, 0, 0);
        self.cells.push(TAB);
        self.write(name)
    }

    /// Cells must come in reading order. Rows and columns count from 0.
    pub fn put(&mut self, row: usize, column: usize, text: &str, is_number: bool) -> Result<(), String> {
        if text.trim().is_empty() {
            return Ok(());
        }
        if row >= MAX_ROWS || column >= MAX_COLUMNS {
            return Err(format!("it has more than {MAX_ROWS} rows or {MAX_COLUMNS} columns"));
        }
        if (row + 1, column) <= (self.row, self.column) {
            return Err(DAMAGED.into());
        }
        let rows_down = row + 1 - self.row;
        let columns_along = if rows_down > 0 { column } else { column - self.column };
        self.cells.extend(repeat_n(NEXT_ROW, rows_down).chain(repeat_n(NEXT_CELL, columns_along)));
        self.cells.extend(is_number.then_some(NUMBER));
        (self.row, self.column) = (row + 1, column);
        self.write(text)
    }

    fn write(&mut self, text: &str) -> Result<(), String> {
        if self.cells.len() + text.len() > MAX_BYTES {
            return Err(format!("its cells hold more than {} MB", MAX_BYTES >> 20));
        }
        self.cells.extend(text.split(|mark| (TAB..=NEXT_CELL).contains(&mark)));
        Ok(())
    }

    /// The first rows of each tab, and how many more there are.
    pub fn preview(&self) -> Page {
        let mut lines = Vec::new();
        for tab in self.cells.split(TAB).skip(1) {
            let mut rows = tab.split(NEXT_ROW);
            lines.extend(rows.next().filter(|name| !name.is_empty()).map(|name| format!("Tab: {name}")));
            let mut rows = rows.filter(|row| !row.is_empty());
            let line = |row| start(row, PREVIEW_ROW_BYTES).replace(NEXT_CELL, " | ").replace(NUMBER, "");
            lines.extend(rows.by_ref().take(PREVIEW_ROWS).map(|row| line(row).replace(['\r', '\n'], " ")));
            lines.extend(Some(rows.count()).filter(|more| *more > 0).map(|more| format!("… and {more} more rows")));
        }
        read_plain(&lines.join("\n"), "")
    }
}
