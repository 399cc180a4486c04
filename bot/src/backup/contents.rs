//! Which of a home's files an archive holds.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::UNFINISHED;
use super::archive::Archive;
use super::seal::Sort;
use crate::settings::Home;

pub(super) const FOLDERS: [&str; 3] = ["identity", "skills", "files"];
/// The log comes before the database, which is the order in which they are moved aside.
pub(super) const FILES: [&str; 7] =
    ["butler.db-shm", "butler.db-wal", "butler.db-journal", "butler.db", "audit.jsonl", "heartbeat", "butler.toml"];
pub(super) const MANIFEST: &str = "butler-backup.json";
pub(super) const DRAFT: &str = ".butler-draft";
pub(super) const ASIDE: &str = "before-restore-";
/// A household that adds files without a pause must not keep a backup from ending.
const MOST_WALKS: usize = 5;

/// Whether `name`, at the top of a home, is for the program's own use.
pub(super) fn is_reserved(name: &str) -> bool {
    FOLDERS.contains(&name) || FILES.contains(&name) || is_left_out(name)
}

/// Whether `name`, at the top of a home, is never copied as a file. The audit log is in the database.
pub(super) fn is_left_out(name: &str) -> bool {
    FILES.contains(&name) && name != "butler.toml"
        || ["backups", "lost+found", "butler.toml.new", MANIFEST, UNFINISHED].contains(&name)
        || name.ends_with(".lock")
        || name.ends_with(DRAFT)
        || name.starts_with(ASIDE)
}

/// Copies the home's files, or for an export only its [`FOLDERS`], and returns the paths that it had to leave out.
pub fn copy(home: &Home, archive: &mut Archive, sort: Sort) -> Result<BTreeSet<String>> {
    let is_wanted = |top: &str| FOLDERS.contains(&top) || sort == Sort::Backup && !is_left_out(top);
    let (mut copied, mut skipped) = (BTreeSet::new(), BTreeSet::new());
    // The butler may move a file to where a walk has already been, so they go on until one finds nothing new.
    for _ in 0..MOST_WALKS {
        let (known, mut folders) = (copied.len(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            let path = home.path().join(&folder);
            let entries = match fs::read_dir(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.with_context(|| format!("cannot read {}", path.display()))?,
            };
            for entry in entries {
                let (path, own_name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
                let name = format!("{folder}{}", own_name.to_string_lossy());
                // Whatever it is called and whatever it holds, nothing in there is this program's own.
                let is_the_households = name.starts_with("files/");
                if folder.is_empty() && !is_wanted(&name) || !is_the_households && name.ends_with(DRAFT) {
                    continue;
                }
                let Ok(about) = path.symlink_metadata() else { continue };
                let about = if is_read_through_a_link(sort, &name, &path) { path.metadata() } else { Ok(about) };
                match about.ok().filter(|_| own_name.to_str().is_some()) {
                    Some(about) if about.is_dir() => {
                        if copied.insert(format!("{name}/")) {
                            archive.add_folder(&name)?;
                        }
                        folders.push(format!("{name}/"));
                    }
                    Some(about) if about.is_file() => {
                        let is_an_archive = || !is_the_households && Sort::at(&path).is_some();
                        if !copied.contains(&name) && !is_an_archive() && archive.copy(&name, &path)? {
                            copied.insert(name);
                        }
                    }
                    _ => drop(skipped.insert(name)),
                }
            }
        }
        if copied.len() == known {
            break;
        }
    }
    Ok(skipped)
}

/// A link is followed only where the butler follows it, and never round in a circle. A skill may be a stranger's
/// work, with links to the settings or to a user's keys, and an export must hold neither.
fn is_read_through_a_link(sort: Sort, name: &str, path: &Path) -> bool {
    match name.split('/').collect::<Vec<_>>()[..] {
        [top] if FOLDERS.contains(&top) => true,
        _ if sort == Sort::Export => false,
        ["skills", _] => path.join("SKILL.md").is_file(),
        ["skills", _, "SKILL.md"] => path.is_file(),
        ["skills" | "files", ..] => false,
        _ => path.is_file(),
    }
}
