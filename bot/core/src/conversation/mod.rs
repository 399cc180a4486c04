//! Conversations as stored turns. Each step is written before it is acted on, so a restart picks a
//! turn up where it stood.

mod archive;
mod entry;
mod forget;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::Row;

pub use self::archive::{Heard, Summary, said_about};
pub use self::entry::{Block, Call, Entry, Step, transcript};
pub use self::forget::{forget, rewrite_index};
use crate::gate::Errand;
use crate::{Chat, Json, Kind, Problem, Reader, Rich, Tx, say};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Waiting or running.
    Open,
    Done,
    Failed,
    Stopped,
    /// The model refused. The turn is left out of later context.
    Refused,
}

impl State {
    const NAMES: [(Self, &str); 5] = [
        (Self::Open, "open"),
        (Self::Done, "done"),
        (Self::Failed, "failed"),
        (Self::Stopped, "stopped"),
        (Self::Refused, "refused"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(state, _)| *state == self).map_or("", |(_, name)| name)
    }

    fn named(name: &str) -> Self {
        Self::NAMES.iter().find(|(_, known)| *known == name).map_or(Self::Failed, |(state, _)| *state)
    }
}

#[derive(Debug, Clone)]
pub struct Turn {
    pub id: i64,
    pub chat: Chat,
    /// Counts within the chat. Stubs use it.
    pub number: i64,
    /// `None` for the butler's own notes.
    pub member: Option<i64>,
    pub state: State,
    /// When the member sent it, which is what "tomorrow" counts from.
    pub sent: Timestamp,
    pub not_before: Timestamp,
    /// A standing job's run, which no member is watching.
    pub unattended: bool,
    pub entries: Vec<(Kind, Entry)>,
}

impl Turn {
    pub fn begin(tx: &Tx, chat: Chat, member: Option<i64>, sent: Timestamp, state: State) -> Result<Self> {
        let number = tx.value::<i64>("SELECT max(number) FROM turns WHERE chat = ?", [chat.id])?.unwrap_or(0) + 1;
        let sql = "INSERT INTO turns (chat, number, member, state, sent) VALUES (?, ?, ?, ?, ?)";
        let id = tx.insert(sql, (chat.id, number, member, state.name(), sent.as_second()))?;
        Ok(Self {
            id,
            chat,
            number,
            member,
            state,
            sent,
            not_before: Timestamp::UNIX_EPOCH,
            unattended: false,
            entries: Vec::new(),
        })
    }

    pub fn load(db: &Reader, id: i64) -> Result<Self> {
        let found = db.row("SELECT chat, number FROM turns WHERE id = ?", [id], |row| row.try_into())?;
        // A button can outlast the turn that it names, if old conversations are deleted.
        let (chat, number): (i64, i64) = found.with_context(|| Problem(say!("button-gone")))?;
        Self::numbered(db, Chat::load(db, chat)?, number)?.ok_or_else(|| anyhow::anyhow!("turn {id} is missing"))
    }

    pub fn numbered(db: &Reader, chat: Chat, number: i64) -> Result<Option<Self>> {
        let sql = "SELECT id, member, state, sent, not_before_ms, unattended FROM turns WHERE chat = ? AND number = ?";
        let from_row = |row: &Row| {
            Ok(Self {
                id: row.get(0)?,
                chat,
                number,
                member: row.get(1)?,
                state: State::named(&row.get::<_, String>(2)?),
                sent: Timestamp::from_second(row.get(3)?).unwrap_or_default(),
                not_before: Timestamp::from_millisecond(row.get(4)?).unwrap_or_default(),
                unattended: row.get(5)?,
                entries: Vec::new(),
            })
        };
        let Some(mut turn) = db.row(sql, (chat.id, number), from_row)? else { return Ok(None) };
        turn.entries = db.rows("SELECT kind, body FROM entries WHERE turn = ? ORDER BY id", [turn.id], |row| {
            Ok((row.get(0)?, row.get::<_, Json<Entry>>(1)?.0))
        })?;
        Ok(Some(turn))
    }

    /// The chat's newest turn that a member began.
    pub fn latest(db: &Reader, chat: Chat) -> Result<Option<Self>> {
        let sql = "SELECT number FROM turns WHERE chat = ? AND member IS NOT NULL ORDER BY number DESC LIMIT 1";
        db.value(sql, [chat.id])?.map_or(Ok(None), |number| Self::numbered(db, chat, number))
    }

    /// The turn to work on: the chat's oldest open one, except that in a group, a member with many
    /// waiting lets the others go first.
    pub fn next(db: &Reader, chat: Chat) -> Result<Option<Self>> {
        let order = if chat.is_group() { "GROUP BY member ORDER BY count(*) > 5, 1 LIMIT 1" } else { "" };
        let sql =
            format!("SELECT min(number) FROM turns INDEXED BY open_turns WHERE chat = ? AND state = 'open' {order}");
        let number = db.value(&sql, [chat.id])?;
        number.map_or(Ok(None), |number| Self::numbered(db, chat, number))
    }

    pub fn all_open(db: &Reader, chat: Chat) -> Result<Vec<Self>> {
        let ids =
            db.rows("SELECT id FROM turns WHERE chat = ? AND state = 'open' ORDER BY number", [chat.id], |row| {
                row.get(0)
            })?;
        ids.into_iter().map(|id| Self::load(db, id)).collect()
    }

    pub fn open_chats(db: &Reader) -> Result<Vec<Chat>> {
        Chat::with_any(db, "turns", "state = 'open'")
    }

    /// Whether the store still holds the turn as it is here: not stopped, and nothing added.
    pub fn is_current(&self, db: &Reader) -> Result<bool> {
        let sql = "SELECT state = ?2 AND (SELECT count(*) FROM entries WHERE turn = ?1) = ?3 FROM turns WHERE id = ?1";
        Ok(db.value(sql, (self.id, self.state.name(), self.entries.len() as i64))?.unwrap_or(false))
    }

    /// The kind of whatever the model writes next: outside once the turn is exposed.
    pub fn kind(&self) -> Kind {
        self.entries.iter().map(|(kind, _)| *kind).fold(Kind::Household, Kind::max)
    }

    /// Adds `entry`, whose kind follows from what it holds and what was read before it.
    pub fn add(&mut self, tx: &Tx, entry: Entry) -> Result<()> {
        self.hear(tx, entry, None)
    }

    /// As [`Self::add`], for what came in the channel's `message`, which may be replied to or edited.
    pub fn hear(&mut self, tx: &Tx, entry: Entry, message: Option<i64>) -> Result<()> {
        let kind = match &entry {
            Entry::Words(_) => Kind::Member,
            Entry::Picture(_) => Kind::Outside,
            Entry::Data { block, .. } | Entry::Result { block, .. } => self.kind().max(block.kind()),
            Entry::Footer(footer) => self.kind().max(footer.kind()),
            Entry::Note(_) | Entry::Step(_) => self.kind(),
        };
        let sql = "INSERT INTO entries (turn, kind, body, message) VALUES (?, ?, ?, ?)";
        let id = tx.insert(sql, (self.id, kind, Json(&entry), message))?;
        if let Some(said) = entry.said().filter(|_| kind != Kind::Outside) {
            archive::index(tx, self.chat, id, said)?;
        }
        self.entries.push((kind, entry));
        Ok(())
    }

    pub fn set_state(&mut self, tx: &Tx, state: State) -> Result<()> {
        self.state = state;
        tx.execute("UPDATE turns SET state = ? WHERE id = ?", (state.name(), self.id)).map(drop)
    }

    /// Delays the turn, because more of the same message may be on its way.
    pub fn hold_until(&self, tx: &Tx, time: Timestamp) -> Result<()> {
        tx.execute("UPDATE turns SET not_before_ms = ? WHERE id = ?", (time.as_millisecond(), self.id)).map(drop)
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = (Kind, &Step)> {
        self.entries.iter().filter_map(|(kind, entry)| match entry {
            Entry::Step(step) => Some((*kind, step)),
            _ => None,
        })
    }

    /// The newest step, if it made calls and none has a result. Unless errands are out, the gate has yet to see it.
    pub fn unjudged_step(&self) -> Option<(Kind, &Step)> {
        match self.entries.last()? {
            (kind, Entry::Step(step)) if !step.calls.is_empty() => Some((*kind, step)),
            _ => None,
        }
    }

    /// False when the program has dealt with all that came, as with a file that could not be read.
    pub fn has_something_to_answer(&self) -> bool {
        self.entries.iter().any(|(_, entry)| !matches!(entry, Entry::Note(_)))
    }

    /// Whether a further message could join the turn now: it is open, and no call or errand is under way.
    pub fn can_take_more(&self, db: &Reader) -> Result<bool> {
        let results = self.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Result { .. }));
        let answered = results.count() == self.steps().map(|(_, step)| step.calls.len()).sum::<usize>();
        Ok(self.state == State::Open && !self.unattended && answered && Errand::next(db, self.id)?.is_none())
    }

    pub(crate) fn leave_unattended(&mut self, tx: &Tx) -> Result<()> {
        self.unattended = true;
        tx.execute("UPDATE turns SET unattended = 1 WHERE id = ?", [self.id]).map(drop)
    }

    /// All that the member typed in this turn.
    pub fn words(&self) -> String {
        self.words_after(0)
    }

    pub(crate) fn words_after(&self, entries: usize) -> String {
        let words = self.entries.iter().skip(entries).filter_map(|(_, entry)| match entry {
            Entry::Words(words) => Some(words.as_str()),
            _ => None,
        });
        words.collect::<Vec<_>>().join("\n")
    }
}

/// Tells later turns of something that happened outside one, such as a tap on a card. `label` must
/// be the program's own words: it is shown even when `body` is outside text and is not.
pub fn note(tx: &Tx, chat: Chat, label: &str, body: &Rich) -> Result<()> {
    Turn::begin(tx, chat, None, tx.now(), State::Done)?.add(tx, Entry::data(label, body.plain()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    #[test]
    fn a_picture_alone_exposes_its_turn() -> Result<()> {
        let home = tempfile::tempdir()?;
        Store::open(home.path(), &[])?.write(|tx| {
            let chat = Chat::at(tx, Chat::butler_named(tx, "butler")?, 1, 0)?;
            let mut turn = Turn::begin(tx, chat, None, tx.now(), State::Open)?;
            turn.add(tx, Entry::Picture(1))?;
            assert_eq!(Turn::load(tx, turn.id)?.kind(), Kind::Outside);
            Ok(())
        })
    }
}
