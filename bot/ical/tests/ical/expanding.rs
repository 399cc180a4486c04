//! Which occurrences a calendar has.

use butler_ical::{Object, expand, read};

use crate::{calendar, objects, shown, spring, window};

const WEEKLY: &str = "DTSTART;TZID=Europe/Berlin:20270316T160000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=3";

/// The calendar must show `expected`, and so must its export.
#[track_caller]
fn check(head: &str, events: &[&str], expected: &[&str]) {
    let found = objects(&calendar(head, events));
    assert_eq!(shown(&found, &spring()), expected);
    assert_eq!(shown(&objects(&butler_ical::export("", &found)), &spring()), expected, "after export");
}

#[test]
fn a_series_keeps_its_own_clock_across_a_change() {
    check("", &[WEEKLY], &["03-16 16:00..17:00", "03-23 16:00..17:00", "03-30 16:00..17:00"]);
    let new_york = "DTSTART;TZID=America/New_York:20270309T100000|RRULE:FREQ=WEEKLY;UNTIL=20270316T140000Z";
    check("", &[new_york], &["03-09 16:00..16:00", "03-16 15:00..15:00"]);
}

#[test]
fn a_skipped_time_moves_on_and_a_day_is_not_always_24_hours() {
    let start = "DTSTART;TZID=Europe/Berlin:20270327T";
    check("", &[&format!("{start}023000|RRULE:FREQ=DAILY;COUNT=2")], &["03-27 02:30..02:30", "03-28 03:30..03:30"]);
    check("", &[&format!("{start}120000|DURATION:P1D")], &["03-27 12:00..03-28 12:00"]);
    check("", &[&format!("{start}120000|DURATION:PT24H")], &["03-27 12:00..03-28 13:00"]);
}

#[test]
fn dates_stay_dates_in_every_zone() {
    let birthday = objects(&calendar("X-WR-TIMEZONE:Asia/Tokyo", &["DTSTART;VALUE=DATE:19800305|RRULE:FREQ=YEARLY"]));
    for viewer in ["America/Los_Angeles", "Pacific/Kiritimati", "Pacific/Pago_Pago"] {
        assert_eq!(shown(&birthday, &window(viewer, "2027-03-05", "2027-03-06")), ["03-05..03-06"]);
        assert!(shown(&birthday, &window(viewer, "2027-03-04", "2027-03-05")).is_empty());
        assert!(shown(&birthday, &window(viewer, "2027-03-06", "2027-03-07")).is_empty());
    }
}

#[test]
fn odd_ends_are_made_sense_of() {
    check("", &["DTSTART:20270305|DTEND:20270305"], &["03-05..03-06"]);
    check("", &["DTSTART:20270305T120000|DTEND:20270305T100000"], &["03-05 10:00..12:00"]);
    check("", &["DTSTART:20270220|DTEND:20270302"], &["02-20..03-02"]);
    check("", &["DTSTART:20270220|DTEND:20270301"], &[]);
    check("", &["DTSTART:20270301T000000"], &["03-01 00:00..00:00"]);
}

#[test]
fn dates_are_added_and_removed_however_they_are_spelt() {
    for exdate in
        [":20270323T150000Z", ";VALUE=DATE:20270323", ":20270323T160000", ";TZID=Europe/London:20270323T150000"]
    {
        let event = format!(
            "{WEEKLY}|EXDATE{exdate}|RDATE;VALUE=PERIOD:20270401T080000Z/PT3H,20270330T140000Z/20270330T143000Z"
        );
        check("", &[&event], &["03-16 16:00..17:00", "03-30 16:00..16:30", "04-01 10:00..13:00"]);
    }
    check(
        "",
        &["DTSTART:20270301|RRULE:FREQ=DAILY;COUNT=3|EXDATE:20270301T230000Z"],
        &["03-01..03-02", "03-03..03-04"],
    );
    check("", &[&format!("{WEEKLY}|EXRULE:FREQ=WEEKLY;INTERVAL=2")], &["03-23 16:00..17:00"]);
}

#[test]
fn overrides_move_cancel_and_stand_alone() {
    let moved_in = "RECURRENCE-ID:20260105T090000Z|DTSTART:20270401T090000Z|SUMMARY:late";
    check("", &["DTSTART:20260105T090000Z|RRULE:FREQ=DAILY;COUNT=2", moved_in], &["04-01 11:00..11:00 late"]);
    check("", &[moved_in], &["04-01 11:00..11:00 late"]);
    let moved_out = "RECURRENCE-ID:20270316T150000Z|DTSTART:20280101T090000Z";
    check("", &[WEEKLY, moved_out, "RECURRENCE-ID:20270323T150000Z|STATUS:CANCELLED"], &["03-30 16:00..17:00"]);
    check("", &[&format!("{WEEKLY}|STATUS:CANCELLED")], &[]);
    check("", &["DTSTART:20270302|SEQUENCE:2", "DTSTART:20270301|SEQUENCE:1"], &["03-02..03-03"]);
}

#[test]
fn a_range_governs_what_follows_even_from_outside_the_window() {
    let master = "DTSTART:20270101T090000|RRULE:FREQ=MONTHLY;COUNT=4";
    let range = "RECURRENCE-ID;RANGE=THISANDFUTURE:20270201T090000|DTSTART:20270303T100000|DURATION:PT2H|SUMMARY:new";
    let single = "RECURRENCE-ID:20270301T090000|DTSTART:20270302T080000|SUMMARY:own";
    check(
        "",
        &[master, range, single],
        &["03-02 08:00..08:00 own", "03-03 10:00..12:00 new", "05-01 10:00..12:00 new"],
    );
}

#[test]
fn zones_are_found_by_any_of_their_names() {
    let labels = [
        "Eastern Standard Time",
        "/mozilla.org/20050126_1/America/New_York",
        "\"(UTC-05:00) Eastern Time (US & Canada)\"",
        "GMT-0400",
    ];
    for id in labels {
        check("", &[&format!("DTSTART;TZID={id}:20270401T100000")], &["04-01 16:00..16:00"]);
    }
    let events = ["DTSTART:20270309T150000Z|RRULE:FREQ=WEEKLY;COUNT=2", "UID:b|DTSTART:20270401T100000"];
    check(
        "X-WR-TIMEZONE:America/New_York",
        &events,
        &["03-09 16:00..16:00", "03-16 15:00..15:00", "04-01 16:00..16:00"],
    );
}

fn custom_zone(summer: &str) -> String {
    format!(
        "BEGIN:VTIMEZONE|TZID:Custom|BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:{summer}|TZOFFSETTO:+0000|\
         RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0000|\
         TZOFFSETTO:{summer}|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE"
    )
}

#[test]
fn embedded_zones_follow_their_own_rules_even_when_two_share_a_name() {
    let event = "DTSTART;TZID=Custom:20270313T100000|RRULE:FREQ=DAILY;COUNT=2";
    let both =
        calendar(&custom_zone("+0100"), &[event]) + &calendar(&custom_zone("+0230"), &[&format!("UID:b|{event}")]);
    let expected = ["03-13 11:00..11:00", "03-13 11:00..11:00", "03-14 08:30..08:30", "03-14 10:00..10:00"];
    assert_eq!(shown(&objects(&both), &spring()), expected);
    assert_eq!(shown(&objects(&butler_ical::export("", &objects(&both))), &spring()), expected);
}

#[test]
fn runaway_rules_are_cut_off_and_named() {
    for (rule, message) in [
        ("SECONDLY", "repeats too often"),
        ("SECONDLY;COUNT=2000000000", "repeats too often"),
        ("YEARLY;BYMONTH=2;BYMONTHDAY=30", "never matches"),
        ("SECONDLY;INTERVAL=2;BYSECOND=1", "never matches"),
    ] {
        let import =
            read(calendar("", &[&format!("SUMMARY:Spam|DTSTART:20000101T000000|RRULE:FREQ={rule}")]).as_bytes())
                .unwrap();
        let agenda = expand(&import.objects, &spring());
        let said = import.problems.iter().chain(&agenda.problems).next().unwrap().to_string();
        assert!(said.starts_with("\"Spam\"") && said.contains(message), "{rule}: {said}");
        assert!(agenda.occurrences.len() <= 300);
    }
}

#[test]
fn a_series_that_overlaps_itself_without_end_is_cut_off() {
    let found = objects(&calendar("", &["DTSTART:19000101|DTEND:20270101|RRULE:FREQ=DAILY"]));
    let agenda = expand(&found, &window("UTC", "2027-03-01", "2027-03-02"));
    assert_eq!((agenda.occurrences.len(), agenda.problems.len()), (600, 1));
}

#[test]
fn an_occurrence_carries_its_details() {
    let details = "LOCATION:Pool\\, east|TRANSP:TRANSPARENT|ORGANIZER;CN=\"Lee: coach\":MAILTO:lee@example.org|\
                   ATTENDEE;PARTSTAT=declined;EMAIL=b@example.org:/1/principal|BEGIN:VALARM|TRIGGER;RELATED=END:-PT90M|END:VALARM";
    let object = Object::parse(&calendar("", &[&format!("{WEEKLY}|{details}")])).unwrap();
    let found = object.occurrence(None, &spring().zone).unwrap();
    assert_eq!(
        (found.location.as_str(), found.free, found.alarm, found.repeats()),
        ("Pool, east", true, Some(30), true)
    );
    let organiser = butler_ical::Person::from_property(object.main().get("ORGANIZER").unwrap());
    assert_eq!((organiser.name.as_str(), organiser.email.as_str()), ("Lee: coach", "lee@example.org"));
    assert_eq!((found.guests[0].email.as_str(), found.guests[0].answer.as_str()), ("b@example.org", "DECLINED"));
    assert_eq!(found.start.to_string(), "2027-03-16T16:00:00+01:00");
}
