//! A look at a home's database that changes none of its bytes, on a connection of its own.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::{PATIENCE, Reader, migrate};
use crate::Feature;

pub struct Untouched {
    connection: Connection,
    home: PathBuf,
}

/// How a database stands to the features of this program.
pub struct Format {
    /// How many scripts have run on it, which is 0 if it is empty.
    pub scripts_run: usize,
    pub is_current: bool,
}

impl Untouched {
    /// `None` if `home` has no database.
    pub fn open(home: &Path) -> Result<Option<Self>> {
        let path = home.join("butler.db");
        if !path.try_exists()? {
            return Ok(None);
        }
        // Closing must not fold in a log that a crash left, but does clear away an empty one of its own.
        let has_log = home.join("butler.db-wal").try_exists()?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch("PRAGMA cache_size = -256; PRAGMA temp_store = MEMORY")?;
        Ok(Some(Self { connection, home: home.into() }))
    }

    pub fn read<T>(&self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        look(&Reader::new(&self.connection, &self.home, Timestamp::now()))
    }

    /// `features` must be all that the program has: any other in the database means a newer release.
    pub fn format(&self, features: &[Feature]) -> Result<Format> {
        self.read(|db| {
            // No release sets this yet. It is for one that can no longer keep to `versions`.
            ensure!(db.value("SELECT user_version FROM pragma_user_version", ())? == Some(0), migrate::NEWER);
            let tables: Vec<String> =
                db.rows("SELECT name FROM sqlite_schema WHERE type = 'table'", (), |row| row.get(0))?;
            if tables.is_empty() {
                return Ok(Format { scripts_run: 0, is_current: false });
            }
            ensure!(tables.iter().any(|table| table == "versions"), "it is not a database of Butler's");
            let mut scripts_run = 0;
            for (name, version) in db.rows("SELECT feature, version FROM versions", (), |row| row.try_into())? {
                let (name, version): (String, u32) = (name, version);
                let knows = |(known, scripts): (&str, &[&str])| known == name && version as usize <= scripts.len();
                ensure!(migrate::scripts(features).any(knows), migrate::NEWER);
                scripts_run += version as usize;
            }
            let known: usize = migrate::scripts(features).map(|(_, scripts)| scripts.len()).sum();
            Ok(Format { scripts_run, is_current: scripts_run == known })
        })
    }

    /// Writes the database as it stands at one moment, less its free pages, into the empty `folder`.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        let copy = folder.join("butler.db");
        self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [copy.as_os_str().as_bytes()])?;
        Ok(())
    }

    /// Reads every page.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self.connection.query_row("PRAGMA quick_check(1)", (), |row| row.get(0))?;
        ensure!(verdict == "ok", "the database is damaged: {}", verdict.replace('\n', " "));
        Ok(())
    }
}
