//! Between Google's event resources and `VEVENT`s.

use butler_ical::{Component, Object, Person, Property, When};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};

use super::{list, text};
use crate::Result;
use crate::failure::refused;

const TEXTS: [(&str, &str); 3] = [("SUMMARY", "summary"), ("LOCATION", "location"), ("DESCRIPTION", "description")];
const ANSWERS: [(&str, &str); 4] =
    [("NEEDS-ACTION", "needsAction"), ("ACCEPTED", "accepted"), ("DECLINED", "declined"), ("TENTATIVE", "tentative")];
const REPEATS: [&str; 4] = ["RRULE", "EXRULE", "RDATE", "EXDATE"];

pub(super) type Fields = Map<String, Value>;

pub(super) fn when(time: &Value, fallback: &TimeZone) -> Option<When> {
    if let Some(date) = time["date"].as_str() {
        return date.parse().ok().map(When::Date);
    }
    let zone = butler_ical::zone(text(time, "timeZone")).unwrap_or_else(|| fallback.clone());
    Some(When::Time(text(time, "dateTime").parse::<Timestamp>().ok()?.to_zoned_datetime(zone)))
}

pub(super) fn stamp(resource: &Value) -> Property {
    let updated = text(resource, "updated").parse().unwrap_or(Timestamp::UNIX_EPOCH);
    When::Time(updated.to_zoned_datetime(TimeZone::UTC)).to_property("DTSTAMP")
}

fn person(person: &Value) -> Person {
    let answer = ANSWERS.iter().find(|answer| person["responseStatus"] == answer.1).map_or("", |answer| answer.0);
    Person { email: text(person, "email").into(), name: text(person, "displayName").into(), answer: answer.into() }
}

pub(super) fn to_component(event: &Value, uid: &str, zone: &TimeZone) -> Component {
    let mut component = Component::new("VEVENT");
    component.set_text("UID", uid);
    TEXTS.iter().for_each(|(name, key)| component.set_text(name, text(event, key)));
    for (name, key) in [("STATUS", "status"), ("TRANSP", "transparency")] {
        component.set_text(name, &text(event, key).to_ascii_uppercase());
    }
    if matches!(text(event, "visibility"), "private" | "confidential") {
        component.set_text("CLASS", "PRIVATE");
    }
    let properties = &mut component.properties;
    properties.extend([stamp(event), Property::new("SEQUENCE", &event["sequence"].as_u64().unwrap_or(0).to_string())]);
    // A cancelled occurrence may have nothing but its original start.
    let start = if event["start"].is_object() { "start" } else { "originalStartTime" };
    for (name, key) in [("DTSTART", start), ("DTEND", "end"), ("RECURRENCE-ID", "originalStartTime")] {
        properties.extend(when(&event[key], zone).map(|time| time.to_property(name)));
    }
    let repeats = list(event, "recurrence").iter().filter_map(|line| Property::parse(line.as_str()?));
    properties.extend(repeats.filter(|line| REPEATS.contains(&line.name())));
    properties.extend(list(event, "attendees").iter().map(|guest| person(guest).to_property("ATTENDEE")));
    // Google names the calendar itself as the organiser of every plain event.
    let organiser = Some(&event["organizer"]).filter(|organiser| organiser["email"].is_string());
    let named = organiser.filter(|organiser| organiser["self"] != true || !list(event, "attendees").is_empty());
    properties.extend(named.map(|organiser| person(organiser).to_property("ORGANIZER")));
    let alarms = list(&event["reminders"], "overrides").iter().filter_map(|reminder| reminder["minutes"].as_i64());
    component.children.extend(alarms.map(Component::alarm));
    component
}

/// The time in a zone that Google knows by name.
fn named(time: When, fallback: &TimeZone) -> When {
    match time {
        When::Time(time) if time.time_zone().iana_name().and_then(butler_ical::zone).is_none() => {
            When::Time(time.timestamp().to_zoned_datetime(fallback.clone()))
        }
        known => known,
    }
}

/// Spells out the nulls, because a patch merges into the old value.
fn time(time: &When) -> Value {
    match time {
        When::Date(_) => json!({"date": time, "dateTime": null, "timeZone": null}),
        When::Time(zoned) => {
            json!({"date": null, "dateTime": time, "timeZone": zoned.time_zone().iana_name().unwrap_or("UTC")})
        }
    }
}

fn recurrence(object: &Object, event: &Component, zone: &TimeZone) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for property in event.properties.iter().filter(|p| REPEATS.contains(&p.name()) && !p.value().is_empty()) {
        if property.name().ends_with("RULE") {
            lines.push(property.line().to_owned());
            continue;
        }
        for value in property.value().split(',') {
            let listed = object.time(&property.with_value(value), zone);
            let listed =
                listed.map_err(|_| refused("Google Calendar cannot hold a repeat with dates of different lengths"))?;
            lines.push(named(listed, zone).to_property(property.name()).line().to_owned());
        }
    }
    lines.sort();
    Ok(lines)
}

/// Every field that Butler may write. Comparing two of these gives a patch that leaves the rest alone.
pub(super) fn fields(object: &Object, event: &Component, zone: &TimeZone) -> Result<Fields> {
    let id = event.get("RECURRENCE-ID");
    if id.is_some_and(|id| id.param("RANGE").is_some()) {
        return Err(refused("Google Calendar cannot hold a series that changes partway. Split it into two"));
    }
    let status =
        ["cancelled", "tentative"].into_iter().find(|status| event.is("STATUS", status)).unwrap_or("confirmed");
    let mut fields = Fields::from_iter([("status".into(), status.into())]);
    if status == "cancelled" && id.is_some() {
        return Ok(fields);
    }
    let (start, end) = object.start_and_end(event, zone)?;
    let alarm =
        object.alarm(event, zone).map(|minutes| json!({"method": "popup", "minutes": minutes.clamp(0, 40_320)}));
    let guests: Vec<_> =
        event.all("ATTENDEE").map(|guest| json!({"email": Person::from_property(guest).email})).collect();
    let rest = [
        ("start", time(&named(start, zone))),
        ("end", time(&named(end, zone))),
        ("transparency", json!(if event.is("TRANSP", "TRANSPARENT") { "transparent" } else { "opaque" })),
        ("attendees", guests.into()),
        ("reminders", json!({"useDefault": false, "overrides": Vec::from_iter(alarm)})),
    ];
    let texts = TEXTS.map(|(name, key)| (key, event.text(name).into()));
    fields.extend(texts.into_iter().chain(rest).map(|(key, value)| (key.to_owned(), value)));
    if id.is_none() {
        fields.insert("recurrence".into(), recurrence(object, event, zone)?.into());
    }
    Ok(fields)
}

/// The fields of `wanted` that the resource `held` lacks. Guests who stay keep their answers.
pub(super) fn patch(held: &Value, mut wanted: Fields, zone: &TimeZone) -> Result<Fields> {
    let object = Object::from_components(vec![to_component(held, "held", zone)])?;
    let before = fields(&object, object.main(), zone)?;
    wanted.retain(|key, value| before.get(key) != Some(value));
    for guest in wanted.get_mut("attendees").and_then(Value::as_array_mut).into_iter().flatten() {
        let known =
            list(held, "attendees").iter().find(|old| text(old, "email").eq_ignore_ascii_case(text(guest, "email")));
        known.iter().for_each(|&old| *guest = old.clone());
    }
    Ok(wanted)
}
