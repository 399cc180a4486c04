//! Building events, and changing one, the following or all of their occurrences.

use butler_ical::{Change, Error, NewEvent, Object, Scope};
use jiff::civil::date;

use crate::{berlin, calendar, now, objects, shown, spring};

/// Tuesdays from 2 to 30 March. The 16th is removed, and the 23rd has its own title.
const SWIM: [&str; 2] = [
    "DTSTART;TZID=Europe/Berlin:20270302T160000|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=TU;COUNT=5|SUMMARY:Swim|\
     EXDATE:20270316T150000Z|X-COLOUR:teal|SEQUENCE:4",
    "RECURRENCE-ID:20270323T150000Z|DTSTART:20270323T150000Z|DURATION:PT1H|SUMMARY:Gala|X-COLOUR:teal",
];

fn titled(title: &str) -> Change {
    Change { title: Some(title.into()), ..Change::default() }
}

fn moved(start: &str) -> Change {
    Change { start: Some(berlin(start).into()), ..Change::default() }
}

#[track_caller]
fn check(events: &[&str], id: &str, scope: Scope, change: Option<Change>, expected: &str) -> Vec<Object> {
    let (object, id) = (objects(&calendar("", events)).remove(0), id.parse().ok());
    let after: Vec<Object> = match change {
        Some(change) => {
            let edited = object.change(id, scope, &change, &now()).expect("a valid change");
            [edited.object].into_iter().chain(edited.following).collect()
        }
        None => object.cancel(id, scope, &now()).expect("a valid change").into_iter().collect(),
    };
    assert_eq!(shown(&after, &spring()).join(", "), expected);
    let colour = object.main().text("X-COLOUR");
    assert!(after.iter().flat_map(Object::components).all(|event| event.text("X-COLOUR") == colour));
    after
}

#[test]
fn one_occurrence_changes_alone() {
    let expected = "03-02 16:00..17:00 Swim, 03-10 09:00..10:00 Swim, 03-23 16:00..17:00 Gala, 03-30 16:00..17:00 Swim";
    check(&SWIM, "2027-03-09T16:00", Scope::One, Some(moved("2027-03-10T09:00")), expected);
    check(
        &SWIM,
        "2027-03-23T16:00",
        Scope::One,
        None,
        "03-02 16:00..17:00 Swim, 03-09 16:00..17:00 Swim, 03-30 16:00..17:00 Swim",
    );
    check(&["DTSTART:20270302"], "", Scope::One, Some(moved("2027-03-03T10:00")), "03-03 10:00..11:00");
}

#[test]
fn changing_all_keeps_exceptions_and_raises_the_sequence() {
    let expected = "03-02 16:00..17:00 Dive, 03-09 16:00..17:00 Dive, 03-23 16:00..17:00 Gala, 03-30 16:00..17:00 Dive";
    assert_eq!(check(&SWIM, "", Scope::All, Some(titled("Dive")), expected)[0].main().text("SEQUENCE"), "5");
    let expected = "03-04 18:00..19:00 Swim, 03-11 18:00..19:00 Swim, 03-25 18:00..19:00 Gala, 04-01 18:00..19:00 Swim";
    check(&SWIM, "2027-03-30T16:00", Scope::All, Some(moved("2027-04-01T18:00")), expected);
    let all_day = Change { start: Some(date(2027, 3, 2).into()), ..Change::default() };
    check(
        &SWIM,
        "",
        Scope::All,
        Some(all_day),
        "03-02..03-03 Swim, 03-09..03-10 Swim, 03-23..03-24 Gala, 03-30..03-31 Swim",
    );
}

#[test]
fn following_splits_the_series_and_its_count() {
    let expected = "03-02 16:00..17:00 Swim, 03-09 17:00..18:00 Swim, 03-23 17:00..18:00 Gala, 03-30 17:00..18:00 Swim";
    let parts = check(&SWIM, "2027-03-09T16:00", Scope::Following, Some(moved("2027-03-09T17:00")), expected);
    assert_ne!(parts[0].uid(), parts[1].uid());
    assert_eq!(parts[0].main().text("RRULE"), "FREQ=WEEKLY;UNTIL=20270302T150000Z;BYDAY=TU");
    check(&SWIM, "2027-03-23T16:00", Scope::Following, None, "03-02 16:00..17:00 Swim, 03-09 16:00..17:00 Swim");
    let listed = ["DTSTART:20270302|RDATE:20270304,20270306"];
    check(&listed, "2027-03-04", Scope::Following, Some(titled("x")), "03-02..03-03, 03-04..03-05 x, 03-06..03-07 x");
}

#[test]
fn cancelling_the_last_that_is_left_deletes_the_object() {
    assert_eq!(check(&SWIM, "2027-03-02T16:00", Scope::Following, None, ""), []);
    assert_eq!(
        check(&["DTSTART:20270302|RRULE:FREQ=DAILY;COUNT=2|EXDATE:20270302"], "2027-03-03", Scope::One, None, ""),
        []
    );
}

#[test]
fn a_monthly_series_moves_to_the_same_place_in_each_month() {
    let club = ["DTSTART:20270301T100000|RRULE:FREQ=MONTHLY;BYDAY=1MO;UNTIL=20270503T100000|EXDATE:20270405T100000"];
    check(
        &club,
        "2027-05-03T10:00",
        Scope::All,
        Some(moved("2027-05-13T10:00")),
        "03-11 10:00..10:00, 05-13 10:00..10:00",
    );
    let twice = objects(&calendar("", &["DTSTART:20270301T100000|RRULE:FREQ=MONTHLY;BYMONTHDAY=1,15"]));
    let refusal = twice[0].change(None, Scope::All, &moved("2027-03-02T10:00"), &now()).unwrap_err();
    assert!(refusal.to_string().contains("Say how it should repeat"));
}

#[test]
fn the_rule_can_be_replaced_or_removed() {
    let rule = |rule: &str| Some(Change { rule: Some(rule.parse().ok()), ..Change::default() });
    check(&SWIM, "", Scope::All, rule("every 3 weeks 2 times"), "03-02 16:00..17:00 Swim, 03-23 16:00..17:00 Gala");
    check(
        &SWIM,
        "2027-03-09T16:00",
        Scope::Following,
        rule("fridays 1 times"),
        "03-02 16:00..17:00 Swim, 03-12 16:00..17:00 Swim",
    );
    check(&SWIM, "2027-03-09T16:00", Scope::All, rule(""), "03-09 16:00..17:00 Swim");
}

#[test]
fn a_range_outlives_an_edit_of_its_first_occurrence() {
    let events = [
        "DTSTART:20270301|RRULE:FREQ=WEEKLY;COUNT=3",
        "RECURRENCE-ID;RANGE=THISANDFUTURE:20270308|DTSTART:20270309|SUMMARY:r",
    ];
    check(&events, "2027-03-08", Scope::One, Some(titled("x")), "03-01..03-02, 03-09..03-10 x, 03-16..03-17 r");
    check(&events, "2027-03-08", Scope::One, None, "03-01..03-02, 03-16..03-17 r");
    check(&events, "2027-03-15", Scope::Following, Some(titled("x")), "03-01..03-02, 03-09..03-10 r, 03-16..03-17 x");
}

#[test]
fn an_occurrence_that_does_not_exist_cannot_be_edited() {
    let object = objects(&calendar("", &SWIM)).remove(0);
    for id in ["2027-03-16T16:00", "2027-03-10T16:00", "2027-04-06T16:00"] {
        assert_eq!(object.cancel(id.parse().ok(), Scope::One, &now()), Err(Error::NoSuchOccurrence));
    }
}

#[test]
fn a_new_event_starts_on_its_rule_and_always_has_an_end() {
    let rule = "every other thursday until 2027-04-08".parse().ok();
    let new = NewEvent { rule, ..NewEvent::new("a", "Bins", berlin("2027-03-05T07:00").into()) };
    let object = Object::new_event(&new, &now()).unwrap();
    assert_eq!(object.main().text("DTEND"), "20270311T080000");
    assert_eq!(object.main().text("RRULE"), "FREQ=WEEKLY;INTERVAL=2;UNTIL=20270408T215959Z;BYDAY=TH");
    assert_eq!(
        shown(&[object], &spring()),
        ["03-11 07:00..08:00 Bins", "03-25 07:00..08:00 Bins", "04-08 07:00..08:00 Bins"]
    );
    for end in [berlin("2027-03-05T06:00").into(), date(2027, 3, 6).into()] {
        assert!(Object::new_event(&NewEvent { end: Some(end), ..new.clone() }, &now()).is_err());
    }
}
