//! A place where a conversation happens.

use std::cmp::Reverse;

use anyhow::Result;

use crate::{Group, Language, Member, Reader, Role, Tx};

/// Rows refer to a chat by `id`, so its Telegram address is stored in one place only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Chat {
    pub id: i64,
    /// Which of the household's butlers speaks here.
    pub butler: i64,
    /// A member's id for their private chat, negative for a group, or [`Chat::TERMINAL`].
    pub address: i64,
    /// A forum topic, or 0 for none.
    pub topic: i64,
}

impl Chat {
    pub const TERMINAL: i64 = 0;

    /// The number by which chats refer to the butler called `name`.
    pub fn butler_named(tx: &Tx, name: &str) -> Result<i64> {
        let known = tx.value("SELECT id FROM butlers WHERE name = ?", [name])?;
        known.map_or_else(|| tx.insert("INSERT INTO butlers (name) VALUES (?)", [name]), Ok)
    }

    /// Keeps the butler's Telegram username, which its invitation links need.
    pub fn set_username(tx: &Tx, butler: i64, username: &str) -> Result<()> {
        tx.execute("UPDATE butlers SET username = ?1 WHERE id = ?2 AND username IS NOT ?1", (username, butler))
            .map(drop)
    }

    pub fn username(self, db: &Reader) -> Result<Option<String>> {
        db.value("SELECT username FROM butlers WHERE id = ?", [self.butler])
    }

    pub fn at(tx: &Tx, butler: i64, address: i64, topic: i64) -> Result<Self> {
        let key = (butler, address, topic);
        let id = match tx.value("SELECT id FROM chats WHERE butler = ? AND address = ? AND topic = ?", key)? {
            Some(id) => id,
            None => tx.insert("INSERT INTO chats (butler, address, topic) VALUES (?, ?, ?)", key)?,
        };
        Ok(Self { id, butler, address, topic })
    }

    /// The same butler's chat with another member or group.
    pub fn beside(self, tx: &Tx, address: i64) -> Result<Self> {
        if address == self.address { Ok(self) } else { Self::at(tx, self.butler, address, 0) }
    }

    /// The private chat of a member who has at least `role`: one who can be reached before one
    /// who cannot, and then an owner before an adult.
    pub(crate) fn with_someone(self, tx: &Tx, role: Role) -> Result<Option<(Member, Self)>> {
        let mut able = Vec::new();
        for member in Member::all(tx)?.into_iter().filter(|member| member.role >= role) {
            let sql = "SELECT id FROM chats WHERE address = ? AND topic = 0 ORDER BY butler != ? LIMIT 1";
            let chat = tx.value(sql, (member.id, self.butler))?.map(|id| Self::load(tx, id)).transpose()?;
            let sql = "SELECT failure NOT NULL FROM posts WHERE chat = ? AND shown > 0 ORDER BY id DESC LIMIT 1";
            let refused = chat.map_or(Ok(None), |chat| tx.value::<bool>(sql, [chat.id]))?.unwrap_or(false);
            able.push((member, chat, refused));
        }
        let best =
            able.into_iter().min_by_key(|(member, chat, refused)| (*refused, chat.is_none(), Reverse(member.role)));
        best.map(|(member, chat, _)| Ok((member.clone(), chat.map_or_else(|| self.beside(tx, member.id), Ok)?)))
            .transpose()
    }

    pub fn load(db: &Reader, id: i64) -> Result<Self> {
        db.one("SELECT butler, address, topic FROM chats WHERE id = ?", [id], |row| {
            Ok(Self { id, butler: row.get(0)?, address: row.get(1)?, topic: row.get(2)? })
        })
    }

    /// The chats with a row in `table` that meets `condition`, which an index by chat must cover. This
    /// runs after every commit, so it hops from chat to chat, where DISTINCT would read each one's backlog.
    pub(crate) fn with_any(db: &Reader, table: &str, condition: &str) -> Result<Vec<Self>> {
        let sql = format!(
            "WITH RECURSIVE found (last) AS (
                 VALUES (0) UNION ALL
                 SELECT (SELECT min(chat) FROM {table} WHERE {condition} AND chat > last) FROM found WHERE last NOT NULL
             )
             SELECT id, butler, address, topic FROM found CROSS JOIN chats ON id = last"
        );
        db.rows(&sql, (), |row| {
            let (id, butler, address, topic) = row.try_into()?;
            Ok(Self { id, butler, address, topic })
        })
    }

    pub fn language(self, db: &Reader) -> Result<Language> {
        Ok(match self.address {
            ..0 => Group::find(db, self.address)?.map(|group| group.language),
            Self::TERMINAL => Member::owner(db)?.and_then(|owner| owner.language),
            member => Member::find(db, member)?.and_then(|member| member.language),
        }
        .unwrap_or_default())
    }

    /// False once its member or group has been removed.
    pub fn is_households(self, db: &Reader) -> Result<bool> {
        Ok(self.is_terminal() || Member::find(db, self.address)?.is_some() || Group::find(db, self.address)?.is_some())
    }

    pub fn is_group(self) -> bool {
        self.address < 0
    }

    pub fn is_terminal(self) -> bool {
        self.address == Self::TERMINAL
    }
}
