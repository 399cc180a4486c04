//! A process that a test has started, as the kernel sees it.

use std::fs;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// The fields of `/proc/PID/stat` that follow the name.
fn stat(pid: u32) -> Option<Vec<String>> {
    let line = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Some(line.rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect())
}

pub fn children(parent: u32) -> Vec<u32> {
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter(|pid| stat(*pid).is_some_and(|fields| fields[1] == parent.to_string())).collect()
}

pub fn is_alive(pid: u32) -> bool {
    stat(pid).is_some_and(|fields| fields[0] != "Z")
}

pub fn processor_time(pid: u32) -> Duration {
    time_in(pid, 11)
}

/// The user time in field `first` of its `stat`, and the system time in the next.
pub fn time_in(pid: u32, first: usize) -> Duration {
    let ticks: u64 = stat(pid).unwrap()[first..=first + 1].iter().map(|ticks| ticks.parse::<u64>().unwrap()).sum();
    Duration::from_millis(ticks * 10)
}

pub fn status(pid: u32, field: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')).unwrap().trim().to_owned()
}

/// Resident memory without the program's own file, whose pages come and go with the machine's load.
pub fn heap_kib(pid: u32) -> i64 {
    status(pid, "RssAnon").trim_end_matches(" kB").parse().unwrap()
}

/// Says whether the process was still there.
pub fn signal(pid: u32, signal: Signal) -> bool {
    kill(Pid::from_raw(pid.try_into().unwrap()), signal).is_ok()
}
