//! The calendars that events come from, and how fresh each copy is.

use anyhow::{Context, Result};
use butler_core::{Json, Kind, Member, Problem, Reader, Rich, Text, say};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::Viewer;
use super::event::{names, people};
use crate::names::folded;
use crate::when::Moment;

/// A copy is stale once it has missed this many refreshes.
const MISSED: i64 = 3;

/// What the settings say of a calendar, less its address and credentials.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub kind: Kind,
    pub writable: bool,
    /// Whether new events go here.
    #[serde(default)]
    pub default: bool,
    /// The person whose calendar it is.
    pub who: Option<String>,
    /// The only member who may see more than that a time is taken.
    pub private_to: Option<i64>,
    /// The account's e-mail address, from which invitations are sent.
    pub email: Option<String>,
    /// Whether it is the household's task list, and no calendar of events.
    #[serde(default)]
    pub tasks: bool,
    #[serde(default)]
    pub refresh_seconds: i64,
}

#[derive(Debug, Clone)]
pub struct Calendar {
    pub id: i64,
    pub setting: Setting,
    fresh: Option<i64>,
    failing: bool,
    /// The members whom `who` names.
    holders: Vec<i64>,
}

impl Calendar {
    pub const BUILT_IN: i64 = 1;

    pub fn all(db: &Reader) -> Result<Vec<Self>> {
        let sql = "SELECT id, setting, fresh, trouble NOT NULL FROM calendars
                   WHERE setting NOT NULL AND setting ->> 'tasks' IS NOT 1 ORDER BY id";
        let members = Member::all(db)?;
        db.rows(sql, (), |row| {
            let (id, Json(setting), fresh, failing): (_, Json<Setting>, _, _) = row.try_into()?;
            let whose = people(setting.who.as_deref().unwrap_or_default());
            let holders = members.iter().filter(|member| whose.iter().any(|who| names(who, member.name.as_str())));
            Ok(Self { id, setting, fresh, failing, holders: holders.map(|member| member.id).collect() })
        })
    }

    pub fn load(db: &Reader, id: i64) -> Result<Self> {
        Self::all(db)?.into_iter().find(|calendar| calendar.id == id).with_context(|| Problem(say!("calendar-gone")))
    }

    /// Where new events go: the calendar that the settings choose, else the first connected one that
    /// takes them (the household's, then the asker's, then another person's), else the built-in one.
    pub fn usual(db: &Reader, viewer: Viewer, asker: Option<&Member>) -> Result<Self> {
        let open = Self::all(db)?.into_iter().filter(|one| one.takes_from(viewer));
        let rank = |one: &Self| {
            let Setting { default, private_to, who, .. } = &one.setting;
            let theirs = asker.is_some_and(|asker| one.holders.contains(&asker.id));
            (!default, private_to.is_some(), !one.is_remote(), who.is_some(), !theirs)
        };
        open.min_by_key(rank).context("the built-in calendar is missing")
    }

    pub fn name(&self) -> Text {
        Text::line(Kind::Household, &self.setting.name)
    }

    pub fn is_remote(&self) -> bool {
        self.id != Self::BUILT_IN
    }

    pub(super) fn takes_from(&self, viewer: Viewer) -> bool {
        self.setting.writable && self.setting.private_to.is_none_or(|member| viewer.is(member))
    }

    /// Whether `viewer` may read an event that was marked private in another app.
    pub(super) fn confides_in(&self, viewer: Viewer) -> bool {
        let theirs = self.setting.who.is_none() || self.holders.iter().any(|member| viewer.is(*member));
        matches!(viewer, Viewer::Keeper) || viewer.is_owner() && theirs
    }

    pub fn is_called(&self, name: &str) -> bool {
        folded(&self.setting.name) == folded(name)
    }

    /// A warning, if the copy may be out of date.
    pub(super) fn staleness(&self, now: Timestamp, zone: &TimeZone) -> Option<Rich> {
        let overdue =
            self.fresh.is_none_or(|fresh| now.as_second() - fresh > (MISSED * self.setting.refresh_seconds).max(3600));
        let last = self.fresh.and_then(|fresh| Timestamp::from_second(fresh).ok());
        (self.is_remote() && (overdue || self.failing)).then(|| match last {
            Some(last) => {
                say!(
                    "calendar-stale",
                    calendar = &self.name(),
                    since = Moment::At(last.to_zoned_datetime(zone.clone())).show()
                )
            }
            None => say!("calendar-unread", calendar = &self.name()),
        })
    }
}
