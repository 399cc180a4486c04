//! Finds the table in a tab: its header below any title, and its rows without units and totals.

use anyhow::{Result, bail, ensure};
use butler_core::{Kind, Problem, Rich, Text, say, shorten};
use research_protocol::pipe::cells::{MAX_COLUMNS, MAX_ROWS, NEXT_ROW, NUMBER};
use rust_decimal::Decimal;

use super::super::date;
use super::super::export::FORMULA_STARTS;
use super::super::number::{self, Spelled};
use super::super::sheet::{LONGEST_NAME, cells, column_names};

/// How far down the header is looked for.
const SAMPLE_ROWS: usize = 60;
const COVER_ROWS: usize = 4;
/// The most that an xlsx cell holds, so that every sheet can be exported again.
const LONGEST_CELL: usize = 32_767;
const TOTALS: [&str; 9] =
    ["total", "totals", "subtotal", "grand total", "sum", "summe", "zwischensumme", "gesamt", "suma"];

/// A row's number in the file, and its cells.
pub type Line<'a> = (usize, &'a str);

pub struct Tab<'a> {
    pub name: Text,
    pub columns: Vec<Text>,
    /// Where each of the columns is in a line.
    pub positions: Vec<usize>,
    pub lines: Vec<Line<'a>>,
    pub notes: Vec<Rich>,
}

pub fn bare(cell: &str) -> &str {
    cell.trim_start_matches(NUMBER).trim()
}

/// Cleaned, and without the apostrophe with which an export keeps text from being a formula.
pub fn as_text(cell: &str) -> String {
    let text = Text::new(Kind::Outside, &cell.replace('\u{A0}', " "));
    let text = text.as_str().trim();
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(text).to_owned()
}

fn filled(line: &str) -> impl Iterator<Item = (usize, &str)> {
    cells(line).map(bare).enumerate().filter(|(_, cell)| !cell.is_empty())
}

/// Whether a row could be a header. Years can be headings.
fn is_wordy(line: &str) -> bool {
    let is_year = |cell: &str| cell.parse::<u16>().is_ok_and(|year| (1900..2100).contains(&year));
    !filled(line).any(|(_, cell)| !is_year(cell) && is_value(cell))
}

fn is_value(cell: &str) -> bool {
    let number = Spelled::of(cell).filter(Spelled::is_money_or_bare);
    number.is_some_and(|number| number.readings() != [None, None]) || date::readings(cell, false) != [None, None]
}

fn left_out((row, line): Line) -> Rich {
    let words = filled(line).map(|(_, cell)| cell).collect::<Vec<_>>().join(" ");
    say!("sheet-left-row", row = row, text = &Text::line(Kind::Outside, &shorten(&words, LONGEST_NAME)))
}

impl<'a> Tab<'a> {
    /// Gives nothing for an empty tab.
    pub fn new(tab: &'a str) -> Result<Option<Self>> {
        let mut lines = tab.split(NEXT_ROW).enumerate();
        let name = Text::line(Kind::Outside, &shorten(lines.next().unwrap_or_default().1, LONGEST_NAME));
        // A table that was copied from a chat may still have its code fence.
        let has_cells = |(_, line): &Line| filled(line).any(|(_, cell)| !cell.starts_with("```"));
        let mut lines: Vec<_> = lines.filter(has_cells).take(MAX_ROWS + 1).collect();
        let width = lines.iter().map(|(_, line)| cells(line).count()).max().unwrap_or(0);
        ensure!(lines.len() <= MAX_ROWS && width <= MAX_COLUMNS, Problem(say!("sheet-too-wide", most = MAX_COLUMNS)));
        let Some((top, has_header)) = find_top(&lines) else { return Ok(None) };
        let mut notes: Vec<_> = lines.drain(..top).map(left_out).collect();
        let header = if has_header { lines.remove(0).1 } else { "" };
        notes.extend((!has_header).then(|| say!("sheet-no-header")));
        // Exports of several pages repeat the header.
        lines.retain(|(_, line)| *line != header);

        let (names, mut used): (Vec<_>, _) = (cells(header).map(bare).collect(), vec![false; width]);
        for (row, line) in [(0, header)].iter().chain(&lines) {
            for (position, cell) in filled(line) {
                used[position] = true;
                ensure!(cell.len() <= LONGEST_CELL, Problem(say!("sheet-long-cell", row = *row)));
                // In a text file this is a separator that should have been in quotes, and has moved every later cell.
                if has_header && name.is_empty() && position >= names.len() {
                    bail!(Problem(say!("sheet-ragged", row = *row)));
                }
            }
        }
        let positions: Vec<_> = (0..width).filter(|position| used[*position]).collect();
        let names: Vec<_> = positions.iter().map(|position| as_text(names.get(*position).unwrap_or(&""))).collect();
        if has_header && starts_with_units(&lines) {
            notes.push(left_out(lines.remove(0)));
        }
        Ok(Some(Self { name, columns: column_names(&names, names.len(), Kind::Outside), positions, lines, notes }))
    }

    pub fn is_cover(&self) -> bool {
        self.columns.len() == 1 && self.lines.len() < COVER_ROWS
    }

    /// `rows` without those that are called a total, and notes on them. One must also add up, over
    /// all rows above or those since the last total, since Total sells petrol too.
    pub fn without_totals(&self, rows: String) -> (String, Vec<Rich>) {
        if !self.lines.iter().any(|(_, line)| is_called_total(line)) {
            return (rows, Vec::new());
        }
        let (mut kept, mut notes) = (String::new(), Vec::new());
        let mut sums = vec![[Decimal::ZERO; 2]; self.columns.len()];
        for (line, row) in self.lines.iter().zip(rows.split_terminator(NEXT_ROW)) {
            let values = || cells(row).map(|cell| number::value(cell).map_or(Decimal::ZERO, |(value, _)| value));
            if is_called_total(line.1) {
                let adds_up = |(total, sums): (Decimal, &[Decimal; 2])| {
                    !total.is_zero() && sums.iter().any(|sum| sum.round_dp(total.scale()) == total)
                };
                if values().zip(&sums).any(adds_up) {
                    sums.iter_mut().for_each(|[_, since]| *since = Decimal::ZERO);
                    notes.push(left_out(*line));
                    continue;
                }
                notes.push(say!("sheet-kept-total", row = line.0));
            }
            values().zip(&mut sums).for_each(|(value, sums)| *sums = sums.map(|sum| sum.saturating_add(value)));
            kept.extend(row.chars().chain([NEXT_ROW]));
        }
        (kept, notes)
    }
}

/// A row with a date is a purchase, whatever it is called.
fn is_called_total(line: &str) -> bool {
    let is_label = |cell: &str| TOTALS.iter().any(|label| label.eq_ignore_ascii_case(cell.trim_end_matches(':')));
    filled(line).any(|(_, cell)| is_label(cell))
        && filled(line).all(|(_, cell)| date::readings(cell, false) == [None, None])
}

/// Where the table starts, and whether it does so with a header: at the first row that is nearly as
/// full as the header or the usual row.
fn find_top(lines: &[Line]) -> Option<(usize, bool)> {
    let sample = lines.iter().take(SAMPLE_ROWS).map(|(_, line)| (filled(line).count(), is_wordy(line), *line));
    let sample: Vec<_> = sample.collect();
    let mut counts: Vec<_> = sample.iter().map(|(count, ..)| *count).collect();
    counts.sort_unstable();
    let usual = *counts.get(counts.len() / 2)?;
    let full = sample.iter().filter(|(_, wordy, _)| *wordy).map(|(count, ..)| *count).fold(usual, usize::max);
    let is_top = |&(count, wordy, line): &(usize, bool, &str)| {
        let has_corner = wordy && count > 1 && count + 1 == full && cells(line).next() == Some("");
        (count * 4 >= full * 3 || has_corner) && !line.starts_with("# ")
    };
    let top = sample.iter().position(is_top).unwrap_or(0);
    // A row of values that is less full may still be data, so it is dropped only from above a header.
    let first_value = sample.iter().position(|(count, wordy, line)| !wordy && *count > 1 && !line.starts_with('#'));
    Some(if sample[top].1 { (top, true) } else { (first_value.map_or(top, |first| first.min(top)), false) })
}

/// Whether the first row holds only short words, each above a number.
fn starts_with_units(lines: &[Line]) -> bool {
    let [(_, first), (_, second), ..] = lines else { return false };
    let is_above_number = |position| cells(second).nth(position).is_some_and(|below| is_value(bare(below)));
    filled(first).all(|(position, cell)| cell.chars().count() <= 6 && !is_value(cell) && is_above_number(position))
}
