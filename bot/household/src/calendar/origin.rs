//! Who asked for a change, so that they can be told what became of it.

use anyhow::Result;
use butler_core::{Ask, Chat, Member, Post, Reader, Rich, Tx, conversation, say};
use butler_ical::{Window, expand};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::{Calendar, Event, Viewer};

const A_YEAR: SignedDuration = SignedDuration::from_hours(24 * 366);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    /// `None` for the command line.
    pub chat: Option<i64>,
    zone: Option<String>,
    /// The occurrence that they named.
    occurrence: Option<DateTime>,
    /// Whether people outside the household hear of it.
    pub guests: bool,
}

impl Origin {
    pub fn new(ask: &Ask, occurrence: Option<DateTime>, guests: bool) -> Self {
        Self { chat: Some(ask.chat.id), zone: ask.now.time_zone().iana_name().map(str::to_owned), occurrence, guests }
    }

    /// Tells them, and the conversation, that a change which they approved did not go through.
    pub fn tell(&self, tx: &Tx, heading: Rich, body: Rich) -> Result<()> {
        let Some(chat) = self.chat.map(|chat| Chat::load(tx, chat)).transpose()? else { return Ok(()) };
        conversation::note(tx, chat, "An approved calendar change did not go through", &body)?;
        Post::plain(Rich::marked(heading).line(body)).send(tx, chat).map(drop)
    }

    /// How an event now stands, as they may see it.
    pub fn state(&self, db: &Reader, calendar: &Calendar, entry: Option<&Entry>) -> Result<Rich> {
        let (Some(entry), Some(chat)) = (entry, self.chat) else { return Ok(say!("removed-meanwhile")) };
        let chat = Chat::load(db, chat)?;
        let viewer = Member::find(db, chat.address)?.map_or(Viewer::Anyone, |member| Viewer::new(&member, chat));
        let (object, zone) =
            (entry.object()?, self.zone.as_deref().and_then(butler_ical::zone).unwrap_or(TimeZone::UTC));
        let next = || {
            let from = self.occurrence.and_then(|id| zone.to_timestamp(id.date().into()).ok()).unwrap_or(db.now());
            let window = Window { from, to: from.checked_add(A_YEAR).unwrap_or(Timestamp::MAX), zone: zone.clone() };
            expand([&object], &window).occurrences.into_iter().next()
        };
        let Some(raw) = object.occurrence(self.occurrence, &zone).ok().or_else(next) else {
            return Ok(say!("removed-meanwhile"));
        };
        let event = Event::new(raw, &object, entry.kind, calendar, viewer);
        Ok(say!("event-now", event = event.show()).line(Rich::lines(event.particulars())))
    }
}
