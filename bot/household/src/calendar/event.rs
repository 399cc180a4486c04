//! One occurrence of an event, as one viewer may see it, and how it reads.

use butler_core::{Kind, Rich, Text, say, shorten};
use butler_ical::{Object, Occurrence, When};
use jiff::civil::{Date, Time};
use jiff::{Timestamp, ZonedDateTime};

use super::{Calendar, Viewer};
use crate::names::folded;
use crate::repeat;
use crate::when::{Moment, show_day};

/// Names the person whom an event in a shared calendar is for.
pub(super) const WHO: &str = "X-BUTLER-WHO";
pub(super) const LONGEST_LINE: usize = 500;

#[derive(Debug, Clone)]
pub struct Event {
    /// The number by which a model may name it, shared by a whole series.
    pub id: i64,
    /// Empty if it has none, or is private. [`Self::name`] says which.
    pub title: Text,
    pub location: Text,
    pub start: Moment,
    /// Exclusive, so an event of one whole day ends on the next.
    pub end: Moment,
    pub who: Option<Text>,
    /// The connected calendar that it is in.
    pub calendar: Option<Text>,
    /// Whether it has yet to reach that calendar's server.
    pub waiting: bool,
    /// Whether the viewer may know only that the time is taken.
    pub hidden: bool,
    /// Holds text that is not cleaned.
    pub(super) raw: Occurrence,
}

impl From<Moment> for When {
    fn from(moment: Moment) -> Self {
        match moment {
            Moment::At(time) => Self::Time(time),
            Moment::Day(date) => Self::Date(date),
        }
    }
}

pub(super) fn moment(when: &When) -> Moment {
    match when {
        When::Date(date) => Moment::Day(*date),
        When::Time(time) => Moment::At(time.clone()),
    }
}

pub(super) fn clock(time: &ZonedDateTime) -> String {
    time.strftime("%H:%M").to_string()
}

impl Event {
    pub(super) fn new(mut raw: Occurrence, object: &Object, kind: Kind, calendar: &Calendar, viewer: Viewer) -> Self {
        let marked =
            || object.components().any(|event| event.is("CLASS", "PRIVATE") || event.is("CLASS", "CONFIDENTIAL"));
        let hidden = match calendar.setting.private_to {
            Some(member) => !viewer.is(member),
            None => !calendar.confides_in(viewer) && marked(),
        };
        let mut kind = kind.max(calendar.setting.kind);
        let mut label = object.main().text(WHO);
        if hidden {
            (raw.title, raw.location, raw.notes, raw.guests, label) = Default::default();
            kind = Kind::Household;
        }
        let line = |raw: &str| Text::line(kind, &shorten(raw, LONGEST_LINE));
        let owner = || calendar.setting.who.as_deref().map(|who| Text::line(Kind::Household, who));
        Self {
            id: 0,
            title: line(&raw.title),
            location: line(&raw.location),
            start: moment(&raw.start),
            end: moment(&raw.end),
            who: (!label.is_empty()).then(|| line(&label)).or_else(owner),
            calendar: calendar.is_remote().then(|| calendar.name()),
            waiting: false,
            hidden,
            raw,
        }
    }

    /// The same event at the time of another occurrence.
    pub(super) fn at(&self, raw: Occurrence) -> Self {
        Self { start: moment(&raw.start), end: moment(&raw.end), raw, ..self.clone() }
    }

    pub fn all_day(&self) -> bool {
        self.raw.all_day()
    }

    pub fn last_day(&self) -> Date {
        let ends_with_a_day = self.raw.end.wall().time() == Time::midnight();
        let last = if ends_with_a_day { self.end.date().yesterday().ok() } else { None };
        last.unwrap_or(self.end.date()).max(self.start.date())
    }

    pub fn is_on(&self, day: Date) -> bool {
        (self.start.date()..=self.last_day()).contains(&day)
    }

    /// The time that it takes up, unless it is all-day or marked as free.
    pub(super) fn busy(&self) -> Option<(Timestamp, Timestamp)> {
        match (&self.start, &self.end) {
            (Moment::At(start), Moment::At(end)) if !self.raw.free => Some((start.timestamp(), end.timestamp())),
            _ => None,
        }
    }

    /// An event that is nobody's in particular is everybody's.
    pub(super) fn concerns(&self, person: &str) -> bool {
        self.who.as_ref().is_none_or(|who| people(who.as_str()).iter().any(|one| names(one, person)))
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        let overlap = self.busy().zip(other.busy()).is_some_and(|(a, b)| a.0 < b.1 && b.0 < a.1);
        overlap && self.who.as_ref().is_none_or(|who| people(who.as_str()).iter().any(|person| other.concerns(person)))
    }

    /// The title in bold, or what stands for it.
    pub fn name(&self) -> Rich {
        match self.title.is_empty() {
            true if self.hidden => say!("event-private"),
            true => say!("event-untitled"),
            false => Rich::named(&self.title),
        }
    }

    /// "Dentist, Tuesday 8 January 2030, 15:00–16:00".
    pub fn show(&self) -> Rich {
        self.name().own(", ").append(self.when())
    }

    pub(super) fn when(&self) -> Rich {
        let (first, last) = (self.start.date(), self.last_day());
        match (&self.start, &self.end) {
            (Moment::At(_), _) if first == last => show_day(first).own(", ").append(self.hours(first)),
            (Moment::At(_), end) => self.start.show().own(" – ").append(end.show()),
            _ if first == last => show_day(first).own(", ").append(say!("event-all-day")),
            _ => show_day(first).own(" – ").append(show_day(last)).own(", ").append(say!("event-all-day")),
        }
    }

    /// The part of `day` that it takes: "15:00–16:00", "until 09:00" or "all day".
    pub fn hours(&self, day: Date) -> Rich {
        let (Moment::At(start), Moment::At(end)) = (&self.start, &self.end) else { return say!("event-all-day") };
        match (start.date() == day, self.last_day() == day) {
            (true, true) if start == end => clock(start).into(),
            (true, true) => format!("{}–{}", clock(start), clock(end)).into(),
            (true, false) => say!("event-from", time = Rich::from(clock(start))),
            (false, true) if end.date() == day => say!("event-until", time = Rich::from(clock(end))),
            (false, _) => say!("event-all-day"),
        }
    }

    /// One line for under a day's heading: "15:00–16:00 Dentist · High Street".
    pub fn line(&self, day: Date) -> Rich {
        self.hours(day).own(" ").append(self.name()).append(self.tags())
    }

    /// Where, for whom, and whether it is waiting, each after a dot.
    pub(super) fn tags(&self) -> Rich {
        let place = Some(&self.location).filter(|place| !place.is_empty());
        let tags = [place.map(Rich::from), self.who.as_ref().map(Rich::from), self.wait()];
        tags.into_iter().flatten().fold(Rich::default(), |tags, tag| tags.own(" · ").append(tag))
    }

    pub fn wait(&self) -> Option<Rich> {
        self.calendar.as_ref().filter(|_| self.waiting).map(|name| say!("event-waiting", calendar = name))
    }

    /// Everything but its title and time, a line each.
    pub(super) fn particulars(&self) -> Vec<Rich> {
        let text = |raw: &str| Some(Text::line(self.title.kind(), raw)).filter(|text| !text.is_empty());
        let guests: Vec<_> = self.raw.guests.iter().map(|guest| guest.email.as_str()).collect();
        let lines = [
            self.elsewhere(),
            self.raw.rule.as_ref().map(|rule| say!("event-repeats", rule = repeat::describe(rule))),
            text(&self.raw.location).map(|place| say!("event-place", place = &place)),
            text(&self.raw.notes).map(|notes| say!("event-notes", notes = &notes)),
            self.raw.alarm.map(alarm),
            self.who.as_ref().map(|who| say!("event-for", who = who)),
            text(&guests.join(", ")).map(|guests| say!("event-guests", guests = &guests)),
            self.calendar.as_ref().map(|name| say!("event-calendar", calendar = name)),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Its start in the zone that it was planned in, if clocks there differ from the viewer's.
    fn elsewhere(&self) -> Option<Rich> {
        let Moment::At(here) = &self.start else { return None };
        let there = here.with_time_zone(butler_ical::zone(self.raw.zone.as_ref()?)?);
        let zone = Rich::from(there.time_zone().iana_name().filter(|name| *name != "UTC")?);
        (there.offset() != here.offset())
            .then(|| say!("event-elsewhere", time = Moment::At(there.clone()).show(), zone = zone))
    }
}

fn alarm(minutes: i64) -> Rich {
    match minutes {
        ..=-1 => say!("event-alarm-after", count = -minutes),
        1.. if minutes % 1440 == 0 => say!("event-alarm-days", count = minutes / 1440),
        1.. if minutes % 60 == 0 => say!("event-alarm-hours", count = minutes / 60),
        _ => say!("event-alarm-minutes", count = minutes),
    }
}

/// The names in "Ann and Tom".
pub(super) fn people(names: &str) -> Vec<String> {
    names.replace(" and ", ",").split([',', '&']).map(folded).filter(|name| !name.is_empty()).collect()
}

/// Whether two names are one person's, as "Ann" and "Ann Lee" are.
pub(super) fn names(one: &str, other: &str) -> bool {
    let (one, other) = (folded(one), folded(other));
    one.split(' ').zip(other.split(' ')).all(|(ours, theirs)| ours == theirs)
}
