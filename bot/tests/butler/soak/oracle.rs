//! Judges a soak by the plan, by what Telegram showed, and by the household's own data. It asks the
//! butler's inbox, turns, cards and outbox nothing.

use std::collections::BTreeMap;
use std::fs;

use super::PATIENCE;
use super::family::News;
use super::plan::{Message, Wish, number_in};
use super::wire::{Arrival, Record};
use crate::home::Home;

/// One for each chat.
const MOST_STALLS: usize = 20;

#[derive(Default)]
pub struct Verdict {
    /// Each broken rule, with its cases.
    pub breaches: BTreeMap<&'static str, Vec<String>>,
    pub counts: BTreeMap<String, usize>,
    stalls: usize,
}

impl Verdict {
    pub fn on(plan: &[Message], record: &Record, home: &Home) -> Self {
        let mut verdict = Self::default();
        verdict.screens(plan, record);
        verdict.changes(plan, home);
        verdict.files(home);
        record.violations.iter().for_each(|why| verdict.breach("a malformed prompt", why));
        verdict
    }

    pub fn breach(&mut self, rule: &'static str, case: impl ToString) {
        self.breaches.entry(rule).or_default().push(case.to_string());
    }

    fn count(&mut self, what: &str) {
        *self.counts.entry(what.to_owned()).or_default() += 1;
    }

    fn screens(&mut self, plan: &[Message], record: &Record) {
        let (mut sent, mut last_text) = (BTreeMap::new(), BTreeMap::new());
        for (index, arrival) in record.arrivals.iter().enumerate() {
            self.count(if arrival.is_edit { "edits" } else { "sends" });
            let Some(news) = News::of(&arrival.shown) else { continue };
            last_text.insert(news.clone(), arrival.shown.text.as_str());
            if !arrival.is_edit
                && let Some(earlier) = sent.insert(news, index)
            {
                self.repeat(record, &record.arrivals[earlier..=index]);
            }
        }
        for (_, index) in sent.iter().filter(|(news, _)| matches!(news, News::Apology(_))) {
            self.count(&format!("apologies: {}", record.arrivals[*index].shown.text));
        }
        for (number, Message { chat, wish, .. }) in plan.iter().enumerate() {
            let owed = [
                ("unanswered", News::Reply(number), true),
                ("no card or receipt", News::Card(number), *wish != Wish::Talk),
                ("a reminder never came", News::Ring(number), *wish == Wish::Reminder),
            ];
            for (rule, news, is_owed) in owed {
                match (sent.get(&news).map(|index| record.arrivals[*index].shown.chat), is_owed) {
                    (None, true) => self.breach(rule, number),
                    (Some(there), _) if there != *chat || !is_owed => self.breach("out of place", format!("{news:?}")),
                    _ => {}
                }
            }
            let card = last_text.get(&News::Card(number)).unwrap_or(&"");
            let decision = wish.taps().first().map(|tap| if *tap == "Approve" { "approved by" } else { "Denied by" });
            if decision.is_some_and(|decision| !card.contains(decision)) {
                self.breach("a card does not show its decision", format!("{number}: {card}"));
            }
            self.count(match wish {
                Wish::Talk => "plain messages",
                Wish::Task([]) | Wish::Forward([]) => "cards never tapped",
                Wish::Task(["Approve", ..]) | Wish::Forward(["Approve", ..]) => "cards approved",
                Wish::Task(_) | Wish::Forward(_) => "cards denied",
                Wish::Fact => "facts",
                Wish::Reminder => "reminders",
                Wish::Research => "look-ups",
            });
        }
    }

    /// `arrivals` run from a send to its repeat. The first must have been in flight at a fault.
    fn repeat(&mut self, record: &Record, arrivals: &[Arrival]) {
        let [first, between @ .., again] = arrivals else { unreachable!() };
        // A chat has one request under way at a time, so only its latest can have been in flight.
        let was_latest = between.iter().all(|other| other.shown.chat != first.shown.chat || other.life > first.life);
        let until_kill = (again.life > first.life).then(|| record.kills[first.life] - first.at);
        match until_kill.filter(|time| *time < PATIENCE) {
            _ if first.answer_lost => self.count("repeats: the answer was spoiled"),
            Some(time) if was_latest => {
                self.count("repeats: killed in flight");
                let longest = self.counts.entry("repeats: longest from send to kill, in ms".into()).or_default();
                *longest = (*longest).max(time.as_millis() as usize);
            }
            // An overloaded machine can make a send time out with no help from us.
            None if was_latest && again.at - first.at > PATIENCE * 2 / 3 && self.stalls < MOST_STALLS => {
                self.stalls += 1;
                self.count("repeats: the machine stalled");
            }
            _ => self.breach("repeated without a fault", &again.shown.text),
        }
    }

    fn changes(&mut self, plan: &[Message], home: &Home) {
        for (table, column) in [("tasks", "title"), ("memories", "fact"), ("reminders", "text")] {
            let mut rows = vec![0; plan.len()];
            for text in home.strings(&format!("SELECT {column} FROM {table}")) {
                rows[number_in(&text).unwrap()] += 1;
            }
            for (number, (message, rows)) in plan.iter().zip(rows).enumerate() {
                match (message.wish.table() == Some(table), rows) {
                    (true, 1) => self.count("changes"),
                    (true, 0) => self.breach("a change was lost", number),
                    (true, _) => self.breach("a change was doubled", number),
                    (false, 0) => {}
                    (false, _) => self.breach("an unapproved change", number),
                }
            }
        }
    }

    fn files(&mut self, home: &Home) {
        let events = home.strings("SELECT line FROM audit ORDER BY seq");
        if !fs::read_to_string(home.path("audit.jsonl")).unwrap().lines().eq(&events) {
            self.breach("audit.jsonl differs from its table", events.len());
        }
        for damage in home.strings("PRAGMA integrity_check").iter().filter(|said| *said != "ok") {
            self.breach("the database is damaged", damage);
        }
        // A member's Retry would otherwise hide a turn that failed by a fault of ours.
        for line in home.log().lines().filter(|line| line.contains(" ERROR ") || line.contains("panicked")) {
            self.breach("an error in the log", line);
        }
    }
}
