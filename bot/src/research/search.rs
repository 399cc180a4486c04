//! The search services, tried in turn. A household that names its own never falls back to others.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use butler_core::shorten;
use reqwest::{Client, RequestBuilder};
use research_protocol::pipe::{Hit, MAX_QUERY_CHARS, MAX_URL, Reply};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

use crate::http;
use crate::settings::{ResearchSettings, WebAddress};

const PATIENCE: Duration = Duration::from_secs(12);
const MOST_HITS: usize = 10;

enum Service {
    Searxng(Url),
    Brave(Url, SecretString),
    Tavily(Url, Option<SecretString>),
    DuckDuckGo(Url),
    Wikipedia(Url),
}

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

    async fn ask_one(&self, service: &Service, query: &str) -> Result<Reply, String> {
        let response = self.request(service, query).timeout(PATIENCE).send().await.map_err(http::cause)?;
        match (response.status().as_u16(), service) {
            (200, _) => {}
            (403, Service::Searxng(_)) => {
                return Err("blocked (error 403); add `json` to search.formats in its settings".into());
            }
            (401 | 403 | 422, Service::Brave(..) | Service::Tavily(_, Some(_))) => {
                return Err("the key was refused".into());
            }
            (code @ (202 | 403 | 429 | 432), _) => return Err(format!("blocked or over its limit (error {code})")),
            (code, _) => return Err(format!("error {code}")),
        }
        let body = http::body(response).await.map_err(http::cause)?.ok_or("its answer was too long")?;
        if let Service::DuckDuckGo(_) = service {
            return Ok(Reply::ResultPage(String::from_utf8_lossy(&body).into_owned()));
        }
        service.hits(&serde_json::from_slice(&body).map_err(|_| "its answer was not JSON")?).map(Reply::Hits)
    }

    fn request(&self, service: &Service, query: &str) -> RequestBuilder {
        match service {
            Service::Searxng(url) => {
                // A word that begins with one of these is an operator, and "!!" makes a redirect.
                let words: Vec<_> =
                    query.split_whitespace().map(|word| word.trim_start_matches(['!', ':', '<'])).collect();
                let server = url.as_str().trim_end_matches('/').trim_end_matches("/search");
                let request = self
                    .http
                    .get(format!("{server}/search"))
                    .query(&[("q", words.join(" ").as_str()), ("format", "json")]);
                request.query(&[("language", self.language.as_deref())])
            }
            Service::Brave(url, key) => {
                let request = self.http.get(http::under(url, "res/v1/web/search")).header("accept", "application/json");
                request
                    .header("x-subscription-token", key.expose_secret())
                    .query(&[("q", query), ("text_decorations", "false")])
            }
            Service::Tavily(url, key) => {
                let request =
                    self.http.post(http::under(url, "search")).json(&json!({"query": query, "max_results": MOST_HITS}));
                match key {
                    Some(key) => request.bearer_auth(key.expose_secret()),
                    None => request.header("x-tavily-access-mode", "keyless"),
                }
            }
            Service::DuckDuckGo(url) => {
                let words: Vec<_> = query.split_whitespace().map(|word| word.trim_matches(['!', '\\'])).collect();
                self.http.post(http::under(url, "html/")).form(&[("q", words.join(" "))])
            }
            Service::Wikipedia(url) => {
                self.http.get(http::under(url, "w/rest.php/v1/search/page")).query(&[("q", query), ("limit", "5")])
            }
        }
    }
}

impl Service {
    fn named(name: &str, settings: &ResearchSettings, language: Option<&str>) -> Result<Self> {
        Ok(match name {
            "searxng" => {
                Self::Searxng(settings.searxng_url.clone().context("searching with searxng needs `searxng_url`")?.0)
            }
            "brave" => Self::Brave(
                WebAddress::or(settings.brave_url.as_ref(), "https://api.search.brave.com"),
                settings.brave_key.clone().context("searching with brave needs `brave_key` or BUTLER_BRAVE_KEY")?,
            ),
            "tavily" => Self::Tavily(
                WebAddress::or(settings.tavily_url.as_ref(), "https://api.tavily.com"),
                settings.tavily_key.clone(),
            ),
            "duckduckgo" => {
                Self::DuckDuckGo(WebAddress::or(settings.duckduckgo_url.as_ref(), "https://html.duckduckgo.com"))
            }
            "wikipedia" => {
                let edition = language.and_then(|code| code.split('-').next()).unwrap_or("en");
                Self::Wikipedia(WebAddress::or(
                    settings.wikipedia_url.as_ref(),
                    &format!("https://{edition}.wikipedia.org"),
                ))
            }
            _ => bail!(
                "`search` in the settings may list searxng, brave, tavily, duckduckgo and wikipedia, but not “{name}”"
            ),
        })
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Searxng(_) => "SearXNG",
            Self::Brave(..) => "Brave",
            Self::Tavily(..) => "Tavily",
            Self::DuckDuckGo(_) => "DuckDuckGo",
            Self::Wikipedia(_) => "Wikipedia",
        }
    }

    fn hits(&self, body: &Value) -> Result<Vec<Hit>, String> {
        let (results, snippet) = match self {
            Self::Brave(..) => (&body["web"]["results"], "description"),
            Self::Wikipedia(_) => (&body["pages"], "description"),
            _ => (&body["results"], "content"),
        };
        let hit = |result: &Value| {
            let url = match self {
                Self::Wikipedia(site) => {
                    let mut page = site.clone();
                    page.path_segments_mut()
                        .ok()?
                        .pop_if_empty()
                        .push("wiki")
                        .extend(result["key"].as_str()?.split('/'));
                    page.into()
                }
                _ => result["url"].as_str()?.to_owned(),
            };
            let text = |field: &str| shorten(result[field].as_str().unwrap_or_default(), 1_500);
            (url.len() <= MAX_URL).then(|| Hit { url, title: text("title"), snippet: text(snippet) })
        };
        let hits: Vec<_> = results.as_array().into_iter().flatten().filter_map(hit).take(MOST_HITS).collect();
        if hits.is_empty() && body["unresponsive_engines"].as_array().is_some_and(|engines| !engines.is_empty()) {
            return Err("its engines are blocked or not answering".into());
        }
        Ok(hits)
    }
}

fn language_code(text: &str) -> Result<String> {
    let is_code = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    let code = text.split('-').all(is_code).then(|| text.to_owned());
    code.with_context(|| {
        format!("the language (BUTLER_LANGUAGE) should be a code such as en, de or pt-BR, not “{text}”")
    })
}
