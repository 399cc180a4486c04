//! `research-worker read FILE...`: opens the files, locks with no network, then parses.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::process::ExitCode;

use serde::Serialize;

use crate::lock::{self, Role};
use crate::parser::{Kind, Parser};
use crate::read::Page;

const MAX_FILE: u64 = 32 << 20;

#[derive(Default, Serialize)]
struct Line {
    title: String,
    text: String,
    flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Fails, after printing every line, if a file could not be opened.
pub fn run(paths: &[OsString]) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let room = lock::room_for_files()?;
    if paths.len() as u64 > room {
        return Err(format!("at most {room} files can be read at once: give fewer, or raise `ulimit -Hn`").into());
    }
    let open = |path: &OsString| File::open(path).map_err(|error| format!("cannot open {}: {error}", path.display()));
    let files: Vec<_> = paths.iter().map(open).collect();
    let descriptors: Vec<_> = files.iter().flatten().map(File::as_raw_fd).collect();
    lock::apply(Role::Keeper, &descriptors)?;

    let mut parser = Parser::default();
    let mut out = io::stdout().lock();
    for (file, path) in files.into_iter().zip(paths) {
        let kind = Kind::File { name: path.to_string_lossy().into_owned() };
        let page = file.and_then(contents).and_then(|bytes| parser.parse(&kind, &bytes));
        let line = match page {
            Ok(Page { title, text, flags, .. }) => Line { title, text, flags, error: None },
            Err(why) => Line { error: Some(why), ..Line::default() },
        };
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    Ok(if descriptors.len() == paths.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn contents(file: File) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE + 1).read_to_end(&mut bytes).map_err(|error| format!("it cannot be read: {error}"))?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(format!("it is larger than {} MiB", MAX_FILE >> 20));
    }
    Ok(bytes)
}
