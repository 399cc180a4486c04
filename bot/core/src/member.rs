//! The people of the household. Identity is the numeric id alone.

use anyhow::{Result, ensure};
use jiff::tz::{self, TimeZone};
use rusqlite::Row;

use crate::{Kind, Language, Permit, Problem, Reader, Text, Tx, say, shorten};

const COLUMNS: &str = "id, name, role, language, zone, may_research";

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
    pub language: Option<Language>,
    /// `None` for the household's; see [`Member::zone_or`].
    pub zone: Option<TimeZone>,
    pub may_research: bool,
}

impl Member {
    /// Whoever runs `butler chat` before an owner has paired. Telegram gives nobody this id.
    pub const AT_TERMINAL: i64 = 0;

    pub fn find(db: &Reader, id: i64) -> Result<Option<Self>> {
        db.row(&format!("SELECT {COLUMNS} FROM members WHERE id = ?"), [id], Self::from_row)
    }

    /// Everyone who is on Telegram, in the order that they joined.
    pub fn all(db: &Reader) -> Result<Vec<Self>> {
        db.rows(&format!("SELECT {COLUMNS} FROM members WHERE id > 0 ORDER BY joined, id"), (), Self::from_row)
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

    /// Fails with a [`Problem`] unless the member has at least `role`.
    pub fn must_be(&self, role: Role) -> Result<()> {
        ensure!(
            self.role >= role,
            Problem(if role == Role::Owner { say!("owners-only") } else { say!("adults-only") })
        );
        Ok(())
    }

    pub fn zone_or(&self, households: &TimeZone) -> TimeZone {
        self.zone.as_ref().unwrap_or(households).clone()
    }

    /// Takes the name and language from the member's Telegram account, the first time they write.
    pub fn introduced(mut self, tx: &Tx, name: &str, language: &str) -> Result<Self> {
        if self.language.is_none() {
            self.language = Some(Language::of(language).unwrap_or_default());
            self.name = Some(tidy(name)).filter(|name| !name.is_empty()).unwrap_or(self.name);
            self.store(tx)?;
        }
        Ok(self)
    }

    pub fn rename(&mut self, name: &str) {
        self.name = tidy(name);
    }

    pub fn save(&self, permit: &Permit) -> Result<()> {
        self.store(permit)
    }

    pub fn remove(&self, permit: &Permit) -> Result<()> {
        permit.execute("DELETE FROM members WHERE id = ?", [self.id]).map(drop)
    }

    pub(crate) fn admit(tx: &Tx, id: i64, name: &str, role: Role) -> Result<Self> {
        tx.execute(
            "INSERT INTO members (id, name, role, joined) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET role = ?3",
            (id, tidy(name).as_str(), role.name(), tx.now().as_second()),
        )?;
        tx.one(&format!("SELECT {COLUMNS} FROM members WHERE id = ?"), [id], Self::from_row)
    }

    fn store(&self, tx: &Tx) -> Result<()> {
        let (language, zone) = (self.language.map(Language::code), self.zone.as_ref().and_then(TimeZone::iana_name));
        let sql = "UPDATE members SET name = ?, role = ?, language = ?, zone = ?, may_research = ? WHERE id = ?";
        tx.execute(sql, (self.name.as_str(), self.role.name(), language, zone, self.may_research, self.id)).map(drop)
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (id, name, role, language, zone, may_research): (_, _, String, Option<String>, Option<String>, _) =
            row.try_into()?;
        Ok(Self {
            id,
            name: Text::stored(Kind::Household, name),
            role: Role::named(&role).unwrap_or(Role::Child),
            language: language.as_deref().and_then(Language::of),
            zone: zone.and_then(|name| tz::db().get(&name).ok()),
            may_research,
        })
    }
}

fn tidy(name: &str) -> Text {
    Text::line(Kind::Household, &shorten(name, 40))
}
