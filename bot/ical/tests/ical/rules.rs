//! Repeat rules, typed and spelt out.

use butler_ical::Rule;
use jiff::civil::{DateTime, date};

#[test]
fn english_becomes_a_rule() {
    for (typed, rrule) in [
        ("Daily", "DAILY"),
        ("weekdays", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("mon-fri", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("weekends", "WEEKLY;BYDAY=SA,SU"),
        ("every other thursday", "WEEKLY;INTERVAL=2;BYDAY=TH"),
        ("fortnightly on tues, thurs", "WEEKLY;INTERVAL=2;BYDAY=TU,TH"),
        ("every 3 months", "MONTHLY;INTERVAL=3"),
        ("every second day", "DAILY;INTERVAL=2"),
        ("every third month", "MONTHLY;INTERVAL=3"),
        ("every two hours", "HOURLY;INTERVAL=2"),
        ("once a month", "MONTHLY"),
        ("last day of the month", "MONTHLY;BYMONTHDAY=-1"),
        ("on the 2nd of every month", "MONTHLY;BYMONTHDAY=2"),
        ("monthly on the 1st and 15th", "MONTHLY;BYMONTHDAY=1,15"),
        ("first monday of the month", "MONTHLY;BYDAY=1MO"),
        ("first and third friday", "MONTHLY;BYDAY=1FR,3FR"),
        ("last working day of the month", "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"),
        ("every 3 march", "YEARLY;BYMONTH=3;BYMONTHDAY=3"),
        ("second sunday in may", "YEARLY;BYMONTH=5;BYDAY=2SU"),
        ("weekly 10 times", "WEEKLY;COUNT=10"),
        ("daily until 3 May 2027", "DAILY;UNTIL=20270503"),
        ("mondays and thursdays until 2027-06-30", "WEEKLY;UNTIL=20270630;BYDAY=MO,TH"),
    ] {
        let rule: Rule = typed.parse().expect(typed);
        assert_eq!(rule.to_string(), format!("FREQ={rrule}"), "{typed}");
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

#[test]
fn unclear_words_are_refused() {
    let unclear = [
        "",
        "sometimes",
        "twice a week",
        "3 times a day",
        "2 days a week",
        "every 0 days",
        "monthly on monday",
        "daily until june",
        "daily except sunday",
        "every second tuesday",
        "BYDAY=MO",
    ];
    for typed in unclear {
        assert!(typed.parse::<Rule>().is_err(), "{typed}");
    }
}

#[track_caller]
fn check(rule: &str, start: &str, expected: &str) {
    let start: DateTime = start.parse().expect("a time");
    let rule = rule.parse::<Rule>().expect("a rule").for_start(start.date());
    let say = |time: DateTime| time.to_string().replace("T00:00:00", "");
    assert_eq!(rule.times(start).take(3).map(say).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn every_part_of_a_rule_counts() {
    check("FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO", "2024-06-01", "2024-12-30 2025-12-29 2027-01-04");
    check("FREQ=YEARLY;BYYEARDAY=-1,60", "2027-06-01", "2027-12-31 2028-02-29 2028-12-31");
    check("FREQ=YEARLY;BYDAY=20MO;COUNT=1", "2027-01-01", "2027-05-17");
    check("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "2027-01-01", "2027-08-13 2028-10-13 2029-04-13");
    check("FREQ=MONTHLY;BYMONTHDAY=31", "2027-01-31", "2027-01-31 2027-03-31 2027-05-31");
    check("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=MO", "2027-01-05", "2027-01-05 2027-01-10 2027-01-19");
    check("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU", "2027-01-05", "2027-01-05 2027-01-17 2027-01-19");
    check("FREQ=HOURLY;INTERVAL=9;BYHOUR=0,3", "2027-01-01", "2027-01-01 2027-01-02T03:00:00 2027-01-04");
    check("FREQ=YEARLY", "9998-01-01", "9998-01-01 9999-01-01");
}

#[test]
fn a_typed_rule_does_not_skip_short_months() {
    check("monthly", "2027-01-31", "2027-01-31 2027-02-28 2027-03-31");
    check("monthly on the 30th", "2027-01-01", "2027-01-30 2027-02-28 2027-03-30");
    check("yearly", "2028-02-29", "2028-02-29 2029-02-28 2030-02-28");
}

#[test]
fn jumping_ahead_gives_the_same_as_walking() {
    let start = date(2001, 1, 3).at(9, 30, 0, 0);
    for rule in [
        "WEEKLY;INTERVAL=3;BYDAY=MO,FR;COUNT=90",
        "DAILY;INTERVAL=5;COUNT=90",
        "MONTHLY;BYDAY=1MO;COUNT=90",
        "MONTHLY;BYMONTHDAY=31;COUNT=90",
        "MONTHLY;INTERVAL=7;BYDAY=-1SU",
        "MINUTELY;INTERVAL=777;COUNT=90",
    ] {
        let rule: Rule = format!("FREQ={rule}").parse().unwrap();
        let walked: Vec<_> = rule.times(start).take(100).collect();
        for (index, &moment) in walked.iter().enumerate().take(99) {
            assert_eq!(rule.after(start, moment).next(), walked.get(index + 1).copied(), "{rule}");
        }
    }
}
