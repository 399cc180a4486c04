//! Which of a home's files an archive holds.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result};

use super::UNFINISHED;
use super::archive::Archive;
use super::seal::Sort;
use crate::settings::Home;

pub const FOLDERS: [&str; 3] = ["identity", "skills", "files"];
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

/// Copies what is under those names at the top of `home` that are `wanted`, and returns the paths that no archive
/// can hold.
pub fn copy(home: &Home, archive: &mut Archive, wanted: impl Fn(&str) -> bool) -> Result<BTreeSet<String>> {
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
                if folder.is_empty() && (is_left_out(&name) || !wanted(&name)) || name.ends_with(DRAFT) {
                    continue;
                }
                let Ok(about) = path.symlink_metadata() else { continue };
                let about = if is_read_through_a_link(&name, path.is_dir()) { path.metadata() } else { Ok(about) };
                match about.ok().filter(|_| own_name.to_str().is_some()) {
                    Some(about) if about.is_dir() => {
                        if copied.insert(format!("{name}/")) {
                            archive.add_folder(&name)?;
                        }
                        folders.push(format!("{name}/"));
                    }
                    Some(about) if about.is_file() => {
                        let is_an_archive = || !name.starts_with("files/") && Sort::at(&path).is_some();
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

/// A link is followed where the butler follows it, which is never inside `files/`, and never round in a circle.
fn is_read_through_a_link(name: &str, is_folder: bool) -> bool {
    match name.split_once('/') {
        Some(("files", _)) => false,
        Some(("skills", skill)) if is_folder => !skill.contains('/'),
        _ => !is_folder || FOLDERS.contains(&name),
    }
}
