//! What the model can do with sheets.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Ask, Param, Problem, Tool};
use serde::Deserialize;
use serde_json::json;

use super::append::{append, written};
use super::change::{Row, SheetChange, Step};
use super::filter::Filter;
use super::sheet::{Home, LONGEST_NAME, Sheet, cells, joined};
use super::{import, query, send};

/// One more than a card takes, so that the gate refuses it.
const MOST_MATCHES: usize = 501;

pub fn all() -> Vec<Tool> {
    let sheet = || Param::text("sheet", "");
    let (conditions, set) = (Param::texts("where", ""), Param::texts("set", "column = value"));
    let properties = json!({
        "sheet": {"type": "string"},
        "rows": {"type": "array", "items": {"type": "array", "items": {"type": "string"}}},
        "columns": {"type": "array", "items": {"type": "string"}},
    });
    let asked = [
        sheet(),
        Param::texts("where", "food = x, cost > 5, note contains x, date in last month, #3"),
        Param::texts("group", "columns, or month"),
        Param::text("sum", "column; averages too"),
        Param::text("sort", "-column"),
    ];
    let actions = Param::choice("action", &["edit", "delete", "rename_column", "delete_sheet"]);
    let formats = Param::choice("as", &["chart", "csv", "xlsx"]);
    let sent =
        [sheet().required(), formats.required(), conditions.clone(), Param::text("group", ""), Param::text("sum", "")];
    vec![
        Tool::changing("sheet_append", "Add rows to a sheet, such as expenses, creating it if new.", [], append)
            .with_schema(json!({"type": "object", "properties": properties, "required": ["sheet", "rows"]})),
        Tool::reading("sheet_query", "List sheets, find rows or add them up.", asked, query::query).slow(),
        Tool::changing(
            "sheet_change",
            "Change rows.",
            [sheet().required(), actions.required(), conditions, set],
            change,
        )
        .slow(),
        Tool::changing("sheet_send", "Send a chart or file.", sent, send::propose).slow(),
        Tool::unlisted::<SheetChange>(import::TOOL),
    ]
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Action {
    Edit,
    Delete,
    RenameColumn,
    DeleteSheet,
}

#[derive(Deserialize)]
struct Alter {
    sheet: String,
    action: Action,
    #[serde(default, rename = "where")]
    conditions: Vec<String>,
    #[serde(default)]
    set: Vec<String>,
}

fn change(ask: &Ask, Alter { sheet, action, conditions, set }: Alter) -> Result<Vec<SheetChange>> {
    let sheet = Sheet::named(ask.db, &sheet)?;
    let mut settings = Vec::new();
    for setting in &set {
        let (name, value) = setting.split_once('=').with_context(|| Problem::new("Write `set` as column = value."))?;
        let value = value.trim();
        let unquoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
        settings.push((sheet.column(name)?, unquoted.unwrap_or(value)));
    }
    let steps = match action {
        Action::Edit | Action::RenameColumn if settings.is_empty() => {
            bail!(Problem::new("`set` is required for that action."))
        }
        Action::Edit | Action::Delete => rows(ask, &sheet, &conditions, (action == Action::Edit).then_some(&settings))?,
        _ if sheet.home != Home::Here => bail!(Problem::new("That can be done only in Google.")),
        Action::DeleteSheet => vec![Step::Bin { id: sheet.id, rows: sheet.count(ask.db)? }],
        Action::RenameColumn => {
            let rename = |&(column, new): &(usize, &str)| {
                ensure!(sheet.position(new).is_none_or(|taken| taken == column), Problem::new("That name is taken."));
                Ok(Step::Rename { old: sheet.columns[column].clone(), new: ask.line("new name", new, LONGEST_NAME)? })
            };
            settings.iter().map(rename).collect::<Result<_>>()?
        }
    };
    Ok(steps.into_iter().map(|step| SheetChange::new(ask, &sheet, step)).collect())
}

/// Edits the rows that match, or deletes them if there are no `settings`.
fn rows(ask: &Ask, sheet: &Sheet, conditions: &[String], settings: Option<&[(usize, &str)]>) -> Result<Vec<Step>> {
    ensure!(!conditions.is_empty(), Problem::new("`where` is required, such as #3 for the row with that number."));
    let mut matches = Vec::new();
    Filter::new(ask, sheet, conditions)?.scan(ask.db, sheet, |number, row, kind| {
        matches.extend((matches.len() < MOST_MATCHES).then(|| (number, row.to_owned(), kind)));
    })?;
    ensure!(!matches.is_empty(), Problem::new("No row matches."));
    ensure!(matches.len() < MOST_MATCHES, Problem::new("More than 500 rows match. Change fewer at once."));
    let mut steps = Vec::new();
    for (number, row, kind) in matches {
        let mut edited: Vec<_> = cells(&row).map(str::to_owned).collect();
        edited.resize(sheet.columns.len(), String::new());
        for &(column, value) in settings.unwrap_or_default() {
            edited[column] = written(ask, &sheet.columns[column], value)?;
        }
        let edited = joined(&edited);
        if settings.is_none() || edited != row {
            let after = settings.map(|_| Row::of(sheet, &edited, kind.max(ask.kind))).filter(|_| !edited.is_empty());
            steps.push(Step::Row { number, before: Some(Row::of(sheet, &row, kind)), after });
        }
    }
    Ok(steps)
}

#[cfg(test)]
#[test]
fn the_schemas_fit_their_share_of_the_prompt() {
    let size = |tool: &Tool| {
        json!({"name": tool.name, "description": tool.description, "parameters": tool.schema()}).to_string().len()
    };
    let total: usize = all().iter().filter(|tool| tool.is_listed()).map(size).sum();
    assert!(total <= 1_500, "{total} bytes");
}
