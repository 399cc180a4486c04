//! Remembers which updates were taken in. An update's id commits together with what it brought,
//! so one that the channel delivers again is not handled twice.

use anyhow::Result;

use crate::Tx;

/// Telegram repeats an update for a day, and may reuse ids after a silent week.
const REMEMBERED_SECONDS: i64 = 3 * 24 * 3600;

/// Records the update, and says whether this is the first sight of it.
pub fn is_new(tx: &Tx, butler: i64, update: i64) -> Result<bool> {
    let now = tx.now().as_second();
    tx.execute("DELETE FROM inbox WHERE received < ?", [now - REMEMBERED_SECONDS])?;
    Ok(tx.execute("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?)", (butler, update, now))? == 1)
}
