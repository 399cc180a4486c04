//! Ways back into a chat's past: by message, by words, and by summary. None crosses to another chat.

use anyhow::Result;

use super::{Entry, Turn};
use crate::{Chat, Json, Kind, Reader, Text, Tx, search};

const WORDS: search::Index = search::Index { name: "entry_words", table: "entries", depth: 5_000 };
const MOST_ENTRIES: usize = 40;

/// A message as it was stored when it came in.
pub struct Heard {
    pub turn: i64,
    pub text: Text,
}

impl Heard {
    pub fn find(db: &Reader, chat: Chat, message: i64) -> Result<Option<Self>> {
        let sql = "SELECT turn, body FROM entries CROSS JOIN turns ON turns.id = turn
                   WHERE message = ? AND chat = ? ORDER BY entries.id DESC LIMIT 1";
        let found: Option<(i64, Json<Entry>)> = db.row(sql, (message, chat.id), |row| row.try_into())?;
        Ok(match found {
            Some((turn, Json(Entry::Words(text)))) => Some(Self { turn, text }),
            Some((turn, Json(Entry::Data { block, .. }))) => Some(Self { turn, text: block.text }),
            _ => None,
        })
    }
}

pub(super) fn index(tx: &Tx, chat: Chat, entry: i64, said: &str) -> Result<()> {
    let sql = "INSERT INTO entry_words (rowid, chat, words) VALUES (?, ?, ?)";
    tx.execute(sql, (entry, format!("chat{}", chat.id), search::indexed(said))).map(drop)
}

/// The chat's finished turns that best match `words`, best first.
pub fn said_about(db: &Reader, chat: Chat, words: &str, most: usize) -> Result<Vec<Turn>> {
    let mut best = WORDS.best(db, &format!("chat: chat{} AND", chat.id), words, |_| Ok(true))?;
    best.truncate(MOST_ENTRIES);
    let sql = "SELECT turn FROM json_each(?1) AS found
               CROSS JOIN entries ON entries.id = found.value CROSS JOIN turns ON turns.id = turn
               WHERE turns.chat = ?2 AND state NOT IN ('open', 'refused') GROUP BY turn ORDER BY min(found.key) LIMIT ?3";
    let ids = db.rows(sql, (Json(best), chat.id, most as i64), |row| row.get(0))?;
    ids.into_iter().map(|id| Turn::load(db, id)).collect()
}

/// Stands in for a chat's turns up to number `upto`. The turns themselves are kept.
pub struct Summary {
    pub upto: i64,
    pub text: Text,
}

impl Summary {
    /// It goes with every message, so one that is not household data is never returned.
    pub fn of(db: &Reader, chat: Chat) -> Result<Option<Self>> {
        db.row(
            "SELECT upto, kind, text FROM summaries WHERE chat = ? AND kind = ?",
            (chat.id, Kind::Household),
            |row| Ok(Self { upto: row.get(0)?, text: Text::stored(row.get(1)?, row.get(2)?) }),
        )
    }

    /// Does nothing if the chat has a later one, as after `/new`.
    pub fn save(&self, tx: &Tx, chat: Chat) -> Result<()> {
        let sql = "INSERT INTO summaries VALUES (?1, ?2, ?3, ?4, iif(?4 = '', ?2, 0))
                   ON CONFLICT DO UPDATE SET upto = ?2, kind = ?3, text = ?4, since = max(since, excluded.since) WHERE upto < ?2";
        tx.execute(sql, (chat.id, self.upto, self.text.kind(), self.text.as_str())).map(drop)
    }
}
