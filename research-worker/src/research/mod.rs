//! One research job. Code drives it: plan, search, read, rank, write. The model only supplies words.

mod findings;
mod injections;
mod passages;
mod prompt;
mod rank;
mod reading;
mod search;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use research_protocol::pipe::{FromWorker, MAX_QUERY_CHARS, MAX_QUOTE_CHARS, Progress, Report, Research, Source};
use url::Url;

use crate::bot;
use crate::fetch::web_address;
use crate::parser::Keepers;
use crate::text::one_line;
use injections::Injections;
use prompt::{Said, Writing};
use reading::Reading;
use search::{Lead, Searches};

const PAGES_A_ROUND: usize = 5;
const LINKS_OFFERED: usize = 8;
/// A model's shorter quote is a stray word or a "none", not a finding.
const SHORTEST_QUOTE: usize = 20;
const LONGEST_JOB: Duration = Duration::from_secs(3600);

struct Inquiry<'a> {
    job: &'a Research,
    searches: Searches<'a>,
    reading: Reading,
    injections: Injections,
    hits: Vec<Lead>,
    /// The question and the queries, which may be in the language of the pages when the question is not.
    sought: String,
    model_calls: usize,
    /// Moves back by the time that the model takes.
    deadline: Instant,
}

pub fn run(job: &Research, keepers: &Arc<Keepers>) -> Result<Report, String> {
    let fence = format!("{:x}", getrandom::u64().map_err(|error| format!("there are no random numbers: {error}"))?);
    let mut inquiry = Inquiry {
        job,
        searches: Searches::new(keepers, job.limits.searches),
        reading: Reading::new(job, keepers),
        injections: Injections::default(),
        hits: Vec::new(),
        sought: job.question.clone(),
        model_calls: job.limits.model_calls,
        deadline: Instant::now() + Duration::from_secs(job.limits.seconds).min(LONGEST_JOB),
    };
    if job.links.is_empty() {
        inquiry.plan_and_search();
    } else {
        inquiry.read_links();
    }
    let text = if inquiry.reading.pages.is_empty() { inquiry.why_nothing() } else { inquiry.write(&fence) };
    let Inquiry { reading: Reading { pages, unread, .. }, injections, .. } = inquiry;
    let sources = pages.into_iter().map(|page| Source { url: page.url.into(), title: page.title }).collect();
    Ok(Report { text, sources, unread, injections: injections.into_list() })
}

impl Inquiry<'_> {
    fn plan_and_search(&mut self) {
        bot::send(&FromWorker::Progress(Progress::Searching));
        // The last call is kept for writing.
        let mut planned = self.ask(prompt::plan(self.job).filter(|_| self.model_calls > 1)).queries;
        planned.retain(|query| !prompt::is_example(query));
        self.search(&planned);
        if self.hits.is_empty() && self.searches.failure.is_none() {
            self.search(&[one_line(&self.job.question, MAX_QUERY_CHARS)]);
        }
    }

    fn read_links(&mut self) {
        let mut urls = Vec::new();
        for link in &self.job.links {
            match web_address(link) {
                Ok(url) => urls.push(url),
                Err(why) => self.reading.give_up(&one_line(link, MAX_QUOTE_CHARS), &why),
            }
        }
        self.reading.read(urls, Vec::new(), self.deadline, &mut self.injections);
    }

    /// Reads the best hits, and goes on down the list for as long as none can be read.
    fn search(&mut self, queries: &[String]) {
        self.sought.extend(queries.iter().flat_map(|query| [" ", query]));
        // Half the time is kept for reading.
        let deadline = Instant::now() + self.time_left() / 2;
        let hits = self.searches.run(queries, &self.reading.guard, deadline, &mut self.injections);
        let before = self.reading.pages.len();
        while self.reading.pages.len() == before && self.can_read() {
            let mut next = self.untried(&hits).take(self.reading.left).map(|hit| hit.url.clone());
            let [urls, spares] = [(); 2].map(|()| next.by_ref().take(PAGES_A_ROUND).collect::<Vec<_>>());
            drop(next);
            if urls.is_empty() {
                break;
            }
            self.reading.read(urls, spares, self.deadline, &mut self.injections);
        }
        self.hits.extend(hits);
    }

    /// Asks for the report, and reads on for as long as the model asks to and the limits allow.
    fn write(&mut self, fence: &str) -> String {
        let mut stuck = false;
        loop {
            bot::send(&FromWorker::Progress(Progress::Writing));
            let (job, pages) = (self.job, &self.reading.pages);
            let passages = passages::ranked(&self.sought, pages);
            let leads = (!stuck && self.model_calls > 1 && self.can_read()).then(|| self.best_leads());
            let said = self.ask(Writing { job, pages, passages: &passages, leads: leads.as_deref(), fence }.prompt());
            self.keep_findings(&said.quotes);

            // A cited answer stands, whatever else a weak model tacks on.
            let wants_more = !(said.queries.is_empty() && said.picks.is_empty() || findings::cites(&said.prose));
            if let Some(leads) = leads.filter(|_| wants_more) {
                let picked = said.picks.iter().filter_map(|number| leads.get(number.checked_sub(1)?));
                stuck = !self.read_on(&said.queries, picked.map(|lead| lead.url.clone()).collect());
                continue;
            }
            let checked = |text: &str| findings::checked(text, &self.reading.pages, &self.injections, fence);
            let text = checked(&said.prose);
            return if text.is_empty() { checked(&findings::closest(&passages)) } else { text };
        }
    }

    /// Returns whether anything new was read.
    fn read_on(&mut self, queries: &[String], picked: Vec<Url>) -> bool {
        let before = self.reading.pages.len();
        self.reading.read(picked, Vec::new(), self.deadline, &mut self.injections);
        if !queries.is_empty() && self.can_read() {
            bot::send(&FromWorker::Progress(Progress::Searching));
            self.search(queries);
        }
        self.reading.pages.len() > before
    }

    fn best_leads(&self) -> Vec<Lead> {
        let all = self.untried(self.hits.iter().chain(&self.reading.links));
        let all: Vec<_> = all.filter(|lead| !lead.text.is_empty()).collect();
        let scores = rank::scores(&self.sought, all.iter().map(|lead| lead.text.as_str()));
        rank::best_first(&scores).into_iter().take(LINKS_OFFERED).map(|position| all[position].clone()).collect()
    }

    fn untried<'l>(&self, leads: impl IntoIterator<Item = &'l Lead>) -> impl Iterator<Item = &'l Lead> {
        let mut seen = HashSet::new();
        leads.into_iter().filter(move |lead| self.reading.worth_trying(&lead.url) && seen.insert(&lead.url))
    }

    fn keep_findings(&mut self, quotes: &[String]) {
        for quote in quotes.iter().filter(|quote| quote.len() >= SHORTEST_QUOTE) {
            for page in self.reading.pages.iter_mut().filter(|page| page.text.contains(quote)) {
                page.text = page.text.replace(quote, "");
                self.injections.add(&page.url, quote);
            }
        }
    }

    fn ask(&mut self, prompt: Option<(String, String)>) -> Said {
        let Some((system, user)) = prompt.filter(|_| self.model_calls > 0) else { return Said::default() };
        self.model_calls -= 1;
        let asked = Instant::now();
        let reply = bot::model(system, user);
        self.deadline += asked.elapsed();
        Said::parse(&reply)
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn can_read(&self) -> bool {
        self.reading.left > 0 && !self.time_left().is_zero()
    }

    fn why_nothing(&self) -> String {
        match &self.searches.failure {
            _ if !self.job.links.is_empty() => "No link could be read, so there is no answer.".into(),
            _ if !self.hits.is_empty() => "None of the pages found could be read, so there is no answer.".into(),
            Some(why) => format!("The search failed, so there is no answer: {why}"),
            None => "The search found nothing, so there is no answer.".into(),
        }
    }
}
