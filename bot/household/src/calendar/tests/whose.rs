//! Calendars that are one person's.

use butler_core::{Chat, Member, Rich};
use serde_json::{Value, json};

use super::House;
use super::outside::{FAIR, file};
use crate::calendar::copy::{self, Arrival, Link};
use crate::calendar::{Setting, queue};

impl House {
    /// The owner is Ann Lee, with the id 1. Each calendar is named after its person, and holds `events`.
    fn of(people: &[&str], private_to: Value, events: &[&str]) -> (Self, Vec<Link>) {
        let (house, mut links) = (Self { address: 1, ..Self::new() }, Vec::new());
        let _ = house.act(|permit, ask| {
            let mut owner = Member { id: 1, ..ask.member.clone() };
            owner.rename("Ann Lee");
            permit.execute("UPDATE members SET id = 1", ())?;
            owner.save(permit)?;
            let setting =
                |who| json!({"name": who, "who": who, "kind": "outside", "writable": true, "private_to": private_to});
            let settings: Vec<(String, Setting)> =
                people.iter().map(|who| (who.to_string(), serde_json::from_value(setting(who)).unwrap())).collect();
            for (id, (who, setting)) in copy::connect(permit, &settings)?.into_iter().zip(settings) {
                let link = Link { id, setting, owner: Some(Chat::load(permit, ask.chat.id)?) };
                for (event, href) in events.iter().zip(1..) {
                    let text = file(&[&event.replace("Fair", &format!("{who} fair"))]);
                    link.take(permit, &[Arrival::read(href.to_string(), "1".into(), &text, &link.setting)])?;
                }
                links.push(link);
            }
            Ok(Rich::default())
        });
        (house, links)
    }

    fn count(&self, table: &str) -> i64 {
        self.store.read(|db| db.one(&format!("SELECT count(*) FROM {table}"), (), |row| row.get(0))).unwrap()
    }
}

#[test]
fn an_owner_does_not_see_what_someone_else_marked_private() {
    let (house, _) = House::of(&["Ann", "Ben"], Value::Null, &[&format!("{FAIR}|CLASS:PRIVATE")]);
    let listed = house.list(json!({"when": "tuesday"}));
    assert!(
        listed.contains("Ann fair") && listed.contains("Busy (private)") && !listed.contains("Ben fair"),
        "{listed}"
    );
}

#[test]
fn a_private_calendar_is_not_quoted_to_the_owner() {
    let posts = |member| House::of(&["Ben"], json!(member), &["UID:b|SUMMARY:Clinic|DTSTART:soon"]).0.count("posts");
    assert_eq!([posts(1), posts(2)], [1, 0]);
}

#[test]
fn a_private_event_that_its_server_refuses_does_not_move_to_the_shared_calendar() {
    let (house, links) = House::of(&["Ann"], json!(1), &[]);
    house.add(json!({"title": "Clinic", "start": "tuesday", "who": "Ann"}));
    let _ = house.act(|permit, _| queue::next(permit, &links[0])?.unwrap().refused(permit, "no").map(|()| "".into()));
    assert_eq!((house.count("events"), house.count("posts WHERE body LIKE '%Clinic%'")), (0, 1));
}

#[test]
fn a_new_event_goes_to_the_askers_calendar_before_another_persons() {
    let (house, _) = House::of(&["Ben", "Ann"], Value::Null, &[]);
    assert!(house.add(json!({"title": "Tea", "start": "tuesday"})).ends_with("Calendar: Ann"));
}

#[test]
fn a_person_has_their_calendars_events_and_the_shared_ones() {
    let (house, _) = House::of(&["Ann", "Ben"], Value::Null, &[FAIR]);
    house.add(json!({"title": "Tea", "start": "tuesday 9am", "who": "Butler"}));
    for who in ["Ann", "me"] {
        let listed = house.list(json!({"when": "tuesday", "who": who}));
        assert!(listed.contains("Ann fair") && listed.contains("Tea") && !listed.contains("Ben fair"), "{listed}");
    }
}

#[test]
fn a_search_names_a_stale_calendar_and_free_time_names_a_trip() {
    let (house, _) = House::of(&["Ann"], Value::Null, &["UID:t|SUMMARY:Trip|DTSTART:20300108|TRANSP:TRANSPARENT"]);
    assert!(house.list(json!({"when": "any", "search": "dentist"})).contains("Ann has not been read yet"));
    assert!(house.list(json!({"when": "tuesday", "free": "2 hours"})).contains("all day: Trip"));
}
