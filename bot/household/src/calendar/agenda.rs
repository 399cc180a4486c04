//! What is on in some days, over all calendars, from the local copy alone.

use std::collections::HashSet;

use anyhow::Result;
use butler_core::{Ask, Chat, Kind, Member, Reader, Rich, Role, Text, say};
use butler_ical::{Window, expand};
use jiff::tz::TimeZone;

use super::entry::Stored;
use super::{Calendar, Event, refused};
use crate::when::Period;

const MOST_CLASHES: usize = 20;

/// Who will see the events, which decides whether private ones show.
#[derive(Debug, Clone, Copy)]
pub enum Viewer {
    Anyone,
    /// A member in their own chat.
    Alone(i64, Role),
    /// Whoever can open the data folder.
    Keeper,
}

impl Viewer {
    pub fn new(member: &Member, chat: Chat) -> Self {
        if chat.is_group() { Self::Anyone } else { Self::Alone(member.id, member.role) }
    }

    pub fn of(ask: &Ask) -> Self {
        Self::new(ask.member, ask.chat)
    }

    pub(super) fn is(self, member: i64) -> bool {
        matches!(self, Self::Alone(id, _) if id == member) || matches!(self, Self::Keeper)
    }

    pub(super) fn is_owner(self) -> bool {
        matches!(self, Self::Alone(_, Role::Owner) | Self::Keeper)
    }
}

#[derive(Debug, Default)]
pub struct Agenda {
    /// By start, with a day's all-day events first.
    pub events: Vec<Event>,
    /// A line for each calendar that is stale or failing, and for each event that was cut off.
    pub warnings: Vec<Rich>,
    /// Events of any date that could not be read, each with the reason.
    pub skipped: Vec<Text>,
}

/// The agenda as anyone in the household may see it.
pub fn agenda(db: &Reader, period: Period, zone: &TimeZone) -> Result<Agenda> {
    agenda_for(db, period, zone, Viewer::Anyone)
}

pub fn agenda_for(db: &Reader, period: Period, zone: &TimeZone, viewer: Viewer) -> Result<Agenda> {
    let window = Window::days(period.from, period.until, zone).map_err(refused)?;
    let calendars = Calendar::all(db)?;
    let mut agenda = Agenda::default();
    for stored in Stored::matching(db, "last >= ? AND first < ?", (window.from.as_second(), window.to.as_second()))? {
        if let Some(calendar) = calendars.iter().find(|calendar| calendar.id == stored.calendar) {
            let (events, cut_off) = stored.within(&window, calendar, viewer)?;
            agenda
                .warnings
                .extend(events.first().filter(|_| cut_off).map(|event| say!("event-cut-off", event = event.name())));
            agenda.events.extend(events);
        }
    }
    agenda.events.sort_by_cached_key(|event| {
        (event.raw.start.timestamp(zone), !event.all_day(), event.hidden, event.title.kind())
    });
    // Two people's calendars may each hold the invitation to one event.
    let mut seen = HashSet::new();
    agenda.events.retain(|event| {
        let (raw, who) = (&event.raw, event.who.as_ref().map(|who| who.as_str().to_owned()));
        seen.insert((raw.uid.clone(), raw.recurrence_id, raw.start.wall(), raw.title.clone(), who))
    });
    agenda.warnings.extend(calendars.iter().filter_map(|calendar| calendar.staleness(db.now(), zone)));
    let sql = "SELECT skipped FROM event_places INDEXED BY event_places_skipped WHERE skipped NOT NULL";
    agenda.skipped = db.rows(sql, (), |row| Ok(Text::stored(Kind::Outside, row.get(0)?)))?;
    Ok(agenda)
}

impl Agenda {
    /// The first few pairs of events that overlap, and concern the same person.
    pub fn clashes(&self) -> Vec<(&Event, &Event)> {
        let timed: Vec<_> = self.events.iter().filter_map(|event| Some((event, event.busy()?))).collect();
        let pairs = timed.iter().enumerate().flat_map(|(index, &(event, (_, end)))| {
            timed[index + 1..]
                .iter()
                .take_while(move |(_, (start, _))| *start < end)
                .map(move |(other, _)| (event, *other))
        });
        pairs.filter(|(event, other)| event.clashes_with(other)).take(MOST_CLASHES).collect()
    }

    /// Those clashes, a line each.
    pub fn clash_lines(&self) -> Vec<Rich> {
        self.clashes()
            .into_iter()
            .map(|(first, second)| say!("event-clashes", first = first.name(), second = second.name()))
            .collect()
    }

    /// The least trusted kind of text in it.
    pub fn kind(&self) -> Kind {
        self.events.iter().map(|event| event.title.kind()).fold(Kind::Household, Kind::max)
    }
}

impl Stored {
    /// Its occurrences in `window`, and whether there were too many to give them all.
    pub fn within(&self, window: &Window, calendar: &Calendar, viewer: Viewer) -> Result<(Vec<Event>, bool)> {
        let object = self.entry.object()?;
        let found = expand([&object], window);
        let events = found.occurrences.into_iter().map(|raw| Event {
            id: self.id,
            waiting: self.waiting,
            ..Event::new(raw, &object, self.entry.kind, calendar, viewer)
        });
        Ok((events.collect(), !found.problems.is_empty()))
    }
}
