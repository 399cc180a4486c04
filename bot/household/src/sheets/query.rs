//! Answers a model's question about a sheet, in a bounded size.

use anyhow::Result;
use butler_core::{Ask, Rich, Text, shorten};
use serde::Deserialize;

use super::filter::Filter;
use super::number;
use super::sheet::{Sheet, cell, cells};
use super::summary::{Group, Grouping, Summary, Tally};
use crate::listing::bounded;

const MOST_ROWS: usize = 30;
const LONGEST_CELL: usize = 200;
const LONGEST_ROW: usize = 1_200;

#[derive(Deserialize)]
pub struct Query {
    sheet: Option<String>,
    #[serde(default, rename = "where")]
    conditions: Vec<String>,
    #[serde(default)]
    group: Vec<String>,
    sum: Option<String>,
    sort: Option<String>,
}

pub fn query(ask: &Ask, Query { sheet, conditions, group, sum, sort }: Query) -> Result<Rich> {
    let Some(name) = sheet else { return Sheet::catalogue(ask.db) };
    let sheet = Sheet::named(ask.db, &name)?;
    let filter = Filter::new(ask, &sheet, &conditions)?;
    let answer = if group.is_empty() && sum.is_none() {
        rows(ask, &sheet, &filter, sort.as_deref())?
    } else {
        let groupings = group.iter().map(|words| Grouping::new(ask.db, &sheet, words)).collect::<Result<Vec<_>>>()?;
        let sum = sum.map(|name| sheet.column(&name)).transpose()?;
        figures(&Summary::new(ask.db, &sheet, &filter, &groupings, sum)?, !groupings.is_empty())
    };
    // The reason is the server's text, and would expose the turn.
    let warning = sheet.trouble.map(|_| Rich::from("This may be out of date, since Google was not read."));
    Ok(answer.line(warning.unwrap_or_default()))
}

/// The last rows, or the first in the order of `sort`.
fn rows(ask: &Ask, sheet: &Sheet, filter: &Filter, sort: Option<&str>) -> Result<Rich> {
    let column = sort.map(|name| sheet.column(name.trim_start_matches(['-', '+']))).transpose()?;
    let (mut matches, backwards) = (Vec::new(), sort.is_none_or(|name| name.starts_with('-')));
    filter.scan(ask.db, sheet, |number, row, _| {
        let cell = column.map_or("", |column| cell(row, column));
        let value = number::value(cell).map(|(value, _)| value);
        // Numbers come before words, and words before nothing, whichever way the order runs.
        let rank = if value.is_some() { 0 } else { 1 + i8::from(cell.is_empty()) };
        matches.push((if backwards { -rank } else { rank }, value, cell.to_lowercase(), number));
    })?;
    matches.sort_unstable_by(|a, b| if backwards { b.cmp(a) } else { a.cmp(b) });
    let line = |cells: Vec<&str>, kind| {
        let cells: Vec<_> = cells.iter().map(|cell| shorten(cell, LONGEST_CELL).replace('|', "¦")).collect();
        Text::line(kind, &shorten(&cells.join(" | "), LONGEST_ROW))
    };
    let mut lines = Vec::new();
    for (.., number) in matches.iter().take(MOST_ROWS) {
        let row = sheet.row(ask.db, *number)?;
        lines.extend(
            row.map(|(row, kind)| Rich::from(format!("#{number} | ")).text(&line(cells(&row).collect(), kind))),
        );
    }
    let lead = match matches.len() {
        count if count > MOST_ROWS => {
            format!("{count} rows match, of which these are only {MOST_ROWS}. For totals use `sum`.")
        }
        count => format!("Rows that match: {count}."),
    };
    let kind = sheet.columns.iter().map(Text::kind).fold(sheet.name.kind(), Ord::max);
    let header = line(sheet.columns.iter().map(Text::as_str).collect(), kind);
    Ok(Rich::from(lead).line("# | ").text(&header).line(bounded(lines.into_iter())))
}

fn figures(summary: &Summary, is_grouped: bool) -> Rich {
    let line = |Group { labels, tally }: &Group| {
        let label = |label: &Text| if label.is_empty() { "(none)".into() } else { Rich::from(label) };
        Rich::joined(", ", labels.iter().map(label)).own(format!(": {}", tallied(tally)))
    };
    let whole = Rich::from(format!("In all: {}", tallied(&summary.whole)));
    let groups = bounded(summary.groups[..if is_grouped { summary.groups.len() } else { 0 }].iter().map(line));
    let first: Vec<_> = summary.unread.iter().take(5).map(|number| format!("#{number}")).collect();
    whole.line(groups).line(match summary.unread.len() {
        0 => Rich::default(),
        count => format!(
            "Tell the member that the sum leaves out cells that are not numbers: {count}, in {}.",
            first.join(", ")
        )
        .into(),
    })
}

fn tallied(tally: &Tally) -> String {
    match tally.average().zip(tally.range) {
        Some((average, (least, most))) => {
            format!("sum {}, count {}, average {average}, min {least}, max {most}", tally.sum, tally.rows)
        }
        None => format!("count {}", tally.rows),
    }
}
