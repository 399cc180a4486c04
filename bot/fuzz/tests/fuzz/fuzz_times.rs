use std::fmt::Debug;

use butler_core::Problem;
use butler_fuzz::{Rng, check, damaged, one_of, some_of};
use butler_household::repeat;
use butler_household::when::{self, Moment, Offset};
use jiff::civil::{Date, Time, date};
use jiff::{Timestamp, ToSpan, ZonedDateTime};

/// With a change of half an hour, one at midnight, and offsets of a quarter.
pub const ZONES: [&str; 6] =
    ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu", "UTC"];
#[rustfmt::skip]
const WORDS: [&str; 84] = [
    "at", "on", "the", "of", "in", "for", "from", "to", "and", "a", "an", "half", "past", "quarter", "next", "last", "this",
    "end", "now", "ago", "today", "tomorrow", "tonight", "weekend", "week", "month", "year", "day", "days", "weeks", "months",
    "years", "hours", "minutes", "seconds", "monday", "fri", "sundays", "march", "feb", "morning", "night", "noon", "midnight",
    "am", "pm", "every", "every", "other", "daily", "hourly", "monthly", "weekdays", "until", "starting", "times", "before",
    "after", "-", "0", "1", "2", "12", "29", "31st", "1.5", "9000", "19998", "7000000", "2147483647", "23:59", "0:00", "2h", "29.2.",
    "13/1", "2027-03-28", "2027-10-31T02:30", "9999-12-31T23:59", "9999-12-30T12:00", "-009999-01-02T12:00", "9999-12",
    "FREQ=SECONDLY", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "FREQ=DAILY;COUNT=2",
];

/// Half the time, within a day of a change of the clocks.
fn now(rng: &mut Rng) -> ZonedDateTime {
    let (zone, time) = (jiff::tz::db().get(one_of(rng, &ZONES)).unwrap(), rng.i64(1_790_000_000..2_100_000_000));
    let time = Timestamp::from_second(time).unwrap();
    let change = zone.following(time).next().filter(|_| rng.bool()).map(|change| change.timestamp());
    change.map_or(time, |change| change + rng.i64(-86_400..86_400).seconds()).to_zoned_datetime(zone)
}

fn spell_day(rng: &mut Rng, day: Date, today: Date) -> String {
    let ahead = (day - today).get_days();
    match rng.u8(..4) {
        0 if ahead == 1 => "tomorrow".into(),
        0 => format!("in {ahead} days"),
        1 if ahead < 7 => day.strftime(one_of(rng, &["%A", "on %a", "this %A"])).to_string(),
        1 | 2 => day.strftime(one_of(rng, &["%-d %B", "%b %-d", "%A, %-d %B", "%-d.%-m."])).to_string(),
        _ => day.strftime(one_of(rng, &["%F", "%d.%m.%Y", "%B %-d, %Y", "%a %-d %b %Y"])).to_string(),
    }
}

fn spell_time(rng: &mut Rng, time: Time) -> String {
    time.strftime(one_of(rng, &["at %H:%M", "at %-I:%M %p", "%-I.%M%P", "@ %H:%M", "%H:%M"])).to_string()
}

fn as_typed(rng: &mut Rng, words: &str) -> String {
    match rng.u8(..6) {
        0 => words.to_uppercase(),
        1 => format!(" {} ", words.replace(' ', one_of(rng, &["  ", "\u{A0}", "\u{202F}"]))),
        _ => words.into(),
    }
}

/// A day to come and a time, each with words for it.
fn appointment(rng: &mut Rng, now: &ZonedDateTime) -> ((Date, String), (Time, String)) {
    let most = one_of(rng, &[1, 6, 360]);
    let day = now.date() + rng.i32(1..=most).days();
    let time = Time::new(rng.i8(0..24), rng.i8(0..60), 0, 0).unwrap();
    ((day, spell_day(rng, day, now.date())), (time, spell_time(rng, time)))
}

#[test]
fn a_time_reads_back_however_it_is_spelled() {
    check(2_000, |rng| {
        let now = now(rng);
        let ((day, on), (time, at)) = appointment(rng, &now);
        let words = if rng.bool() { format!("{on} {at}") } else { format!("{at} {on}") };
        let words = as_typed(rng, &words);
        let expected = day.to_datetime(time).to_zoned_datetime(now.time_zone().clone()).unwrap();
        assert_eq!(when::moment(&words, &now).ok(), Some(Moment::At(expected)), "{words:?} at {now}");
        let days = when::period(&as_typed(rng, &format!("today to {on}")), &now).ok();
        assert_eq!(days.map(|days| (days.from, days.until)), Some((now.date(), day + 1.day())), "{on:?} at {now}");
    });
}

#[test]
fn a_repeat_keeps_its_time_and_ends_on_its_last_day_for_reminders_and_events_alike() {
    check(300, |rng| {
        let now = now(rng);
        let ((last, on), (time, at)) = appointment(rng, &now);
        let until = format!("{} {on}", one_of(rng, &["until", "till"]));
        let words = as_typed(rng, &format!("every day {at} {until}"));
        let timing = when::timings(&words, &now, 1).unwrap_or_else(|why| panic!("{words:?} at {now}: {why}")).remove(0);
        let wall = |day: Date| day.to_datetime(time).to_zoned_datetime(now.time_zone().clone()).unwrap();
        let days = now.date().series(1.day()).take_while(|day| *day <= last);
        let expected: Vec<_> = days.map(wall).filter(|time| *time > now).collect();
        let rung = std::iter::successors(Some(timing.next.clone()), |time| timing.after(time.timestamp()));
        assert!(rung.take(400).eq(expected), "{words:?} at {now} gave {timing:?}");
        let words = as_typed(rng, &format!("daily {until}"));
        let rule = repeat::read(&words, &now).unwrap_or_else(|why| panic!("{words:?} at {now}: {why}"));
        assert_eq!(rule.to_string(), last.strftime("FREQ=DAILY;UNTIL=%Y%m%d").to_string(), "{words:?} at {now}");
    });
}

/// Any other error would reach the member as the program's own fault.
#[track_caller]
fn read<T: Debug>(outcome: anyhow::Result<T>, case: &str) -> Option<T> {
    Problem::sift(outcome).unwrap_or_else(|error| panic!("{case}: {error}")).ok()
}

#[test]
fn any_words_give_a_sound_time_or_a_reason() {
    check(2_000, |rng| {
        let now = now(rng);
        let ((_, on), (_, at)) = appointment(rng, &now);
        let lead = one_of(rng, &["", "", "every day ", "every other friday until ", "in ", "2 days before "]);
        let words = match rng.u8(..3) {
            0 => damaged(rng, &format!("{lead}{on} {at}")),
            _ => format!("{lead}{}", some_of(rng, &WORDS, 4, " ")),
        };
        let case = &format!("{words:?} at {now}");
        if let Some(moment) = read(when::moment(&words, &now), case) {
            assert!(!moment.show().plain().is_empty());
            read(Offset::read("2 hours before it").unwrap().from(moment, &now), case);
        }
        if let Some(offset) = Offset::read(&words) {
            read(offset.from(Moment::Day(date(2040, 1, 1)), &now), case);
        }
        if let Some(days) = read(when::period(&words, &now), case) {
            assert!(days.from < days.until, "{case} gave {days:?}");
        }
        if let Some(rule) = read(repeat::read(&words, &now), case) {
            assert!(!repeat::describe(&rule).plain().is_empty());
        }
        when::time_of_day(&words, rng.bool());
        for timing in read(when::timings(&words, &now, 1), case).unwrap_or_default() {
            assert!(timing.next.timestamp() > now.timestamp() - 1.minute(), "{case} gave {timing:?}");
            assert!(timing.after(now.timestamp()).is_none_or(|later| later > timing.next), "{case} gave {timing:?}");
        }
    });
}
