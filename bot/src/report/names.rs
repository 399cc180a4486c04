//! What to call the members, chats and butlers that the log knows by number.

use std::collections::HashMap;

use anyhow::Result;
use butler_core::{Chat, Kind, Reader, Rich, Text, say};
use serde_json::Value;

pub struct Names {
    members: HashMap<i64, String>,
    has_several_butlers: bool,
}

impl Names {
    pub fn of(db: &Reader) -> Result<Self> {
        Ok(Self {
            members: db.rows("SELECT id, name FROM members", (), |row| row.try_into())?.into_iter().collect(),
            has_several_butlers: db.value("SELECT count(*) > 1 FROM butlers", ())?.unwrap_or(false),
        })
    }

    /// One who has been removed keeps only their number.
    pub fn plain(&self, member: i64) -> String {
        self.members.get(&member).cloned().unwrap_or_else(|| format!("#{member}"))
    }

    pub fn member(&self, member: i64) -> Rich {
        Rich::from(&Text::stored(Kind::Household, self.plain(member)))
    }

    pub fn chat(&self, address: Option<i64>) -> Rich {
        match address {
            Some(..0) => say!("report-in-group"),
            Some(Chat::TERMINAL) => say!("report-in-terminal"),
            Some(member) => self.member(member),
            None => Rich::default(),
        }
    }

    /// Nothing in a household that has only one.
    pub fn butler(&self, name: Option<&str>) -> Rich {
        let name = name.filter(|_| self.has_several_butlers);
        name.map(|name| Rich::from(&Text::line(Kind::Household, name))).unwrap_or_default()
    }

    /// On whose authority a change ran.
    pub fn approver(&self, approved_by: &Value) -> Rich {
        match approved_by.as_i64() {
            Some(member) => say!("report-approved", name = self.member(member)),
            None if approved_by == "grant" => say!("report-under-grant"),
            None => say!("report-needed-no-card"),
        }
    }
}
