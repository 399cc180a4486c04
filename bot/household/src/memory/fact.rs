//! One remembered fact, in the store and on a card.

use anyhow::{Result, ensure};
use butler_core::{Effect, Json, Kind, Member, Permit, Problem, Reader, Rich, Role, Text, say, search};
use jiff::civil::Date;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::record::{Edit, Record};

pub const COLUMNS: &str = "memories.id, memories.fact, origin, author, private, day";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// With the kind that it had when it was proposed.
    pub text: Text,
    pub author: i64,
    pub private: bool,
    pub day: Date,
}

impl Fact {
    /// Once kept, a fact is household data whatever its origin. Its card said so.
    pub fn as_kept(&self) -> Text {
        Text::stored(Kind::Household, self.text.as_str().to_owned())
    }

    /// With its author, without whom one member's "I" would read as another's.
    pub fn told_to(&self, reader: &Member, members: &[Member]) -> Text {
        let author = members.iter().find(|author| author.id == self.author && author.id != reader.id);
        let credit = author.map(|author| format!(" (said by {})", author.name.as_str())).unwrap_or_default();
        Text::stored(Kind::Household, format!("{}{credit}", self.text.as_str()))
    }

    pub fn from_row(row: &Row) -> rusqlite::Result<(i64, Self)> {
        let (id, text, origin, author, private, Json(day)) = row.try_into()?;
        Ok((id, Self { text: Text::stored(origin, text), author, private, day }))
    }
}

impl Record for Fact {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>> {
        Ok(db.row(&format!("SELECT {COLUMNS} FROM memories WHERE id = ?"), [id], Self::from_row)?.map(|(_, fact)| fact))
    }

    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64> {
        if let Some(id) = id {
            Self::delete(permit, id)?;
        }
        let sql = "SELECT 1 FROM memories WHERE fact = ? AND (NOT private OR (author = ? AND ?))";
        let known = permit.value::<i64>(sql, (self.text.as_str(), self.author, self.private))?;
        ensure!(known.is_none(), Problem(say!("memory-known")));
        let row = (id, self.text.as_str(), self.text.kind(), self.author, self.private, Json(self.day));
        let id = permit.insert("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?)", row)?;
        permit.execute(
            "INSERT INTO memory_words (rowid, words) VALUES (?, ?)",
            (id, search::indexed(self.text.as_str())),
        )?;
        Ok(id)
    }

    fn delete(permit: &Permit, id: i64) -> Result<()> {
        permit.execute("DELETE FROM memory_words WHERE rowid = ?", [id])?;
        permit.execute("DELETE FROM memories WHERE id = ?", [id]).map(drop)
    }

    fn effect(edit: &Edit<Self>) -> Effect {
        match edit {
            Edit::Add(fact) if fact.private => Effect::Note,
            Edit::Add(_) => Effect::SharedNote,
            Edit::Change { .. } | Edit::Remove { .. } => Effect::Grave,
        }
    }

    /// A private fact is its author's alone, whatever their age.
    fn approver(edit: &Edit<Self>) -> Role {
        let (Edit::Add(fact) | Edit::Remove { before: fact, .. } | Edit::Change { after: fact, .. }) = edit;
        if fact.private { Role::Child } else { Role::Adult }
    }

    fn describe(edit: &Edit<Self>) -> Rich {
        let remember = |fact: &Self| {
            let name = Rich::named(&fact.text);
            let described =
                if fact.private { say!("memory-private", fact = name) } else { say!("memory-shared", fact = name) };
            if fact.text.kind() == Kind::Outside { described.line(say!("becomes-trusted")) } else { described }
        };
        let forget = |fact: &Self| say!("memory-forget", fact = Rich::named(&fact.as_kept()));
        match edit {
            Edit::Add(fact) => remember(fact),
            Edit::Remove { before, .. } => forget(before),
            Edit::Change { before, after, .. } => forget(before).line(remember(after)),
        }
    }

    fn corrects(&self, earlier: &Self) -> bool {
        self.text.as_str() == earlier.text.as_str()
    }
}
