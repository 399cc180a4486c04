//! What an action cost: time, processor time, memory, and the wait of another chat.

use std::collections::HashMap;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::json;

use crate::home::{Home, OWNER};
use crate::process;

/// Only ends a run that has already failed.
const PATIENCE: Duration = Duration::from_secs(600);
const CHILDRENS_TIME: usize = 13;
const BETWEEN_TAPS: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    pub processor: Duration,
    pub peak_kib: u64,
}

/// Polls often, so use times that the stand-ins took and not the time of its return.
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match probe() {
            Some(found) => return found,
            None if began.elapsed() > PATIENCE => panic!("gave up waiting for {what}"),
            None => thread::sleep(Duration::from_millis(1).max(began.elapsed() / 500)),
        }
    }
}

/// A figure such as `VmRSS`, unless the process has ended.
pub fn memory_kib(pid: u32, field: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.split_once(&format!("{field}:"))?.1.split_whitespace().next()?.parse().ok()
}

/// The processor time that a running butler has used, by thread, and that of its finished workers.
#[derive(Default)]
pub struct Used(HashMap<String, Duration>);

impl Used {
    pub fn by(pid: u32) -> Self {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten().filter_map(|thread| {
            let counts = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            Some((
                thread.file_name().into_string().ok()?,
                Duration::from_nanos(counts.split(' ').next()?.parse().ok()?),
            ))
        });
        Self(threads.chain([("workers".into(), process::time_in(pid, CHILDRENS_TIME))]).collect())
    }

    pub fn since(&self, earlier: &Self) -> Duration {
        self.0.iter().map(|(name, time)| *time - earlier.0.get(name).copied().unwrap_or_default()).sum()
    }
}

/// What the running butler spends on `act`, which returns the time that it took.
pub fn of_the_butler(home: &Home, act: impl FnOnce() -> Duration) -> Cost {
    let pid = home.pid();
    fs::write(format!("/proc/{pid}/clear_refs"), "5").expect("the kernel resets the peak of memory");
    let (before, time) = (Used::by(pid), act());
    Cost { time, processor: Used::by(pid).since(&before), peak_kib: memory_kib(pid, "VmHWM").unwrap() }
}

/// A whole process, start-up included, and what it printed.
pub fn of_a_command(command: &mut std::process::Command) -> (Cost, String) {
    let used = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds().unsigned_abs())
    };
    let output = tempfile::NamedTempFile::new().unwrap();
    command.stdout(output.as_file().try_clone().unwrap()).stderr(output.as_file().try_clone().unwrap());
    let (before, began, mut peak_kib) = (used(), Instant::now(), 0);
    let mut child = command.spawn().unwrap();
    let status = wait_for("a command", || {
        peak_kib = memory_kib(child.id(), "VmHWM").unwrap_or(peak_kib);
        child.try_wait().unwrap()
    });
    let cost = Cost { time: began.elapsed(), processor: used() - before, peak_kib };
    let printed = fs::read_to_string(output.path()).unwrap();
    assert!(status.success(), "{command:?}: {printed}");
    (cost, printed)
}

/// The longest that a member waits for the answer to a tap during `act`. Telegram's pace does not
/// hold for those answers, and each follows a commit.
pub fn longest_wait<T>(home: &Home, act: impl FnOnce() -> T) -> (Duration, T) {
    let (telegram, is_over) = (&home.telegram, AtomicBool::new(false));
    let message = json!({"message_id": 1, "date": 0, "chat": {"id": OWNER}});
    let tap = json!({"id": "other", "from": {"id": OWNER, "first_name": "Ann"}, "message": message, "data": "gone"});
    let tapper = || {
        let mut longest = Duration::ZERO;
        while !is_over.load(Ordering::Relaxed) {
            let began = Instant::now();
            telegram.deliver("callback_query", [tap.clone()]);
            let answered = wait_for("the answer to a tap", || {
                let state = telegram.state();
                let mut since = state.calls.iter().rev().take_while(|(at, ..)| *at > began);
                since.find(|(.., body)| body["callback_query_id"] == "other").map(|(at, ..)| *at)
            });
            longest = longest.max(answered - began);
            thread::sleep(BETWEEN_TAPS);
        }
        longest
    };
    thread::scope(|scope| {
        let tapper = scope.spawn(tapper);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(act));
        is_over.store(true, Ordering::Relaxed);
        (tapper.join().unwrap(), outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
