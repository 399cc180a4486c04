//! Text from others: files, servers, and what is private.

use butler_core::{Kind, Role};
use serde_json::json;

use super::House;
use crate::calendar::copy::{self, Arrival, Link};
use crate::calendar::{Calendar, Setting, export, import};

pub(super) fn file(events: &[&str]) -> String {
    let events: String =
        events.iter().map(|event| format!("BEGIN:VEVENT\n{}\nEND:VEVENT\n", event.replace('|', "\n"))).collect();
    format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n")
}

pub(super) const FAIR: &str = "UID:fair|SUMMARY:Fair|DTSTART:20300108T140000Z";

impl House {
    fn import(&self, events: &[&str]) -> String {
        self.approve(|ask| import(ask, file(events).as_bytes()))
    }

    fn receive(&self, setting: serde_json::Value, event: &str) {
        let setting: Setting = serde_json::from_value(setting).unwrap();
        let _ = self.act(|permit, _| {
            let link = Link { id: copy::connect(permit, &[("x".into(), setting.clone())])?[0], setting, owner: None };
            link.take(permit, &[Arrival::read("a".into(), "1".into(), &file(&[event]), &link.setting)])?;
            link.succeeded(permit, None).map(|()| "".into())
        });
    }

    fn kind_of_tuesday(&self) -> Kind {
        self.answer(json!({"when": "tuesday"})).kind()
    }
}

#[test]
fn a_file_is_imported_once_amended_and_cancelled() {
    let house = House::new();
    let series = format!("{FAIR}|RRULE:FREQ=WEEKLY;COUNT=2");
    let card = house.import(&[&series, "UID:b|SUMMARY:Broken|DTSTART:soon"]);
    assert!(
        card.starts_with(
            "Add event: Fair, Tuesday 8 January 2030, 15:00\nRepeats every week, 2 times\n⚠️ \"Broken\" was skipped"
        ),
        "{card}"
    );
    assert_eq!(house.kind_of_tuesday(), Kind::Outside);
    assert!(house.import(&[&series]).starts_with("That file has no new events."));
    let card = house
        .import(&["UID:fair|SUMMARY:Late fair|SEQUENCE:1|RECURRENCE-ID:20300115T140000Z|DTSTART:20300116T140000Z"]);
    assert!(card.contains("Except: Late fair, Wednesday 16 January 2030, 15:00"), "{card}");
    assert_eq!(house.january(), "8 15:00 Fair, 16 15:00 Late fair");

    let exported = house.store.read(|db| export(db, &Calendar::all(db)?)).unwrap().0;
    let other = House::new();
    other.approve(|ask| import(ask, exported.as_bytes()));
    assert_eq!(other.january(), house.january());

    house.import(&["UID:once|SUMMARY:Talk|DTSTART:20300120T140000Z"]);
    assert!(house.import(&["UID:once|STATUS:CANCELLED|DTSTART:20300120T140000Z"]).starts_with("Remove event: Talk"));
    assert_eq!(other.january(), house.january());
}

#[test]
fn an_import_into_a_connected_calendar_invites_nobody() {
    let house = House::new();
    house.receive(json!({"name": "Family", "kind": "household", "writable": true}), FAIR);
    house.import(&[
        "UID:p|SUMMARY:Party|DTSTART:20300109T140000Z|ORGANIZER:mailto:a@x.example|ATTENDEE:mailto:b@x.example",
    ]);
    let exported = house.store.read(|db| export(db, &Calendar::all(db)?)).unwrap().0;
    assert!(exported.contains("Party") && !exported.contains("x.example"));
}

#[test]
fn only_a_household_calendar_without_guests_is_household_text() {
    let check = |kind, extra| {
        let house = House::new();
        house.receive(
            json!({"name": "A", "kind": kind, "writable": true, "email": "us@x.example"}),
            &format!("{FAIR}{extra}"),
        );
        house.kind_of_tuesday()
    };
    assert_eq!([check("household", ""), check("household", "|ORGANIZER:mailto:US@x.example")], [Kind::Household; 2]);
    assert_eq!(check("outside", ""), Kind::Outside);
    assert_eq!(check("household", "|ORGANIZER:mailto:them@x.example"), Kind::Outside);
    assert_eq!(check("household", "|ORGANIZER:mailto:us@x.example|ATTENDEE:mailto:us@x.example"), Kind::Outside);
}

#[test]
fn text_written_in_an_exposed_turn_stays_outside_and_a_time_carries_none() {
    let mut house = House::new();
    house.add(json!({"title": "Fair", "start": "tuesday 15:00"}));
    house.kind = Kind::Outside;
    house.change(json!({"event": "fair", "start": "16:00"}));
    assert_eq!(house.kind_of_tuesday(), Kind::Household);
    house.change(json!({"event": "fair", "notes": "From the page"}));
    house.kind = Kind::Household;
    house.change(json!({"event": "fair", "title": "Fete"}));
    assert_eq!(house.kind_of_tuesday(), Kind::Outside);
}

#[test]
fn a_private_event_is_only_busy_time_to_others() {
    for (private_to, class) in [(json!(0), ""), (json!(null), "|CLASS:PRIVATE")] {
        let mut house = House::new();
        let setting = json!({"name": "A", "kind": "household", "writable": true, "private_to": private_to});
        house.receive(setting, &format!("{FAIR}|DURATION:PT1H|LOCATION:Clinic{class}"));
        assert!(house.list(json!({"when": "tuesday"})).contains("Fair"));
        house.address = -5;
        let seen = [
            house.list(json!({"when": "tuesday"})),
            house.list(json!({"when": "any", "search": "clinic"})),
            house.change(json!({"event": "#1", "remove": true})),
            house.add(json!({"title": "Tea", "start": "tuesday 15:30"})),
        ];
        assert!(
            seen[3].contains("Clashes with Busy (private)")
                && !seen.concat().contains("Fair")
                && !seen.concat().contains("Clinic")
        );
        (house.address, house.role) = (0, Role::Adult);
        assert_eq!(house.list(json!({"when": "tuesday"})).contains("Fair"), class.is_empty());
    }
}

#[test]
fn a_rule_that_repeats_every_second_is_cut_off_with_a_message() {
    let house = House::new();
    house.import(&[&format!("{FAIR}|RRULE:FREQ=SECONDLY")]);
    assert!(
        house
            .list(json!({"when": "next week"}))
            .ends_with("Fair repeats too often to list in full, so it was cut off.")
    );
}
