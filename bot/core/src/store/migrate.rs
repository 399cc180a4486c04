//! Brings each feature's tables up to date. A version is the number of scripts that have run.

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use crate::Feature;

const CORE: &[&str] = &[include_str!("schema.sql"), include_str!("ages.sql")];
pub(super) const NEWER: &str = "it was written by a newer Butler, and is left as it is; upgrade to open it";

pub(super) fn scripts(features: &[Feature]) -> impl Iterator<Item = (&str, &[&str])> {
    [("core", CORE)].into_iter().chain(features.iter().map(|feature| (feature.name, feature.migrations)))
}

pub(super) fn run(connection: &mut Connection, home: &Path, features: &[Feature]) -> Result<()> {
    if connection.table_exists(None, "versions")? && version(connection, "core")? == 1 {
        rewrite(connection, home)?;
    }
    let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    tx.execute("CREATE TABLE IF NOT EXISTS versions (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT", ())?;
    for (feature, scripts) in scripts(features) {
        let version = version(&tx, feature)?;
        for (script, version) in scripts.get(version as usize..).context(NEWER)?.iter().zip(version + 1..) {
            tx.execute_batch(script)?;
            tx.execute("INSERT OR REPLACE INTO versions VALUES (?, ?)", (feature, version))?;
        }
    }
    Ok(tx.commit()?)
}

fn version(connection: &Connection, feature: &str) -> Result<u32> {
    let sql = "SELECT version FROM versions WHERE feature = ?";
    Ok(connection.query_row(sql, [feature], |row| row.get(0)).optional()?.unwrap_or(0))
}

/// The first format left old text in the file's unused space, where no later deletion would reach it.
fn rewrite(connection: &Connection, home: &Path) -> Result<()> {
    // The working copy may not fit in memory, and a container can write nowhere but in the home.
    connection.pragma_update(None, "temp_store_directory", home.to_string_lossy())?;
    let sql = "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA temp_store_directory = ''";
    Ok(connection.execute_batch(sql)?)
}
