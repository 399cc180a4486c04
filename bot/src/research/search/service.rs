//! How each search service is asked, and where its answer keeps the hits.

use anyhow::{Context, Result, bail};
use butler_core::shorten;
use reqwest::{Client, RequestBuilder};
use research_protocol::pipe::{Hit, MAX_URL};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

use crate::http;
use crate::settings::{ResearchSettings, WebAddress};

const MOST_HITS: usize = 10;
const BRAVE_WORDS: usize = 50;
const WIKIPEDIA_CHARS: usize = 300;

pub enum Service {
    Searxng(Url),
    Brave(Url, SecretString),
    Tavily(Url, Option<SecretString>),
    DuckDuckGo(Url),
    Wikipedia(Url),
}

impl Service {
    pub fn named(name: &str, settings: &ResearchSettings, language: Option<&str>) -> Result<Self> {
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

    pub fn request(&self, client: &Client, query: &str, language: Option<&str>) -> RequestBuilder {
        match self {
            Service::Searxng(url) => {
                // A word that begins with one of these is an operator, and "!!" makes a redirect.
                let words: Vec<_> =
                    query.split_whitespace().map(|word| word.trim_start_matches(['!', ':', '<'])).collect();
                let server = url.as_str().trim_end_matches('/').trim_end_matches("/search");
                let request = client
                    .get(format!("{server}/search"))
                    .query(&[("q", words.join(" ").as_str()), ("format", "json")]);
                request.query(&[("language", language)])
            }
            Service::Brave(url, key) => {
                let query = query.split_whitespace().take(BRAVE_WORDS).collect::<Vec<_>>().join(" ");
                let request = client.get(http::under(url, "res/v1/web/search")).header("accept", "application/json");
                request
                    .header("x-subscription-token", key.expose_secret())
                    .query(&[("q", query.as_str()), ("text_decorations", "false")])
            }
            Service::Tavily(url, key) => {
                let request =
                    client.post(http::under(url, "search")).json(&json!({"query": query, "max_results": MOST_HITS}));
                match key {
                    Some(key) => request.bearer_auth(key.expose_secret()),
                    None => request.header("x-tavily-access-mode", "keyless"),
                }
            }
            Service::DuckDuckGo(url) => {
                let words: Vec<_> = query.split_whitespace().map(|word| word.trim_matches(['!', '\\'])).collect();
                client.post(http::under(url, "html/")).form(&[("q", words.join(" "))])
            }
            Service::Wikipedia(url) => {
                let query: String = query.chars().take(WIKIPEDIA_CHARS).collect();
                client
                    .get(http::under(url, "w/rest.php/v1/search/page"))
                    .query(&[("q", query.as_str()), ("limit", "5")])
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Searxng(_) => "SearXNG",
            Self::Brave(..) => "Brave",
            Self::Tavily(..) => "Tavily",
            Self::DuckDuckGo(_) => "DuckDuckGo",
            Self::Wikipedia(_) => "Wikipedia",
        }
    }

    pub fn fix(&self) -> &'static str {
        match self {
            Self::Searxng(_) => "Check that it is running and can reach the internet, and check BUTLER_SEARXNG_URL",
            Self::Brave(..) => "Check the network, BUTLER_BRAVE_KEY and the account's credit",
            Self::Tavily(_, Some(_)) => "Check the network, BUTLER_TAVILY_KEY and the account's credit",
            _ => "Check the network, or set BUTLER_SEARXNG_URL or BUTLER_TAVILY_KEY",
        }
    }

    pub fn hits(&self, body: &Value) -> Result<Vec<Hit>, String> {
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
