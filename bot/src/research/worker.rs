//! Runs one worker process, and trusts it with nothing: not its time, its output or its exit.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use butler_core::{Kind, Text, shorten};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use research_protocol::pipe::{Answer, FromWorker, Job, MAX_LINE, MAX_QUOTE_CHARS, Reply, Upload};
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};

use super::relay::Relay;

pub const OUT_OF_TURN: &str = "the worker broke the rules of its pipe, and was stopped";
pub const CRASHED: &str = "the worker crashed";
const MISSING: &str = "research-worker is not beside the butler program. Copy it there from the archive, or install \
    both with: cargo install --git URL butler research-worker";
const HUNG: &str = "the worker hung, and was stopped";
const FLOODED: &str = "the worker sent too much, and was stopped";
const MOST_LINES: usize = 1_000;
const UPLOAD_TIME: Duration = Duration::from_secs(60);

/// Bounds the memory that research can take, however many chats ask at once.
static WORKERS: Semaphore = Semaphore::const_new(3);
/// Uploads have a place of their own, so that they never wait for research.
static PARSER: Semaphore = Semaphore::const_new(1);

/// Runs `job` until `hear` makes a result of one of the worker's messages, or says in one line why
/// not. The worker is killed when this returns or is dropped.
pub async fn run<T>(
    job: &Job,
    relay: &Relay<'_>,
    seconds: u64,
    mut hear: impl FnMut(FromWorker) -> Result<Option<T>, String>,
) -> Result<T, String> {
    let _place = WORKERS.acquire().await;
    let (_child, mut input, mut output) = start("job")?;
    let (mut line, mut lines) = (Vec::new(), 0);
    let mut requests = FuturesUnordered::new();
    // Only time in which the worker is not waiting for us counts against it.
    let mut time_left = Duration::from_secs(seconds + seconds / 3 + 1);
    tell(&mut input, job, time_left).await?;
    loop {
        let (began, waits_for_us) = (Instant::now(), !requests.is_empty());
        tokio::select! {
            message = next(&mut output, &mut line) => match message? {
                _ if lines == MOST_LINES => return Err(FLOODED.into()),
                FromWorker::Failed(why) => return Err(reason(&why)),
                FromWorker::Ask { id, request } => {
                    lines += 1;
                    requests.push(async move { Answer { id, reply: relay.answer(request).await } });
                }
                message => match hear(message)? {
                    Some(result) => return Ok(result),
                    None => lines += 1,
                },
            },
            Some(mut answer) = requests.next() => {
                if serde_json::to_vec(&answer).map_or(0, |json| json.len()) >= MAX_LINE {
                    answer.reply = Reply::Error("the answer was too long".into());
                }
                tell(&mut input, &answer, time_left).await?;
            }
            () = sleep(time_left), if !waits_for_us => return Err(HUNG.into()),
        }
        if !waits_for_us {
            time_left = time_left.saturating_sub(began.elapsed());
        }
    }
}

/// Has a worker with no network parse `bytes`, and gives its text, of at most `most` bytes, with the
/// message that ended it.
pub async fn parse(upload: &Upload, bytes: Vec<u8>, most: usize) -> Result<(String, FromWorker), String> {
    let _place = PARSER.acquire().await;
    let (_child, mut input, mut output) = start("upload")?;
    let exchange = async {
        tell(&mut input, upload, UPLOAD_TIME).await?;
        // As in `tell`, the next read says why this failed.
        input.write_all(&bytes).await.ok();
        drop(bytes);
        let (mut text, mut line) = (String::new(), Vec::new());
        loop {
            match next(&mut output, &mut line).await? {
                FromWorker::Chunk(chunk) if text.len() + chunk.len() > most => return Err(FLOODED.into()),
                FromWorker::Chunk(chunk) => text += &chunk,
                FromWorker::Failed(why) => return Err(reason(&why)),
                last => return Ok((text, last)),
            }
        }
    };
    timeout(UPLOAD_TIME, exchange).await.map_err(|_| HUNG)?
}

pub fn program() -> PathBuf {
    std::env::current_exe().unwrap_or_default().with_file_name("research-worker")
}

/// A worker with nothing of the bot's, which is killed when it is dropped.
pub fn command(task: &str) -> Command {
    let mut command = Command::new(program());
    command.arg(task).env_clear().current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    command
}

fn start(task: &str) -> Result<(Child, ChildStdin, BufReader<ChildStdout>), String> {
    let unstarted = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => MISSING.to_owned(),
        _ => format!("research-worker did not start: {error}"),
    };
    let mut child = command(task).stderr(Stdio::null()).spawn().map_err(unstarted)?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(CRASHED)?;
    Ok((child, input, BufReader::new(output)))
}

fn reason(why: &str) -> String {
    Text::line(Kind::Outside, &shorten(why, MAX_QUOTE_CHARS)).as_str().into()
}

async fn tell(input: &mut ChildStdin, message: &impl Serialize, patience: Duration) -> Result<(), &'static str> {
    let mut line = serde_json::to_vec(message).map_err(|_| OUT_OF_TURN)?;
    line.push(b'\n');
    // A worker that has gone may have left its reason in the pipe, which the next read finds.
    timeout(patience, input.write_all(&line)).await.map(drop).map_err(|_| HUNG)
}

/// `line` keeps what was read so far, so this can be dropped and called again.
async fn next(output: &mut BufReader<ChildStdout>, line: &mut Vec<u8>) -> Result<FromWorker, &'static str> {
    let room = (MAX_LINE + 1).saturating_sub(line.len());
    output.take(room as u64).read_until(b'\n', line).await.map_err(|_| CRASHED)?;
    match std::mem::take(line) {
        whole if whole.ends_with(b"\n") => serde_json::from_slice(&whole).map_err(|_| OUT_OF_TURN),
        part if part.len() > MAX_LINE => Err(FLOODED),
        _ => Err(CRASHED),
    }
}
