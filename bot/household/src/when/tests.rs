use super::*;

/// A Wednesday afternoon.
fn now() -> ZonedDateTime {
    "2027-03-24T14:20:00+01:00[Europe/Berlin]".parse().unwrap()
}

fn check(cases: &[(&str, &str)]) {
    for (words, expected) in cases {
        let found = match moment(words, &now()).and_then(|moment| ahead(moment, &now())) {
            Ok(Moment::At(time)) => time.strftime("%F %R%z").to_string(),
            Ok(Moment::Day(date)) => date.to_string(),
            Err(error) => format!("error: {}", error.downcast::<Problem>().unwrap()),
        };
        let matches = if found.starts_with("error") { found.contains(expected) } else { found == *expected };
        assert!(matches, "{words:?} gave {found}, not {expected}");
    }
}

#[test]
fn weekdays_mean_the_next_one() {
    check(&[
        ("Friday at 3", "2027-03-26 15:00+0100"),
        ("tuesday 15:00", "2027-03-30 15:00+0200"),
        ("on Thurs. at 9", "2027-03-25 09:00+0100"),
        ("wednesday 4pm", "2027-03-24 16:00+0100"),
        ("wednesday 9am", "2027-03-31 09:00+0200"),
        ("wednesday", "2027-03-24"),
        ("next friday", "2027-04-02"),
        ("friday next week at noon", "2027-04-02 12:00+0200"),
        ("this weekend", "2027-03-27"),
    ]);
}

#[test]
fn times_of_day_are_read_as_people_say_them() {
    check(&[
        ("tomorrow 9am", "2027-03-25 09:00+0100"),
        ("tomorrow 12 a.m.", "2027-03-25 00:00+0100"),
        ("tomorrow 12pm", "2027-03-25 12:00+0100"),
        ("3.30pm tomorrow", "2027-03-25 15:30+0100"),
        ("tomorrow 03:30", "2027-03-25 03:30+0100"),
        ("tomorrow at half past three", "2027-03-25 15:30+0100"),
        ("tomorrow quarter to 1", "2027-03-25 12:45+0100"),
        ("tomorrow at 7 in the evening", "2027-03-25 19:00+0100"),
        ("tomorrow morning", "2027-03-25 09:00+0100"),
        ("tonight at 9", "2027-03-24 21:00+0100"),
        ("tonight at 10:30", "2027-03-24 22:30+0100"),
        ("tonight at 12:30", "2027-03-25 00:30+0100"),
        ("tomorrow at 11:15 in the evening", "2027-03-25 23:15+0100"),
        ("tomorrow morning at 10:30", "2027-03-25 10:30+0100"),
        ("tomorrow 10:30", "2027-03-25 10:30+0100"),
        ("at 8", "2027-03-24 20:00+0100"),
        ("08:00", "2027-03-25 08:00+0100"),
        ("4 o'clock", "2027-03-24 16:00+0100"),
        ("midnight", "2027-03-25 00:00+0100"),
    ]);
}

#[test]
fn distances_count_from_now() {
    check(&[
        ("in 20 minutes", "2027-03-24 14:40+0100"),
        ("in about 5 minutes", "2027-03-24 14:25+0100"),
        ("in three minutes", "2027-03-24 14:23+0100"),
        ("in an hour and a half", "2027-03-24 15:50+0100"),
        ("in half an hour", "2027-03-24 14:50+0100"),
        ("in 1h30m", "2027-03-24 15:50+0100"),
        ("in 1.5 hours", "2027-03-24 15:50+0100"),
        ("two weeks from now at 9am", "2027-04-07 09:00+0200"),
        ("in 3 days", "2027-03-27"),
    ]);
}

#[test]
fn a_time_to_send_at_keeps_its_seconds() {
    for (words, expected) in [
        ("in 2 seconds", "14:20:02"),
        ("in 2s", "14:20:02"),
        ("in 1 minute", "14:21:00"),
        ("in a minute", "14:21:00"),
        ("90 seconds", "14:21:30"),
        ("20 minutes", "14:40:00"),
        ("2027-03-24T14:21", "14:21:00"),
        ("2027-03-24T14:20:05", "14:20:05"),
        ("2027-03-24 14:20:05", "14:20:05"),
        ("2027-03-24 14:20:05.250000", "14:20:05"),
        ("2027-03-24T13:20:05Z", "14:20:05"),
        ("2027-03-24T10:00[America/New_York]", "15:00:00"),
        ("today 14:20:05", "14:20:05"),
    ] {
        let found = timings(words, &now(), 1).unwrap_or_else(|error| panic!("{words}: {error}"));
        assert_eq!(found[0].next.strftime("%F %T").to_string(), format!("2027-03-24 {expected}"), "{words}");
    }
}

#[test]
fn dates_in_any_usual_spelling() {
    check(&[
        ("2027-04-05", "2027-04-05"),
        ("2027-04-05T03:00", "2027-04-05 03:00+0200"),
        ("2027-04-05 15:00:00", "2027-04-05 15:00+0200"),
        ("2027-04-05T13:00:00Z", "2027-04-05 15:00+0200"),
        ("Monday, April 5th, 2027 at 3 PM", "2027-04-05 15:00+0200"),
        ("5th of April", "2027-04-05"),
        ("5 Jan", "2028-01-05"),
        ("5.4.2027 15.30", "2027-04-05 15:30+0200"),
        ("25/12", "2027-12-25"),
        ("the 31st", "2027-03-31"),
        ("29 february", "2028-02-29"),
        ("2027-03-28 02:30", "2027-03-28 03:30+0200"),
    ]);
}

#[test]
fn what_is_past_or_unclear_is_refused_with_the_reason() {
    check(&[
        ("2023-03-14T15:00", "Tuesday 14 March 2023, 15:00 is in the past"),
        ("today 9am", "is in the past"),
        ("this morning", "is in the past"),
        ("this afternoon at 2", "is in the past"),
        ("4/5/2027", "day first or month first"),
        ("friday 5 april", "does not match Monday 5 April 2027"),
        ("in 20", "has no unit"),
        ("30 february", "no such date"),
        ("tomorrow 25:00", "cannot be read"),
        ("tuesday or wednesday", "cannot be read"),
        ("tomorrow 3pm 4pm", "cannot be read"),
        ("in 99999999999 years", "cannot be read"),
        ("", "cannot be read"),
        ("星期二", "cannot be read"),
    ]);
}

#[test]
fn periods() {
    for (words, from, until) in [
        ("today", "2027-03-24", "2027-03-25"),
        ("this morning", "2027-03-24", "2027-03-25"),
        ("wednesday", "2027-03-24", "2027-03-25"),
        ("this week", "2027-03-24", "2027-03-29"),
        ("next week", "2027-03-29", "2027-04-05"),
        ("the weekend", "2027-03-27", "2027-03-29"),
        ("next 10 days", "2027-03-24", "2027-04-03"),
        ("in 3 days", "2027-03-24", "2027-03-28"),
        ("today\u{A0}to\u{202F}friday", "2027-03-24", "2027-03-27"),
        ("in February", "2028-02-01", "2028-03-01"),
        ("2027-04", "2027-04-01", "2027-05-01"),
        ("monday to thursday", "2027-03-29", "2027-04-02"),
        ("11 to 13 April", "2027-04-11", "2027-04-14"),
        ("11-13 April", "2027-04-11", "2027-04-14"),
        ("April 11th - 13th", "2027-04-11", "2027-04-14"),
        ("1 to 31 March", "2027-03-01", "2027-04-01"),
        ("february to april", "2027-02-01", "2027-05-01"),
        ("28 April to 2 May", "2027-04-28", "2027-05-03"),
        ("today and tomorrow", "2027-03-24", "2027-03-26"),
        ("2027-01-05/2027-01-09", "2027-01-05", "2027-01-10"),
    ] {
        let found = period(words, &now()).unwrap();
        assert_eq!((found.from.to_string(), found.until.to_string()), (from.into(), until.into()), "{words}");
    }
}

#[test]
fn until_means_the_same_last_day_for_a_reminder_and_for_an_event() {
    for (ending, last) in [
        ("until june", "20270630"),
        ("till 5 april", "20270405"),
        ("until the end of the month", "20270331"),
        ("until the end of the year", "20271231"),
        ("until next week", "20270404"),
        ("until friday 5pm", "20270326"),
    ] {
        let reminder = timings(&format!("daily at noon {ending}"), &now(), 1).unwrap().remove(0).series.unwrap().rule;
        for rule in [reminder, crate::repeat::read(&format!("daily {ending}"), &now()).unwrap()] {
            assert!(rule.to_string().contains(&format!("UNTIL={last}")), "{ending} gave {rule}");
        }
    }
}
