//! `research-worker job`: locks, reads one job from the bot, and does it.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use research_protocol::pipe::{FromWorker, Job, MAX_LINE, MAX_QUOTE_CHARS};

use crate::fetch::{self, Allowance, Download, Guard};
use crate::lock::{self, Role};
use crate::parser::Keepers;
use crate::research::text::one_line;
use crate::{bot, research};

const FILE_TIME: Duration = Duration::from_secs(30);
/// Leaves room within the memory limit for the text that the bytes become.
const MAX_FILE: usize = 32 << 20;
/// JSON writes a byte as at most six.
const CHUNK: usize = MAX_LINE / 8;

pub fn run() -> ExitCode {
    match work() {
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

fn work() -> Result<FromWorker, Box<dyn std::error::Error>> {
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
            send_text(&file);
            Ok(FromWorker::Fetched)
        }
    }
}

fn become_fetcher() -> Result<(), Box<dyn std::error::Error>> {
    lock::narrow(Role::Fetcher)?;
    Ok(bot::listen()?)
}

fn send_text(file: &Download) {
    let label = file.content_type.as_deref().and_then(|kind| kind.split_once("charset=")?.1.split(';').next());
    let declared = label.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
    let encoding = declared.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&file.bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    });
    let (text, ..) = encoding.decode(&file.bytes);
    for chunk in research::text::pieces(&text, CHUNK) {
        bot::send(&FromWorker::Chunk(chunk.into()));
    }
}
