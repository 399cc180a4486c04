//! The scheduler's logic against an injected clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use butler_core::outbox::{self, Delivery};
use butler_core::{Chat, Kind, Store, Text, gate, pairing};
use jiff::civil::{Date, Weekday, date};
use jiff::tz::{self, TimeZone};
use jiff::{ToSpan, ZonedDateTime};

use super::reminder::{Reminder, instant};
use super::{next_due, ring_due};
use crate::when;

struct House {
    store: Store,
    clock: Arc<AtomicI64>,
    chat: Chat,
    _folder: tempfile::TempDir,
}

fn at(time: &str) -> ZonedDateTime {
    format!("{time}[Europe/Berlin]").parse().unwrap()
}

impl House {
    fn new() -> Self {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(AtomicI64::new(0)));
        let hands = clock.clone();
        let store = Store::open(folder.path(), &[super::feature()]).unwrap();
        let store = store.with_clock(move || instant(hands.load(Relaxed)));
        let chat = store.write(|tx| {
            pairing::appoint_owner(tx, 1)?;
            Chat::at(tx, Chat::butler_named(tx, "butler")?, 1, 0)
        });
        Self { chat: chat.unwrap(), store, clock, _folder: folder }
    }

    fn set(&self, text: &str, words: &str, now: &ZonedDateTime, nag: bool) {
        for timing in when::timings(words, now, 1).unwrap() {
            let text = Text::line(Kind::Household, text);
            let reminder = Reminder { text, setter: 1, origin: self.chat.id, to: 1, whom: None, timing, nag };
            self.store.write(|tx| gate::upkeep(tx, |permit| reminder.insert(permit))).unwrap();
        }
    }

    /// Wakes at `second`, and returns what a working channel then shows.
    fn wake(&self, second: i64, channel_works: bool) -> Vec<String> {
        self.clock.store(second, Relaxed);
        let work = |tx: &butler_core::Tx| {
            let mut shown = Vec::new();
            loop {
                gate::upkeep(tx, |permit| ring_due(permit, at("2027-01-01").time_zone()))?;
                while let Some(delivery) = Delivery::next(tx, self.chat)?.filter(|_| channel_works) {
                    shown.push(delivery.post.body.plain().as_str().to_owned());
                    delivery.finish(tx, None)?;
                }
                if next_due(tx)?.is_none_or(|next| next > tx.now()) {
                    return Ok(shown);
                }
            }
        };
        self.store.write(work).unwrap()
    }

    fn wake_at(&self, time: &str, channel_works: bool) -> Vec<String> {
        self.wake(at(time).timestamp().as_second(), channel_works)
    }
}

#[test]
fn times_are_read_as_people_say_them_and_doubt_is_a_question() {
    for (words, expected) in [
        ("in three minutes", "03-24 14:23"),
        ("tomorrow", "03-25 09:00"),
        ("every other thursday at 7pm", "03-25 19:00 04-08 19:00"),
        ("last day of the month", "03-31 09:00 04-30 09:00"),
        ("every morning at 7", "03-25 07:00 03-26 07:00"),
        ("daily at 8am and 8pm", "03-25 08:00 03-26 08:00 03-24 20:00 03-25 20:00"),
        ("every night at 10:30", "03-24 22:30 03-25 22:30"),
        ("every morning at 7 and evening at 8", "03-25 07:00 03-26 07:00 03-24 20:00 03-25 20:00"),
        ("every morning and evening at 7", "03-25 07:00 03-26 07:00 03-24 19:00 03-25 19:00"),
        ("every morning and evening", "03-25 09:00 03-26 09:00 03-24 19:00 03-25 19:00"),
        ("every day at midnight", "03-25 00:00 03-26 00:00"),
        ("every friday night at 1", "the day after"),
        ("2h", "a time of day or a length"),
        ("every 8 hours", "03-24 22:20 03-25 06:20"),
        ("mondays 18:30 starting 1 april", "04-05 18:30 04-12 18:30"),
        ("every day at noon until tomorrow", "03-25 12:00"),
        ("on the 15th of every month", "04-15 09:00 05-15 09:00"),
        ("FREQ=WEEKLY;BYDAY=FR at 5pm", "03-26 17:00 04-02 17:00"),
        ("2027-10-31T02:30+01:00", "10-31 02:30"),
        ("2023-03-14T15:00", "is in the past"),
        ("tomorrow at 8", "morning or evening"),
        ("every day at 8", "morning or evening"),
        ("friday 9:00", "03-26 09:00"),
        ("tomorrow at 7:30", "03-25 07:30"),
        ("friday 6:30", "morning or evening"),
        ("at 7:30", "morning or evening"),
        ("at 10:30", "morning or evening"),
        ("at 07:30", "03-25 07:30"),
        ("daily at 8:00 and 20:00", "03-25 08:00 03-26 08:00 03-24 20:00 03-25 20:00"),
        ("every week at 10am", "03-31 10:00 04-07 10:00"),
        ("monthly starting today", "04-24 09:00 05-24 09:00"),
        ("sunday 2:30am", "clocks go forward"),
        ("2027-10-31T02:30", "comes twice"),
        ("every second", "too often"),
        ("in march", "cannot be read"),
    ] {
        match when::timings(words, &at("2027-03-24T14:20"), 1) {
            Err(question) => assert!(question.to_string().contains(expected), "{words}: {question}"),
            Ok(timings) => {
                let times = timings.iter().flat_map(|timing| [Some(timing.next.clone()), timing.after(instant(0))]);
                let times: Vec<_> = times.flatten().map(|time| time.strftime("%m-%d %R").to_string()).collect();
                assert_eq!(times.join(" "), expected, "{words}");
            }
        }
    }
}

#[test]
fn while_delivery_fails_repeats_merge_and_the_message_waits_and_says_it_is_late() {
    let house = House::new();
    house.set("Drink", "every hour", &at("2027-03-24T08:00"), false);
    for hour in ["09", "10", "11"] {
        house.wake_at(&format!("2027-03-24T{hour}:00"), false);
    }
    assert_eq!(house.store.read(outbox::waiting_chats).unwrap(), [house.chat]);
    assert_eq!(
        house.wake_at("2027-03-24T11:30", true),
        ["⏰ Drink\nLate: this was due Wednesday 24 March 2027, 09:00."]
    );
    assert_eq!(house.wake_at("2027-03-24T12:00", true), ["⏰ Drink"]);
}

#[test]
fn nagging_rests_in_quiet_hours() {
    let house = House::new();
    house.set("Bins", "9pm", &at("2027-03-24T08:00"), true);
    let times = ["24T21:00", "24T21:29", "24T21:30", "24T22:00", "25T03:00", "25T07:00"];
    assert_eq!(times.map(|time| house.wake_at(&format!("2027-03-{time}"), true).len()), [1, 0, 1, 0, 0, 1]);
}

/// The expected times come from asking of each day whether it fits, with no rule engine.
#[test]
fn in_a_year_of_200_schedules_with_downtime_none_is_lost_doubled_or_early() {
    type Fits = fn(Date) -> bool;
    let rules: [(&str, Fits); 5] = [
        ("every sunday", |day| day.weekday() == Weekday::Sunday),
        ("every other thursday", |day| (day - date(2027, 1, 7)).get_days() % 14 == 0),
        ("last day of the month", |day| day == day.last_of_month()),
        ("first monday of the month", |day| day.weekday() == Weekday::Monday && day.day() <= 7),
        ("every weekend", |day| day.weekday().to_monday_one_offset() > 5),
    ];
    let zones = ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kolkata"];
    let times = [(0, 0), (1, 30), (2, 0), (2, 15), (2, 30), (9, 0), (19, 45), (23, 30)];
    let (house, mut seed, mut outages) = (House::new(), 7_u64, Vec::new());
    let mut random = |most: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((seed >> 33) % most) as i64
    };
    let (start, end) = (at("2027-01-01").timestamp().as_second(), at("2028-01-01").timestamp().as_second());
    let mut up = start;
    while up < end {
        let down = up + random(20 * 86_400);
        up = down + random(3 * 86_400);
        outages.push(down..up);
    }
    let awake =
        |second: i64| outages.iter().find(|outage| outage.contains(&second)).map_or(second, |outage| outage.end);
    let mut expected = std::collections::BTreeMap::new();
    for number in 0..200 {
        let ((rule, fits), (hour, minute)) = (rules[number % 5], times[number / 25]);
        let zone: TimeZone = tz::db().get(zones[number / 5 % 5]).unwrap();
        let now = date(2027, 1, 1).at(12, 0, 0, 0).to_zoned_datetime(zone.clone()).unwrap();
        house.set(&number.to_string(), &format!("{rule} at {hour:02}:{minute:02}"), &now, false);
        for day in date(2027, 1, 2).series(1.day()).take(370).filter(|day| fits(*day)) {
            let due = zone.to_timestamp(day.at(hour, minute, 0, 0)).unwrap().as_second();
            expected.entry((awake(due), format!("⏰ {number}"))).or_insert(awake(due) - due >= 60);
        }
    }
    expected.retain(|(second, _), _| *second < end);
    let mut sent = Vec::new();
    while let Some(now) =
        house.store.read(next_due).unwrap().map(|next| awake(next.as_second())).filter(|now| *now < end)
    {
        assert!(awake(now - 1) == now || house.wake(now - 1, true).is_empty(), "early");
        let shown = house.wake(now, true).into_iter();
        sent.extend(shown.map(|text| ((now, text.lines().next().unwrap().to_owned()), text.contains("Late"))));
    }
    sent.sort();
    assert!(sent.len() > 7_000 && sent.iter().any(|(_, late)| *late), "{}", sent.len());
    assert!(sent == expected.into_iter().collect::<Vec<_>>());
}
