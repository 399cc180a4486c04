//! Shows that the oracle can fail: spoils what a clean soak left, in one way for each rule.

use std::fs;

use super::family::News;
use super::oracle::Verdict;
use super::plan::{Message, Wish};
use super::wire::{Arrival, Record};
use crate::home::Home;

const RULES: [&str; 11] = [
    "unanswered",
    "no card or receipt",
    "a reminder never came",
    "out of place",
    "a card does not show its decision",
    "repeated without a fault",
    "a change was lost",
    "a change was doubled",
    "an unapproved change",
    "audit.jsonl differs from its table",
    "an error in the log",
];

/// The rules that the oracle then takes to be kept.
pub fn unnoticed(plan: &[Message], record: &mut Record, home: &Home) -> Vec<&'static str> {
    let numbers = |is_it: fn(Wish) -> bool| (0..plan.len()).filter(move |number| is_it(plan[*number].wish));
    let first = |is_it| numbers(is_it).next().unwrap();
    let is = |arrival: &Arrival, news: &News| News::of(&arrival.shown).as_ref() == Some(news);
    let talks: Vec<_> = numbers(|wish| wish == Wish::Talk).map(News::Reply).collect();
    let tasks: Vec<_> = numbers(|wish| wish.table() == Some("tasks")).collect();

    let card = News::Card(first(|wish| wish == Wish::Fact));
    for news in [&talks[0], &card, &News::Ring(first(|wish| wish == Wish::Reminder))] {
        record.arrivals.retain(|arrival| !is(arrival, news));
    }
    record.arrivals.retain(|arrival| !(arrival.is_edit && is(arrival, &News::Card(tasks[0]))));
    record.arrivals.iter_mut().filter(|arrival| is(arrival, &talks[1])).for_each(|arrival| arrival.shown.chat += 1);
    let last = record.arrivals.iter().rposition(|arrival| is(arrival, &talks[2])).unwrap();
    record.arrivals[last].answer_lost = false;
    record.arrivals.insert(last, record.arrivals[last].clone());

    let denied = first(|wish| matches!(wish, Wish::Task(["Deny", ..])));
    for (from, to) in [(tasks[0], tasks[1]), (tasks[2], denied)] {
        home.strings(&format!("UPDATE tasks SET title = 'm{to}' WHERE title = 'm{from}'"));
    }
    fs::write(home.path("audit.jsonl"), "").unwrap();
    fs::write(home.path("test.log"), home.log() + " ERROR planted").unwrap();

    let noticed = Verdict::on(plan, record, home).breaches;
    RULES.into_iter().filter(|rule| !noticed.contains_key(rule)).collect()
}
