//! The search services, tried in turn. A household that names its own never falls back to others.

mod service;

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::join_all;
use reqwest::{Client, Response};
use research_protocol::pipe::{MAX_QUERY_CHARS, Reply};
use tokio::time::sleep;

use self::service::Service;
use crate::http;
use crate::settings::ResearchSettings;

const PATIENCE: Duration = Duration::from_secs(12);
/// Some of Brave's plans allow one request a second, and a job sends up to three at once.
const BRAVE_WAITS: usize = 3;

pub struct Search {
    services: Vec<Service>,
    language: Option<String>,
    http: Client,
}

impl Search {
    pub fn new(settings: &ResearchSettings, http: &Client) -> Result<Self> {
        let keyed = [("brave", &settings.brave_key), ("tavily", &settings.tavily_key)];
        let keyed: Vec<_> = keyed.iter().filter(|(_, key)| key.is_some()).map(|(name, _)| *name).collect();
        let names = match () {
            () if !settings.search.is_empty() => settings.search.iter().map(String::as_str).collect(),
            () if settings.searxng_url.is_some() => vec!["searxng"],
            () if !keyed.is_empty() => keyed,
            () => vec!["tavily", "duckduckgo", "wikipedia"],
        };
        let language = settings.language.as_deref().map(language_code).transpose()?;
        let services =
            names.into_iter().map(|name| Service::named(name, settings, language.as_deref())).collect::<Result<_>>()?;
        Ok(Self { services, language, http: http.clone() })
    }

    /// Asks the services after the first `skip`, and returns how many have now been tried.
    pub async fn ask(&self, query: &str, skip: usize) -> (usize, Reply) {
        let query: String = query.chars().take(MAX_QUERY_CHARS).collect();
        let (mut troubles, mut any_answered) = (Vec::new(), false);
        for (service, tried) in self.services.iter().zip(1..).skip(skip) {
            match self.ask_one(service, &query).await {
                Ok(Reply::Hits(hits)) if hits.is_empty() => any_answered = true,
                Ok(reply) => return (tried, reply),
                Err(trouble) => {
                    tracing::warn!("search with {} failed: {trouble}", service.name());
                    troubles.push(format!("{}: {trouble}", service.name()));
                }
            }
        }
        let reply = match troubles.is_empty() {
            true if any_answered => Reply::Hits(Vec::new()),
            true => Reply::Error("there is no other search service to try".into()),
            false => Reply::Error(troubles.join("; ")),
        };
        (self.services.len(), reply)
    }

    /// Asks every service at once, and gives each one's name, and its trouble with the fix.
    pub async fn try_each(&self) -> Vec<(&'static str, Result<(), String>)> {
        let tries = self.services.iter().map(async |service| {
            let outcome = match self.ask_one(service, "weather").await {
                Ok(Reply::ResultPage(page)) if page.contains("challenge-form") => Err("blocked".into()),
                outcome => outcome.map(drop),
            };
            (service.name(), outcome.map_err(|trouble| format!("{trouble}. {}", service.fix())))
        });
        join_all(tries).await
    }

    async fn ask_one(&self, service: &Service, query: &str) -> Result<Reply, String> {
        let send = async || {
            service
                .request(&self.http, query, self.language.as_deref())
                .timeout(PATIENCE)
                .send()
                .await
                .map_err(http::cause)
        };
        let mut response = send().await?;
        for _ in 0..BRAVE_WAITS {
            if !(matches!(service, Service::Brave(..)) && is_over_for_a_second(&response)) {
                break;
            }
            sleep(Duration::from_millis(1_100)).await;
            response = send().await?;
        }
        match (response.status().as_u16(), service) {
            (200, _) => {}
            (403, Service::Searxng(_)) => {
                return Err("blocked (error 403); add `json` to search.formats in its settings".into());
            }
            (401 | 403 | 422, Service::Brave(..) | Service::Tavily(_, Some(_))) => {
                return Err("the key was refused".into());
            }
            (code @ (202 | 402 | 403 | 429 | 432 | 433), _) => {
                return Err(format!("blocked or over its limit (error {code})"));
            }
            (code, _) => return Err(format!("error {code}")),
        }
        let body = http::body(response).await.map_err(http::cause)?.ok_or("its answer was too long")?;
        if let Service::DuckDuckGo(_) = service {
            return Ok(Reply::ResultPage(String::from_utf8_lossy(&body).into_owned()));
        }
        service.hits(&serde_json::from_slice(&body).map_err(|_| "its answer was not JSON")?).map(Reply::Hits)
    }
}

/// Brave lists what is left of each limit, the second's first and then the month's.
fn is_over_for_a_second(response: &Response) -> bool {
    let left = response.headers().get("x-ratelimit-remaining").and_then(|left| left.to_str().ok());
    response.status() == 429 && left.is_some_and(|left| left.split(',').skip(1).all(|left| left.trim() != "0"))
}

/// As SearXNG will take it: the language in small letters, and at most a region of two.
fn language_code(text: &str) -> Result<String> {
    let is_code = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    let code =
        text.split('-').all(is_code).then(|| match text.to_ascii_lowercase().split('-').collect::<Vec<_>>()[..] {
            [language, region, ..] if region.len() == 2 => format!("{language}-{}", region.to_ascii_uppercase()),
            ref parts => parts[0].to_owned(),
        });
    code.with_context(|| {
        format!("the language (BUTLER_LANGUAGE) should be a code such as en, de or pt-BR, not “{text}”")
    })
}
