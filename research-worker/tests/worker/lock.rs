//! The lock, seen from outside through /proc and from inside through `selftest`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use nix::libc;
use research_protocol::pipe::*;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::bot::*;
use crate::site::Site;

pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let tries = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    tries.into_iter().find_map(|_| look()).unwrap_or_else(|| panic!("never saw {what}"))
}

/// The words after `name` in one of a process's files; none if it has gone.
pub fn field(process: &str, file: &str, name: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("").split_whitespace().map(Into::into).collect()
}

pub fn children(parent: &str) -> Vec<String> {
    let all = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    all.filter(|process| process.parse::<u32>().is_ok() && field(process, "status", "PPid:") == [parent]).collect()
}

fn descriptors(process: &str) -> Vec<String> {
    let entries = fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten();
    entries.filter_map(|entry| Some(fs::read_link(entry.path()).ok()?.display().to_string())).collect()
}

fn assert_locked(process: &str) {
    let status = |name| field(process, "status", name);
    assert!(status("Uid:").iter().all(|id| id != "0"));
    for set in ["CapEff:", "CapPrm:", "CapInh:", "CapAmb:"] {
        assert_eq!(status(set), ["0000000000000000"], "{set}");
    }
    assert_eq!([status("NoNewPrivs:"), status("Seccomp:")], [["1"], ["2"]]);
    if nix::unistd::geteuid().is_root() {
        assert_eq!([status("Uid:"), status("Gid:")], [["65534"; 4]; 2]);
        assert_eq!((status("Groups:"), status("CapBnd:")), (vec![], vec!["0000000000000000".into()]));
    }
    for (limit, most) in [("address space", 256 << 20), ("cpu time", 120), ("open files", 64), ("core file size", 0)] {
        let hard = &field(process, "limits", &format!("Max {limit}"))[1];
        assert!(hard.parse::<u64>().is_ok_and(|hard| hard <= most), "{limit}: {hard}");
    }
}

/// Starts a job through a shell, which `script` prepares.
fn start_after(script: &str) -> Child {
    start(Command::new("/bin/sh").args(["-c", script, WORKER]))
}

/// Runs `test` as on a kernel that lacks `calls`. The filter holds for one thread and what it starts.
pub fn without(calls: &[libc::c_long], test: fn()) {
    let calls = calls.iter().map(|&call| (call, Vec::new())).collect();
    let (missing, arch) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter = BpfProgram::try_from(SeccompFilter::new(calls, SeccompAction::Allow, missing, arch).unwrap()).unwrap();
    thread::spawn(move || seccompiler::apply_filter(&filter).map(|()| test()).unwrap()).join().unwrap();
}

#[test]
fn a_worker_that_cannot_lock_itself_says_so_and_reads_nothing() {
    without(&[libc::SYS_seccomp], || {
        let said = start(Command::new(WORKER).arg("job")).wait_with_output().unwrap().stdout;
        let said = serde_json::from_slice(&said).unwrap();
        assert!(matches!(&said, FromWorker::Failed(why) if why.contains("could not lock itself")), "{said:?}");
        let read = Command::new(WORKER).args(["read", "/dev/null"]).output().unwrap();
        assert!(read.stdout.is_empty() && !read.status.success());
    });
}

#[test]
fn the_lock_holds_on_a_kernel_without_landlock_or_close_range() {
    without(&[libc::SYS_landlock_create_ruleset, libc::SYS_close_range], || {
        the_worker_is_locked_and_holds_no_stray_descriptor_before_it_reads_a_byte();
        let said = Command::new(WORKER).arg("selftest").output().unwrap().stdout;
        assert!(said.ends_with(b"Landlock: not available on this system\nThe lock holds.\n"));
    });
}

#[test]
fn the_worker_is_locked_and_holds_no_stray_descriptor_before_it_reads_a_byte() {
    let mut worker = start_after(r#"exec 7<"$0"; exec "$0" job"#);
    let process = worker.id().to_string();
    let inherited = field("thread-self", "status", "Seccomp_filters:");
    let filtered = || field(&process, "status", "Seccomp_filters:") != inherited;
    eventually("a filter", || filtered().then_some(()));
    assert_locked(&process);
    assert_eq!((descriptors(&process).len(), field(&process, "status", "Threads:")), (3, vec!["1".into()]));
    worker.wait().unwrap();
}

#[test]
fn every_thread_and_child_of_a_job_is_locked_and_dies_with_its_parent() {
    let site = Site::of(&[("/", HOURS)]);
    // A job in the background would get no input but for the redirection.
    let mut shell = start_after(r#"exec 7<&0; "$0" job <&7 & wait"#);
    let mut input = shell.stdin.take().unwrap();
    writeln!(input, "{}", serde_json::to_string(&Job::Research(reading(&site, &["/"]))).unwrap()).unwrap();
    let mut lines = BufReader::new(shell.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(r#""model""#)));

    let worker = children(&shell.id().to_string()).remove(0);
    let keepers = children(&worker);
    let parsers: Vec<_> = keepers.iter().flat_map(|keeper| children(keeper)).collect();
    assert_eq!((keepers.len(), parsers.len()), (2, 1));
    assert_locked(&worker);
    let threads = fs::read_dir(format!("/proc/{worker}/task")).unwrap().flatten();
    let modes =
        threads.flat_map(|task| field(&format!("{worker}/task/{}", task.file_name().display()), "status", "Seccomp:"));
    assert!(modes.inspect(|mode| assert_eq!(mode, "2")).count() > 1);
    let bots_pipe = &descriptors(&worker)[..2];
    for child in keepers.iter().chain(&parsers) {
        assert_locked(child);
        assert!(descriptors(child).iter().all(|held| held.starts_with("pipe:") && !bots_pipe.contains(held)));
    }

    shell.kill().unwrap();
    shell.wait().unwrap();
    for process in [&worker].into_iter().chain(&keepers).chain(&parsers) {
        eventually("its end", || {
            field(process, "status", "State:").first().is_none_or(|state| state == "Z").then_some(())
        });
    }
}

#[test]
fn selftest_finds_every_forbidden_act_refused() {
    let output = Command::new(WORKER).arg("selftest").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && !text.contains("ALLOWED"), "{text}");
    for act in ["open a file", "run a program", "listen on a port", "signal a process", "use TCP while parsing"] {
        assert!(text.contains(&format!("{act}: refused\n")), "{text}");
    }
    assert!(text.contains("\ncapability bounding set: ") && text.contains("\nLandlock: "), "{text}");
}

#[test]
fn a_line_that_is_no_job_fails_with_the_reason() {
    for (line, why) in [("{}", "not understood"), ("", "not understood"), (&"x".repeat(MAX_LINE + 1), "longer than")] {
        let mut worker = start(Command::new(WORKER).arg("job"));
        worker.stdin.take().unwrap().write_all(line.as_bytes()).unwrap();
        let said = serde_json::from_slice(&worker.wait_with_output().unwrap().stdout).unwrap();
        assert!(matches!(&said, FromWorker::Failed(reason) if reason.contains(why)), "{said:?}");
    }
}
