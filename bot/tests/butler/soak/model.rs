//! A model that does what the plan says of each message, when it answers at all.

use std::net::SocketAddr;
use std::sync::Arc;

use nix::sys::signal::Signal;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::PATIENCE;
use super::plan::{Message, Wish, number_in};
use super::wire::{Record, Wire};
use crate::home::LOOPBACK;
use crate::process;
use crate::stand_in::model::{call, delta, say, well_formed};
use crate::stand_in::server::{Response, serve};

#[derive(Deserialize)]
struct Prompt {
    messages: Vec<Value>,
    tools: Option<IgnoredAny>,
}

pub fn start(wire: Wire, plan: Arc<[Message]>) -> SocketAddr {
    serve(LOOPBACK, move |request| {
        let Prompt { messages, tools } = serde_json::from_slice(&request.body).unwrap();
        let mut record = wire.record();
        record.trip("model");
        if let Err(why) = well_formed(&messages) {
            record.violations.push(format!("{why}: {}", json!(messages)));
        }
        match mishap(&mut record) {
            Some(response) => response,
            None if tools.is_some() => answer(&plan, &messages),
            None if text(&messages[0]).starts_with("Summarise") => say("The family asked for many things."),
            None => {
                drop(record);
                kill_a_worker(&wire);
                say("The pool opens at nine. [1]")
            }
        }
    })
}

fn text(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default()
}

fn answer(plan: &[Message], messages: &[Value]) -> Response {
    let turn = &messages[messages.iter().rposition(|message| text(message).ends_with("is writing.")).unwrap()..];
    let number = turn.iter().find_map(|message| number_in(text(message))).unwrap();
    let (name, has_called) = (format!("m{number}"), turn.iter().any(|message| message["role"] == "tool"));
    match if has_called { Wish::Talk } else { plan[number].wish } {
        Wish::Talk => say(&format!("re {name}")),
        Wish::Task(_) => call("task_add", json!({"title": name})),
        Wish::Fact | Wish::Forward(_) => call("remember", json!({"fact": name})),
        Wish::Reminder => call("remind", json!({"text": name, "when": format!("in {} seconds", 2 + number % 6)})),
        Wish::Research => call("research", json!({"question": format!("When does pool {name} open?")})),
    }
}

fn mishap(record: &mut Record) -> Option<Response> {
    if !record.strikes(40) {
        return None;
    }
    let half = vec![delta(json!({"role": "assistant", "content": "re m"}))];
    let (name, response) = match record.rng.u8(..10) {
        0..2 => ("429", Response::json(429, json!({})).with("Retry-After", "1")),
        2..4 => ("5xx", Response::json(record.rng.u16(500..=504), json!({}))),
        4..6 => ("reset", Response::Reset),
        6..8 => ("closed in mid-answer", Response::Events(half, Default::default())),
        8 => ("hung in mid-answer", Response::Events(half, PATIENCE * 2)),
        _ => ("hung", Response::Hang),
    };
    record.count(format!("model: {name}"));
    Some(response)
}

/// The worker that asked is waiting for the answer, so there is one to kill.
fn kill_a_worker(wire: &Wire) {
    let strikes = wire.record().strikes(200);
    let butler = wire.record().pid.filter(|_| strikes);
    if let Some(worker) = butler.and_then(|butler| process::children(butler).pop())
        && process::signal(worker, Signal::SIGKILL)
    {
        wire.record().count("worker killed");
    }
}
