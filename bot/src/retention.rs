//! Deletes what is too old, in batches so small that no message waits long for one.

use std::num::NonZeroU32;

use anyhow::Result;
use butler_core::{Permit, Store, conversation};
use butler_household::files::Upload;
use tokio::time::sleep;

use crate::database::upkeep;
use crate::lanes::BETWEEN_BATCHES;

const BATCH: i64 = 100;

/// Deletes a batch from before the time that it is given and after the id, and returns the id to go on from.
type Step = fn(&Permit, i64, i64) -> Result<Option<i64>>;

/// With no `days`, conversations are kept for ever.
pub async fn tidy(store: &Store, days: Option<NonZeroU32>) -> Result<()> {
    write(store, Upload::forget_old).await?;
    let Some(days) = days else { return Ok(()) };
    let before = store.now().as_second() - i64::from(days.get()) * 24 * 3600;
    // A card holds on to its turn and its post, so cards go first.
    for step in [cards, turns, posts] as [Step; 3] {
        let mut after = 0;
        while let Some(last) = write(store, |permit| step(permit, before, after)).await? {
            after = last;
        }
    }
    let mut is_first = true;
    while write(store, |permit| conversation::rewrite_index(permit, is_first)).await? {
        is_first = false;
    }
    store.empty_log()
}

async fn write<T>(store: &Store, work: impl FnOnce(&Permit) -> Result<T>) -> Result<T> {
    sleep(BETWEEN_BATCHES).await;
    upkeep(store, work)
}

/// A card was decided before it expired. One that nobody has decided stays, since it can be renewed.
fn cards(permit: &Permit, before: i64, after: i64) -> Result<Option<i64>> {
    let sql = "SELECT post FROM cards WHERE post > ? AND expires < ? AND state NOT IN ('pending', 'expired')
               ORDER BY post LIMIT ?";
    let old: Vec<i64> = permit.rows(sql, (after, before, BATCH), |row| row.get(0))?;
    old.iter().try_for_each(|post| permit.execute("DELETE FROM cards WHERE post = ?", [post]).map(drop))?;
    Ok(old.last().copied())
}

fn turns(permit: &Permit, before: i64, after: i64) -> Result<Option<i64>> {
    let sql = "SELECT id FROM turns WHERE id > ? AND sent < ? AND state != 'open'
               AND id NOT IN (SELECT turn FROM errands UNION ALL SELECT turn FROM jobs WHERE turn NOT NULL)
               AND NOT EXISTS (SELECT 1 FROM cards WHERE turn = turns.id AND state = 'pending' AND expires > ?)
               ORDER BY id LIMIT ?";
    let old: Vec<i64> = permit.rows(sql, (after, before, permit.now().as_second(), BATCH), |row| row.get(0))?;
    for turn in &old {
        permit.execute("DELETE FROM uploads WHERE turn = ?", [turn])?;
        permit.execute("DELETE FROM sheet_uploads WHERE turn = ?", [turn])?;
        conversation::forget(permit, *turn)?;
    }
    Ok(old.last().copied())
}

/// Posts are in the order of their dates, so the first batch that is all recent ends the search.
fn posts(permit: &Permit, before: i64, after: i64) -> Result<Option<i64>> {
    let sql = "SELECT max(id) FROM (SELECT id, made FROM posts WHERE id > ? ORDER BY id LIMIT ?)
               WHERE made NOT BETWEEN ? AND ?";
    let Some(last) = permit.value(sql, (after, BATCH, before, permit.now().as_second()))? else { return Ok(None) };
    let sql = "SELECT id FROM posts WHERE id > ? AND id <= ? AND made < ? AND shown = version
               AND NOT EXISTS (SELECT 1 FROM cards WHERE post = posts.id)
               AND NOT EXISTS (SELECT 1 FROM event_writes WHERE notice = posts.id)
               AND id NOT IN (SELECT post FROM boards UNION ALL SELECT post FROM errands
                              UNION ALL SELECT post FROM reminders WHERE nag_at NOT NULL AND post NOT NULL
                              UNION ALL SELECT post FROM reminders WHERE late_at NOT NULL AND post NOT NULL)";
    for post in permit.rows(sql, (after, last, before), |row| row.get::<_, i64>(0))? {
        permit.execute("DELETE FROM post_messages WHERE post = ?", [post])?;
        permit.execute("DELETE FROM posts WHERE id = ?", [post])?;
    }
    Ok(Some(last))
}
