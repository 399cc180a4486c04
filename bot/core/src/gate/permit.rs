//! The right to write.

use std::ops::Deref;

use anyhow::Result;
use rusqlite::Params;

use crate::{Reader, Tx};

/// Every write to the household's data takes one, and only the gate can make one:
///
/// ```compile_fail,E0624
/// fn forge(tx: &butler_core::Tx) {
///     butler_core::Permit::new(tx, None);
/// }
/// ```
///
/// Nor can a bare transaction write:
///
/// ```compile_fail,E0624
/// fn write(tx: &butler_core::Tx) {
///     tx.execute("DELETE FROM memories", ());
/// }
/// ```
///
/// It lends its transaction, so its holder can also read, post and log.
pub struct Permit<'a> {
    tx: &'a Tx<'a>,
    member: Option<i64>,
}

impl<'a> Permit<'a> {
    pub(super) fn new(tx: &'a Tx<'a>, member: Option<i64>) -> Self {
        Self { tx, member }
    }

    /// On whose behalf the write is made, or `None` for upkeep.
    pub fn member(&self) -> Option<i64> {
        self.member
    }

    pub fn db(&self) -> &Reader<'a> {
        self.tx
    }

    /// Returns the number of rows changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.tx.execute(sql, params)
    }

    /// Returns the new row's id.
    pub fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.tx.insert(sql, params)
    }
}

impl<'a> Deref for Permit<'a> {
    type Target = Tx<'a>;

    fn deref(&self) -> &Self::Target {
        self.tx
    }
}
