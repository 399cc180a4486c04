//! CSV and its relatives, in any encoding and with any of the usual separators.

use std::borrow::Cow;

use csv::{Position, ReaderBuilder, StringRecord};
use csv_nose::Sniffer;
use rayon::ThreadPoolBuilder;
use regex::{Captures, Regex};

use super::DAMAGED;
use super::grid::Grid;
use crate::read::decode;
use crate::text::start;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const SAMPLE_BYTES: usize = 32 << 10;
const STRAY_NULS: usize = 4;

/// Gives nothing if the bytes are not plain text.
pub fn read(bytes: &[u8]) -> Result<Option<Grid>, String> {
    let text = decode(bytes, "", "");
    let sample = start(&text, SAMPLE_BYTES).trim_start();
    if sample.matches('\0').count() > STRAY_NULS
        || sample.starts_with("%PDF-")
        || (sample.starts_with('<') && sample.contains("</"))
    {
        return Ok(None);
    }
    // Excel takes a first line such as `sep=;` as an order, not as a row.
    let ordered = sample.strip_prefix("sep=").and_then(|rest| rest.chars().next()).filter(char::is_ascii);
    let separator = ordered.or_else(|| sniff(sample)).unwrap_or(',');
    let text = without_space_before_quotes(&text, separator)?;
    let mut reader =
        ReaderBuilder::new().delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut record, mut row) = (Grid::default(), StringRecord::new(), 0);
    grid.begin_tab("")?;
    while reader.read_record(&mut record).map_err(|_| DAMAGED)? {
        // A quote that never closes swallows the rest of the file.
        let swallowed = record.iter().next_back().is_some_and(|last| last.contains(['\n', '\r']));
        let (from, to) = (record.position().map_or(0, Position::byte) as usize, reader.position().byte() as usize);
        // Or it swallows rows up to the next quote, which then stands in the middle of the cell.
        let is_spliced = |cell: &str| {
            cell.contains(['\n', '\r'])
                && text.get(from..to).is_some_and(|raw| !raw.contains(&cell.trim_end().replace('"', "\"\"")))
        };
        if (swallowed && to == text.len() && !text.trim_end().ends_with('"')) || record.iter().any(is_spliced) {
            return Err(format!("a quotation mark in row {} is never closed", row + 1));
        }
        if row > 0 || ordered.is_none() {
            record.iter().enumerate().try_for_each(|(column, cell)| grid.put(row, column, cell, false))?;
        }
        row += 1;
    }
    Ok(Some(grid))
}

fn sniff(sample: &str) -> Option<char> {
    // The lock allows no thread, and the sniffer would start a pool of them.
    ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
    // It also tries spaces, slashes and the like, which no spreadsheet saves and which dates are full of.
    let sample = sample.replace([' ', '^', '~', '#', '&', '§', '/', '\''], "");
    let found = char::from(Sniffer::new().sniff_bytes(sample.as_bytes()).ok()?.dialect.delimiter);
    SEPARATORS.contains(&found).then_some(found)
}

/// People type `a, "b, c"`, where the parser would take the quotes for part of the cell.
fn without_space_before_quotes(text: &str, separator: char) -> Result<Cow<'_, str>, String> {
    if !text.contains(&format!("{separator} \"")) {
        return Ok(text.into());
    }
    let pattern = format!(r#"(?mR)(^|{}) *("(?:[^"]|"")*")"#, regex::escape(&separator.to_string()));
    let quoted = Regex::new(&pattern).map_err(|error| error.to_string())?;
    Ok(quoted.replace_all(text, |found: &Captures| [&found[1], &found[2]].concat()))
}
