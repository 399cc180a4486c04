//! Files that a member sends: tells them apart by their contents, and reads each kind.

mod archive;
mod delimited;
mod grid;
mod prose;
mod workbook;

use self::archive::Archive;
use self::grid::Grid;
use crate::read::{self, Page};

const PASSWORD: &str = "it is protected by a password; save a copy without one";
const DAMAGED: &str = "it is damaged or cut short";
/// Begins old Office files, and new ones that have a password.
const COMPOUND: &[u8] = b"\xD0\xCF\x11\xE0";
/// Banks often name a text file `.xls`.
const TABLE_ENDINGS: [&str; 4] = [".csv", ".tsv", ".tab", ".xls"];

enum Contents {
    Prose(Page),
    Table(Grid),
    Other,
}

/// What a person would read in the file, and whether it is a spreadsheet, of which this is the start.
pub fn read(name: &str, bytes: &[u8]) -> Result<(Page, bool), String> {
    let is_named_table = TABLE_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending));
    let (page, is_table) = match open(bytes, is_named_table)? {
        Contents::Prose(page) => (page, false),
        Contents::Table(grid) => (grid.preview(), true),
        Contents::Other => (read::read(bytes, None)?, false),
    };
    Ok((page, is_table))
}

/// All of a spreadsheet, as [`research_protocol::pipe::cells`] describes.
pub fn cells(bytes: &[u8]) -> Result<String, String> {
    match open(bytes, true)? {
        Contents::Table(grid) => Ok(grid.cells),
        _ => Err("it is not a spreadsheet; save it as CSV, xlsx or ods".into()),
    }
}

fn open(bytes: &[u8], text_is_table: bool) -> Result<Contents, String> {
    let names = |stream: &str| {
        let name: Vec<_> = stream.encode_utf16().flat_map(u16::to_le_bytes).collect();
        // Directory entries are 128 bytes long, and begin with their names.
        bytes.chunks(128).any(|entry| entry.starts_with(&name))
    };
    Ok(match bytes {
        [b'P', b'K', 3, 4, ..] => unzip(bytes)?,
        _ if bytes.starts_with(COMPOUND) && names("EncryptedPackage") => return Err(PASSWORD.into()),
        _ if bytes.starts_with(COMPOUND) && names("Workbook") => Contents::Table(workbook::xls(bytes)?),
        _ if bytes.starts_with(COMPOUND) || bytes.starts_with(b"{\\rtf") => {
            return Err("it is in an old Office format; save it as docx, xlsx or PDF".into());
        }
        _ if text_is_table => delimited::read(bytes)?.map_or(Contents::Other, Contents::Table),
        _ => Contents::Other,
    })
}

fn unzip(bytes: &[u8]) -> Result<Contents, String> {
    let mut archive = Archive::open(bytes)?;
    if archive.text("META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(PASSWORD.into());
    }
    let open_document = archive.text("mimetype")?;
    Ok(match open_document.trim().strip_prefix("application/vnd.oasis.opendocument.") {
        Some("text") => Contents::Prose(prose::odt(&mut archive)?),
        Some("spreadsheet") => Contents::Table(workbook::ods(bytes)?),
        _ if !archive.parts("xl/workbook").is_empty() => Contents::Table(workbook::xlsx(bytes)?),
        _ if !archive.parts("word/document").is_empty() => Contents::Prose(prose::docx(&mut archive)?),
        _ => {
            return Err("it is not a kind of file that can be read: PDF, docx, odt, a spreadsheet, HTML or text".into());
        }
    })
}
