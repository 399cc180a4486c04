//! One reminder, in the store and in words.

use anyhow::{Context, Result};
use butler_core::{Chat, Group, Json, Member, Permit, Problem, Reader, Rich, Role, Text, say};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::audience::reader;
use crate::when::Timing;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reminder {
    pub text: Text,
    pub setter: i64,
    /// The chat that it was asked for in.
    pub origin: i64,
    /// The address that it goes to.
    pub to: i64,
    /// The name of whoever is there, unless that is where it was asked for.
    pub whom: Option<Text>,
    pub timing: Timing,
    pub nag: bool,
}

impl Reminder {
    pub fn load(db: &Reader, id: i64) -> Result<Self> {
        let sql = "SELECT text, kind, setter, origin, address, timing, nag
                   FROM reminders JOIN chats ON chats.id = chat WHERE reminders.id = ?";
        let found = db.row(sql, [id], |row| {
            let (text, kind, setter, origin, to, Json(timing), nag) = row.try_into()?;
            Ok(Self { text: Text::stored(kind, text), setter, origin, to, whom: None, timing, nag })
        })?;
        let found = found.with_context(|| Problem(say!("removed-meanwhile")))?;
        let elsewhere = found.to != found.setter && found.to != Chat::load(db, found.origin)?.address;
        Ok(Self { whom: if elsewhere { name_at(db, found.to)? } else { None }, ..found })
    }

    /// The ids of those that meet `condition` and that `chat` may know of: what goes there, what was
    /// asked for there, and what its member set anywhere. Soonest first.
    pub fn seen_from(db: &Reader, chat: Chat, condition: &str) -> Result<Vec<i64>> {
        let member = reader(db, chat)?;
        let is_owner = member.as_ref().is_some_and(|member| member.role == Role::Owner);
        let sql = format!(
            "WITH here AS (SELECT id FROM chats WHERE address IN (?1, ?2) OR address = 0 AND ?3)
             SELECT id FROM reminders WHERE ({condition}) AND (chat IN here OR origin IN here OR setter = ?2)
             ORDER BY due, id"
        );
        db.rows(&sql, (chat.address, member.map(|member| member.id), is_owner), |row| row.get(0))
    }

    pub fn insert(&self, permit: &Permit) -> Result<i64> {
        let chat = Chat::load(permit, self.origin)?.beside(permit, self.to)?;
        let Self { text, setter, origin, timing, nag, .. } = self;
        let sql = "INSERT INTO reminders (text, kind, setter, origin, chat, timing, nag, due) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        permit
            .insert(sql, (text.as_str(), text.kind(), setter, origin, chat.id, Json(timing), nag, second(&timing.next)))
    }

    /// The same reminder once more, as a snooze is.
    pub fn again(&self, time: ZonedDateTime) -> Self {
        Self { timing: Timing::once(time), ..self.clone() }
    }

    /// Whether a member set it for themselves.
    pub fn is_private(&self) -> bool {
        self.to == self.setter
    }

    /// A child can answer what a parent has set for them, but cannot call it off.
    pub fn may_be_changed_by(&self, member: &Member) -> Result<()> {
        member.must_be(if member.id == self.setter { Role::Child } else { Role::Adult })
    }

    pub fn show(&self) -> Rich {
        let whom = self.whom.as_ref().map(|name| say!("reminder-for", name = name));
        let nag = self.nag.then(|| say!("reminder-nags"));
        let parts = [Some(Rich::named(&self.text)), Some(self.timing.show()), whom, nag];
        Rich::joined(" · ", parts.into_iter().flatten())
    }
}

pub const PENDING: &str = "due IS NOT NULL OR nag_at IS NOT NULL";

/// Rounded up, so that nothing is ever early.
pub fn second(time: &ZonedDateTime) -> i64 {
    time.timestamp().as_second() + i64::from(time.subsec_nanosecond() > 0)
}

pub fn instant(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap_or_default()
}

pub fn name_at(db: &Reader, address: i64) -> Result<Option<Text>> {
    Ok(Member::find(db, address)?.map(|member| member.name).or(Group::find(db, address)?.map(|group| group.title)))
}
