//! Something that came with a message, from its arrival until it is a week old.

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Chat, Json, Kind, Permit, Reader, Text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The most that Telegram lets a bot download.
pub const MOST_BYTES: u64 = 20 << 20;
const KEPT_SECONDS: i64 = 7 * 24 * 3600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// A voice note that the member recorded, which counts as their words.
    OwnVoice,
    /// Any other sound: a forwarded voice note or an audio file.
    Sound,
    Photo,
    Document,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attachment {
    pub sort: Sort,
    /// What the channel needs to download it.
    pub handle: String,
    /// As the sender gave it, and so outside text.
    pub name: String,
    pub size: u64,
    pub message: Option<i64>,
}

impl Attachment {
    pub fn name(&self) -> Text {
        Text::line(Kind::Outside, &butler_core::shorten(&self.name, 120))
    }
}

pub struct Upload {
    pub id: i64,
    pub about: Attachment,
}

impl Upload {
    pub fn announce(permit: &Permit, turn: &Turn, about: &Attachment) -> Result<()> {
        Self::forget_old(permit)?;
        let sql = "INSERT INTO uploads (chat, turn, received, about) VALUES (?, ?, ?, ?)";
        permit.execute(sql, (turn.chat.id, turn.id, permit.now().as_second(), Json(about))).map(drop)
    }

    pub fn forget_old(permit: &Permit) -> Result<()> {
        permit.execute("DELETE FROM uploads WHERE received < ?", [permit.now().as_second() - KEPT_SECONDS]).map(drop)
    }

    /// The turn's next upload that has yet to be downloaded and read.
    pub fn unopened(db: &Reader, turn: i64) -> Result<Option<Self>> {
        db.row(
            "SELECT id, about FROM uploads WHERE turn = ? AND NOT opened ORDER BY id LIMIT 1",
            [turn],
            Self::from_row,
        )
    }

    /// The uploads of the chat's newest turn that has any.
    pub(super) fn newest(db: &Reader, chat: Chat) -> Result<Vec<Self>> {
        let sql = "SELECT id, about FROM uploads WHERE bytes NOT NULL
                   AND turn = (SELECT max(turn) FROM uploads WHERE chat = ? AND bytes NOT NULL) ORDER BY id";
        db.rows(sql, [chat.id], Self::from_row)
    }

    pub(super) fn sent(&self, db: &Reader) -> Result<Timestamp> {
        let turn = db.one("SELECT turn FROM uploads WHERE id = ?", [self.id], |row| row.get(0))?;
        Ok(Turn::load(db, turn)?.sent)
    }

    pub fn mark_opened(&self, permit: &Permit, bytes: Option<&[u8]>, text: Option<&Text>) -> Result<()> {
        let sql = "UPDATE uploads SET opened = 1, bytes = ?, text = ? WHERE id = ?";
        permit.execute(sql, (bytes, text.map(Text::as_str), self.id)).map(drop)
    }

    /// Its bytes and any text that was read from it, unless it is no longer kept.
    pub fn contents(db: &Reader, id: i64) -> Result<Option<(Vec<u8>, Option<String>)>> {
        db.row("SELECT bytes, text FROM uploads WHERE id = ? AND bytes NOT NULL", [id], |row| row.try_into())
    }

    fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let (id, Json(about)) = row.try_into()?;
        Ok(Self { id, about })
    }
}
