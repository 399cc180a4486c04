//! Writes a change's fields into one `VEVENT`.

use crate::error::{Result, excerpt, invalid};
use crate::series::Instance;
use crate::time::{Length, Stamp};
use crate::{Change, Component, Person, Property, When};

/// The end that was asked for, or else the one that `length` or the usual length gives.
pub(super) fn end_of(start: &Stamp, end: Option<&When>, length: Option<Length>) -> Result<Stamp> {
    let usual = if start.is_date() { Length { days: 1, seconds: 0 } } else { Length { days: 0, seconds: 3600 } };
    let Some(end) = end.map(Stamp::from_when) else { return Ok(start.after(length.unwrap_or(usual))) };
    if end.is_date() != start.is_date() {
        Err(invalid("the start and the end must both be dates, or both have a time"))
    } else if end.at < start.at {
        Err(invalid("the end is before the start"))
    } else {
        Ok(if end.at == start.at && start.is_date() { start.after(usual) } else { end })
    }
}

/// The start and end that `change` gives this instance, if it touches them.
pub(super) fn new_times(instance: &Instance, change: &Change) -> Result<Option<(Stamp, Stamp)>> {
    if change.start.is_none() && change.end.is_none() {
        return Ok(None);
    }
    let start = change.start.as_ref().map_or_else(|| instance.start.clone(), Stamp::from_when);
    let length = (start.is_date() == instance.start.is_date()).then(|| Length::between(&instance.start, &instance.end));
    end_of(&start, change.end.as_ref(), length).map(|end| Some((start, end)))
}

/// Always writes `DTEND`, without which iCloud refuses an event.
pub(super) fn set_times(event: &mut Component, start: &Stamp, end: &Stamp) {
    event.set(start.to_property("DTSTART"));
    event.set(end.to_property("DTEND"));
    event.remove("DURATION");
    // Outlook believes these over DTSTART.
    event.remove("X-MICROSOFT-CDO-ALLDAYEVENT");
    event.remove("X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT");
}

/// Applies all but the times and the rule. With `master`, text that the event has made its own is kept.
pub(super) fn apply(event: &mut Component, change: &Change, master: Option<&Component>) -> Result<()> {
    // Other programs show these copies in place of the plain text, so they would hide the change.
    let fields = [
        ("SUMMARY", &change.title, None),
        ("LOCATION", &change.location, Some("X-APPLE-STRUCTURED-LOCATION")),
        ("DESCRIPTION", &change.notes, Some("X-ALT-DESC")),
    ];
    for (name, text, copy) in fields {
        let old = event.text(name);
        if let Some(text) = text.as_ref().filter(|&text| *text != old && master.is_none_or(|m| m.text(name) == old)) {
            event.set_text(name, text);
            copy.iter().for_each(|copy| event.remove(copy));
        }
    }
    if let Some(minutes) = change.alarm {
        event.children.retain(|child| child.name != "VALARM");
        event.children.extend(minutes.map(Component::alarm));
    }
    if let Some(organiser) = change.organiser.as_ref().filter(|_| event.get("ORGANIZER").is_none()) {
        event.set(address(organiser, "ORGANIZER")?);
    }
    change.guests.as_ref().map_or(Ok(()), |guests| set_guests(event, guests))
}

impl Component {
    /// A `VALARM` that shows this many minutes before the start.
    pub fn alarm(minutes: i64) -> Self {
        let trigger = format!("{}PT{}M", if minutes < 0 { "" } else { "-" }, minutes.unsigned_abs());
        let properties = [("ACTION", "DISPLAY"), ("DESCRIPTION", "Reminder"), ("TRIGGER", &trigger)];
        Self { properties: properties.map(|(name, value)| Property::new(name, value)).into(), ..Self::new("VALARM") }
    }
}

fn address(person: &Person, name: &str) -> Result<Property> {
    let plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || ".-_+'=".contains(c));
    match person.email.split_once('@') {
        Some((user, host)) if plain(user) && plain(host) => Ok(person.to_property(name)),
        _ => Err(invalid(format!("\"{}\" is not an e-mail address", excerpt(&person.email)))),
    }
}

fn set_guests(event: &mut Component, guests: &[Person]) -> Result<()> {
    let is =
        |property: &Property, guest: &Person| Person::from_property(property).email.eq_ignore_ascii_case(&guest.email);
    event.properties.retain(|p| p.name() != "ATTENDEE" || guests.iter().any(|guest| is(p, guest)));
    for guest in guests {
        if !event.all("ATTENDEE").any(|p| is(p, guest)) {
            event
                .properties
                .push(address(guest, "ATTENDEE")?.with_param("PARTSTAT", "NEEDS-ACTION").with_param("RSVP", "TRUE"));
        }
    }
    Ok(())
}
