//! Files as people save them, and text that must stay text.

use butler_ical::{Error, MAX_BYTES, NewEvent, Object, Person, read, zone};
use jiff::civil::date;

use crate::{berlin, calendar, now, objects, shown, spring, window};

fn party() -> String {
    calendar("", &["DTSTART;VALUE=DATE:20270305|SUMMARY:Grüße für Jürgen"])
}

#[test]
fn every_way_of_saving_gives_the_same_events() {
    let text = party();
    let inside_a_letter = text.find('ü').unwrap() + 1;
    let (head, tail) = text.as_bytes().split_at(inside_a_letter);
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 11] = [
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
        text.replace("\r\n", "\n").into(),
        text.replace("\r\n", "\r").into(),
        text.replace("\r\n", " \r\r\n\n").into(),
        text.replace("BEGIN:VEVENT", "begin:vevent").replace("DTSTART;VALUE", "dtstart;value").into(),
        [head, b"\r\n\t", tail].concat(),
        format!("\n  {}", text.trim_end()).into(),
        format!("{}\u{feff}{text}", calendar("", &[]).trim_end()).into(),
    ];
    for (way, bytes) in saved.iter().enumerate() {
        let import = read(bytes).unwrap();
        assert_eq!(shown(&import.objects, &spring()), ["03-05..03-06 Grüße für Jürgen"], "way {way}");
        assert_eq!(import.problems, []);
    }
}

#[test]
fn what_is_no_whole_calendar_is_refused() {
    assert_eq!(read(b"<html>Sign in</html>").unwrap_err(), Error::NotACalendar);
    assert_eq!(read(b"").unwrap_err(), Error::NotACalendar);
    assert_eq!(read(&vec![b' '; MAX_BYTES + 1]).unwrap_err(), Error::TooLarge);
    let text = party();
    for end in "BEGIN:VCALENDAR".len()..text.trim_end().len() {
        assert_eq!(read(&text.as_bytes()[..end]).unwrap_err(), Error::CutShort);
    }
}

#[test]
fn a_broken_event_is_named_and_the_rest_loads() {
    for (lines, why) in [
        ("DTSTART:20270230", "\"20270230\" is not a date or time"),
        ("LOCATION:Home", "it has no start (DTSTART)"),
        ("DTSTART:20270301|RRULE:FREQ=WEEKLY;BYDAY=XX", "\"BYDAY=XX\" in the repeat rule is not valid"),
        ("DTSTART:20270301|DURATION:P1M", "\"P1M\" is not a duration"),
        ("DTSTART:20270301|RRULE FREQ=DAILY", "the line \"RRULE FREQ=DAILY\" cannot be read"),
        ("DTSTART:20270301|BEGIN:VALARM", "its END:VALARM line is missing"),
    ] {
        let import =
            read(calendar("", &[&format!("UID:b|SUMMARY:Bad|{lines}"), "DTSTART:20270305"]).as_bytes()).unwrap();
        assert_eq!(import.problems[0].to_string(), format!("\"Bad\" was skipped: {why}"));
        assert_eq!(shown(&import.objects, &spring()), ["03-05..03-06"]);
    }
    let text = calendar("", &["UID:b|SUMMARY:Bad|DTSTART:20270301", "DTSTART:20270305"]);
    for lost in ["BEGIN:VEVENT", "END:VEVENT"] {
        let import = read(text.replacen(lost, "", 1).as_bytes()).unwrap();
        assert_eq!(import.problems[0].to_string(), format!("\"Bad\" was skipped: its {lost} line is missing"));
        assert_eq!(import.objects.len(), 1);
    }
}

#[test]
fn notes_with_bare_line_breaks_are_kept_whole() {
    let found = objects(&calendar("", &["DESCRIPTION:Bring|a hat|and gloves|DTSTART:20270305"]));
    assert_eq!(found[0].main().text("DESCRIPTION"), "Bring\na hat\nand gloves");
}

#[test]
fn events_with_no_uid_stay_apart_and_keep_their_identity() {
    let feed =
        |stamp: &str| calendar("", &[&format!("DTSTAMP:{stamp}|DTSTART:20270305") as &str; 2]).replace("UID:a", "");
    let uids = |stamp| objects(&feed(stamp)).iter().map(Object::uid).collect::<Vec<_>>();
    assert_eq!(uids("20270101T000000Z").len(), 2);
    assert_eq!(uids("20270101T000000Z"), uids("20270102T000000Z"));
}

#[test]
fn an_object_is_written_back_as_it_was_read() {
    let text = calendar("X-ODD;A=\"b;c\";d=e,f:g\\;", &["DTSTART:20270305|BEGIN:X-PART|X-Y:|END:X-PART"]);
    let text = text.replace("UID:a\r\n", "");
    assert_eq!(Object::parse(&text).unwrap().to_string(), text);
}

#[test]
fn typed_text_stays_text() {
    let words = format!("a;b,c\\n:\"d\"^n\nEND:VEVENT\nATTENDEE:mailto:x@example.org {}", "🎂é".repeat(40));
    let guest = Person { name: words.clone(), ..Person::new("gran@example.org") };
    let new =
        NewEvent { notes: words.replace('\n', "\r"), guests: vec![guest], ..NewEvent::new("a", &words, now().into()) };
    let text = Object::new_event(&new, &now()).unwrap().to_string();
    assert!(text.split("\r\n").all(|line| line.len() <= 75));
    let found = objects(&text)[0].occurrence(None, &spring().zone).unwrap();
    assert_eq!((&found.title, &found.notes, &found.guests[0].name, found.guests.len()), (&words, &words, &words, 1));
    let smuggled = NewEvent { guests: vec![Person::new("a@example.org,b@example.org")], ..new };
    assert!(Object::new_event(&smuggled, &now()).is_err());
}

#[test]
fn a_written_zone_is_defined_and_its_rules_match_the_database() {
    let zones = [
        "Europe/Berlin",
        "Europe/Dublin",
        "America/Vancouver",
        "America/Santiago",
        "Asia/Jerusalem",
        "Asia/Kolkata",
        "Africa/Cairo",
        "Africa/Casablanca",
        "Australia/Lord_Howe",
    ];
    for name in zones {
        let start = date(2024, 1, 1).at(12, 0, 0, 0).to_zoned_datetime(zone(name).unwrap()).unwrap();
        let new = NewEvent { rule: "daily".parse().ok(), ..NewEvent::new("a", "", start.into()) };
        let text = Object::new_event(&new, &berlin("2024-01-01")).unwrap().to_string();
        let years = window("UTC", "2024-01-01", "2036-01-01");
        assert!(shown(&objects(&text.replace(name, "Unheard of")), &years) == shown(&objects(&text), &years), "{name}");
    }
}
