//! The visible tabs of xlsx, xls and ods files. A formula gives the result that was saved with it.

use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xls, XlsError, Xlsx};
use research_protocol::pipe::cells;

use super::grid::Grid;
use super::{DAMAGED, PASSWORD};

type Bytes<'a> = Cursor<&'a [u8]>;

/// Takes one cell at a time, so that a far-off cell costs nothing before it is refused.
pub fn xlsx(bytes: &[u8]) -> Result<Grid, String> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
    let mut grid = Grid::default();
    for name in visible_tabs(&book) {
        grid.begin_tab(&name)?;
        let mut cells = book.worksheet_cells_reader(&name).map_err(|_| DAMAGED)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| DAMAGED)? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let zeros = format.map(|format| format.format_code.as_str()).filter(|code| is_zero_padded(code));
            let value = match (cell.get_value(), zeros) {
                // A postcode or a member's number, which people see with its zeros.
                (DataRef::Float(number), Some(zeros)) => Data::String(format!("{number:00$}", zeros.len())),
                (value, _) => value.clone().into(),
            };
            let (row, column) = cell.get_position();
            put(&mut grid, row as usize, column as usize, &value)?;
        }
    }
    Ok(grid)
}

pub fn xls(bytes: &[u8]) -> Result<Grid, String> {
    let reason = |error| if matches!(error, XlsError::Password) { PASSWORD } else { DAMAGED };
    whole(Xls::new(Cursor::new(bytes)).map_err(reason)?)
}

pub fn ods(bytes: &[u8]) -> Result<Grid, String> {
    whole(Ods::new(Cursor::new(bytes)).map_err(|_| "it is damaged, or claims too many cells")?)
}

fn whole<'a>(mut book: impl Reader<Bytes<'a>>) -> Result<Grid, String> {
    let mut grid = Grid::default();
    for name in visible_tabs(&book) {
        grid.begin_tab(&name)?;
        let range = book.worksheet_range(&name).map_err(|_| DAMAGED)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            put(&mut grid, top as usize + row, left as usize + column, value)?;
        }
    }
    Ok(grid)
}

fn visible_tabs<'a>(book: &impl Reader<Bytes<'a>>) -> Vec<String> {
    let tabs = book.sheets_metadata().iter();
    let shown = tabs.filter(|tab| tab.visible == SheetVisible::Visible && tab.typ == SheetType::WorkSheet);
    shown.map(|tab| tab.name.clone()).collect()
}

fn is_zero_padded(code: &str) -> bool {
    (2..=20).contains(&code.len()) && code.bytes().all(|digit| digit == b'0')
}

fn put(grid: &mut Grid, row: usize, column: usize, value: &Data) -> Result<(), String> {
    let text = match value {
        Data::String(text) => return grid.put(row, column, text, false),
        Data::Float(number) => cells::number(*number),
        Data::DateTime(moment) => moment_text(moment),
        Data::DurationIso(span) => span.trim_start_matches("PT").replace(['H', 'M'], ":").replace('S', ""),
        other => other.to_string(),
    };
    grid.put(row, column, &text, matches!(value, Data::Float(_) | Data::Int(_)))
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let clock = |seconds: i64| match (seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs()) {
        (hours, minutes, 0) => format!("{hours:02}:{minutes:02}"),
        (hours, minutes, seconds) => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(seconds);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02} {}", clock(time)),
    }
}
