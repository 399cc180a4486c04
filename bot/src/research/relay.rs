//! Answers the worker's requests with the keys that it does not have, within the job's budget.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use research_protocol::pipe::{Limits, Reply, Request};
use tokio::net::lookup_host;
use tokio::time::timeout;

use super::Researcher;
use crate::model::{Ending, Prompt, Usage};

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
        }
    }

    pub async fn answer(&self, request: Request) -> Reply {
        let spend = |left: &Cell<usize>| left.replace(left.get().saturating_sub(1)) > 0;
        match request {
            Request::Model { system, user }
                if system.len() + user.len() <= self.prompt_bytes && spend(&self.model_calls) =>
            {
                let answer = self.researcher.model.ask(&Prompt::question(system, user), &|_| ()).await;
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
