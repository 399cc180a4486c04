//! The model: four wire formats behind one call, with retries.

mod anthropic;
pub mod choice;
mod gemini;
mod local;
mod ollama;
mod openai;
mod prompt;
mod stream;
mod usage;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use butler_core::{Rich, say, shorten};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

pub use self::local::find_local;
pub use self::prompt::{Answer, Ending, Message, Prompt, ToolSpec, without_thinking};
pub use self::usage::{Meter, Usage};
use crate::http;
use crate::settings::{ModelSettings, WebAddress};

/// A small model on a small computer can take minutes to read a long prompt.
const PATIENCE_SECONDS: u64 = 600;
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

struct Provider {
    name: &'static str,
    address: &'static str,
    request: fn(&Model, &Prompt) -> RequestBuilder,
    /// Adds a streamed event to the answer so far and to its text, and says whether that ends it.
    fold: fn(&mut Value, &Value, &mut String) -> bool,
    read: fn(&Value) -> Option<Answer>,
}

static PROVIDERS: [Provider; 4] = [openai::PROVIDER, anthropic::PROVIDER, gemini::PROVIDER, ollama::PROVIDER];

#[derive(Clone)]
pub struct Model {
    /// `provider:name`, as in the settings.
    pub name: String,
    pub is_fallback: bool,
    provider: &'static Provider,
    /// The provider's own name for it.
    id: String,
    url: Url,
    key: Option<SecretString>,
    patience: Duration,
    http: Client,
}

/// Why there is no answer. It reads as one line for a member, and holds nothing that the server sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outage {
    Unreachable,
    TooSlow,
    Garbled,
    Blind,
    Status(u16),
}

impl Outage {
    pub fn say(self) -> Rich {
        match self {
            Self::Unreachable => say!("model-unreachable"),
            Self::TooSlow => say!("model-too-slow"),
            Self::Garbled => say!("model-garbled"),
            Self::Blind => say!("model-blind"),
            Self::Status(401 | 403) => say!("model-wrong-key"),
            Self::Status(404) => say!("model-not-found"),
            Self::Status(402 | 429) => say!("model-over-limit"),
            Self::Status(code @ 500..) => say!("model-unavailable", code = code),
            Self::Status(code) => say!("model-bad-request", code = code),
        }
    }
}

impl fmt::Display for Outage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.say().plain().as_str())
    }
}

fn split(name: &str) -> Result<(&'static Provider, &str)> {
    let found = name.split_once(':').filter(|(_, id)| !id.is_empty());
    let found = found.and_then(|(provider, id)| Some((PROVIDERS.iter().find(|known| known.name == provider)?, id)));
    found.context(
        "the model (BUTLER_MODEL) must be provider:name, where the provider is openai, anthropic, gemini or ollama",
    )
}

/// Where the provider of `provider:name` usually is.
pub fn usual_address(name: &str) -> Result<&'static str> {
    Ok(split(name)?.0.address)
}

impl Model {
    pub fn new(settings: &ModelSettings, http: &Client) -> Result<Self> {
        let name = settings.name.clone().context("no model is set: run `butler setup`, or set BUTLER_MODEL")?;
        let (provider, id) = split(&name)?;
        let (url, key) = (WebAddress::or(settings.url.as_ref(), provider.address), settings.key.clone());
        let hosted = provider.address.starts_with("https") && settings.url.is_none();
        ensure!(key.is_some() || !hosted, "{} needs a key: run `butler setup`, or set BUTLER_MODEL_KEY", provider.name);
        let well_formed = |key: &SecretString| key.expose_secret().bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            key.iter().all(well_formed),
            "the model's key (BUTLER_MODEL_KEY) holds a space or a stray character: copy it again"
        );
        let patience = Duration::from_secs(settings.timeout_seconds.unwrap_or(PATIENCE_SECONDS));
        Ok(Self {
            id: id.to_owned(),
            name,
            is_fallback: settings.fallback,
            provider,
            url,
            key,
            patience,
            http: http.clone(),
        })
    }

    /// Asks, and asks again after a fault that is likely to pass. `hear` gets the text as it grows.
    pub async fn ask(&self, prompt: &Prompt<'_>, hear: &dyn Fn(&str)) -> Result<Answer, Outage> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let (outage, asked_pause) = match self.ask_once(prompt, hear).await {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let passing = matches!(outage, Outage::Unreachable | Outage::Status(408 | 409 | 429 | 500..));
            match pauses.next().map(|pause| asked_pause.unwrap_or(pause)) {
                Some(pause) if passing && pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
                _ => return Err(outage),
            }
        }
    }

    pub async fn check(&self) -> Result<()> {
        let prompt = Prompt::question("Answer in one word.".into(), "Say OK.".into());
        self.ask_once(&prompt, &|_| ()).await.map(drop).map_err(|(outage, _)| anyhow!("{outage}"))
    }

    async fn ask_once(&self, prompt: &Prompt<'_>, hear: &dyn Fn(&str)) -> Result<Answer, (Outage, Option<Duration>)> {
        let lost = |error: reqwest::Error| {
            let outage = if error.is_timeout() && !error.is_connect() { Outage::TooSlow } else { Outage::Unreachable };
            tracing::warn!("{}: {}", self.name, http::cause(error));
            (outage, None)
        };
        let response = (self.provider.request)(self, prompt).timeout(self.patience).send().await.map_err(lost)?;
        let status = response.status();
        let pause = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let body =
            stream::read(response, self.provider, hear).await.map_err(lost)?.ok_or((Outage::Unreachable, None))?;
        if status.is_success()
            && let Some(answer) = (self.provider.read)(&body)
        {
            return Ok(answer.counted(prompt));
        }
        let said = body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or("no reason given");
        // Gemini answers a wrong key with 400.
        let code = if said.starts_with("API key not valid") { 401 } else { status.as_u16() };
        // A server that refuses a key may repeat some or all of it.
        let said = if code == 401 { "the key was refused".into() } else { self.without_key(said) };
        tracing::warn!("{} answered {status}: {}", self.name, shorten(&said, 300).escape_debug());
        let has_picture = prompt.messages.iter().any(|message| matches!(message, Message::Picture { .. }));
        let blames_it = ["image", "vision", "multimodal"].iter().any(|word| said.to_lowercase().contains(word));
        let outage = match code {
            200..300 => Outage::Garbled,
            _ if has_picture && (blames_it || matches!(code, 400 | 415 | 422)) => Outage::Blind,
            _ => Outage::Status(code),
        };
        Err((outage, pause.map(Duration::from_secs)))
    }

    fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key.expose_secret(), "[key]"))
    }

    /// A POST to `path` under `version`, whether or not the configured address ends in that.
    fn post(&self, version: &str, path: &str) -> RequestBuilder {
        let versioned = version.is_empty() || self.url.path().trim_end_matches('/').ends_with(version);
        self.http.post(http::under(&self.url, &if versioned { path.to_owned() } else { format!("{version}/{path}") }))
    }

    fn with_key(&self, request: RequestBuilder, header: &str, prefix: &str) -> RequestBuilder {
        self.key.iter().fold(request, |request, key| request.header(header, format!("{prefix}{}", key.expose_secret())))
    }
}
