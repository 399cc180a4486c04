//! A restored database is behind the world: what it has yet to do may have been done since it was copied.

use std::path::Path;

use anyhow::Result;
use butler_core::{Permit, Untouched};
use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};

/// What is still to be sent, what the replaced home knows of the same thing if it sent it, and how to note that.
const SENT_SINCE: [[&str; 3]; 6] = [
    [
        "SELECT id, chat, body FROM posts WHERE shown < version",
        "SELECT id, progress FROM posts WHERE id = ? AND chat = ? AND body = ? AND shown = version AND failure IS NULL",
        "UPDATE posts SET shown = version, progress = ?2 WHERE id = ?1",
    ],
    // A post that is yet to be made, or holds a file, has another body once it has gone.
    [
        "SELECT id, chat, made FROM posts WHERE shown < version AND coalesce(body ->> 'order', body ->> 'file') NOT NULL",
        "SELECT id, progress FROM posts WHERE id = ? AND chat = ? AND made = ? AND shown = version AND failure IS NULL",
        "UPDATE posts SET shown = version, progress = ?2 WHERE id = ?1",
    ],
    [
        "SELECT id, text, setter, due FROM reminders WHERE due NOT NULL",
        "SELECT reminders.id, due, timing FROM reminders LEFT JOIN posts ON posts.id = post
         WHERE reminders.id = ? AND text = ? AND setter = ? AND rung >= ? AND shown IS NOT 0",
        "UPDATE reminders SET due = ?2, timing = ?3 WHERE id = ?1",
    ],
    [
        "SELECT id, text, post FROM reminders WHERE nag_at NOT NULL",
        "SELECT id FROM reminders WHERE id = ? AND text = ? AND post = ? AND nag_at IS NULL",
        "UPDATE reminders SET nag_at = NULL WHERE id = ?1",
    ],
    [
        "SELECT id, job ->> '$.task.text', due FROM jobs",
        "SELECT id, due, job FROM jobs WHERE id = ? AND job ->> '$.task.text' = ? AND due > ? AND turn IS NULL",
        "UPDATE jobs SET due = ?2, job = ?3 WHERE id = ?1",
    ],
    [
        "SELECT chat, edition, time, due FROM briefs",
        "SELECT chat, edition, due FROM briefs WHERE chat = ? AND edition = ? AND time = ? AND due > ?",
        "UPDATE briefs SET due = ?3 WHERE chat = ?1 AND edition = ?2",
    ],
];

/// Calendar writes need nothing here: each names its event and the version that it must find.
pub(super) fn prevent(permit: &Permit, replaced: &Path) -> Result<()> {
    // Each of these is then reported as of unknown outcome. No count of rows confirms -1.
    permit.execute(
        "UPDATE errands SET body = json_set(body, '$.left', json('true')) WHERE body ->> '$.change.acts'",
        (),
    )?;
    permit.execute("UPDATE sheet_writes SET expected = -1 WHERE expected IS NULL", ())?;
    // An invitation works once, and may have been used.
    permit.execute("DELETE FROM invitations", ())?;
    // The chats still show later cards, whose buttons would approve whichever new card got the same number.
    let last: i64 = permit.value("SELECT seq FROM sqlite_sequence WHERE name = 'posts'", ())?.unwrap_or(0);
    permit.execute("DELETE FROM sqlite_sequence WHERE name = 'posts'", ())?;
    permit.execute("INSERT INTO sqlite_sequence VALUES ('posts', ?)", [last.max(permit.now().as_millisecond())])?;

    // The replaced database may be missing or damaged, which is often why it is replaced.
    let Ok(Some(replaced)) = Untouched::open(replaced) else { return Ok(()) };
    for [waiting, sent, note] in SENT_SINCE {
        for key in permit.rows(waiting, (), values)? {
            if let Ok(Some(known)) = replaced.read(|db| db.row(sent, params_from_iter(key), values)) {
                permit.execute(note, params_from_iter(known))?;
            }
        }
    }
    Ok(())
}

fn values(row: &Row) -> rusqlite::Result<Vec<Value>> {
    (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
}
