//! The two levels of access to the database: anyone may read, and only this crate may write.

use std::cell::Cell;
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, OptionalExtension, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Runs queries, and refuses any statement that would write.
pub struct Reader<'a> {
    connection: &'a Connection,
    home: &'a Path,
    now: Timestamp,
}

impl<'a> Reader<'a> {
    pub(super) fn new(connection: &'a Connection, home: &'a Path, now: Timestamp) -> Self {
        Self { connection, home, now }
    }

    /// The data folder. A stored change holds no absolute path, so the folder can be moved.
    pub fn home(&self) -> &Path {
        self.home
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.query(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// As [`Self::rows`], for more rows than should be in memory.
    pub fn each(&self, sql: &str, params: impl Params, mut read: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.query(sql)?.query_and_then(params, |row| read(row))?.collect()
    }

    /// As [`Self::each`], until `read` says that it wants no more.
    pub(crate) fn each_while(
        &self,
        sql: &str,
        params: impl Params,
        mut read: impl FnMut(&Row) -> Result<bool>,
    ) -> Result<()> {
        self.query(sql)?.query_and_then(params, |row| read(row))?.find(|more| !matches!(more, Ok(true))).transpose()?;
        Ok(())
    }

    pub fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.query(sql)?.query_row(params, read).optional()?)
    }

    /// A row that must exist.
    pub fn one<T>(&self, sql: &str, params: impl Params, read: impl FnOnce(&Row) -> rusqlite::Result<T>) -> Result<T> {
        self.row(sql, params, read)?.with_context(|| format!("no row for `{sql}`"))
    }

    /// The first column of the first row, unless there is none or it is null.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.row(sql, params, |row| row.get(0))?.flatten())
    }

    fn query(&self, sql: &str) -> Result<CachedStatement<'_>> {
        let statement = self.connection.prepare_cached(sql)?;
        ensure!(statement.readonly() && statement.column_count() > 0, "`{sql}` is a write, which takes a permit");
        Ok(statement)
    }
}

/// An open transaction. Other crates pass it to this one's functions, but cannot write with it.
pub struct Tx<'a> {
    reader: Reader<'a>,
    pub(crate) logged: Cell<bool>,
}

impl<'a> Deref for Tx<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Self::Target {
        &self.reader
    }
}

impl<'a> Tx<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        Self { reader, logged: Cell::new(false) }
    }

    /// Runs `work` so that, if it fails, it leaves nothing behind and the transaction goes on.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.execute("SAVEPOINT attempt", ())?;
        let outcome = work();
        if outcome.as_ref().is_err_and(super::Store::is_outage) {
            // SQLite may have rolled everything back already, so the caller must give up too.
            return outcome;
        }
        if outcome.is_err() {
            self.execute("ROLLBACK TO attempt", ())?;
        }
        self.execute("RELEASE attempt", ())?;
        outcome
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.reader.connection.prepare_cached(sql)?.execute(params)?)
    }

    pub(crate) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.reader.connection.prepare_cached(sql)?.insert(params)?)
    }
}

/// A value kept as JSON in a text column.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let json = serde_json::to_string(&self.0);
        json.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
