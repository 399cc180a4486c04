//! Fetches and parses pages side by side, and keeps what was read and what could not be.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use research_protocol::pipe::{FromWorker, MAX_LISTED, MAX_QUOTE_CHARS, Progress, Research, Unread};
use url::Url;

use super::injections::{Injections, without_quotes};
use super::search::Lead;
use crate::bot;
use crate::fetch::{self, Allowance, Guard, TOO_SLOW, web_address};
use crate::parser::{Keepers, Kind};
use crate::read::Page;
use crate::text::one_line;

const DOWNLOAD_TIME: Duration = Duration::from_secs(15);
/// How much longer the other downloads get once there is something to answer from, and how long
/// the spares wait for that.
const GRACE: Duration = Duration::from_secs(3);
const LABEL_CHARS: usize = 100;

/// A page that was fetched and had text.
pub struct Visit {
    pub url: Url,
    pub title: String,
    pub text: String,
}

impl Visit {
    pub fn label(&self) -> String {
        format!("{} ({})", one_line(&self.title, LABEL_CHARS), self.url.host_str().unwrap_or_default())
    }
}

pub struct Reading {
    keepers: Arc<Keepers>,
    pub guard: Arc<Guard>,
    allowance: Allowance,
    language: Option<String>,
    tried: HashSet<Url>,
    /// How many more pages may be fetched.
    pub left: usize,
    /// In the order in which their downloads began.
    pub pages: Vec<Visit>,
    pub links: Vec<Lead>,
    pub unread: Vec<Unread>,
}

type Outcome = Result<(Url, Page), String>;

enum News {
    Downloaded,
    Done(Outcome),
}

impl Reading {
    pub fn new(job: &Research, keepers: &Arc<Keepers>) -> Self {
        let left = job.limits.pages.min(MAX_LISTED);
        Self {
            keepers: Arc::clone(keepers),
            guard: Arc::new(Guard::new(&job.allow, &job.blocked)),
            allowance: Allowance::shared(job.limits.bytes, left),
            language: job.language.clone(),
            tried: HashSet::new(),
            left,
            pages: Vec::new(),
            links: Vec::new(),
            unread: Vec::new(),
        }
    }

    pub fn worth_trying(&self, url: &Url) -> bool {
        !self.tried.contains(url) && !self.guard.blocks(url)
    }

    pub fn give_up(&mut self, url: &str, why: &str) {
        let unread = Unread { url: url.into(), why: one_line(why, MAX_QUOTE_CHARS) };
        if self.unread.len() < MAX_LISTED && !self.unread.contains(&unread) {
            self.unread.push(unread);
        }
    }

    /// Reads `urls`, and `spares` too if none of those is read soon.
    pub fn read(&mut self, urls: Vec<Url>, mut spares: Vec<Url>, deadline: Instant, injections: &mut Injections) {
        let (sender, news) = mpsc::channel();
        let mut begun = Vec::new();
        let mut patience = self.begin(urls, &mut begun, &sender, deadline);
        let soon = patience.min(Instant::now() + GRACE);
        // A page that arrived in time is waited for: its parser has a limit of its own.
        let mut parsing = HashSet::new();
        while begun.iter().any(|(_, outcome)| outcome.is_none()) {
            let until = if spares.is_empty() { patience } else { soon };
            let until = if parsing.is_empty() { until } else { deadline };
            match news.recv_timeout(until.saturating_duration_since(Instant::now())) {
                Ok((position, News::Downloaded)) => drop(parsing.insert(position)),
                Ok((position, News::Done(outcome))) => {
                    if outcome.as_ref().is_ok_and(|(_, page)| !page.text.trim().is_empty()) {
                        patience = patience.min(Instant::now() + GRACE);
                        spares.clear();
                    }
                    parsing.remove(&position);
                    begun[position].1 = Some(outcome);
                }
                Err(_) if spares.is_empty() || until == deadline => break,
                Err(_) => patience = self.begin(std::mem::take(&mut spares), &mut begun, &sender, deadline),
            }
        }
        drop(news);
        for (url, outcome) in begun {
            let outcome = outcome.unwrap_or(Err(TOO_SLOW.into()));
            if let Err(why) = outcome.and_then(|(arrived, page)| self.keep(arrived, page, injections)) {
                self.give_up(url.as_str(), &why);
            }
        }
    }

    /// Starts each download, which sends its news under its position in `begun`. Returns when they must end.
    fn begin(
        &mut self,
        mut urls: Vec<Url>,
        begun: &mut Vec<(Url, Option<Outcome>)>,
        sender: &mpsc::Sender<(usize, News)>,
        deadline: Instant,
    ) -> Instant {
        let patience = deadline.min(Instant::now() + DOWNLOAD_TIME);
        urls.retain(|url| self.tried.insert(url.clone()));
        for url in urls.split_off(self.left.min(urls.len())) {
            self.give_up(url.as_str(), "the limit on pages was reached");
        }
        self.left -= urls.len();
        if !urls.is_empty() {
            bot::send(&FromWorker::Progress(Progress::Reading { pages: urls.len() as u8 }));
        }
        for url in urls {
            let (sender, guard, keepers) = (sender.clone(), Arc::clone(&self.guard), Arc::clone(&self.keepers));
            let (allowance, language) = (self.allowance.clone(), self.language.clone());
            let (position, asked) = (begun.len(), url.clone());
            let started = bot::spawn(move || {
                let outcome = fetch::get(url, &guard, allowance, language.as_deref(), patience).and_then(|download| {
                    // Nobody listens for a straggler, and it should not take up a parser.
                    sender.send((position, News::Downloaded)).map_err(|_| TOO_SLOW)?;
                    let kind = Kind::Page { content_type: download.content_type };
                    Ok((download.url, keepers.parse(&kind, &download.bytes, deadline)?))
                });
                sender.send((position, News::Done(outcome))).ok();
            });
            begun.push((asked, started.err().map(Err)));
        }
        patience
    }

    fn keep(&mut self, url: Url, page: Page, injections: &mut Injections) -> Result<(), String> {
        if self.pages.iter().any(|known| known.url == url) {
            return Ok(());
        }
        self.tried.insert(url.clone());
        page.flags.iter().for_each(|quote| injections.add(&url, quote));
        // Only the page's own quotes are held against it, or one page could silence another.
        let text = without_quotes(&page.text, &page.flags);
        if text.trim().is_empty() {
            return Err("it has no text to read".into());
        }
        for link in &page.links {
            let target = url.join(&link.href).ok().and_then(|target| web_address(target.as_str()).ok());
            self.links.extend(target.map(|target| Lead::new(target, &without_quotes(&link.text, &page.flags))));
        }
        let titled = injections.check(&url, &page.title) && !page.title.trim().is_empty();
        let title = one_line(if titled { &page.title } else { url.host_str().unwrap_or_default() }, MAX_QUOTE_CHARS);
        self.pages.push(Visit { url, title, text });
        Ok(())
    }
}
