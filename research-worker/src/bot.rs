//! The worker's end of the pipe: reads the job, sends messages, and matches answers to requests.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::net::IpAddr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use research_protocol::pipe::{Answer, FromWorker, MAX_LINE, Reply, Request};
use serde::de::DeserializeOwned;

const GONE: &str = "the bot stopped answering";
/// Threads only wait and copy. Deep recursion belongs to the parser's process.
const STACK: usize = 1 << 20;

static NEXT_ID: AtomicU32 = AtomicU32::new(1);
/// Who waits for which answer; `None` once no more answers can come.
static WAITING: Mutex<Option<BTreeMap<u32, Sender<Reply>>>> = Mutex::new(Some(BTreeMap::new()));

fn waiting() -> MutexGuard<'static, Option<BTreeMap<u32, Sender<Reply>>>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn receive<T: DeserializeOwned>() -> Result<T, String> {
    let mut line = Vec::new();
    io::stdin().lock().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
    if line.trim_ascii_end().len() > MAX_LINE {
        return Err(format!("the line is longer than {MAX_LINE} bytes"));
    }
    serde_json::from_slice(&line).map_err(|error| error.to_string())
}

/// Ends the process if the bot no longer reads, because then nobody wants the result.
pub fn send(message: &FromWorker) {
    let line = serde_json::to_string(message).map_err(io::Error::from);
    if line.and_then(|line| io::stdout().write_all((line + "\n").as_bytes())).is_err() {
        std::process::exit(1);
    }
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), String> {
    let thread = thread::Builder::new().stack_size(STACK).spawn(work);
    thread.map(drop).map_err(|error| format!("the worker could not start a thread: {error}"))
}

/// Starts passing answers to those who asked.
pub fn listen() -> Result<(), String> {
    spawn(|| {
        while let Ok(Answer { id, reply }) = receive() {
            if let Some(asker) = waiting().as_mut().and_then(|waiting| waiting.remove(&id)) {
                // The asker may have given up.
                asker.send(reply).ok();
            }
        }
        *waiting() = None;
    })
}

/// A request whose answer has not been collected.
pub struct Asked(Receiver<Reply>);

pub fn ask(request: Request) -> Asked {
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let (sender, receiver) = mpsc::channel();
    waiting().as_mut().map(|waiting| waiting.insert(id, sender));
    send(&FromWorker::Ask { id, request });
    Asked(receiver)
}

impl Asked {
    pub fn until(self, deadline: Instant) -> Reply {
        match self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => Reply::Error("no answer came in time".into()),
            Err(RecvTimeoutError::Disconnected) => Reply::Error(GONE.into()),
        }
    }
}

/// Waits as long as it takes, because the bot times the model. Gives nothing if the model failed.
pub fn model(system: String, user: String) -> String {
    match ask(Request::Model { system, user }).0.recv() {
        // Reasoning models think aloud first, and some servers leave out the opening tag.
        Ok(Reply::Text(text)) => {
            let said = text.rsplit("</think>").next().unwrap_or_default();
            research_protocol::clean(said.split("<think>").next().unwrap_or_default())
        }
        _ => String::new(),
    }
}

pub fn resolve(host: &str, deadline: Instant) -> Result<Vec<IpAddr>, String> {
    match ask(Request::Resolve { host: host.into() }).until(deadline) {
        Reply::Addresses(addresses) if !addresses.is_empty() => Ok(addresses),
        _ => Err("the site's name was not found".into()),
    }
}
