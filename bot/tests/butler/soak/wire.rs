//! The unreliable way to Telegram and the model, and the record of what got through.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use fastrand::Rng;

use crate::home::LOOPBACK;
use crate::stand_in::server::{Request, Response, serve};
use crate::stand_in::telegram::{Shown, Telegram, too_many};

/// A send or an edit that Telegram carried out.
#[derive(Clone)]
pub struct Arrival {
    pub at: Instant,
    /// How many kills came before the process that made it.
    pub life: usize,
    pub shown: Shown,
    pub is_edit: bool,
    pub answer_lost: bool,
}

#[derive(Default)]
pub struct Record {
    pub rng: Rng,
    pub is_stormy: bool,
    pub pid: Option<u32>,
    pub kills: Vec<Instant>,
    pub arrivals: Vec<Arrival>,
    pub faults: BTreeMap<String, usize>,
    pub violations: Vec<String>,
    /// Who is to be told of the next request of this kind.
    pub tripwire: Option<(&'static str, Sender<()>)>,
}

#[derive(Clone, Default)]
pub struct Wire(Arc<Mutex<Record>>);

impl Record {
    pub fn count(&mut self, fault: impl Into<String>) {
        *self.faults.entry(fault.into()).or_default() += 1;
    }

    pub fn strikes(&mut self, per_thousand: u32) -> bool {
        self.is_stormy && self.rng.u32(..1_000) < per_thousand
    }

    pub fn trip(&mut self, kind: &str) {
        if let Some((_, watcher)) = self.tripwire.take_if(|(wanted, _)| *wanted == kind) {
            watcher.send(()).ok();
        }
    }

    /// What goes wrong with a request, if anything, and whether Telegram has acted on it by then.
    fn mishap(&mut self, method: &str) -> Option<(Response, bool)> {
        // A spoiled poll holds up every chat.
        if !self.strikes(if method == "getUpdates" { 10 } else { 40 }) {
            return None;
        }
        let acted = self.rng.bool();
        let (name, response, acted) = match self.rng.u8(..8) {
            0 => ("429", too_many(self.rng.u64(1..=2)), false),
            1..3 => ("5xx", Response::new(self.rng.u16(500..=504), "text/html", "<h1>Error</h1>"), acted),
            3..5 => ("reset", Response::Reset, acted),
            5..7 => ("closed", Response::HangUp, acted),
            _ => ("hung", Response::Hang, acted),
        };
        self.count(format!("Telegram: {name} {} acting", if acted { "after" } else { "before" }));
        Some((response, acted))
    }
}

impl Wire {
    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap()
    }

    /// Each process has a path of its own there, so that a request is known to be a dead one's.
    pub fn before(&self, telegram: Telegram) -> SocketAddr {
        let wire = self.clone();
        serve(LOOPBACK, move |request| wire.carry(&telegram, request))
    }

    fn carry(&self, telegram: &Telegram, request: &Request) -> Response {
        let parts: Vec<_> = request.url.path_segments().unwrap().collect();
        let (life, method) = (parts[0].parse().unwrap(), parts[2]);
        let url = request.url.join(&format!("/{}/{method}", parts[1])).unwrap();
        let request = Request { url, ..request.clone() };
        let (at, mut record) = (Instant::now(), self.record());
        if life < record.kills.len() {
            return Response::HangUp;
        }
        let mishap = match record.mishap(method) {
            Some((response, false)) => return response,
            mishap => mishap.map(|(response, _)| response),
        };
        if method == "getUpdates" {
            drop(record);
            let response = telegram.answer(&request);
            self.record().trip(method);
            return mishap.unwrap_or(response);
        }
        let response = telegram.answer(&request);
        if matches!((method, &response), ("sendMessage" | "editMessageText", Response::Whole { status: 200, .. })) {
            let edited = (method != "sendMessage").then(|| request.json()["message_id"].as_i64().unwrap());
            let shown = telegram.state().shown.iter().rfind(|shown| edited.is_none_or(|id| id == shown.id)).cloned();
            let (is_edit, answer_lost) = (edited.is_some(), mishap.is_some());
            record.arrivals.push(Arrival { at, life, shown: shown.unwrap(), is_edit, answer_lost });
        }
        record.trip(method);
        mishap.unwrap_or(response)
    }
}
