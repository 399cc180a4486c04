//! Counts and sums of rows, by group, in exact decimals.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use butler_core::{Kind, Problem, Reader, Text, shorten};
use jiff::ToSpan;
use research_protocol::pipe::cells::NEXT_CELL;
use rust_decimal::{Decimal, RoundingStrategy};

use super::filter::Filter;
use super::sheet::{Sheet, cell, cells, column_key};
use super::{date, number};

const LONGEST_LABEL: usize = 80;
/// Enough rows to find a date in a sheet that has them.
const SAMPLE_ROWS: i64 = 200;
/// Some banks give each amount's currency in a column of its own.
const CURRENCY_COLUMNS: [&str; 4] = ["currency", "währung", "moneda", "divisa"];
const AMOUNT_COLUMNS: [&str; 6] = ["amount", "cost", "price", "total", "betrag", "importe"];

#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Text,
    Day,
    Week,
    Month,
    Year,
}

#[derive(Clone, Copy)]
pub struct Grouping {
    pub column: usize,
    pub by: By,
}

impl Grouping {
    /// A column's name, or "month" or "month of COLUMN".
    pub fn new(db: &Reader, sheet: &Sheet, words: &str) -> Result<Self> {
        if let Some(column) = sheet.position(words) {
            return Ok(Self { column, by: By::Text });
        }
        let words = column_key(&words.replace(['(', ')'], " "));
        let (unit, rest) = words.split_once(' ').unwrap_or((&words, ""));
        let units = [("day", By::Day), ("week", By::Week), ("month", By::Month), ("year", By::Year)];
        let unknown = || sheet.problem("Group by a column, or by day, week, month or year.");
        let (_, by) = units.into_iter().find(|(name, _)| *name == unit).with_context(unknown)?;
        if !rest.is_empty() {
            return Ok(Self { column: sheet.column(rest.trim_start_matches("of "))?, by });
        }
        let sql = "SELECT cells FROM sheet_rows WHERE sheet = ? LIMIT ?";
        let rows: Vec<String> = db.rows(sql, (sheet.id, SAMPLE_ROWS), |row| row.get(0))?;
        let dated = rows.iter().filter_map(|row| cells(row).position(|cell| date::value(cell).is_some())).min();
        Ok(Self { column: dated.with_context(|| sheet.problem("No column holds dates."))?, by })
    }

    fn label(self, row: &str) -> String {
        let cell = cell(row, self.column);
        let day = if self.by == By::Text { None } else { date::value(cell) };
        match (self.by, day) {
            (By::Text, _) => cell.to_owned(),
            (_, None) => String::new(),
            (By::Day, Some(day)) => day.to_string(),
            (By::Week, Some(day)) => day.saturating_sub(day.weekday().to_monday_zero_offset().days()).to_string(),
            (By::Month, Some(day)) => format!("{:04}-{:02}", day.year(), day.month()),
            (By::Year, Some(day)) => day.year().to_string(),
        }
    }
}

#[derive(Default, Clone)]
pub struct Tally {
    pub rows: u64,
    /// How many of the rows held a number.
    pub numbers: u64,
    pub sum: Decimal,
    pub range: Option<(Decimal, Decimal)>,
}

impl Tally {
    /// Fails if the sum would lose a digit.
    fn add(&mut self, number: Option<Decimal>) -> Option<()> {
        self.rows += 1;
        let Some(number) = number else { return Some(()) };
        let scale = self.sum.scale().max(number.scale());
        let mut sum = self.sum.checked_add(number)?;
        sum.rescale(scale);
        self.sum = Some(sum).filter(|sum| sum.scale() == scale)?;
        self.numbers += 1;
        self.range = Some(self.range.map_or((number, number), |(least, most)| (least.min(number), most.max(number))));
        Some(())
    }

    /// To the places of the sum, and at least two.
    pub fn average(&self) -> Option<Decimal> {
        let mean = self.sum.checked_div(self.numbers.into())?;
        Some(mean.round_dp_with_strategy(self.sum.scale().max(2), RoundingStrategy::MidpointAwayFromZero))
    }
}

pub struct Group {
    /// One for each grouping, and empty where the cell is.
    pub labels: Vec<Text>,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Summary {
    /// In order of time if they are grouped by it first, and otherwise the largest first.
    pub groups: Vec<Group>,
    pub whole: Tally,
    /// The rows whose cell is neither empty nor a number.
    pub unread: Vec<i64>,
}

impl Summary {
    pub fn new(
        db: &Reader,
        sheet: &Sheet,
        filter: &Filter,
        groupings: &[Grouping],
        sum: Option<usize>,
    ) -> Result<Self> {
        let (mut summary, mut places) = (Self::default(), HashMap::new());
        let (mut currency, mut is_mixed, mut is_exact) = (String::new(), false, true);
        let is_amount = sum.is_some() && AMOUNT_COLUMNS.iter().any(|name| sheet.position(name) == sum);
        let currencies = CURRENCY_COLUMNS.iter().find_map(|name| sheet.position(name)).filter(|_| is_amount);
        filter.scan(db, sheet, |row_number, row, kind| {
            let named = currencies.map(|column| cell(row, column)).filter(|named| !named.is_empty());
            let cell = sum.map_or("", |column| cell(row, column));
            let (number, unit) = number::value(cell).unzip();
            summary.unread.extend((number.is_none() && !cell.is_empty()).then_some(row_number));
            if let Some(unit) = unit
                .map(|unit| named.unwrap_or(unit))
                .filter(|unit| !unit.is_empty() && !unit.eq_ignore_ascii_case(&currency))
            {
                is_mixed |= !std::mem::replace(&mut currency, unit.into()).is_empty();
            }
            let labels: Vec<_> = groupings.iter().map(|grouping| grouping.label(row)).collect();
            let place = *places.entry(labels.join(&NEXT_CELL.to_string()).to_lowercase()).or_insert_with(|| {
                // Code writes a date's label, so it carries nothing of the row's text.
                let text = |(label, grouping): (&String, &Grouping)| {
                    Text::line(
                        if grouping.by == By::Text { kind } else { Kind::Household },
                        &shorten(label, LONGEST_LABEL),
                    )
                };
                summary
                    .groups
                    .push(Group { labels: labels.iter().zip(groupings).map(text).collect(), tally: Tally::default() });
                summary.groups.len() - 1
            });
            is_exact &= summary.whole.add(number).and(summary.groups[place].tally.add(number)).is_some();
        })?;
        ensure!(!is_mixed, Problem::new("Those rows are in more than one currency. Add a condition that picks one."));
        ensure!(is_exact, Problem::new("The sum has more than 28 digits, so it cannot be exact."));
        summary.groups.sort_by_key(|group| std::cmp::Reverse((group.tally.sum.abs(), group.tally.rows)));
        if groupings.first().is_some_and(|first| first.by != By::Text) {
            summary.groups.sort_by(|a, b| a.labels[0].as_str().cmp(b.labels[0].as_str()));
        }
        Ok(summary)
    }
}
