//! The `read` command's handling of many files, bad files and a parser that dies.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::bot::{HOURS, WORKER, start};
use crate::lock::{children, eventually, field};

/// Runs `script` in a folder that holds `page.html`, with the worker as `$0`.
fn shell(script: &str) -> (Output, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("page.html"), HOURS).unwrap();
    let output = Command::new("/bin/sh").args(["-c", script, WORKER]).current_dir(&folder).output().unwrap();
    let lines = output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    (output, lines)
}

fn has_hours(line: &Value) -> bool {
    line["text"].as_str().unwrap().contains("09:30") && line.get("error").is_none()
}

#[test]
fn a_file_that_cannot_be_read_gets_an_error_line_and_the_rest_go_on() {
    let (output, lines) = shell(r#""$0" read missing.html . /dev/zero page.html"#);
    for (line, why) in lines.iter().zip(["cannot open missing.html", "directory", "larger than 32 MiB"]) {
        assert!(line["error"].as_str().unwrap().contains(why) && line["text"] == "", "{line}");
    }
    assert!(has_hours(&lines[3]) && !output.status.success());
}

#[test]
fn more_files_than_the_soft_limit_are_read_and_the_hard_limit_is_named() {
    let read = r#""$0" read $(yes page.html | head -300)"#;
    let (output, lines) = shell(&format!("ulimit -Sn 100; {read}"));
    assert!(output.status.success() && lines.len() == 300 && lines.iter().all(has_hours));
    let (output, lines) = shell(&format!("ulimit -n 100; {read}"));
    assert!(lines.is_empty() && String::from_utf8_lossy(&output.stderr).contains("at most 36 files"));
}

#[test]
fn a_parser_that_dies_costs_one_file() {
    let page = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&page, HOURS).unwrap();
    for (signal, why) in [(Signal::SIGKILL, "too tangled"), (Signal::SIGPROF, "too long")] {
        // Standard input holds the worker between the first file and the second.
        let mut worker =
            start(Command::new(WORKER).arg("read").args([page.path(), "/dev/stdin".as_ref(), page.path()]));
        let lines = BufReader::new(worker.stdout.take().unwrap()).lines();
        let mut lines = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        assert!(has_hours(&lines.next().unwrap()));
        let parser = children(&worker.id().to_string()).remove(0);
        kill(Pid::from_raw(parser.parse().unwrap()), signal).unwrap();
        eventually("its end", || (field(&parser, "status", "State:")[0] == "Z").then_some(()));
        worker.stdin.take().unwrap().write_all(HOURS.as_bytes()).unwrap();
        assert!(lines.next().unwrap()["error"].as_str().unwrap().contains(why));
        assert!(has_hours(&lines.next().unwrap()) && worker.wait().unwrap().success());
    }
}
