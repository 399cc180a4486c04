//! The people of the household. Identity is the numeric id alone.

use anyhow::Result;
use rusqlite::Row;

use crate::{Kind, Reader, Text, Tx, shorten};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Child,
    Adult,
    Owner,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Child => "child",
            Self::Adult => "adult",
            Self::Owner => "owner",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Child, Self::Adult, Self::Owner].into_iter().find(|role| role.name() == name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    pub id: i64,
    pub name: Text,
    pub role: Role,
}

impl Member {
    /// Whoever runs `butler chat` before an owner has paired. Telegram gives nobody this id.
    pub const AT_TERMINAL: i64 = 0;

    pub fn find(db: &Reader, id: i64) -> Result<Option<Self>> {
        db.row("SELECT id, name, role FROM members WHERE id = ?", [id], Self::from_row)
    }

    /// Everyone who is on Telegram, in the order that they joined.
    pub fn all(db: &Reader) -> Result<Vec<Self>> {
        db.rows("SELECT id, name, role FROM members WHERE id > 0 ORDER BY joined, id", (), Self::from_row)
    }

    pub fn owner(db: &Reader) -> Result<Option<Self>> {
        Ok(Self::all(db)?.into_iter().find(|member| member.role == Role::Owner))
    }

    /// Whoever can open the data folder is the owner.
    pub fn at_terminal(tx: &Tx) -> Result<Self> {
        match Self::owner(tx)? {
            Some(owner) => Ok(owner),
            None => Self::admit(tx, Self::AT_TERMINAL, "the owner", Role::Owner),
        }
    }

    /// Follows a change of the name on the member's Telegram account.
    pub fn known_as(mut self, tx: &Tx, name: &str) -> Result<Self> {
        let name = tidy(name);
        if name != self.name && !name.is_empty() {
            tx.execute("UPDATE members SET name = ? WHERE id = ?", (name.as_str(), self.id))?;
            self.name = name;
        }
        Ok(self)
    }

    pub(crate) fn admit(tx: &Tx, id: i64, name: &str, role: Role) -> Result<Self> {
        let name = tidy(name);
        tx.execute(
            "INSERT INTO members (id, name, role, joined) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET role = ?3",
            (id, name.as_str(), role.name(), tx.now().as_second()),
        )?;
        Ok(Self { id, name, role })
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let role = Role::named(&row.get::<_, String>(2)?).unwrap_or(Role::Child);
        Ok(Self { id: row.get(0)?, name: Text::stored(Kind::Household, row.get(1)?), role })
    }
}

fn tidy(name: &str) -> Text {
    Text::line(Kind::Household, &shorten(name, 40))
}
