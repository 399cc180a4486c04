//! A sheet as a CSV or xlsx file, in which nothing is a formula.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;
use butler_core::{Reader, Text};
use csv::{QuoteStyle, WriterBuilder};
use jiff::civil::Date;
use rust_xlsxwriter::{ExcelDateTime, Format as Style, Workbook, Worksheet};
use serde::{Deserialize, Serialize};

use super::number::is_plain;
use super::sheet::{Sheet, cells};

/// A spreadsheet may run a CSV cell that starts with one of these, unless an apostrophe comes first.
pub(super) const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet rounds a number with more digits, as it would a card's number.
const MOST_DIGITS: usize = 15;
const WIDEST_COLUMN: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Xlsx,
}

impl Format {
    pub fn named(ending: &str) -> Option<Self> {
        [Self::Csv, Self::Xlsx].into_iter().find(|format| ending.eq_ignore_ascii_case(format.ending()))
    }

    pub fn ending(self) -> &'static str {
        ["csv", "xlsx"][self as usize]
    }
}

/// The cell as a spreadsheet's number, if that loses none of its digits.
pub fn as_number(cell: &str) -> Option<f64> {
    (is_plain(cell) && cell.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS).then(|| cell.parse().ok())?
}

pub struct Export<'a> {
    pub sheet: &'a Sheet,
    /// The numbers of the rows, in order, unless it is all of them.
    pub rows: Option<&'a [i64]>,
}

impl Export<'_> {
    pub fn bytes(&self, db: &Reader, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Csv => self.csv(db),
            Format::Xlsx => self.xlsx(db),
        }
    }

    /// The header, then each row, all of one width.
    fn each_row(&self, db: &Reader, mut write: impl FnMut(Vec<&str>) -> Result<()>) -> Result<()> {
        let columns = &self.sheet.columns;
        let mut outcome = write(columns.iter().map(Text::as_str).collect());
        self.sheet.scan(db, |number, row, _| {
            if outcome.is_ok() && self.rows.is_none_or(|rows| rows.binary_search(&number).is_ok()) {
                outcome = write(cells(row).chain(std::iter::repeat("")).take(columns.len()).collect());
            }
        })?;
        outcome
    }

    fn csv(&self, db: &Reader) -> Result<Vec<u8>> {
        // Excel reads UTF-8 only after this mark.
        let mut file = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(Vec::from("\u{FEFF}"));
        self.each_row(db, |row| Ok(file.write_record(row.into_iter().map(|cell| inert(cell).into_owned()))?))?;
        Ok(file.into_inner()?)
    }

    fn xlsx(&self, db: &Reader) -> Result<Vec<u8>> {
        let mut book = Workbook::new();
        // Rows wait in a nameless file, and a container can write nowhere but in the home.
        let tab = book.set_tempdir(db.home())?.add_worksheet_with_constant_memory()?;
        let (mut styles, mut widths, mut at) = (HashMap::new(), vec![0; self.sheet.columns.len()], 0);
        self.each_row(db, |row| {
            for ((cell, width), column) in row.into_iter().zip(&mut widths).zip(0..) {
                *width = cell.chars().count().clamp(*width, WIDEST_COLUMN);
                match at {
                    0 => drop(tab.write_string_with_format(at, column, cell, &Style::new().set_bold())?),
                    _ => write_cell(tab, (at, column), cell, &mut styles)?,
                }
            }
            at += 1;
            Ok(())
        })?;
        for (width, column) in widths.into_iter().zip(0..) {
            tab.set_column_width(column, width as f64 + 2.0)?;
        }
        tab.set_freeze_panes(1, 0)?;
        Ok(book.save_to_buffer()?)
    }
}

fn inert(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA_STARTS) && !is_plain(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The text of a CSV file with no cell a formula, whichever separator a spreadsheet takes it to have.
pub fn inert_lines(text: &str) -> String {
    const ENDS: [char; 5] = [',', ';', '\t', '\r', '\n'];
    let mut safe = String::new();
    for piece in text.split_inclusive(ENDS) {
        let (front, rest) = piece.split_at(piece.len() - piece.trim_start_matches([' ', '"']).len());
        let (cell, back) = rest.split_at(rest.trim_end_matches(ENDS).trim_end_matches([' ', '"']).len());
        safe.extend([front, &inert(cell), back]);
    }
    safe
}

fn write_cell(
    tab: &mut Worksheet,
    (row, column): (u32, u16),
    cell: &str,
    styles: &mut HashMap<String, Style>,
) -> Result<()> {
    let day = cell
        .parse::<Date>()
        .ok()
        .filter(|day| day.to_string() == cell)
        .and_then(|_| ExcelDateTime::parse_from_str(cell).ok());
    let code = match (as_number(cell), cell.split_once('.')) {
        (Some(_), Some((_, places))) => format!("0.{}", "0".repeat(places.len())),
        (Some(_), None) => "0".into(),
        _ if day.is_some() => "yyyy-mm-dd".into(),
        // As text, it stays so even when someone edits it.
        _ => "@".into(),
    };
    let style = styles.entry(code).or_insert_with_key(|code| Style::new().set_num_format(code));
    match (as_number(cell), day) {
        (Some(number), _) => tab.write_number_with_format(row, column, number, style)?,
        (_, Some(day)) => tab.write_datetime_with_format(row, column, day, style)?,
        _ if cell.is_empty() => tab,
        _ => tab.write_string_with_format(row, column, cell, style)?,
    };
    Ok(())
}
