//! What takes place in a window of time, as one viewer sees it.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use crate::error::{Result, invalid};
use crate::event::Event;
use crate::series::{Instance, Series};
use crate::time::{Length, Stamp, instant};
use crate::zone::{Zones, name_of};
use crate::{Component, Kind, Object, Problem, Property, Rule, When};

/// A stretch of time, `to` excluded, and the zone of the person who looks at it.
#[derive(Debug, Clone)]
pub struct Window {
    pub from: Timestamp,
    pub to: Timestamp,
    pub zone: TimeZone,
}

impl Window {
    /// From the start of `from` to the start of `to`.
    pub fn days(from: Date, to: Date, zone: &TimeZone) -> Result<Self> {
        if to < from {
            return Err(invalid(format!("the last date, {to}, is before the first, {from}")));
        }
        Ok(Self { from: When::Date(from).timestamp(zone), to: When::Date(to).timestamp(zone), zone: zone.clone() })
    }

    fn holds(&self, instance: &Instance) -> bool {
        let [start, end] = [&instance.start, &instance.end]
            .map(|stamp| if stamp.is_date() { instant(stamp.wall, &self.zone) } else { stamp.at });
        start < self.to && (end > self.from || start >= self.from)
    }
}

/// An organiser or a guest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Person {
    pub email: String,
    /// May be empty.
    pub name: String,
    /// A guest's `PARTSTAT`, such as `ACCEPTED` or `DECLINED`; may be empty.
    pub answer: String,
}

impl Person {
    pub fn new(email: &str) -> Self {
        Self { email: email.trim().to_owned(), ..Self::default() }
    }

    /// Reads an `ORGANIZER` or `ATTENDEE`.
    pub fn from_property(property: &Property) -> Self {
        let mailto = property.value().split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("mailto"));
        // iCloud gives an account's path as the value, and the address as a parameter.
        let email = mailto.map(|(_, address)| address.to_owned()).or_else(|| property.param("EMAIL"));
        Self {
            email: email.unwrap_or_else(|| property.value().to_owned()),
            name: property.param("CN").unwrap_or_default(),
            answer: property.param("PARTSTAT").unwrap_or_default().to_ascii_uppercase(),
        }
    }

    /// Writes an `ORGANIZER` or `ATTENDEE`.
    pub fn to_property(&self, name: &str) -> Property {
        let params = [("CN", &self.name), ("PARTSTAT", &self.answer)].into_iter().filter(|param| !param.1.is_empty());
        params
            .fold(Property::new(name, &format!("mailto:{}", self.email)), |p, (name, value)| p.with_param(name, value))
    }
}

/// One time that an event takes place. Text that the event lacks is empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occurrence {
    pub uid: String,
    /// Names this occurrence within its series: its first planned start, on the series' own clock.
    /// `None` if the event does not repeat.
    pub recurrence_id: Option<DateTime>,
    pub title: String,
    pub location: String,
    pub notes: String,
    /// In the viewer's zone.
    pub start: When,
    /// Exclusive, so a single all-day event ends on the next date.
    pub end: When,
    /// The IANA zone that the event is planned in, if it names one.
    pub zone: Option<String>,
    /// The series' rule, if it has one.
    pub rule: Option<Rule>,
    /// Marked as not taking up time (`TRANSP:TRANSPARENT`).
    pub free: bool,
    pub guests: Vec<Person>,
    /// Minutes before the start at which the first alarm rings; negative if after it.
    pub alarm: Option<i64>,
}

impl Occurrence {
    pub fn all_day(&self) -> bool {
        matches!(self.start, When::Date(_))
    }

    pub fn repeats(&self) -> bool {
        self.recurrence_id.is_some()
    }

    fn new(instance: &Instance, series: &Series, zones: &Zones) -> Self {
        let source = instance.event.source;
        Self {
            uid: source.text("UID"),
            recurrence_id: series.repeats().then_some(instance.id.wall),
            title: source.text("SUMMARY"),
            location: source.text("LOCATION"),
            notes: source.text("DESCRIPTION"),
            start: instance.start.to_when(zones.viewer),
            end: instance.end.to_when(zones.viewer),
            zone: name_of(&instance.start.zone).map(str::to_owned),
            rule: series.rules().first().cloned(),
            free: source.is("TRANSP", "TRANSPARENT"),
            guests: source.all("ATTENDEE").map(Person::from_property).collect(),
            alarm: first_alarm(source, &instance.start, &instance.end, zones),
        }
    }
}

fn first_alarm(event: &Component, start: &Stamp, end: &Stamp, zones: &Zones) -> Option<i64> {
    event.children.iter().filter_map(|alarm| minutes_before(alarm, start, end, zones)).max()
}

fn minutes_before(alarm: &Component, start: &Stamp, end: &Stamp, zones: &Zones) -> Option<i64> {
    // Apple writes a placeholder with ACTION:NONE for "no alarm".
    let trigger = alarm.get("TRIGGER").filter(|_| alarm.name == "VALARM" && !alarm.is("ACTION", "NONE"))?;
    let from_end = trigger.param("RELATED").is_some_and(|related| related.eq_ignore_ascii_case("END"));
    let rings = match Length::parse(trigger.value()) {
        Ok(length) => (if from_end { end } else { start }).at.as_second() + length.rough_seconds(),
        Err(_) => zones.stamp(trigger).ok()?.at.as_second(),
    };
    Some((start.at.as_second() - rings) / 60)
}

#[derive(Debug, Clone, Default)]
pub struct Agenda {
    /// By start, with a day's all-day events first. Cancelled occurrences are left out.
    pub occurrences: Vec<Occurrence>,
    pub problems: Vec<Problem>,
}

/// The occurrences of these objects that overlap the window. Tasks are passed over.
pub fn expand<'a>(objects: impl IntoIterator<Item = &'a Object>, window: &Window) -> Agenda {
    let mut agenda = Agenda::default();
    for object in objects.into_iter().filter(|object| object.kind() == Kind::Event) {
        let zones = object.zones(&window.zone);
        match object.series(&zones) {
            Ok(series) => {
                let (found, cut_off) = series.near(window.from, window.to, |instance| window.holds(instance));
                agenda.occurrences.extend(found.iter().map(|instance| Occurrence::new(instance, &series, &zones)));
                let message = "it repeats too often to list in full, so it was cut off";
                agenda.problems.extend(cut_off.then(|| Problem::about(object.main(), message)));
            }
            Err(why) => agenda.problems.push(Problem::skipping(object.main(), why)),
        }
    }
    agenda.occurrences.sort_by_cached_key(|o| (o.start.timestamp(&window.zone), !o.all_day()));
    agenda
}

impl Object {
    /// [`Occurrence::alarm`] for one of this object's components.
    pub fn alarm(&self, event: &Component, viewer: &TimeZone) -> Option<i64> {
        let zones = self.zones(viewer);
        let Event { start, length, .. } = Event::read(event, &zones).ok()?;
        first_alarm(event, &start, &start.after(length), &zones)
    }

    /// The occurrence with this [`Occurrence::recurrence_id`], or the first one for `None`.
    pub fn occurrence(&self, id: Option<DateTime>, viewer: &TimeZone) -> Result<Occurrence> {
        let zones = self.zones(viewer);
        let series = self.series(&zones)?;
        Ok(Occurrence::new(&series.named(id)?, &series, &zones))
    }
}

impl Series<'_> {
    pub(crate) fn named(&self, id: Option<DateTime>) -> Result<Instance<'_>> {
        id.map_or_else(|| self.next(None), |id| self.find(self.frame.with_wall(id)))
            .ok_or(crate::Error::NoSuchOccurrence)
    }
}
