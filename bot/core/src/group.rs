//! The Telegram groups that an owner has admitted.

use anyhow::Result;

use crate::{Kind, Language, Permit, Reader, Text, Tx, shorten};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    pub address: i64,
    /// As it was when the group was admitted, since anyone in a group may be able to rename it.
    pub title: Text,
    pub language: Language,
}

impl Group {
    /// In the order that they were admitted. "The group" is the first.
    pub fn all(db: &Reader) -> Result<Vec<Self>> {
        db.rows("SELECT address, title, language FROM groups ORDER BY id", (), |row| {
            let language = Language::of(&row.get::<_, String>(2)?).unwrap_or_default();
            Ok(Self { address: row.get(0)?, title: Text::stored(Kind::Household, row.get(1)?), language })
        })
    }

    pub fn find(db: &Reader, address: i64) -> Result<Option<Self>> {
        Ok(Self::all(db)?.into_iter().find(|group| group.address == address))
    }

    pub fn admit(tx: &Tx, address: i64, title: &str, language: Language) -> Result<()> {
        let title = Text::line(Kind::Household, &shorten(title, 40));
        let sql = "INSERT OR IGNORE INTO groups (address, title, language) VALUES (?, ?, ?)";
        tx.execute(sql, (address, title.as_str(), language.code())).map(drop)
    }

    pub fn remove(permit: &Permit, address: i64) -> Result<()> {
        permit.execute("DELETE FROM groups WHERE address = ?", [address]).map(drop)
    }

    /// Follows a group that has become a supergroup, and so has a new address. Says whether it was ours.
    pub fn migrate(tx: &Tx, from: i64, to: i64) -> Result<bool> {
        let ours = from < 0
            && to < 0
            && tx.execute("UPDATE OR IGNORE groups SET address = ?2 WHERE address = ?1", (from, to))? > 0;
        if ours {
            // Message ids start again in the new group, so the old ones would name other messages.
            let chats = "chat IN (SELECT id FROM chats WHERE address = ?)";
            tx.execute(
                &format!("UPDATE entries SET message = NULL WHERE turn IN (SELECT id FROM turns WHERE {chats})"),
                [from],
            )?;
            tx.execute(&format!("DELETE FROM post_messages WHERE {chats}"), [from])?;
            tx.execute(
                &format!("UPDATE posts SET progress = json_remove(progress, '$.message', '$.former') WHERE {chats}"),
                [from],
            )?;
            tx.execute("UPDATE OR IGNORE chats SET address = ?2 WHERE address = ?1", (from, to))?;
        }
        Ok(ours)
    }
}
