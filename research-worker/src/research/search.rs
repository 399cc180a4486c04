//! Searches through the bot, and turns the hits into leads that a model may see.

use std::time::Instant;

use research_protocol::pipe::{Hit, MAX_LISTED, MAX_QUOTE_CHARS, Reply, Request};
use url::Url;

use super::injections::Injections;
use crate::bot::{self, Asked};
use crate::fetch::{Guard, web_address};
use crate::parser::{Keepers, Kind};
use crate::text::one_line;

const LEAD_CHARS: usize = 100;

/// A page that may be fetched, because a search or a fetched page named it.
#[derive(Clone)]
pub struct Lead {
    pub url: Url,
    pub text: String,
}

impl Lead {
    pub fn new(url: Url, text: &str) -> Self {
        Self { url, text: one_line(text, LEAD_CHARS) }
    }
}

pub struct Searches<'a> {
    keepers: &'a Keepers,
    /// How many more requests the bot will serve.
    pub left: usize,
    tried: Vec<String>,
    /// Why the last search that failed did so.
    pub failure: Option<String>,
}

impl<'a> Searches<'a> {
    pub fn new(keepers: &'a Keepers, left: usize) -> Self {
        Self { keepers, left, tried: Vec::new(), failure: None }
    }

    /// Runs the new queries side by side. Every query's first hit comes before any query's second.
    pub fn run(
        &mut self,
        queries: &[String],
        guard: &Guard,
        deadline: Instant,
        injections: &mut Injections,
    ) -> Vec<Lead> {
        let mut asked = Vec::new();
        for query in queries {
            if !query.is_empty() && !self.tried.contains(&query.to_lowercase()) {
                self.tried.push(query.to_lowercase());
                asked.extend(self.ask(query).map(|request| (query, request)));
            }
        }
        let mut leads = Vec::new();
        for (query, request) in asked {
            let hits = self.collect(query, request, deadline, true).into_iter().take(MAX_LISTED);
            leads.extend(hits.filter_map(|hit| lead(&hit, guard, injections)).enumerate());
        }
        leads.sort_by_key(|(rank, _)| *rank);
        leads.into_iter().map(|(_, lead)| lead).collect()
    }

    fn ask(&mut self, query: &str) -> Option<Asked> {
        self.left = self.left.checked_sub(1)?;
        Some(bot::ask(Request::Search { query: query.into() }))
    }

    fn collect(&mut self, query: &str, request: Asked, deadline: Instant, may_repeat: bool) -> Vec<Hit> {
        let (hits, unparsed) = match request.until(deadline) {
            Reply::Hits(hits) => (Ok(hits), false),
            Reply::ResultPage(page) => (self.keepers.parse(&Kind::ResultPage, page.as_bytes(), deadline), true),
            Reply::Error(why) => (Err(why), false),
            Reply::Text(_) | Reply::Addresses(_) => (Err("its answer made no sense".into()), false),
        };
        let hits = hits.unwrap_or_else(|why| {
            self.failure = Some(one_line(&why, MAX_QUOTE_CHARS));
            Vec::new()
        });
        // The bot cannot tell that a page it did not parse was empty. Asking again moves it on.
        match (hits.is_empty() && unparsed && may_repeat).then(|| self.ask(query)).flatten() {
            Some(again) => self.collect(query, again, deadline, false),
            None => hits,
        }
    }
}

fn lead(hit: &Hit, guard: &Guard, injections: &mut Injections) -> Option<Lead> {
    let url = web_address(&hit.url).ok().filter(|url| !guard.blocks(url))?;
    injections.check(&url, &hit.snippet);
    let title = if injections.check(&url, &hit.title) { &hit.title } else { "" };
    Some(Lead::new(url, title))
}
