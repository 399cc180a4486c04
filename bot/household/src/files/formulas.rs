//! Keeps a file's name from making formulas of its text.

use anyhow::{Result, ensure};
use butler_core::{Problem, Text};

use crate::sheets::export::inert_lines;

/// A spreadsheet opens these as rows of cells.
const TABLES: [&str; 3] = ["csv", "tsv", "tab"];
/// A spreadsheet opens these too, and finds formulas in their markup, which no apostrophe disarms.
const WORKBOOKS: [&str; 16] = [
    "xls", "xlsx", "xlsm", "xlsb", "xlt", "xltx", "xlw", "xlm", "ods", "ots", "fods", "slk", "sylk", "dif", "prn",
    "iqy",
];

/// Windows drops the dots and spaces at the end of a name.
fn ending(path: &Text) -> String {
    let name = path.as_str().trim_end_matches(['.', ' ']).rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

fn is_table(path: &Text) -> Result<bool> {
    let ending = ending(path);
    let instead = "Only a spreadsheet can have that ending. Choose another, or make one with sheet_send.";
    ensure!(!WORKBOOKS.contains(&ending.as_str()), Problem::new(instead));
    Ok(TABLES.contains(&ending.as_str()))
}

/// `text` as it may be written to `path`.
pub fn disarmed(path: &Text, text: Text) -> Result<Text> {
    Ok(if is_table(path)? { Text::stored(text.kind(), inert_lines(text.as_str())) } else { text })
}

/// A file that is moved or saved keeps its `bytes`, so it is the new name that is refused.
pub fn check_renaming(from: &Text, to: &Text, bytes: impl FnOnce() -> Option<Vec<u8>>) -> Result<()> {
    if ending(from) == ending(to) || !is_table(to)? {
        return Ok(());
    }
    let text = bytes().and_then(|bytes| String::from_utf8(bytes).ok()).filter(|text| !text.contains('\0'));
    let is_inert =
        text.as_deref().map(|text| text.trim_start_matches('\u{FEFF}')).is_some_and(|text| inert_lines(text) == text);
    ensure!(is_inert, Problem::new("With that ending, a spreadsheet could run part of the file. Keep its own ending."));
    Ok(())
}
