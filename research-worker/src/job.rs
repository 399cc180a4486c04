//! `research-worker job` and `upload`: each locks, reads one job from the bot, and does it.

use std::error::Error;
use std::io::{self, Read};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use research_protocol::pipe::{FromWorker, Job, MAX_LINE, MAX_QUOTE_CHARS, MAX_UPLOAD, MAX_UPLOAD_TEXT, Upload};

use crate::fetch::{self, Allowance, Guard};
use crate::lock::{self, Role};
use crate::parser::Keepers;
use crate::text::{one_line, pieces, start};
use crate::{bot, read, research, upload};

const FILE_TIME: Duration = Duration::from_secs(30);
/// Processor time for an upload: the largest sheet, on a small board.
const UPLOAD_TIME: Duration = Duration::from_secs(20);
/// Leaves room within the memory limit for the text that the bytes become.
const MAX_FILE: usize = 32 << 20;
/// JSON writes a byte as at most six.
const CHUNK: usize = MAX_LINE / 8;

pub fn finish(outcome: Result<FromWorker, Box<dyn Error>>) -> ExitCode {
    match outcome {
        Ok(last) => {
            bot::send(&last);
            ExitCode::SUCCESS
        }
        Err(why) => {
            bot::send(&FromWorker::Failed(one_line(&why.to_string(), MAX_QUOTE_CHARS)));
            ExitCode::FAILURE
        }
    }
}

pub fn work() -> Result<FromWorker, Box<dyn Error>> {
    lock::apply(Role::Job, &[])?;
    match bot::receive().map_err(|why| format!("the job was not understood: {why}"))? {
        Job::Research(job) => {
            let keepers = Arc::new(Keepers::start().map_err(|error| format!("the parsers could not start: {error}"))?);
            become_fetcher()?;
            let report = research::run(&job, &keepers);
            // Before the report, because the bot may end this process as soon as it has that.
            keepers.finish();
            Ok(FromWorker::Report(report?))
        }
        Job::Fetch { url, max_bytes, allow } => {
            become_fetcher()?;
            let (guard, allowance) = (Guard::new(&allow, &[]), Allowance::fixed(max_bytes.min(MAX_FILE)));
            let file = fetch::get(fetch::web_address(&url)?, &guard, allowance, None, Instant::now() + FILE_TIME)?;
            send_text(&read::decode(&file.bytes, &file.content_type.unwrap_or_default().to_ascii_lowercase(), ""));
            Ok(FromWorker::Fetched)
        }
    }
}

/// One process is enough here: if the file kills it, there is no other work to lose.
pub fn parse_upload() -> Result<FromWorker, Box<dyn Error>> {
    lock::apply(Role::Parser, &[])?;
    lock::end_after_computing(UPLOAD_TIME)?;
    let Upload { name, size, cells } = bot::receive().map_err(|why| format!("the job was not understood: {why}"))?;
    let mut bytes = vec![0; size.min(MAX_UPLOAD)];
    io::stdin().read_exact(&mut bytes)?;
    if cells {
        send_text(&upload::cells(&bytes)?);
        return Ok(FromWorker::Read { flags: Vec::new(), is_table: true });
    }
    let (page, is_table) = upload::read(&name, &bytes)?;
    send_text(start(&page.text, MAX_UPLOAD_TEXT));
    Ok(FromWorker::Read { flags: page.flags, is_table })
}

fn become_fetcher() -> Result<(), Box<dyn Error>> {
    lock::narrow(Role::Fetcher)?;
    Ok(bot::listen()?)
}

fn send_text(text: &str) {
    for chunk in pieces(text, CHUNK) {
        bot::send(&FromWorker::Chunk(chunk.into()));
    }
}
