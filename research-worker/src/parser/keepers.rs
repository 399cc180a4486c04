//! Parsers for a process with threads, which cannot soundly fork. Each parser has a keeper: a process
//! forked before the threads began, which passes documents on and replaces the parser when it dies.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::{Kind, Parser, frame};
use crate::lock::{Child, Role};

/// More than one, so that a document that stalls a parser does not hold up the rest.
const KEEPERS: usize = 2;

pub struct Keepers {
    idle: Mutex<Vec<Child>>,
    returned: Condvar,
}

impl Keepers {
    pub fn start() -> io::Result<Self> {
        let idle = (0..KEEPERS).map(|_| Child::start(Role::Keeper, keep)).collect::<io::Result<_>>()?;
        Ok(Self { idle: Mutex::new(idle), returned: Condvar::new() })
    }

    /// Waits until `deadline` for a free parser.
    pub fn parse<T: DeserializeOwned>(&self, kind: &Kind, bytes: &[u8], deadline: Instant) -> Result<T, String> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let patience = deadline.saturating_duration_since(Instant::now());
        let waited = self.returned.wait_timeout_while(idle(), patience, |idle| idle.is_empty());
        let mut keeper = waited.ok().and_then(|(mut idle, _)| idle.pop()).ok_or("there was no time to read it")?;
        let answer = frame::ask(&mut keeper, kind, bytes).map_err(|_| "the parser stopped")?;
        idle().push(keeper);
        self.returned.notify_one();
        frame::decode(&answer?)
    }

    /// Collects the idle keepers, so that they do not fall to an init process that may never do so.
    pub fn finish(&self) {
        for keeper in self.idle.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            keeper.finish();
        }
    }
}

fn keep(input: PipeReader, output: PipeWriter) {
    let mut parser = Parser::default();
    frame::serve(input, output, |kind, bytes| parser.answer(kind, bytes));
}
