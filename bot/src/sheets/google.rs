//! One tab of a Google sheet: its cells as text, and writes that Google takes as they are.

use butler_calendar_servers::{Failure, Spreadsheet};
use butler_household::sheets::copy::{Write, serial_text};
use butler_household::sheets::export::as_number;
use serde::Deserialize;
use serde_json::{Value, json};

/// Results and formats, since Google's own spelling of a date or a sum depends on its locale.
const FIELDS: &str =
    "sheets(properties/sheetId,data/rowData/values(effectiveValue,formattedValue,effectiveFormat/numberFormat/type))";
/// The first 200 columns of the first tab.
const FIRST_TAB: &str = "A:GR";

#[derive(Deserialize)]
struct Book {
    sheets: (Grid,),
}

#[derive(Deserialize)]
struct Grid {
    properties: Value,
    data: (Data,),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data {
    row_data: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    values: Vec<Cell>,
}

/// Becomes text as soon as it is parsed, which is a fraction of the memory.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Cell(String);

impl From<Value> for Cell {
    fn from(cell: Value) -> Self {
        let shown = cell["formattedValue"].as_str().unwrap_or_default().to_owned();
        // A format may pad a postcode with zeros.
        let is_code = shown.starts_with('0') && shown.len() > 1 && shown.bytes().all(|byte| byte.is_ascii_digit());
        Self(
            match (
                cell["effectiveValue"]["numberValue"].as_f64(),
                cell["effectiveFormat"]["numberFormat"]["type"].as_str(),
            ) {
                (Some(serial), Some("DATE" | "DATE_TIME")) => serial_text(serial).unwrap_or(shown),
                (Some(number), format) if format != Some("TIME") && !is_code => {
                    research_protocol::pipe::cells::number(number)
                }
                _ => shown,
            },
        )
    }
}

/// The tab's id, and its rows.
pub async fn read(book: &Spreadsheet, tab: Option<&str>) -> Result<(i64, Vec<Vec<String>>), Failure> {
    let range = tab.map_or(FIRST_TAB.into(), |tab| format!("'{}'", tab.replace('\'', "''")));
    let query = [("ranges", &*range), ("fields", FIELDS), ("prettyPrint", "false")];
    let Book { sheets: (Grid { properties, data: (data,) },) } = book.get(&query).await?;
    let rows = data.row_data.into_iter().map(|row| row.values.into_iter().map(|cell| cell.0).collect());
    Ok((properties["sheetId"].as_i64().unwrap_or(0), rows.collect()))
}

/// Each value is sent as a number or a string. Google parses neither, so none becomes a formula.
pub fn requests(tab: i64, write: Write) -> Vec<Value> {
    let value = |cell: &String| match as_number(cell) {
        Some(number) => json!({"userEnteredValue": {"numberValue": number}}),
        None if cell.is_empty() => json!({}),
        None => json!({"userEnteredValue": {"stringValue": cell}}),
    };
    let row = |cells: &[String]| json!({"values": cells.iter().map(value).collect::<Vec<_>>()});
    match write {
        Write::Append(rows) => {
            let rows: Vec<_> = rows.iter().map(|cells| row(cells)).collect();
            vec![json!({"appendCells": {"sheetId": tab, "rows": rows, "fields": "userEnteredValue"}})]
        }
        Write::Update(index, cells) => {
            let update = |(column, cell)| {
                let start = json!({"sheetId": tab, "rowIndex": index, "columnIndex": column});
                json!({"updateCells": {"start": start, "rows": [row(&[cell])], "fields": "userEnteredValue"}})
            };
            cells.into_iter().map(update).collect()
        }
        Write::Delete(index) => {
            let range = json!({"sheetId": tab, "dimension": "ROWS", "startIndex": index, "endIndex": index + 1});
            vec![json!({"deleteDimension": {"range": range}})]
        }
    }
}
