//! All that the household has stored, as a zip of open formats. Nothing comes from the settings, so no secret does.

mod conversations;
mod records;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use butler_core::{Reader, Store};
use butler_household::calendar::{self, Calendar};
use butler_household::sheets::Sheet;
use butler_household::sheets::export::{Export, Format};

use crate::backup::{Archive, Backups, Sort, contents};
use crate::database;
use crate::settings::Home;

const LONGEST_NAME: usize = 60;

/// Returns the paths that it had to leave out.
pub fn write(home: &Home, path: &Path) -> Result<BTreeSet<String>> {
    let backups = Backups::lock(home)?;
    let mut archive = backups.begin(Sort::Export, path)?;
    // The copy stands still, and can be brought up to date while the home stays as it is.
    let copy = archive.draft.0.clone();
    Store::open(&copy, &database::features())?.read(|db| {
        calendars_and_sheets(db, &mut archive)?;
        records::write(db, &mut archive)?;
        conversations::write(db, &mut archive)
    })?;
    archive.copy("audit.jsonl", &copy.join("audit.jsonl"))?;
    let skipped = contents::copy(home, &mut archive, Sort::Export)?;
    archive.finish().map(|()| skipped)
}

fn calendars_and_sheets(db: &Reader, archive: &mut Archive) -> Result<()> {
    for calendar in Calendar::all(db)? {
        let name = format!("calendars/{}.ics", file_name(calendar.id, &calendar.setting.name));
        archive.add(&name, calendar::export(db, &[calendar])?.0.as_bytes())?;
    }
    for sheet in &Sheet::all(db)? {
        let name = format!("sheets/{}.csv", file_name(sheet.id, sheet.name.as_str()));
        archive.add(&name, &Export { sheet, rows: None }.bytes(db, Format::Csv)?)?;
    }
    Ok(())
}

/// A name that any system takes, whatever a member wrote, and that no other thing of its sort has.
fn file_name(id: i64, name: &str) -> String {
    let plain: Vec<_> = name.chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }).collect();
    // Its end is kept, since that tells what sort of file an upload is.
    format!("{id}-{}", String::from_iter(&plain[plain.len().saturating_sub(LONGEST_NAME)..]))
}
