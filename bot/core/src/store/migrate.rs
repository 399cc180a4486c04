//! Brings each feature's tables up to date. A version is the number of scripts that have run.

use anyhow::{Result, bail};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

pub(super) fn run<'a>(
    connection: &mut Connection,
    features: impl Iterator<Item = (&'a str, &'a [&'a str])>,
) -> Result<()> {
    let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    tx.execute("CREATE TABLE IF NOT EXISTS versions (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT", ())?;
    for (feature, scripts) in features {
        let sql = "SELECT version FROM versions WHERE feature = ?";
        let version: u32 = tx.query_row(sql, [feature], |row| row.get(0)).optional()?.unwrap_or(0);
        let Some(missing) = scripts.get(version as usize..) else {
            bail!("it was written by a newer Butler; upgrade to open it");
        };
        for (script, version) in missing.iter().zip(version + 1..) {
            tx.execute_batch(script)?;
            tx.execute("INSERT OR REPLACE INTO versions VALUES (?, ?)", (feature, version))?;
        }
    }
    Ok(tx.commit()?)
}
