//! Every change to a sheet: how it reads on a card, how it runs, and what takes it back.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Applied, Ask, Change, Effect, Kind, Permit, Problem, Rich, Style, Text, say};
use serde::{Deserialize, Serialize};

use super::sheet::{Home, Sheet, cells, column_key, joined, key, listed};
use super::{copy, send};
use crate::names::folded;

/// What a member says when a new row is meant to replace one that is still on a card.
const CORRECTIONS: [&str; 11] = [
    "make that",
    "make it",
    "actually",
    "instead",
    "i meant",
    "no,",
    "sorry",
    "stattdessen",
    "nein,",
    "mejor",
    "perdón",
];

/// A row's filled cells by their columns' names, which stay true when columns are added or moved.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<(Text, String)>,
    pub kind: Kind,
}

impl Row {
    pub fn of(sheet: &Sheet, stored: &str, kind: Kind) -> Self {
        let filled = sheet.columns.iter().zip(cells(stored)).filter(|(_, cell)| !cell.is_empty());
        Self { cells: filled.map(|(column, cell)| (column.clone(), cell.to_owned())).collect(), kind }
    }

    pub fn get(&self, column: &Text) -> &str {
        let is_wanted = |(name, _): &&(Text, String)| column_key(name.as_str()) == column_key(column.as_str());
        self.cells.iter().find(is_wanted).map_or("", |(_, cell)| cell)
    }

    pub fn stored(&self, sheet: &Sheet) -> Result<String> {
        let fits = self.cells.iter().all(|(column, _)| sheet.position(column.as_str()).is_some());
        ensure!(fits, Problem(say!("sheet-column-gone")));
        Ok(joined(&sheet.columns.iter().map(|column| self.get(column)).collect::<Vec<_>>()))
    }

    pub fn show(&self) -> Rich {
        let show = |(column, cell): &(Text, String)| Rich::from(column).own(": ").name(&Text::line(self.kind, cell));
        Rich::joined(" · ", self.cells.iter().map(show))
    }

    /// The cells that differ in `after`, each with its old value struck out.
    fn show_changes(&self, after: &Self) -> Rich {
        let added = after.cells.iter().filter(|(column, _)| self.get(column).is_empty());
        let changed = self.cells.iter().chain(added).filter(|(column, _)| self.get(column) != after.get(column));
        Rich::lines(changed.map(|(column, _)| {
            let [old, new] = [self, after].map(|row| Text::line(row.kind, row.get(column)));
            let new = if new.is_empty() { say!("sheet-blank") } else { Rich::named(&new) };
            let old = if old.is_empty() { say!("sheet-blank") } else { Rich::default().styled(Style::Struck, &old) };
            Rich::from(column).own(": ").append(old).own(" → ").append(new)
        }))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Create {
        columns: Vec<Text>,
    },
    AddColumns {
        names: Vec<Text>,
    },
    /// Takes back one of the two above, unless something has been written there since.
    DropColumns {
        names: Vec<Text>,
    },
    Rename {
        old: Text,
        new: Text,
    },
    /// A new row's number is negative, and only tells apart twins on one card.
    Row {
        number: i64,
        before: Option<Row>,
        after: Option<Row>,
    },
    /// Moves the sheet to the bin, unless it has gained or lost rows.
    Bin {
        id: i64,
        rows: i64,
    },
    /// Takes a sheet out of the bin, which is also how an import ends.
    Bring {
        id: i64,
        about: Rich,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SheetChange {
    pub sheet: Text,
    pub home: Home,
    /// Where to say so if Google does not take it.
    pub chat: i64,
    pub step: Step,
}

impl SheetChange {
    pub fn new(ask: &Ask, sheet: &Sheet, step: Step) -> Self {
        Self { sheet: sheet.name.clone(), home: sheet.home, chat: ask.chat.id, step }
    }

    fn write(&self, permit: &Permit, mut sheet: Sheet) -> Result<Option<Step>> {
        let stale = || Problem(say!("changed-meanwhile"));
        let undo = match self.step.clone() {
            Step::Create { columns: mut names } | Step::AddColumns { mut names } => {
                names.retain(|name| sheet.position(name.as_str()).is_none());
                sheet.columns.extend(names.clone());
                (!names.is_empty()).then_some(Step::DropColumns { names })
            }
            Step::DropColumns { names } => {
                ensure!(sheet.columns.ends_with(&names), stale());
                sheet.columns.truncate(sheet.columns.len() - names.len());
                let mut widest = 0;
                sheet.scan(permit, |_, row, _| widest = widest.max(cells(row).count()))?;
                ensure!(widest <= sheet.columns.len(), stale());
                if sheet.columns.is_empty() {
                    sheet.bin(permit)?;
                }
                None
            }
            Step::Rename { old, new } => {
                let position = sheet.position(old.as_str()).with_context(stale)?;
                ensure!(sheet.position(new.as_str()).is_none_or(|taken| taken == position), stale());
                sheet.columns[position] = new.clone();
                Some(Step::Rename { old: new, new: old })
            }
            Step::Row { number, before, after } => {
                let number = if number < 0 { sheet.last_row + 1 } else { number };
                let now = sheet.row(permit, number)?.map(|(row, _)| row);
                ensure!(now.is_some() || before.is_none(), Problem(say!("removed-meanwhile")));
                ensure!(now == before.as_ref().map(|row| row.stored(&sheet)).transpose()?, stale());
                match &after {
                    Some(row) => sheet.put(permit, number, &row.stored(&sheet)?, row.kind)?,
                    None => sheet.remove(permit, number)?,
                }
                sheet.last_row = sheet.last_row.max(number);
                if sheet.home != Home::Here {
                    copy::queue(permit, &sheet, self)?;
                }
                Some(Step::Row { number, before: after, after: before })
            }
            Step::Bin { id, rows } => {
                ensure!((sheet.id, sheet.count(permit)?) == (id, rows), stale());
                sheet.bin(permit)?;
                Some(Step::Bring { id, about: Rich::default() })
            }
            Step::Bring { .. } => bail!(Problem(say!("sheet-name-taken"))),
        };
        sheet.save(permit)?;
        Ok(undo)
    }
}

impl Change for SheetChange {
    fn effect(&self) -> Effect {
        match &self.step {
            _ if self.home == Home::Google(Kind::Outside) => Effect::Grave,
            Step::Bin { .. } | Step::Row { after: None, .. } => Effect::Write("sheet-remove"),
            Step::Rename { .. } | Step::Row { before: Some(_), .. } => Effect::Write("sheet-change"),
            _ => Effect::Write("sheet-add"),
        }
    }

    fn describe(&self) -> Rich {
        let sheet = if self.home == Home::Here {
            Rich::from(&self.sheet)
        } else {
            say!("sheet-at-google", sheet = &self.sheet)
        };
        match &self.step {
            Step::Create { columns } => say!("sheet-create", sheet = sheet, columns = listed(columns)),
            Step::AddColumns { names } => say!("sheet-add-columns", sheet = sheet, columns = listed(names)),
            Step::Rename { old, new } => say!("sheet-rename", sheet = sheet, old = old, new = Rich::named(new)),
            Step::Row { before: Some(before), after: Some(after), .. } => {
                say!("sheet-change", sheet = sheet, row = before.show()).line(before.show_changes(after))
            }
            Step::Row { after: Some(row), .. } => say!("sheet-add", sheet = sheet, row = row.show()),
            Step::Row { before: Some(row), .. } => say!("sheet-remove", sheet = sheet, row = row.show()),
            Step::Bin { rows, .. } => say!("sheet-bin", sheet = sheet, rows = *rows),
            Step::Bring { about, .. } => about.clone(),
            // No card proposes these.
            Step::DropColumns { .. } | Step::Row { .. } => sheet,
        }
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        send::make_ordered(permit, &self.sheet)?;
        let gone = || Problem(say!("sheet-gone"));
        let undo = match (Sheet::find(permit, self.sheet.as_str())?, &self.step) {
            (Some(sheet), _) if sheet.home == self.home => self.write(permit, sheet)?,
            (None, Step::Create { .. }) => {
                self.write(permit, Sheet::new(self.sheet.clone(), Vec::new(), Home::Here))?
            }
            (None, Step::Bring { id, .. }) => {
                permit.execute("UPDATE sheets SET binned = NULL WHERE id = ?", [id])?;
                let sheet = Sheet::find(permit, self.sheet.as_str())?.with_context(gone)?;
                Some(Step::Bin { id: *id, rows: sheet.count(permit)? })
            }
            _ => bail!(gone()),
        };
        Ok(undo.map_or(Applied::Final, |step| Applied::Undoable(Self { step, ..self.clone() })))
    }

    fn corrects(&self, earlier: &Self, words: &str) -> bool {
        let is_correction = || CORRECTIONS.iter().any(|cue| folded(words).contains(cue));
        key(self.sheet.as_str()) == key(earlier.sheet.as_str())
            && match (&self.step, &earlier.step) {
                (
                    Step::Row { before: None, after: Some(new), .. },
                    Step::Row { before: None, after: Some(old), .. },
                ) => old.cells.iter().filter(|(column, cell)| new.get(column) != cell).count() <= 1 && is_correction(),
                (Step::Row { number, before: Some(_), .. }, Step::Row { number: old, .. }) => {
                    number == old && is_correction()
                }
                (Step::Create { .. }, Step::Create { .. }) => is_correction(),
                _ => false,
            }
    }
}
