//! Deleting a turn for good.

use anyhow::Result;

use crate::Permit;

/// About 400 KB of the index, which keeps one step short.
const PAGES_A_STEP: i64 = 100;

/// Deletes what was said and read in a turn, with its words in the index and the summary that holds it.
/// The empty turn stays while a card names it, and as its chat's newest, so that no number is used twice.
pub fn forget(permit: &Permit, turn: i64) -> Result<()> {
    for sql in [
        "UPDATE summaries SET text = '', since = upto FROM turns
         WHERE turns.id = ? AND turns.chat = summaries.chat AND number > since AND number <= upto",
        "DELETE FROM entry_words WHERE rowid IN (SELECT id FROM entries WHERE turn = ?)",
        "DELETE FROM entries WHERE turn = ?",
        "DELETE FROM turns WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM cards WHERE turn = ?1)
         AND number < (SELECT max(number) FROM turns AS others WHERE others.chat = turns.chat)",
    ] {
        permit.execute(sql, [turn])?;
    }
    Ok(())
}

/// The index only marks a row as deleted, and keeps its words until it is rewritten. This does one step of that,
/// and says whether more are to come.
pub fn rewrite_index(permit: &Permit, is_first_step: bool) -> Result<bool> {
    let changes = || permit.one("SELECT total_changes()", (), |row| row.get::<_, i64>(0));
    let (before, pages) = (changes()?, if is_first_step { -PAGES_A_STEP } else { PAGES_A_STEP });
    permit.execute("INSERT INTO entry_words (entry_words, rank) VALUES ('merge', ?)", [pages])?;
    Ok(changes()? - before > 1)
}
