//! Turns the rows that a model wrote, as arrays or objects, into changes.

use anyhow::{Result, bail, ensure};
use butler_core::{Ask, Problem, Text, say};
use research_protocol::pipe::cells::MAX_COLUMNS;
use serde::Deserialize;
use serde_json::Value;

use super::change::{Row, SheetChange, Step};
use super::date;
use super::number::{Spelled, is_plain};
use super::sheet::{Home, LONGEST_NAME, Sheet, column_key, column_names, joined};

const LONGEST_CELL: usize = 2_000;
/// A first row with one of these is a header, even with no figures below it.
const HEADINGS: [&str; 9] = ["date", "datum", "fecha", "name", "nombre", "amount", "cost", "category", "description"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Append {
    sheet: String,
    rows: Value,
    columns: Option<Vec<String>>,
}

pub fn append(ask: &Ask, Append { sheet, rows, columns }: Append) -> Result<Vec<SheetChange>> {
    let found = Sheet::find(ask.db, &sheet)?;
    let (is_new, mut columns) = (found.is_none(), columns.unwrap_or_default());
    let mut rows = unwrapped(rows, found.as_ref().map_or(0, |sheet| sheet.columns.len()).max(columns.len()));
    let mut sheet = match found {
        Some(sheet) => sheet,
        None => Sheet::new(ask.line("sheet's name", &sheet, LONGEST_NAME)?, Vec::new(), Home::Here),
    };
    if let Some(header) = header(&sheet, &rows, &columns) {
        columns = header;
        rows.remove(0);
    }
    let known = sheet.columns.len();
    if columns.is_empty() {
        columns = sheet.columns.iter().map(|name| name.as_str().to_owned()).collect();
    }
    let widest = rows.iter().filter_map(Value::as_array).map(Vec::len).fold(columns.len(), usize::max);
    ensure!(widest <= MAX_COLUMNS, Problem(say!("sheet-too-wide", most = MAX_COLUMNS)));
    let order = column_names(&columns, widest, ask.kind);
    let order = order.iter().map(|name| place(ask, &mut sheet, name.as_str())).collect::<Result<Vec<_>>>()?;

    let mut steps = Vec::new();
    for (row, number) in rows.iter().zip(1..) {
        let values = match row {
            Value::Array(values) => order.iter().copied().zip(values).collect(),
            Value::Object(values) => values
                .iter()
                .map(|(name, value)| Ok((place(ask, &mut sheet, name)?, value)))
                .collect::<Result<Vec<_>>>()?,
            _ => bail!(Problem::new("Each row must be an array or an object.")),
        };
        // An unknown name beside a missing one is most likely another word for it, and a second
        // column for the same thing would split every sum.
        let old = values.iter().filter(|(position, _)| *position < known).count();
        if old < values.len() && old < known {
            sheet.columns.truncate(known);
            bail!(sheet.problem("A column is unknown. To add it, give every other column too."));
        }
        let mut cells = vec![String::new(); sheet.columns.len()];
        for (position, value) in values {
            cells[position] = written(ask, &sheet.columns[position], &text_of(value)?)?;
        }
        let row = Row::of(&sheet, &joined(&cells), ask.kind);
        steps.extend((!row.cells.is_empty()).then_some(Step::Row { number: -number, before: None, after: Some(row) }));
    }
    let names = sheet.columns[known..].to_vec();
    if !names.is_empty() {
        sheet.columns.truncate(known);
        ensure!(sheet.home == Home::Here, sheet.problem("A Google sheet's columns can be added only in Google."));
        steps.insert(0, if is_new { Step::Create { columns: names } } else { Step::AddColumns { names } });
    }
    Ok(steps.into_iter().map(|step| SheetChange::new(ask, &sheet, step)).collect())
}

/// A cell as it will be stored: as written, except that a column of dates holds ISO dates.
pub fn written(ask: &Ask, column: &Text, raw: &str) -> Result<String> {
    let text = Text::new(ask.kind, raw);
    let text = text.as_str().trim();
    ensure!(text.chars().count() <= LONGEST_CELL, Problem(say!("too-long", most = LONGEST_CELL)));
    let readings = Spelled::of(text).filter(Spelled::is_money_or_bare).map(|number| number.readings());
    let is_unclear = !is_plain(text) && matches!(readings, Some([Some(first), Some(second)]) if first != second);
    ensure!(!is_unclear, Problem::new("A number could be read in two ways. Write it as 1234.5, with no other marks."));
    if date::names_dates(column.as_str()) { date::written(text, &ask.now) } else { Ok(text.to_owned()) }
}

/// The position of a column, which is added if it is new.
fn place(ask: &Ask, sheet: &mut Sheet, name: &str) -> Result<usize> {
    if let Some(position) = sheet.position(name) {
        return Ok(position);
    }
    ensure!(sheet.columns.len() < MAX_COLUMNS, Problem(say!("sheet-too-wide", most = MAX_COLUMNS)));
    sheet.columns.push(ask.line("column's name", name, LONGEST_NAME)?);
    Ok(sheet.columns.len() - 1)
}

/// Forgives JSON inside a string, one row that is not inside a list, and bare cells for a single column.
fn unwrapped(rows: Value, width: usize) -> Vec<Value> {
    let parsed = |value: Value| {
        let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value)
    };
    match parsed(rows) {
        Value::Array(rows) if rows.iter().cloned().map(parsed).all(|row| row.is_array() || row.is_object()) => {
            rows.into_iter().map(parsed).collect()
        }
        Value::Array(cells) if width == 1 => cells.into_iter().map(|cell| Value::Array(vec![cell])).collect(),
        row => vec![row],
    }
}

/// The first row, if it names the columns: those that there are, or new ones above rows with digits.
fn header(sheet: &Sheet, rows: &[Value], columns: &[String]) -> Option<Vec<String>> {
    let first = rows.first()?.as_array()?.iter().map(|name| name.as_str().map(str::to_owned));
    let first: Vec<_> = first.collect::<Option<_>>().filter(|names: &Vec<_>| !names.is_empty())?;
    let has_digits = |row: &Value| row.to_string().contains(|letter: char| letter.is_ascii_digit());
    let is_heading = |name: &String| HEADINGS.contains(&&*column_key(name));
    let is_header = match (columns, &sheet.columns[..]) {
        ([], []) => !has_digits(&rows[0]) && (rows.iter().any(has_digits) || first.iter().any(is_heading)),
        ([], _) => first.iter().all(|name| sheet.position(name).is_some()),
        _ => first.iter().map(|name| column_key(name)).eq(columns.iter().map(|name| column_key(name))),
    };
    is_header.then_some(first)
}

fn text_of(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => bail!(Problem::new("A cell must be text or a number.")),
    })
}
