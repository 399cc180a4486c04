//! Remembers which updates were taken in. An update's id commits together with what it brought,
//! so one that the channel delivers again is not handled twice.

use anyhow::Result;

use crate::Tx;
use crate::text::fingerprint;

/// Telegram repeats an update for a day.
const REMEMBERED_SECONDS: i64 = 3 * 24 * 3600;

/// Records the update, and says whether this is the first sight of it. `identity` is its id and
/// content together, since ids start again with a new bot or server.
pub fn is_new(tx: &Tx, butler: i64, identity: &str) -> Result<bool> {
    let now = tx.now().as_second();
    tx.execute("DELETE FROM inbox WHERE received < ?", [now - REMEMBERED_SECONDS])?;
    Ok(tx.execute("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?)", (butler, fingerprint(identity), now))? == 1)
}
