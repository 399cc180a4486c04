//! What people ask of a calendar.

use butler_core::{Ask, Change};
use serde_json::{Value, json};

use super::House;

#[track_caller]
fn check_add(mut arguments: Value, expected: &str) {
    arguments["title"] = "X".into();
    let card = House::new().add(arguments);
    assert_eq!(card.trim_start_matches("Add event: X, ").replace(" January 2030", ""), expected);
}

#[test]
fn starts_and_ends_are_resolved_as_people_mean_them() {
    let check = |start, end, expected| {
        check_add(json!({"start": start, "end": Some(end).filter(|end: &&str| !end.is_empty())}), expected)
    };
    check("tuesday", "", "Tuesday 8, all day");
    check("2030-01-08", "2030-01-08", "Tuesday 8, all day");
    check("2030-01-08T00:00:00", "2030-01-08T23:59:59", "Tuesday 8, all day");
    check("friday", "sunday", "Friday 11 – Sunday 13, all day");
    check("friday", "3 days", "Friday 11 – Sunday 13, all day");
    check("11 january to 13 january", "", "Friday 11 – Sunday 13, all day");
    for days in ["11-13 march", "11th to 13th March", "march 11 - 13"] {
        check(days, "", "Monday 11 March 2030 – Wednesday 13 March 2030, all day");
    }
    check("tuesday 3-5", "", "Tuesday 8, 15:00–17:00");
    check("tuesday 15:00", "16:30", "Tuesday 8, 15:00–16:30");
    check("tuesday 3pm to 5pm", "", "Tuesday 8, 15:00–17:00");
    check("tuesday 3-5pm", "", "Tuesday 8, 15:00–17:00");
    check("2030-01-08 15:00-16:30", "", "Tuesday 8, 15:00–16:30");
    check("tuesday 15:00", "90 minutes", "Tuesday 8, 15:00–16:30");
    check("tuesday 7pm", "9", "Tuesday 8, 19:00–21:00");
    check("tomorrow 9am", "tomorrow 11am", "Sunday 6, 09:00–11:00");
    check("friday 22:00", "01:00", "Friday 11, 22:00 – Saturday 12, 01:00");
    check("friday 15:00", "2030-01-10T15:00", "The end is before the start.");
    check("friday 15:00", "friday 14:00", "The end is before the start.");
    check("friday", "2 hours", "The start has no time of day. Give it one, or give the end as a day.");
    assert!(House::new().add(json!({"title": "X", "start": "2023-03-14T15:00"})).contains("is in the past"));
}

#[test]
fn the_card_shows_everything_that_is_stored() {
    check_add(
        json!({"start": "monday 9am", "zone": "America/New_York", "repeat": "every other tuesday until june", "location": "Room\n4",
               "notes": "Bring a pen", "alarm": "120", "who": "Tom", "guests": ["gran@example.org"]}),
        "Tuesday 8, 15:00–16:00\nIn America/New_York: Tuesday 8, 09:00\nRepeats every 2 weeks on Tuesday, until Sunday 30 June 2030\n\
         Place: Room 4\nNotes: Bring a pen\nAlarm: 2 hours before\nFor: Tom\nGuests: gran@example.org\n\
         The built-in calendar sends no mail, so tell the guests yourself.",
    );
}

#[track_caller]
fn check_change(mut arguments: Value, card_ends: &str, january: &str) {
    let house = House::new();
    house.add(json!({"title": "Swim", "start": "tuesday 16:00", "repeat": "weekly"}));
    arguments["event"] = "swim".into();
    let card = house.change(arguments);
    assert!(card.ends_with(card_ends), "{card}");
    assert_eq!(house.january().replace(" Swim", ""), january);
}

#[test]
fn one_occurrence_those_that_follow_or_all_are_changed() {
    let (one, following, all) = ("The rest of the series stays.", "This one and all that follow.", "The whole series.");
    check_change(json!({"remove": true}), one, "15 16:00, 22 16:00, 29 16:00");
    check_change(json!({"remove": true, "on": "22 january", "scope": "following"}), following, "8 16:00, 15 16:00");
    check_change(json!({"remove": true, "scope": "all"}), all, "");
    check_change(json!({"remove": true, "start": "22 january 16:00"}), one, "8 16:00, 15 16:00, 29 16:00");
    check_change(json!({"on": "15 january", "start": "5pm"}), one, "8 16:00, 15 17:00, 22 16:00, 29 16:00");
    check_change(json!({"on": "22 january", "start": "thursday"}), one, "8 16:00, 15 16:00, 24 16:00, 29 16:00");
    check_change(
        json!({"on": "22 january", "start": "5pm", "scope": "following"}),
        following,
        "8 16:00, 15 16:00, 22 17:00, 29 17:00",
    );
    check_change(json!({"start": "wednesday", "scope": "all"}), all, "9 16:00, 16 16:00, 23 16:00, 30 16:00");
    check_change(json!({"title": "Gala"}), all, "8 16:00 Gala, 15 16:00 Gala, 22 16:00 Gala, 29 16:00 Gala");
    check_change(json!({"repeat": "every 2 weeks"}), following, "8 16:00, 22 16:00");
    check_change(json!({"start": "all day"}), one, "8 00:00, 15 16:00, 22 16:00, 29 16:00");
    check_change(
        json!({"on": "monday", "remove": true}),
        "call calendar_add again.",
        "8 16:00, 15 16:00, 22 16:00, 29 16:00",
    );
}

#[test]
fn a_change_shows_before_and_after_and_an_unclear_one_gives_the_choices() {
    let house = House::new();
    house.add(json!({"title": "Dentist Tom", "start": "tuesday 15:00", "location": "High St", "alarm": "30"}));
    house.add(json!({"title": "Dentist Ann", "start": "friday 15:00"}));
    assert!(
        house
            .change(json!({"event": "the dentist appointment", "remove": true}))
            .ends_with("#2 Dentist Ann, Friday 11 January 2030, 15:00–16:00")
    );
    assert_eq!(
        house.change(json!({"event": "#1", "location": "Mill Lane", "alarm": "none"})),
        "Change event: Dentist Tom, Tuesday 8 January 2030, 15:00–16:00\nWas: Place: High St\nWas: Alarm: 30 minutes before\n→ Place: Mill Lane"
    );
    assert_eq!(house.change(json!({"event": "#1", "location": "Mill Lane"})), "");
}

#[test]
fn the_card_names_clashes_and_near_duplicates() {
    let house = House::new();
    house.add(json!({"title": "Dentist appointment", "start": "15 january 15:00", "who": "Tom"}));
    let warning = |arguments| {
        let card = house.act(|_, ask| Ok(super::add::add(ask, serde_json::from_value(arguments)?)?.remove(0).shown));
        card.plain()
            .as_str()
            .lines()
            .find_map(|line| Some(line.strip_prefix("⚠️ ")?.split(',').next()?.to_owned()))
            .unwrap_or_default()
    };
    let (twin, clash) =
        ("Possible duplicate. Already in the calendar: Dentist appointment", "Clashes with Dentist appointment");
    assert_eq!(warning(json!({"title": "dentist", "start": "15 january 17:00"})), twin);
    assert_eq!(warning(json!({"title": "Piano", "start": "15 january 15:30"})), clash);
    assert_eq!(warning(json!({"title": "Piano", "start": "tuesday 15:30", "repeat": "weekly"})), clash);
    assert_eq!(warning(json!({"title": "Piano", "start": "15 january 15:30", "who": "Ann"})), "");
    assert_eq!(warning(json!({"title": "Piano", "start": "15 january 16:00"})), "");
    assert_eq!(warning(json!({"title": "Dentist", "start": "16 january 15:00"})), "");
}

#[test]
fn free_time_is_what_everyone_named_has_left() {
    let house = House::new();
    for (who, start, end) in
        [("Ann", "9am", "12:00"), ("Ben", "11am", "13:00"), ("Tom", "13:00", "18:00"), ("everyone", "19:00", "21:00")]
    {
        house.add(json!({"title": who, "who": who, "start": format!("monday {start}"), "end": end}));
    }
    let free = |who| house.list(json!({"when": "monday", "free": "2 hours", "who": who}));
    assert!(free("Ann and Ben").ends_with("Monday 7 January 2030: 13:00–19:00"), "{}", free("Ann and Ben"));
    for who in ["all", "we", "Ann and her husband"] {
        assert!(free(who).starts_with("No free time"), "{who}");
    }
    let filled_in = house.list(json!({"when": "monday", "free": "0", "search": "*", "who": "any"}));
    assert_eq!(filled_in, house.list(json!({"when": "monday"})));
}

#[test]
fn a_search_looks_beyond_the_period_and_into_notes() {
    let house = House::new();
    house.add(json!({"title": "MOT", "start": "3 september 2031", "notes": "Garage in Köln"}));
    assert!(
        house
            .list(json!({"when": "this week", "search": "KÖLN garage"}))
            .contains("At other times:\n#1 MOT, Wednesday 3 September 2031")
    );
    assert_eq!(house.list(json!({"when": "any", "search": "boat"})), "No event has those words.");
    let next = house.act(|_, ask| Ok(super::super::find(ask, "the mot")?.unwrap().show()));
    assert_eq!(next.plain().as_str(), "MOT, Wednesday 3 September 2031, all day");
}

#[test]
fn the_occurrence_of_a_day_is_the_one_that_starts_then_and_may_be_named_with_its_person() {
    let house = House::new();
    house.add(json!({"title": "Shift", "start": "monday 22:00", "end": "8 hours", "repeat": "daily until 9 january", "who": "Ann"}));
    house.change(json!({"event": "shift", "on": "tuesday", "start": "23:00", "who": "ann"}));
    assert_eq!(house.january(), "7 22:00 Shift, 8 23:00 Shift, 9 22:00 Shift");
}

#[test]
fn inviting_one_more_guest_uninvites_nobody() {
    let check = |guests: Value, expected: &str| {
        let house = House::new();
        house.add(json!({"title": "Tea", "start": "monday 3pm", "guests": ["a@x.example", "b@x.example"]}));
        house.change(json!({"event": "tea", "location": "Here", "guests": guests}));
        let listed = house.list(json!({"when": "monday"})).replace("@x.example", "");
        assert_eq!(listed.split_once("Guests: ").map_or("", |(_, guests)| guests), expected);
    };
    check(json!(["c@x.example"]), "a, b, c");
    check(json!([]), "a, b");
    check(json!(["b@x.example"]), "b");
    check(json!(["none"]), "");
}

#[test]
fn a_second_event_of_the_same_name_and_day_does_not_replace_the_first() {
    let replaces = |words, start, who| {
        let answer = House::new().act(|_, ask| {
            let propose = |words, start, who| {
                let ask = Ask { words, now: ask.now.clone(), ..*ask };
                let given = serde_json::from_value(json!({"title": "Dentist", "start": start, "who": who}))?;
                anyhow::Ok(super::add::add(&ask, given)?.remove(0))
            };
            let earlier = propose("first", "tuesday 15:00", "Tom")?;
            let later = propose(words, start, who)?;
            Ok(if words == "first" { later.repeats(&earlier) } else { later.corrects(&earlier, words) }
                .to_string()
                .into())
        });
        answer.plain().as_str().parse::<bool>().unwrap()
    };
    assert!(replaces("first", "tuesday 15:00", "Tom") && replaces("No, for Ann", "tuesday 15:00", "Ann"));
    assert!(!replaces("first", "tuesday 18:00", "Tom") && !replaces("And Ann's dentist at 4", "tuesday 16:00", "Ann"));
}

#[test]
fn an_event_that_is_under_way_can_be_made_longer() {
    let house = House::new();
    house.add(json!({"title": "Fair", "start": "today", "end": "sunday"}));
    let card = house.change(json!({"event": "fair", "start": "2030-01-05T08:00", "end": "sunday 18:00"}));
    assert!(card.ends_with("→ Fair, Saturday 5 January 2030, 08:00 – Sunday 6 January 2030, 18:00"), "{card}");
}
