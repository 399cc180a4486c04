use butler_fuzz::{Rng, check, damaged, one_of, some_of};
use butler_ical::{Object, Occurrence, Rule, Window, expand, read, zone};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, date};

use crate::fuzz_times::ZONES;

const UNITS: [&str; 7] = ["SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"];
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const PARTS: [(&str, &[&str]); 9] = [
    ("BYMONTH", &["1", "2", "3", "10", "12"]),
    ("BYMONTHDAY", &["1", "15", "29", "31", "-1", "-31"]),
    ("BYDAY", &["MO", "TU", "FR", "SU", "1MO", "-1SU", "5FR", "53TH"]),
    ("BYYEARDAY", &["1", "60", "366", "-1"]),
    ("BYWEEKNO", &["1", "13", "53", "-1"]),
    ("BYHOUR", &["0", "2", "23"]),
    ("BYMINUTE", &["0", "30", "59"]),
    ("BYSECOND", &["0", "59", "60"]),
    ("BYSETPOS", &["1", "2", "-1", "366"]),
];

fn start(rng: &mut Rng) -> DateTime {
    let day = one_of(rng, &[date(2027, 3, 26), date(2027, 10, 29), date(2028, 2, 27), date(2026, 12, 29)]);
    (day + rng.i8(0..5).days()).at(one_of(rng, &[0, 2, 9, 23]), one_of(rng, &[0, 30]), 0, 0)
}

fn stamp(time: DateTime) -> String {
    time.strftime("%Y%m%dT%H%M%S").to_string()
}

fn rule(rng: &mut Rng, start: DateTime, units: &[&str]) -> String {
    let mut text = format!("FREQ={};INTERVAL={}", one_of(rng, units), one_of(rng, &[1, 1, 1, 2, 3, 7, 61]));
    for (name, values) in PARTS.into_iter().filter(|_| rng.u8(..6) == 0).collect::<Vec<_>>() {
        text += &format!(";{name}={}", some_of(rng, values, 3, ","));
    }
    text += &match rng.u8(..5) {
        0 => format!(";COUNT={}", rng.u8(1..50)),
        1 => format!(";UNTIL={}", stamp(start + rng.i32(-2..900).days())),
        2 => format!(";WKST={}", one_of(rng, &WEEKDAYS)),
        _ => String::new(),
    };
    text
}

#[test]
fn a_rules_times_are_ordered_fit_its_parts_and_are_the_same_from_wherever_they_are_asked_for() {
    check(40, |rng| {
        let start = start(rng);
        let text = rule(rng, start, &UNITS);
        let text = if rng.u8(..4) == 0 { damaged(rng, &text) } else { text };
        let Ok(rule) = text.parse::<Rule>() else { return };
        let (text, times) = (rule.to_string(), rule.times(start).take(40).collect::<Vec<_>>());
        let case = format!("{text} from {start} gave {times:?}");
        assert_eq!(text.parse().as_ref(), Ok(&rule));
        assert!(times.is_sorted_by(|a, b| a < b) && times.iter().all(|time| *time >= start), "{case}");
        let part = |name: &str| text.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
        assert!(part("COUNT").is_none_or(|count| times.len() <= count.parse().unwrap()), "{case}");
        for time in &times {
            let allows = |name, values: &[i16]| {
                part(name).is_none_or(|list| list.split(',').any(|value| values.contains(&value.parse().unwrap())))
            };
            let (day, of_year) = (i16::from(time.day()), time.day_of_year());
            let fits = allows("BYMONTH", &[time.month().into()])
                && allows("BYMONTHDAY", &[day, day - i16::from(time.days_in_month()) - 1])
                && allows("BYYEARDAY", &[of_year, of_year - time.days_in_year() - 1])
                && allows("BYHOUR", &[time.hour().into()])
                && allows("BYMINUTE", &[time.minute().into()])
                && allows("BYSECOND", &[time.second().into()])
                && part("BYDAY")
                    .is_none_or(|days| days.contains(WEEKDAYS[time.weekday().to_monday_zero_offset() as usize]))
                && part("UNTIL").is_none_or(|until| stamp(*time) <= format!("{until}T235959"));
            assert!(fits, "{time} does not fit: {case}");
        }
        if let [before @ .., _] = &times[..]
            && let Some(place) = rng.choice(0..before.len())
        {
            let mut later = rule.after(start, times[place]);
            let same = later.by_ref().take(before.len() - place).eq(times[place + 1..].iter().copied());
            assert!(same || later.gave_up(), "after {}: {case}", times[place]);
        }
    });
}

fn calendar(rng: &mut Rng, start: DateTime) -> String {
    let (form, place) = (rng.u8(..4), one_of(rng, &ZONES));
    let spell = |days: i32, hours: i8| match (form, start + days.days().hours(hours)) {
        (0, time) => time.strftime(";VALUE=DATE:%Y%m%d").to_string(),
        (1, time) => format!(":{}Z", stamp(time)),
        (2, time) => format!(":{}", stamp(time)),
        (_, time) => format!(";TZID={place}:{}", stamp(time)),
    };
    let length = if form == 0 { one_of(rng, &["P1D", "P3D"]) } else { one_of(rng, &["PT0S", "PT1H", "PT30H", "P9D"]) };
    let mut event = format!("DTSTART{}|DURATION:{length}|RRULE:{}", spell(0, 0), rule(rng, start, &UNITS[2..]));
    for _ in 0..rng.u8(..3) {
        event += &format!("|{}{}", one_of(rng, &["EXDATE", "RDATE"]), spell(rng.i32(0..15), 0));
    }
    for _ in 0..rng.u8(..3) {
        let (range, id) = (one_of(rng, &["", "", ";RANGE=THISANDFUTURE"]), one_of(rng, &[0, 1, 2, 7, 14]));
        let moved = spell(id + rng.i32(0..4), rng.i8(0..3));
        event += &format!("|END:VEVENT|BEGIN:VEVENT|UID:a|RECURRENCE-ID{range}{}|DTSTART{moved}", spell(id, 0));
    }
    format!("BEGIN:VCALENDAR|BEGIN:VEVENT|UID:a|{event}|END:VEVENT|END:VCALENDAR|").replace('|', "\r\n")
}

#[test]
fn an_agenda_is_ordered_within_its_window_and_the_sum_of_its_halves() {
    check(150, |rng| {
        let start = start(rng);
        let text = calendar(rng, start);
        let text = if rng.bool() { damaged(rng, &text) } else { text };
        let Ok(import) = read(text.as_bytes()) else { return };
        let viewer = zone(one_of(rng, &ZONES)).unwrap();
        let from = start.date() + one_of(rng, &[-3, 0, 1, 5, 360]).days();
        let (middle, to) = (from + rng.i8(1..6).days(), from + rng.i8(6..20).days());
        let case = format!("{from}, {middle}, {to} in {:?} of {text:?}", viewer.iana_name());
        let stored = import.objects.iter().map(|object| Object::parse(&object.to_string()).expect(&case));
        let stored: Vec<_> = stored.collect();
        let span = |found: &Occurrence| (found.start.timestamp(&viewer), found.end.timestamp(&viewer));
        let agenda = |from: Date, to: Date| {
            let window = Window::days(from, to, &viewer).unwrap();
            let agenda = expand(&stored, &window);
            assert!(agenda.occurrences.is_sorted_by_key(|found| span(found).0), "{case}");
            for found in &agenda.occurrences {
                let (start, end) = span(found);
                assert!(start <= end && start < window.to && end >= window.from, "{found:?} in {case}");
                // The store looks only at objects whose span overlaps the window.
                let stored = stored.iter().find(|object| object.uid() == found.uid).unwrap().span().expect(&case);
                assert!(stored.first <= start && stored.last.is_none_or(|last| last >= end), "{found:?} in {case}");
            }
            agenda.problems.is_empty().then_some(agenda.occurrences)
        };
        if let (Some(whole), Some(first), Some(second)) = (agenda(from, to), agenda(from, middle), agenda(middle, to)) {
            let halves = [first, second].concat();
            let odd = whole.iter().chain(&halves).find(|found| !whole.contains(found) || !halves.contains(found));
            assert_eq!(odd, None, "{case}");
        }
    });
}
