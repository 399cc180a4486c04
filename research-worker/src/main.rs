//! Butler's web reader. It holds no secret, and locks itself before it reads anything.

mod bot;
mod fetch;
mod files;
mod job;
mod lock;
mod parser;
mod read;
mod research;
mod selftest;
mod text;
mod upload;

use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "\
Butler's sandboxed web reader.

Usage: research-worker COMMAND

Commands:
  read FILE...  Print each file's title, text and flags as one JSON line
  selftest      Lock this process, try each forbidden act and print the result
  job           Do one job for the bot, in JSON lines on stdin and stdout
  upload        Parse one file for the bot, likewise but with no network

Options:
  -h, --help     Print this help
  -V, --version  Print the version";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let words: Vec<_> = arguments.iter().map(|argument| argument.to_str().unwrap_or_default()).collect();
    let print = |text: &str| Ok(writeln!(io::stdout(), "{text}").map(|()| ExitCode::SUCCESS)?);
    let outcome = match words[..] {
        ["-h" | "--help" | "help"] | ["read" | "selftest" | "job" | "upload", "-h" | "--help"] => print(USAGE),
        ["-V" | "--version"] => print(concat!("research-worker ", env!("CARGO_PKG_VERSION"))),
        ["read", _, ..] => files::run(&arguments[1..]),
        ["selftest"] => selftest::run(),
        ["job"] => Ok(job::finish(job::work())),
        ["upload"] => Ok(job::finish(job::parse_upload())),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.unwrap_or_else(|error| {
        // Whoever closed the pipe, as `head` does, has read enough.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            eprintln!("research-worker: {error}");
        }
        ExitCode::FAILURE
    })
}
