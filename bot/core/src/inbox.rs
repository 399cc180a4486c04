//! Remembers which updates were taken in. An update's id commits together with what it brought,
//! so one that the channel delivers again is not handled twice.

use anyhow::Result;

use crate::Tx;
use crate::text::fingerprint;

/// Only the last batch, of 100, can come again. They are counted and not timed, since the clock may
/// jump between the two sights of one.
const REMEMBERED: i64 = 10_000;

/// Records the update, and says whether this is the first sight of it. `identity` is its id and
/// content together, since ids start again with a new bot or server.
pub fn is_new(tx: &Tx, butler: i64, identity: &str) -> Result<bool> {
    let place = tx.value::<i64>("SELECT max(received) FROM inbox", ())?.unwrap_or(0) + 1;
    tx.execute("DELETE FROM inbox WHERE received < ?", [place - REMEMBERED])?;
    Ok(tx.execute("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?)", (butler, fingerprint(identity), place))? == 1)
}
