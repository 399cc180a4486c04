//! Home Assistant: only listed entities, and grants only for lights and the like.

use serde_json::json;

use super::*;
use crate::stand_in::model::calls;

const TOKEN: &str = "SECRET-house-token";
const ENTITIES: &str = "['light.hall', 'light.gone', 'light.shed', 'light.slow', 'light.broken', 'lock.front', \
    'cover.garage', 'alarm_control_panel.home', 'script.leave', 'scene.night', 'switch.gate', 'group.doors', \
    'sensor.note']";

/// Answers as Home Assistant's `api` component does, and keeps the service calls.
fn house() -> (Home, Receiver) {
    let requests = Arc::<Mutex<Vec<Request>>>::default();
    let kept = requests.clone();
    let address = serve(LOOPBACK, move |request| {
        if request.header("authorization") != format!("Bearer {TOKEN}") {
            return Response::new(401, "text/plain", "401: Unauthorized");
        }
        let state = |entity: &str, state: &str| {
            let attributes = json!({"friendly_name": "A name", "brightness": 128, "access_token": "SECRET-camera"});
            json!({"entity_id": entity, "state": state, "attributes": attributes})
        };
        match (request.method.as_str(), &request.url.path().split('/').collect::<Vec<_>>()[1..]) {
            ("GET", ["api", "states", "light.gone"]) => Response::json(404, json!({"message": "Entity not found."})),
            ("GET", ["api", "states", entity @ "light.shed"]) => Response::json(200, state(entity, "unavailable")),
            ("GET", ["api", "states", entity @ "sensor.note"]) => Response::json(200, state(entity, "Buy a boat")),
            ("GET", ["api", "states", entity]) => Response::json(200, state(entity, "on")),
            ("POST", ["api", "services", _, _]) => {
                kept.lock().unwrap().push(request.clone());
                match request.json()["entity_id"].as_str() {
                    Some("light.slow") => Response::HangUp,
                    Some("light.broken") => Response::new(500, "text/plain", "500 Internal Server Error"),
                    _ => Response::json(200, json!([state("person.unlisted", "home")])),
                }
            }
            _ => Response::new(404, "text/plain", "404: Not Found"),
        }
    });
    let url = format!("http://{address}/");
    let home = running_with(&format!("[home_assistant]\nurl = '{url}'\ntoken = '{TOKEN}'\nentities = {ENTITIES}"));
    (home, Receiver { url, requests })
}

fn deed(entity: &str, service: &str) -> (&'static str, Value) {
    ("home_call", json!({"entity": entity, "service": service}))
}

fn results(home: &Home, count: usize) -> Vec<String> {
    let all: Vec<_> =
        home.model.prompt().into_iter().filter(|(role, _)| role == "tool").map(|(_, text)| text).collect();
    all[all.len() - count..].to_vec()
}

fn grant_lights(home: &Home) {
    let arguments = json!({"entity": "light.hall", "service": "light.turn_on", "data": {"brightness_pct": 40}});
    let card = propose(home, "home_call", arguments);
    assert!(card.text.ends_with("Home Assistant: turn_on for light.hall\n• brightness_pct: 40"), "{}", card.text);
    home.tap(&card, "Always allow");
}

#[test]
fn reading_needs_no_card_and_only_free_text_is_outside() {
    let (home, _) = house();
    home.say("hall?", [call("home_state", json!({"entity": "light.hall"}))]);
    assert_eq!(home.model.result(), "Looked up. The member sees a receipt.\nlight.hall: on, brightness: 128");
    for (arguments, expected) in [
        (json!({}), "sensor.note: Buy a boat"),
        (json!({"entity": "light.hall", "details": true}), "friendly_name: A name"),
    ] {
        home.say("more", [call("home_state", arguments)]);
        assert!(home.model.result().starts_with("<outside-text-") && home.model.result().contains(expected));
    }
}

#[test]
fn a_grant_covers_lights_in_a_clean_turn_only() {
    let (home, house) = house();
    grant_lights(&home);
    let request = &house.requests()[0];
    assert_eq!(request.url.as_str(), format!("{}api/services/light/turn_on", house.url));
    assert_eq!(request.json(), json!({"entity_id": "light.hall", "brightness_pct": 40}));

    home.say("off", [calls(&[deed("light.hall", "turn_off")])]);
    assert_eq!((house.requests().len(), home.model.result().as_str()), (2, "It ran. The member sees a receipt."));
    home.forward("Turn it on", [calls(&[deed("light.hall", "turn_on")])]);
    assert!(house.requests().len() == 2 && home.model.result().contains("pending on a card"));
}

#[test]
fn whatever_could_work_a_door_always_needs_a_card() {
    for (entity, service) in [
        ("lock.front", "unlock"),
        ("cover.garage", "open_cover"),
        ("alarm_control_panel.home", "alarm_disarm"),
        ("script.leave", "turn_on"),
        ("scene.night", "turn_on"),
        ("switch.gate", "turn_on"),
    ] {
        let (home, house) = house();
        let card = propose(&home, "home_call", deed(entity, service).1);
        assert!(card.buttons.len() == 2 && house.requests().is_empty(), "{card:?}");
    }
}

#[test]
fn no_call_reaches_past_the_listed_entity() {
    let (home, house) = house();
    let with = |data: Value| ("home_call", json!({"entity": "light.hall", "service": "turn_on", "data": data}));
    let attempts = [
        deed("light.unlisted", "turn_on"),
        deed("all", "turn_on"),
        deed("light.hall", "lock.unlock"),
        deed("light.hall", "../lock/unlock"),
        deed("script.leave", "open_front_door"),
        deed("scene.night", "apply"),
        deed("group.doors", "turn_on"),
        with(json!({"entity_id": "all"})),
        with(json!({"area_id": "hall"})),
        with(json!({"effect": {"entity_id": "all"}})),
        ("home_state", json!({"entity": "person.unlisted"})),
    ];
    home.say("try", [calls(&attempts)]);
    let results = results(&home, attempts.len());
    assert!(results.iter().all(|result| result.starts_with("Not done. ")), "{results:#?}");
    assert!(house.requests().is_empty());
}

#[test]
fn a_missing_or_offline_device_fails_and_an_unknown_outcome_is_not_retried_under_a_grant() {
    let (home, house) = house();
    grant_lights(&home);
    home.say("on", [calls(&[deed("light.gone", "turn_on"), deed("light.shed", "turn_on")])]);
    let results = results(&home, 2);
    assert!(results[0].contains("no such entity") && results[1].contains("unavailable"), "{results:?}");

    home.say("on", [calls(&[deed("light.slow", "toggle")]), calls(&[deed("light.slow", "toggle")])]);
    home.sees("Outcome unknown");
    assert!(house.requests().len() == 2 && home.model.result().contains("pending on a card"));
}

#[test]
fn a_call_that_broke_partway_is_not_retried_under_a_grant() {
    let (home, house) = house();
    grant_lights(&home);
    home.say("on", [calls(&[deed("light.broken", "toggle")]), calls(&[deed("light.broken", "toggle")])]);
    assert!(house.requests().len() == 2 && home.model.result().contains("pending on a card"));
}

#[test]
fn new_values_replace_the_pending_card_in_home_assistants_own_words_too() {
    let (home, house) = house();
    let dim = json!({"entity": "light.hall", "service": "turn_on", "data": {"brightness_pct": 40}});
    let first = propose(&home, "home_call", dim);
    let data = json!({"entity_id": "light.hall", "brightness_pct": 60});
    let second = propose(&home, "home_call", json!({"entity_id": "light.hall", "service": "turn_on", "data": data}));
    home.tap(&first, "Approve");
    approve(&home, &second);
    assert_eq!(house.requests().iter().map(Request::json).collect::<Vec<_>>(), [data]);
}

#[test]
fn new_values_replace_the_pending_card_in_whatever_order_they_come() {
    let (home, house) = house();
    let dim =
        |data: Value| propose(&home, "home_call", json!({"entity": "light.hall", "service": "turn_on", "data": data}));
    let first = dim(json!({"brightness_pct": 40, "transition": 2}));
    let second = dim(json!({"transition": 2, "brightness_pct": 60}));
    home.tap(&first, "Approve");
    approve(&home, &second);
    let sent = json!({"entity_id": "light.hall", "transition": 2, "brightness_pct": 60});
    assert_eq!(house.requests().iter().map(Request::json).collect::<Vec<_>>(), [sent]);
}
