//! Backups: a zip file of the database at one moment, and of the rest of the home.

mod archive;
pub mod contents;
mod nightly;
mod replay;
mod restore;
mod seal;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use butler_core::{Format, Untouched};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::archive::Archive;
use self::contents::{DRAFT, MANIFEST};
pub use self::nightly::each_night;
pub use self::restore::Backup;
pub use self::seal::Sort;
use crate::database;
use crate::health::Room;
use crate::settings::Home;

/// While this file is in a home, a restore has moved some of its parts and not others.
pub const UNFINISHED: &str = "restore.unfinished";
const BEFORE_UPGRADE: &str = "before-upgrade-";

#[derive(Serialize, Deserialize)]
struct Manifest {
    made: Timestamp,
    /// The release that made it.
    version: String,
    /// To the nanosecond, since that is how the database knows a file that came through the gate.
    modified: BTreeMap<String, Timestamp>,
}

/// The right to make or restore an archive of a home, which one holder has at a time.
pub struct Backups<'a> {
    home: &'a Home,
    _only_one: File,
}

impl<'a> Backups<'a> {
    /// Waits for its turn, and clears away what a crash left.
    pub fn lock(home: &'a Home) -> Result<Self> {
        let backups = Self { home, _only_one: home.wait_for_lock("backup")? };
        hand_over(home, &home.path().join("backup.lock"));
        for folder in [home.path(), &backups.folder()] {
            for name in names_in(folder).iter().filter(|name| name.starts_with('.') && name.ends_with(DRAFT)) {
                fs::remove_dir_all(folder.join(name)).ok();
            }
        }
        Ok(backups)
    }

    /// Begins an archive at `path`, with a copy of the database in its draft folder.
    pub fn begin(&self, sort: Sort, path: &Path) -> Result<Archive> {
        let nothing = || format!("{} holds no butler.db: check BUTLER_HOME", self.home.path().display());
        let (database, _) = database::look(self.home, &database::features())?.with_context(nothing)?;
        let archive = Archive::begin(self.home, sort, path)?;
        database.copy_to(&archive.draft.0).context("cannot copy the database")?;
        Ok(archive)
    }

    /// Returns the paths that it had to leave out.
    pub fn write(&self, path: &Path) -> Result<BTreeSet<String>> {
        let made = Timestamp::now();
        let mut archive = self.begin(Sort::Backup, path)?;
        let copy = archive.draft.0.join("butler.db");
        // Backups of a damaged database must not push out the good ones.
        Untouched::open(&archive.draft.0)?.context("the copy of the database is gone")?.check()?;
        archive.copy("butler.db", &copy)?;
        fs::remove_file(copy)?;
        let skipped = contents::copy(self.home, &mut archive, Sort::Backup)?;
        let modified = std::mem::take(&mut archive.modified);
        let manifest = Manifest { made, version: env!("CARGO_PKG_VERSION").into(), modified };
        archive.add(MANIFEST, &serde_json::to_vec_pretty(&manifest)?)?;
        archive.finish().map(|()| skipped)
    }

    /// It is named after the format, so that an upgrade that fails again and again does not fill the disk.
    pub fn before_upgrade(&self, format: &Format) -> Result<PathBuf> {
        self.keep(&format!("{BEFORE_UPGRADE}{}.zip", format.scripts_run))
    }

    fn keep(&self, name: &str) -> Result<PathBuf> {
        let path = backups_folder(self.home)?.join(name);
        for skipped in self.write(&path).with_context(|| format!("cannot write {}", path.display()))? {
            tracing::warn!("{}", left_out(&skipped));
        }
        hand_over(self.home, &path);
        Ok(path)
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("backups")
    }

    fn names(&self) -> BTreeSet<String> {
        names_in(&self.folder())
    }
}

/// Made if it is absent.
fn backups_folder(home: &Home) -> Result<PathBuf> {
    home.folder("backups").inspect(|folder| hand_over(home, folder))
}

/// Root often backs up and restores the home of a service, which could not use what root left there as its own.
/// Anyone else cannot give a file away, and has no need to.
fn hand_over(home: &Home, path: &Path) {
    home.path().metadata().and_then(|home| lchown(path, Some(home.uid()), Some(home.gid()))).ok();
}

fn names_in(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

pub fn left_out(path: &str) -> String {
    format!("left out {path:?}: it is a link or a special file, or its name is not UTF-8")
}

fn ensure_room(folder: &Path, bytes: u64) -> Result<()> {
    let (needed, free) = (bytes.div_ceil(1 << 20), Room::in_home(folder)?.free);
    ensure!(free >= needed, "it needs {needed} MB, and the disk has {free} MB free");
    Ok(())
}
