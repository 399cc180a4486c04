//! The model: five wire formats behind one call, with retries.

mod anthropic;
pub mod choice;
mod gemini;
mod local;
mod ollama;
mod openai;
mod outage;
mod prompt;
mod quirk;
mod responses;
mod stream;
mod trial;
mod usage;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

pub use self::local::find_local;
use self::outage::Complaint;
pub use self::outage::Outage;
pub use self::prompt::{Answer, Ending, Message, Prompt, ToolSpec, without_thinking};
use self::quirk::{Quirk, Quirks};
pub use self::trial::Trial;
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
    quirks: Quirks,
    http: Client,
}

struct Failed {
    outage: Outage,
    asked_pause: Option<Duration>,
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
            quirks: Quirks::default(),
            http: http.clone(),
        })
    }

    /// Asks, and asks again after a fault that is likely to pass. `hear` gets the text as it grows.
    pub async fn ask(&self, prompt: &Prompt<'_>, hear: &dyn Fn(&str)) -> Result<Answer, Outage> {
        Ok(self.ask_uncounted(prompt, hear).await?.counted(prompt))
    }

    /// The usage is only what the server reported.
    async fn ask_uncounted(&self, prompt: &Prompt<'_>, hear: &dyn Fn(&str)) -> Result<Answer, Outage> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let Failed { outage, asked_pause } = match self.ask_once(prompt, hear).await {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => continue,
                Err(failed) => failed,
            };
            match pauses.next().map(|pause| asked_pause.unwrap_or(pause)) {
                Some(pause) if outage.is_passing() && pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
                _ => return Err(outage),
            }
        }
    }

    /// `None` if the server showed a quirk, which the next request will allow for.
    async fn ask_once(&self, prompt: &Prompt<'_>, hear: &dyn Fn(&str)) -> Result<Option<Answer>, Failed> {
        let lost = |error: reqwest::Error| {
            let outage = if error.is_timeout() && !error.is_connect() { Outage::TooSlow } else { Outage::Unreachable };
            tracing::warn!("{}: {}", self.name, http::cause(error));
            Failed { outage, asked_pause: None }
        };
        let allowed_for = self.quirks.clone();
        let wire = if allowed_for.has(Quirk::OnlyResponses) { &responses::PROVIDER } else { self.provider };
        let send = || (wire.request)(self, prompt).timeout(self.patience).send();
        let response = match send().await {
            // llama.cpp closes a connection after a stream without saying so, and the next request finds that out.
            Err(error) if error.is_request() && !error.is_connect() && !error.is_timeout() => send().await,
            sent => sent,
        };
        let response = response.map_err(lost)?;
        let status = response.status();
        let pause = response.headers().get(RETRY_AFTER).and_then(|value| outage::seconds(value.to_str().ok()?));
        let body = stream::read(response, wire, hear).await.map_err(lost)?;
        let body = body.ok_or(Failed { outage: Outage::Unreachable, asked_pause: None })?;
        if status.is_success()
            && let Some(answer) = (wire.read)(&body)
        {
            return Ok(Some(answer));
        }
        let complaint = Complaint::new(body);
        if let Some(answer) = complaint.as_answer() {
            return Ok(Some(answer));
        }
        // Another chat may have learned the same while this request was under way.
        if !status.is_success() && allowed_for.learn(&complaint.whole()) {
            self.quirks.learn(&complaint.whole());
            return Ok(None);
        }
        Err(Failed {
            outage: self.outage(status.as_u16(), &complaint, prompt),
            asked_pause: pause.or(complaint.pause()),
        })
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
