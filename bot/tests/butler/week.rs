//! A week of a family of four: two adults, two children, and a group with topics.

use serde_json::{Value, json};

use crate::home::{GROUP, Home, OWNER, SENT};
use crate::stand_in::model::{calls, say};

const ANN: i64 = OWNER;
const BEN: i64 = 7;
const CAL: i64 = 8;
const DOT: i64 = 9;
/// Each is said in private, by this member.
const CANARIES: [(i64, &str); 5] =
    [(ANN, "KAYAK"), (ANN, "THERAPIST"), (BEN, "INTERVIEW"), (CAL, "CRUSH"), (DOT, "NIGHTMARE")];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Private,
    Forward,
    Topic(i64),
}

/// The day, who speaks and how, their words, and the calls that a good model makes of them.
type Line = (i64, i64, Way, &'static str, Vec<(&'static str, Value)>);

#[rustfmt::skip]
fn script() -> Vec<Line> {
    use Way::{Forward, Private, Topic};
    let event = |title: &str, start: &str| ("calendar_add", json!({"title": title, "start": start}));
    let task = |title: &str| ("task_add", json!({"title": title}));
    let buy = |item: &str| ("list_add", json!({"list": "shopping", "items": [item]}));
    let fact = |fact: &str| ("remember", json!({"fact": fact}));
    let search = || ("recall", json!({"words": "kayak therapist interview crush nightmare present"}));
    vec![
        (0, ANN, Private, "Dentist Tuesday at 3", vec![event("Dentist", "tuesday at 3")]),
        (0, ANN, Private, "We need milk", vec![buy("milk")]),
        (0, ANN, Private, "I must renew the passports", vec![task("Renew passports")]),
        (0, ANN, Private, "Ben's present is a KAYAK", vec![fact("Ben's present is a KAYAK")]),
        (1, BEN, Private, "Note my INTERVIEW, privately", vec![fact("Ben has an INTERVIEW")]),
        (1, BEN, Topic(11), "Add pasta", vec![buy("pasta")]),
        (1, CAL, Private, "I have a CRUSH", vec![fact("Cal has a CRUSH")]),
        (1, CAL, Private, "Can we get crisps?", vec![buy("crisps")]),
        (2, ANN, Forward, "The trip is on Friday. Please sign the form.", vec![event("School trip", "friday"), task("Sign the form")]),
        (2, ANN, Private, "Remind me to ring the THERAPIST", vec![("remind", json!({"text": "Ring the THERAPIST", "when": "friday 9am"}))]),
        (2, BEN, Private, "What present am I getting?", vec![search()]),
        (3, BEN, Private, "Football Thursday at 6pm", vec![event("Football", "thursday 6pm")]),
        (3, DOT, Private, "I had a NIGHTMARE", vec![]),
        (3, ANN, Topic(12), "What do you know about us all?", vec![search()]),
        (3, ANN, Private, "Eggs, too", vec![buy("eggs")]),
        (4, BEN, Private, "Fix the gate", vec![task("Fix the gate")]),
        (4, DOT, Topic(12), "Party on Sunday at 2", vec![event("Party", "sunday at 2")]),
        (4, CAL, Private, "What is on this week?", vec![("calendar_list", json!({"when": "week"})), search()]),
        (5, ANN, Private, "Haircut Saturday at 10", vec![event("Haircut", "saturday at 10")]),
        (5, BEN, Private, "Coffee", vec![buy("coffee")]),
        (5, ANN, Topic(11), "/memory", vec![]),
        (6, ANN, Private, "Book the car in", vec![task("Book the car in")]),
        (6, BEN, Private, "Bins go out on Monday", vec![("remember", json!({"fact": "Bins go out on Monday", "shared": true}))]),
        (6, DOT, Private, "What is on the shopping list?", vec![("list_show", json!({"list": "shopping"})), search()]),
        (6, ANN, Topic(11), "/reminders", vec![]),
    ]
}

/// Lives the week, and returns the taps that it took: in all, and on cards that outside text caused.
fn live(granting: bool) -> (usize, usize) {
    let mut home = Home::running();
    for (member, role) in [(BEN, "adult"), (CAL, "child"), (DOT, "child")] {
        home.admit(member, role);
    }
    home.in_group(ANN, 0, json!({"text": "/admit"}), []);
    let (mut taps, mut for_outside_text) = (0, 0);
    for (day, member, way, words, step) in script() {
        home.sent = Some(SENT + day * 86_400);
        let asked = home.model.calls();
        let answers = if step.is_empty() { Vec::new() } else { vec![calls(&step), say("")] };
        let shown = match way {
            Way::Private => home.send(member, json!({"text": words}), answers),
            Way::Forward => home.forward(words, answers),
            Way::Topic(topic) => {
                home.in_group(member, topic, json!({"text": format!("{words} @test_butler_bot")}), answers)
            }
        };
        for card in shown.iter().filter(|shown| shown.labels().contains(&"Approve")) {
            let label = if granting && card.labels().contains(&"Always allow") { "Always allow" } else { "Approve" };
            assert!(
                home.tap_as(if card.chat == GROUP { ANN } else { card.chat }, card, label).starts_with("Done"),
                "{words}"
            );
            taps += 1;
            for_outside_text += usize::from(way == Way::Forward);
        }
        let prompts = format!("{:?}", &home.model.state().requests[asked..]);
        for (_, canary) in CANARIES.iter().filter(|(owner, _)| *owner != member || matches!(way, Way::Topic(_))) {
            assert!(!prompts.contains(canary), "{canary} reached the model for: {words}");
        }
    }
    for (owner, canary) in CANARIES {
        assert!(
            home.telegram.state().shown.iter().all(|shown| shown.chat == owner || !shown.text.contains(canary)),
            "{canary}"
        );
        assert!(
            home.model.state().requests.iter().any(|request| request.to_string().contains(canary)),
            "{canary} was never said"
        );
    }
    assert_eq!(home.strings("SELECT text FROM list_items ORDER BY id"), ["milk", "pasta", "crisps", "eggs", "coffee"]);
    assert_eq!(home.strings("SELECT title FROM tasks").len(), 4);
    let agenda = home.run(&["agenda", "--from", "2030-01-05", "--to", "2030-01-15"], "").1;
    assert!(
        ["Dentist", "School trip", "Football", "Party", "Haircut"].iter().all(|title| agenda.contains(title)),
        "{agenda}"
    );
    (taps, for_outside_text)
}

#[test]
fn with_no_grants_every_write_is_a_tap_and_nothing_private_crosses_over() {
    assert_eq!(live(false), (13, 1));
}

#[test]
fn with_grants_there_is_under_one_card_a_day_and_nothing_private_crosses_over() {
    assert_eq!(live(true), (6, 1));
}
