//! A place where a conversation happens.

use anyhow::Result;

use crate::{Reader, Tx};

/// Rows refer to a chat by `id`, so its Telegram address is stored in one place only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Chat {
    pub id: i64,
    /// A member's id for their private chat, negative for a group, or [`Chat::TERMINAL`].
    pub address: i64,
    /// A forum topic, or 0 for none.
    pub topic: i64,
}

impl Chat {
    pub const TERMINAL: i64 = 0;

    pub fn at(tx: &Tx, address: i64, topic: i64) -> Result<Self> {
        let known = tx.value("SELECT id FROM chats WHERE address = ? AND topic = ?", (address, topic))?;
        let id = match known {
            Some(id) => id,
            None => tx.insert("INSERT INTO chats (address, topic) VALUES (?, ?)", (address, topic))?,
        };
        Ok(Self { id, address, topic })
    }

    pub fn load(db: &Reader, id: i64) -> Result<Self> {
        db.one("SELECT address, topic FROM chats WHERE id = ?", [id], |row| {
            Ok(Self { id, address: row.get(0)?, topic: row.get(1)? })
        })
    }

    pub fn is_group(self) -> bool {
        self.address < 0
    }

    pub fn is_terminal(self) -> bool {
        self.address == Self::TERMINAL
    }
}
