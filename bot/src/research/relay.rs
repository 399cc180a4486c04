//! Answers the worker's requests with the keys that it does not have, within the job's budget.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use butler_core::{Chat, Store};
use research_protocol::pipe::{Limits, Reply, Request};
use tokio::net::lookup_host;
use tokio::time::timeout;

use super::Researcher;
use crate::health::{self, Fault, Part};
use crate::model::{Ending, Outage, Prompt, Usage};

/// A page may redirect a few times, to a new name each time.
const NAMES_PER_PAGE: usize = 8;
const LOOKUP_PATIENCE: Duration = Duration::from_secs(5);

pub struct Relay<'a> {
    researcher: &'a Researcher,
    pub used: Cell<Usage>,
    prompt_bytes: usize,
    model_calls: Cell<usize>,
    searches: Cell<usize>,
    names: Cell<usize>,
    /// For each query, how many of the search services it has been through.
    tried: RefCell<HashMap<String, usize>>,
    /// How the latest call of the model went, if there was one.
    asked: Cell<Option<Result<(), Outage>>>,
    /// Whether any search was answered, or else why the first was not.
    searched: RefCell<Option<Result<(), String>>>,
}

impl<'a> Relay<'a> {
    pub fn new(researcher: &'a Researcher, limits: Limits) -> Self {
        Self {
            researcher,
            used: Cell::default(),
            prompt_bytes: limits.prompt_bytes,
            model_calls: limits.model_calls.into(),
            searches: limits.searches.into(),
            names: (limits.pages * NAMES_PER_PAGE).into(),
            tried: RefCell::default(),
            asked: Cell::default(),
            searched: RefCell::default(),
        }
    }

    /// Reports on the model and on search. All of a job's requests count as one try of each.
    pub fn note(&self, store: &Store, audience: Option<Chat>) {
        if let Some(asked) = self.asked.get() {
            self.researcher.model.note(store, asked.err(), None);
        }
        if let Some(searched) = self.searched.take() {
            let outcome = searched.map_err(|why| Fault::passing(health::reason(why)).seen_in(audience));
            health::note(store, &Part::Search, outcome);
        }
    }

    pub async fn answer(&self, request: Request) -> Reply {
        let spend = |left: &Cell<usize>| left.replace(left.get().saturating_sub(1)) > 0;
        match request {
            Request::Model { system, user }
                if system.len() + user.len() <= self.prompt_bytes && spend(&self.model_calls) =>
            {
                let answer = self.researcher.model.ask(&Prompt::question(system, user), &|_| ()).await;
                self.asked.set(Some(answer.as_ref().map(drop).map_err(|outage| *outage)));
                match answer.inspect(|answer| self.used.update(|used| used + answer.usage)) {
                    Ok(answer) if answer.ending == Ending::Refused => Reply::Error("The model declined.".into()),
                    Ok(answer) => Reply::Text(answer.said().to_owned()),
                    Err(outage) => Reply::Error(outage.to_string()),
                }
            }
            Request::Search { query } if spend(&self.searches) => {
                let skip = self.tried.borrow().get(&query).copied().unwrap_or(0);
                let (tried, reply) = self.researcher.search.ask(&query, skip).await;
                self.tried.borrow_mut().insert(query, tried);
                match &reply {
                    Reply::Error(why) => _ = self.searched.borrow_mut().get_or_insert_with(|| Err(why.clone())),
                    _ => _ = self.searched.replace(Some(Ok(()))),
                }
                reply
            }
            Request::Resolve { host } if host.len() <= 253 && spend(&self.names) => {
                match timeout(LOOKUP_PATIENCE, lookup_host((host.as_str(), 0))).await {
                    Ok(Ok(found)) => Reply::Addresses(found.map(|address| address.ip()).take(16).collect()),
                    _ => Reply::Error("the site's name was not found".into()),
                }
            }
            _ => Reply::Error("that is over the job's budget".into()),
        }
    }
}
