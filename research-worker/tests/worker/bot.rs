//! Plays the bot's side of the pipe from a script, and holds every job to the pipe's limits.

use std::io::{BufRead, BufReader, Write};
use std::net::Ipv4Addr;
use std::process::{Child, Command, Stdio};

use research_protocol::pipe::*;

use crate::site::Site;

pub const WORKER: &str = env!("CARGO_BIN_EXE_research-worker");
pub const QUESTION: &str = "When does the pool open on Sunday?";
pub const HOURS: &str = "<p>On Sunday the pool opens at 09:30 and closes at 17:00.</p>";

/// What the worker sent during one job.
#[derive(Debug, Default)]
pub struct Heard {
    /// The system and user text of each model call.
    pub prompts: Vec<(String, String)>,
    pub queries: Vec<String>,
    pub resolved: Vec<String>,
    pub progress: Vec<Progress>,
    pub file: String,
    pub last: Option<FromWorker>,
}

pub fn research(site: &Site) -> Research {
    Research {
        question: QUESTION.into(),
        links: Vec::new(),
        today: "Saturday 2 January 2027".into(),
        town: None,
        language: None,
        allow: vec![site.place()],
        blocked: Vec::new(),
        limits: Limits::default(),
    }
}

pub fn reading(site: &Site, paths: &[&str]) -> Research {
    Research { links: paths.iter().map(|path| site.url(path)).collect(), ..research(site) }
}

pub fn hits(site: &Site, paths: &[&str]) -> Reply {
    Reply::Hits(
        paths.iter().map(|path| Hit { url: site.url(path), title: "Pool".into(), snippet: "".into() }).collect(),
    )
}

pub fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

pub fn start(command: &mut Command) -> Child {
    command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// Answers from `model` and `search` in turn. Every name resolves to loopback.
pub fn run(job: &Job, model: &[Reply], search: &[Reply]) -> Heard {
    let mut worker = start(Command::new(WORKER).arg("job"));
    let mut input = worker.stdin.take().unwrap();
    writeln!(input, "{}", serde_json::to_string(job).unwrap()).unwrap();
    let mut heard = Heard::default();
    for line in BufReader::new(worker.stdout.take().unwrap()).lines().map(Result::unwrap) {
        assert!(line.len() < MAX_LINE && heard.last.is_none());
        match serde_json::from_str(&line).unwrap() {
            FromWorker::Ask { id, request } => {
                let reply = heard.answer(request, model, search);
                writeln!(input, "{}", serde_json::to_string(&Answer { id, reply }).unwrap()).unwrap();
            }
            FromWorker::Progress(progress) => heard.progress.push(progress),
            FromWorker::Chunk(chunk) => heard.file += &chunk,
            last => heard.last = Some(last),
        }
    }
    assert_eq!(worker.wait().unwrap().success(), !matches!(heard.last, Some(FromWorker::Failed(_))), "{heard:?}");
    heard
}

pub fn report(job: &Research, model: &[Reply], search: &[Reply]) -> (Report, Heard) {
    let mut heard = run(&Job::Research(job.clone()), model, search);
    let Some(FromWorker::Report(report)) = heard.last.take() else { panic!("no report: {heard:?}") };
    assert!(heard.prompts.len() <= job.limits.model_calls && heard.queries.len() <= job.limits.searches);
    assert!(heard.prompts.iter().all(|(system, user)| system.len() + user.len() <= job.limits.prompt_bytes));
    assert!(heard.queries.iter().all(|query| query.chars().count() <= MAX_QUERY_CHARS));
    assert_within_limits(&report);
    (report, heard)
}

pub fn assert_within_limits(report: &Report) {
    assert!((1..=MAX_REPORT_CHARS).contains(&report.text.chars().count()));
    assert!(report.sources.len().max(report.unread.len()).max(report.injections.len()) <= MAX_LISTED);
    assert!(report.injections.iter().all(|injection| injection.quote.chars().count() <= MAX_QUOTE_CHARS));
}

pub fn sources(report: &Report) -> Vec<&str> {
    report.sources.iter().map(|source| source.url.as_str()).collect()
}

impl Heard {
    fn answer(&mut self, request: Request, model: &[Reply], search: &[Reply]) -> Reply {
        match request {
            Request::Model { system, user } => {
                self.prompts.push((system, user));
                model.get(self.prompts.len() - 1).unwrap_or_else(|| panic!("one model call too many: {self:?}")).clone()
            }
            Request::Search { query } => {
                self.queries.push(query);
                search.get(self.queries.len() - 1).unwrap_or_else(|| panic!("one search too many: {self:?}")).clone()
            }
            Request::Resolve { host } => {
                self.resolved.push(host);
                Reply::Addresses(vec![Ipv4Addr::LOCALHOST.into()])
            }
        }
    }

    /// The user text of the last model call.
    pub fn shown(&self) -> &str {
        &self.prompts.last().unwrap().1
    }
}
