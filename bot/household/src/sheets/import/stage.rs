//! Stores an import's tables in the bin, from where one small change brings each out whole.
//!
//! No card names a table until its last row is stored, so one that a crash cuts short is only ever thrown away.

use anyhow::Result;
use butler_core::{Kind, Permit, Rich, Text, say, shorten};

use super::super::change::{SheetChange, Step};
use super::super::sheet::{Home, Sheet, key, listed, untaken};
use super::{NEXT_ROW, Table};
use crate::listing::{and_more, at_most};

const BATCH_BYTES: usize = 128 << 10;
const SHOWN_ROWS: usize = 3;
const SHOWN_CHARS: usize = 120;
const SHOWN_NOTES: usize = 12;

/// How far that has got.
#[derive(Clone, Default)]
pub struct Staged {
    /// One for each table that has been begun.
    sheets: Vec<Sheet>,
    /// How much of the last of those is stored.
    bytes: usize,
}

impl Staged {
    /// Stores the next rows, unless there are none.
    pub(super) fn more(&self, permit: &Permit, tables: &[Table]) -> Result<Option<Self>> {
        let mut next = self.clone();
        let table = self.sheets.len().checked_sub(1).map(|last| &tables[last]);
        let rest = table.and_then(|table| table.rows.get(self.bytes..)).filter(|rest| !rest.is_empty());
        match (rest.zip(next.sheets.last_mut()), tables.get(self.sheets.len())) {
            (Some((rest, sheet)), _) => {
                for row in rest.split_terminator(NEXT_ROW) {
                    sheet.last_row += 1;
                    sheet.put(permit, sheet.last_row, row, Kind::Outside)?;
                    next.bytes += row.len() + NEXT_ROW.len_utf8();
                    if next.bytes - self.bytes >= BATCH_BYTES {
                        break;
                    }
                }
                sheet.save(permit)?;
            }
            (None, Some(table)) => {
                next.sheets.push(self.begin(permit, table)?);
                next.bytes = 0;
            }
            (None, None) => return Ok(None),
        }
        Ok(Some(next))
    }

    /// Stores whatever is left, and gives the changes that bring the tables out.
    pub(super) fn finish(&self, permit: &Permit, tables: &[Table], chat: i64) -> Result<Vec<SheetChange>> {
        let mut staged = self.clone();
        while let Some(next) = staged.more(permit, tables)? {
            staged = next;
        }
        let change = |(sheet, table): (Sheet, _)| {
            let step = Step::Bring { id: sheet.id, about: about(&sheet, table) };
            SheetChange { sheet: sheet.name, home: Home::Here, chat, step }
        };
        Ok(staged.sheets.into_iter().zip(tables).map(change).collect())
    }

    fn begin(&self, permit: &Permit, table: &Table) -> Result<Sheet> {
        let taken: Vec<_> =
            Sheet::all(permit)?.iter().chain(&self.sheets).map(|sheet| key(sheet.name.as_str())).collect();
        let name = untaken(&table.name, |name| taken.contains(&key(name)));
        let mut sheet = Sheet::new(name, table.columns.clone(), Home::Here);
        sheet.save(permit)?;
        sheet.bin(permit).map(|()| sheet)
    }
}

fn about(sheet: &Sheet, table: &Table) -> Rich {
    let show =
        |row| Rich::from("• ").text(&Text::line(Kind::Outside, &shorten(&table.cells(row).join(" · "), SHOWN_CHARS)));
    say!("sheet-import", sheet = Rich::named(&sheet.name), rows = sheet.last_row, columns = listed(&sheet.columns))
        .line(Rich::lines(table.rows().take(SHOWN_ROWS).map(show)))
        .line(and_more(sheet.last_row as usize, SHOWN_ROWS))
        .line(at_most(SHOWN_NOTES, table.notes.iter().cloned()))
}
