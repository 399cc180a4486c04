//! A household's past, written through the real gate and tools, a day to a transaction.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::{Result, ensure};
use butler_core::audit::Event;
use butler_core::conversation::{Call, Entry, State, Step, Turn};
use butler_core::gate::{Called, upkeep};
use butler_core::outbox::{self, Delivery};
use butler_core::{Chat, Gate, Kind, Member, Post, Rich, Store, Text, Tx};
use butler_household::{calendar, files, lists, memory, reminders, tasks};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::home::OWNER;
use crate::words::Words;

pub const FAMILY: [(i64, &str); 6] = [(OWNER, "Ann"), (2, "Ben"), (3, "Cleo"), (4, "Dov"), (5, "Eve"), (6, "Tom")];
pub const ZONE: &str = "Europe/Berlin";
const MESSAGES_A_YEAR: i64 = 50_000;
const MODEL: &str = "openai:scripted";

pub fn today() -> Date {
    Timestamp::now().in_tz(ZONE).unwrap().date()
}

/// Nothing but the dentist takes up time on it, so that its free time is known.
pub fn dentist_day() -> Date {
    today() + 2.days()
}

struct Scribe {
    gate: Gate,
    words: Words,
    /// The last id that Telegram gave a message.
    message: i64,
}

/// Fills the empty database in `home`. Whatever the benchmark looks for is from the first day.
pub fn write(home: &Path, years: i64) -> Result<()> {
    let (now, clock) = (Timestamp::now().as_second(), Arc::new(AtomicI64::new(0)));
    let read = clock.clone();
    let store = Store::open(home, &[])?.with_clock(move || Timestamp::constant(read.load(Ordering::Relaxed), 0));
    let features =
        [calendar::feature, tasks::feature, lists::feature, reminders::feature, files::feature, memory::feature];
    let gate = Gate::new(features.map(|feature| feature()).into(), TimeZone::get(ZONE)?);
    let mut scribe = Scribe { gate, words: Words::new(), message: 1 << 30 };
    fs::create_dir_all(home.join("files/scans"))?;
    for day in 0..=365 * years {
        clock.store(now - (365 * years - day) * 24 * 3600, Ordering::Relaxed);
        store.write(|tx| if day == 0 { scribe.first_day(tx) } else { scribe.day(tx, day) })?;
    }
    Ok(())
}

impl Scribe {
    fn first_day(&mut self, tx: &Tx) -> Result<()> {
        for (id, name) in FAMILY {
            let sql = "INSERT INTO members (id, name, role, joined, language) VALUES (?1, ?2, 'owner', ?1, 'en')";
            upkeep(tx, |permit| permit.execute(sql, (id, name)))?;
            self.exchange(tx, id, "The boiler man for the house is called Quentin", None)?;
        }
        let planted = [
            ("remember", json!({"fact": "Tom is allergic to walnuts", "shared": true})),
            ("calendar_add", json!({"title": "Dentist", "start": format!("{}T15:00", dentist_day())})),
            ("file_write", json!({"path": "house/boiler.txt", "text": "The boiler's warranty runs until 2034."})),
        ];
        planted.into_iter().try_for_each(|call| self.exchange(tx, OWNER, "Keep this", Some(call)))
    }

    fn day(&mut self, tx: &Tx, day: i64) -> Result<()> {
        upkeep(tx, |permit| {
            permit.execute("UPDATE tasks SET done = 1 WHERE done = 0", ())?;
            permit.execute("DELETE FROM list_items", ())?;
            reminders::ring_due(permit, self.gate.zone())
        })?;
        for number in (day - 1) * MESSAGES_A_YEAR / 365..day * MESSAGES_A_YEAR / 365 {
            let (member, name) = self.words.chance.choice(FAMILY).unwrap();
            let date = self.gate.zone().to_datetime(tx.now()).date() + self.words.chance.i32(1..30).days();
            let (said, words) = (self.words.some(6), &mut self.words);
            let call = match (number % 500, number % 50) {
                (5, _) => Some(("file_write", json!({"path": format!("{name}/{number}.txt"), "text": words.letter()}))),
                (6, _) => {
                    fs::write(tx.home().join(format!("files/scans/{number}.txt")), words.letter()).map(|()| None)?
                }
                (_, 0 | 25) => Some(("calendar_add", event(words, number / 25, date, name))),
                (_, 1) => {
                    Some(("remember", json!({"fact": format!("{name} {}", words.some(6)), "shared": number % 150 > 1})))
                }
                (_, 2) => Some(("task_add", json!({"title": words.some(3), "due": date.to_string()}))),
                (_, 3) => Some(("remind", json!({"text": words.some(3), "when": format!("{date}T09:00")}))),
                (_, 7) => Some(("calendar_list", json!({"when": "tomorrow"}))),
                (_, 10..15) => Some(("list_add", json!({"list": "shopping", "items": [format!("item {number}")]}))),
                _ => None,
            };
            self.exchange(tx, member, &said, call)?;
        }
        Ok(())
    }

    /// A message, the model's call, an approval of its card, the reply, and a tap on something else.
    fn exchange(&mut self, tx: &Tx, id: i64, said: &str, call: Option<(&str, Value)>) -> Result<()> {
        let (member, chat) = (Member::find(tx, id)?.unwrap(), Chat::at(tx, Chat::butler_named(tx, "butler")?, id, 0)?);
        let mut turn = Turn::begin(tx, chat, Some(id), tx.now(), State::Open)?;
        turn.add(tx, Entry::Note(format!("It is {}, and {} is writing.", tx.now(), member.name.as_str())))?;
        self.message += 1;
        turn.hear(tx, Entry::Words(Text::new(Kind::Member, said)), Some(self.message))?;
        let is_refused = call.is_none() && self.words.chance.u32(..500) == 0;
        if let Some((tool, arguments)) = call {
            let calls = vec![Call { id: "call_1".into(), tool: tool.into(), arguments }];
            turn.add(tx, Entry::Step(Step { calls, ..Step::default() }))?;
            self.gate.judge(tx, &mut turn, &member, &[tool.into()], Called::default())?;
            let has_failed =
                |entry: &Entry| matches!(entry, Entry::Result { block, .. } if block.as_str().starts_with("Not done."));
            ensure!(!turn.entries.iter().any(|(_, entry)| has_failed(entry)), "{turn:?}");
        }
        let answer = Text::new(Kind::Household, &self.words.some(10));
        turn.add(tx, Entry::Step(Step { text: answer.as_str().into(), ..Step::default() }))?;
        let post = Post::plain(Rich::from(&answer)).send(tx, chat)?;
        turn.set_state(tx, if is_refused { State::Refused } else { State::Done })?;
        let event = |name| {
            Event::new(name, "Answered")
                .during(turn.id)
                .with("model", MODEL)
                .with("chat", id)
                .with("trigger", "message")
        };
        if is_refused {
            event("refusal").log(tx)?;
        }
        let ending = event("turn").with("member", id).with("state", turn.state.name()).with("post", post);
        ending.with("steps", turn.steps().count()).with("exposed", false).log(tx)?;
        Event::new("tap", format!("{} tapped “☐ milk”", member.name.as_str())).by(&member, chat).log(tx)?;
        outbox::waiting_chats(tx)?.into_iter().try_for_each(|chat| self.deliver(tx, &member, chat))
    }

    fn deliver(&mut self, tx: &Tx, member: &Member, chat: Chat) -> Result<()> {
        while let Some(delivery) = Delivery::next(tx, chat)? {
            self.message += 1;
            delivery.record(tx, Some(self.message))?;
            delivery.finish(tx, None)?;
            if let Some(button) = delivery.post.buttons.iter().flatten().find(|button| button.verb == "approve") {
                drop(self.gate.tap(tx, member, chat, &button.token(delivery.id))?);
            }
        }
        Ok(())
    }
}

/// One in a hundred is a birthday, and one a weekly club that lasts a school year.
fn event(words: &mut Words, number: i64, date: Date, who: &str) -> Value {
    let date = if date.weekday() == dentist_day().weekday() { date + 1.day() } else { date };
    let (title, start) = (words.some(2), format!("{date}T{:02}:00", words.chance.u8(8..21)));
    match number % 100 {
        0 => json!({"title": title, "start": date.to_string(), "repeat": "yearly"}),
        1 => json!({"title": title, "start": start, "repeat": "weekly, 40 times", "who": who}),
        _ => json!({"title": title, "start": start, "location": words.some(1), "who": who}),
    }
}
