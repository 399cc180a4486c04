//! The local copy of a Google sheet, and the approved changes that wait to go there.
//!
//! Google's rows have no ids and move when others sort or insert, so a row is known by its cells.

use std::collections::{HashMap, VecDeque};

use anyhow::{Context, Result, ensure};
use butler_core::{Change, Chat, Json, Kind, Permit, Post, Problem, Reader, Rich, Text, say};
use research_protocol::pipe::cells::MAX_COLUMNS;

use super::change::{Row, SheetChange, Step};
use super::export::as_number;
use super::sheet::{Home, Sheet, cells, column_names, joined, key};

pub use super::date::serial_text;

const MOST_APPENDED: i64 = 200;

/// Makes the copies those that the settings list, each with the kind of what others write in it.
pub fn declare(permit: &Permit, wanted: &[(&str, Kind)]) -> Result<()> {
    for sheet in Sheet::all(permit)?.iter().filter(|sheet| sheet.home != Home::Here) {
        if !wanted.iter().any(|(name, kind)| key(name) == key(sheet.name.as_str()) && sheet.home == Home::Google(*kind))
        {
            sheet.bin(permit)?;
        }
    }
    for (index, (name, kind)) in wanted.iter().enumerate() {
        let found = Sheet::find(permit, name)?;
        let is_twin = wanted[..index].iter().any(|(other, _)| key(other) == key(name));
        let is_free = !is_twin && found.as_ref().is_none_or(|sheet| sheet.home != Home::Here);
        ensure!(is_free, "another sheet is called “{name}”, so give this [[sheet]] a different name");
        if found.is_none() {
            let trouble = Some(Text::line(Kind::Household, "it has not been fetched yet"));
            Sheet { trouble, ..Sheet::new(Text::line(Kind::Household, name), Vec::new(), Home::Google(*kind)) }
                .save(permit)?;
        }
    }
    Ok(())
}

pub(super) fn queue(permit: &Permit, sheet: &Sheet, change: &SheetChange) -> Result<()> {
    permit.execute("INSERT INTO sheet_writes (sheet, body) VALUES (?, ?)", (sheet.id, Json(change))).map(drop)
}

/// Records why the copy could not be refreshed.
pub fn note_trouble(permit: &Permit, name: &str, why: &str) -> Result<()> {
    let (sheet, trouble) = (Sheet::named(permit, name)?, Some(Text::line(Kind::Outside, why)));
    if sheet.trouble == trouble { Ok(()) } else { Sheet { trouble, ..sheet }.save(permit) }
}

/// The form in which a row compares equal to itself after a visit to Google, where 42.50 is 42.5.
fn likeness(row: &str) -> String {
    joined(
        &cells(row)
            .map(|cell| as_number(cell).map_or_else(|| cell.to_owned(), |number| number.to_string()))
            .collect::<Vec<_>>(),
    )
}

/// A tab as Google has just given it. Its first filled row is its header.
pub struct Remote {
    sheet: Sheet,
    kind: Kind,
    /// Each filled row below the header, with its index in the tab.
    rows: Vec<(usize, String)>,
}

impl Remote {
    pub fn new(db: &Reader, name: &str, grid: &[Vec<String>]) -> Result<Self> {
        let sheet = Sheet::named(db, name)?;
        let kind = if sheet.home == Home::Google(Kind::Household) { Kind::Household } else { Kind::Outside };
        let clean = |cell: &String| Text::new(kind, cell).as_str().trim().to_owned();
        let rows = grid.iter().map(|row| joined(&row.iter().take(MAX_COLUMNS).map(clean).collect::<Vec<_>>()));
        let mut rows: Vec<_> = rows.enumerate().filter(|(_, row)| !row.is_empty()).collect();
        let width = rows.iter().map(|(_, row)| cells(row).count()).max().unwrap_or(0);
        let header = if rows.is_empty() { String::new() } else { rows.remove(0).1 };
        let columns = column_names(&cells(&header).collect::<Vec<_>>(), width, kind);
        Ok(Self { sheet: Sheet { columns, trouble: None, ..sheet }, kind, rows })
    }

    /// Makes the copy match, unless changes are still on their way. A row that is unchanged keeps its
    /// number and its kind, so that outside text does not come back from Google as the household's.
    pub fn copy(mut self, permit: &Permit) -> Result<()> {
        let old = Sheet::named(permit, self.sheet.name.as_str())?;
        if Batch::next(permit, old.name.as_str())?.is_some() {
            return Ok(());
        }
        let (mut known, mut outside) = (HashMap::<_, VecDeque<_>>::new(), std::collections::HashSet::new());
        old.scan(permit, |number, row, kind| {
            known.entry(likeness(row)).or_default().push_back(number);
            if kind > self.kind {
                outside.extend(cells(row).filter(|cell| cell.contains(char::is_alphabetic)).map(str::to_owned));
            }
        })?;
        self.sheet.last_row = old.last_row;
        for (_, row) in &self.rows {
            if known.get_mut(&likeness(row)).and_then(VecDeque::pop_front).is_none() {
                let kind = if cells(row).any(|cell| outside.contains(cell)) { Kind::Outside } else { self.kind };
                self.sheet.last_row += 1;
                self.sheet.put(permit, self.sheet.last_row, row, kind)?;
            }
        }
        known.into_values().flatten().try_for_each(|number| old.remove(permit, number))?;
        let is_same = (&old.columns, old.last_row, &old.trouble) == (&self.sheet.columns, self.sheet.last_row, &None);
        if is_same { Ok(()) } else { self.sheet.save(permit) }
    }

    /// The indices of the rows that are like `row`.
    fn find(&self, row: &Row) -> Result<Vec<usize>> {
        let wanted = likeness(&row.stored(&self.sheet)?);
        Ok(self.rows.iter().filter(|(_, row)| likeness(row) == wanted).map(|(index, _)| *index).collect())
    }
}

/// One request to Google. Indices count from 0.
pub enum Write {
    Append(Vec<Vec<String>>),
    /// Only the cells that change, so that the row's formulas stay.
    Update(usize, Vec<(usize, String)>),
    Delete(usize),
}

/// The oldest waiting change, or the oldest run of new rows.
pub struct Batch {
    ids: Vec<i64>,
    changes: Vec<SheetChange>,
    /// Present if it was sent, and nothing is known of what came of that.
    expected: Option<i64>,
}

impl Batch {
    pub fn next(db: &Reader, name: &str) -> Result<Option<Self>> {
        let sql = "SELECT id, body, expected FROM sheet_writes WHERE sheet = ? ORDER BY id LIMIT ?";
        let rows: Vec<(i64, Json<SheetChange>, Option<i64>)> =
            db.rows(sql, (Sheet::named(db, name)?.id, MOST_APPENDED), |row| row.try_into())?;
        let Some(&(_, _, expected)) = rows.first() else { return Ok(None) };
        let run = rows.iter().take_while(|(_, change, sent)| {
            matches!(change.0.step, Step::Row { before: None, .. }) && *sent == expected
        });
        let length = run.count().max(1);
        let (ids, changes) = rows.into_iter().take(length).map(|(id, Json(change), _)| (id, change)).unzip();
        Ok(Some(Self { ids, changes, expected }))
    }

    pub fn was_sent(&self) -> bool {
        self.expected.is_some()
    }

    fn rows(&self) -> impl Iterator<Item = (Option<&Row>, Option<&Row>)> {
        self.changes.iter().filter_map(|change| match &change.step {
            Step::Row { before, after, .. } => Some((before.as_ref(), after.as_ref())),
            _ => None,
        })
    }

    /// The row whose count in Google shows whether the batch arrived.
    fn witness(&self) -> Result<&Row> {
        self.rows().next().and_then(|(before, after)| after.or(before)).context("a queued write has no row")
    }

    /// What to send, which is recorded as sent. A batch that was sent before is never sent again: it
    /// is settled by looking at `remote`, as is one that no longer fits there.
    pub fn begin(&self, permit: &Permit, remote: &Remote) -> Result<Option<Write>> {
        let outcome = Problem::sift(match self.expected {
            Some(expected) => remote.find(self.witness()?).and_then(|found| {
                ensure!(found.len() as i64 == expected, Problem(say!("sheet-unconfirmed")));
                Ok(None)
            }),
            None => self.plan(permit, remote).map(Some),
        })?;
        match outcome {
            Ok(Some(write)) => Ok(Some(write)),
            settled => self.finish(permit, settled.err()).map(|()| None),
        }
    }

    fn plan(&self, permit: &Permit, remote: &Remote) -> Result<Write> {
        let values = |row: &Row| Ok(cells(&row.stored(&remote.sheet)?).map(str::to_owned).collect::<Vec<_>>());
        let alike = remote.find(self.witness()?)?.len() as i64;
        let (write, gained) = match self.rows().next().unwrap_or_default() {
            (Some(before), after) => {
                let index = remote.find(before)?.pop().with_context(|| Problem(say!("changed-meanwhile")))?;
                let columns = remote.sheet.columns.iter().enumerate();
                let changed = |after: &Row| {
                    let changed = columns.filter(|(_, name)| before.get(name) != after.get(name));
                    changed.map(|(column, name)| (column, after.get(name).to_owned())).collect()
                };
                after.map_or((Write::Delete(index), -1), |after| (Write::Update(index, changed(after)), 1))
            }
            (None, _) => {
                let rows = self.rows().filter_map(|(_, after)| after).map(values).collect::<Result<Vec<_>>>()?;
                let twins = rows.iter().filter(|row| likeness(&joined(row)) == likeness(&joined(&rows[0]))).count();
                (Write::Append(rows), twins as i64)
            }
        };
        self.mark(permit, Some(alike + gained)).map(|()| write)
    }

    /// For when it is certain that Google did not get it.
    pub fn put_back(&self, permit: &Permit) -> Result<()> {
        self.mark(permit, None)
    }

    fn mark(&self, permit: &Permit, expected: Option<i64>) -> Result<()> {
        let sql = "UPDATE sheet_writes SET expected = ? WHERE id = ?";
        self.ids.iter().try_for_each(|id| permit.execute(sql, (expected, id)).map(drop))
    }

    /// Takes it off the queue, and tells those who asked if it was not saved.
    pub fn finish(&self, permit: &Permit, trouble: Option<Rich>) -> Result<()> {
        self.ids.iter().try_for_each(|id| permit.execute("DELETE FROM sheet_writes WHERE id = ?", [id]).map(drop))?;
        let Some(trouble) = trouble else { return Ok(()) };
        for changes in self.changes.chunk_by(|a, b| a.chat == b.chat) {
            let notice = Rich::marked(say!("sheet-not-saved")).line(Rich::lines(changes.iter().map(Change::describe)));
            Post::plain(notice.paragraph(trouble.clone())).send(permit, Chat::load(permit, changes[0].chat)?)?;
        }
        Ok(())
    }
}
