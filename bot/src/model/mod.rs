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

use std::cell::Cell;
use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use butler_core::conversation::Step;
use butler_core::{Chat, Rich, Store, say, shorten};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

pub use self::local::find_local;
pub use self::prompt::{Answer, Ending, Message, Prompt, ToolSpec, without_thinking};
pub use self::usage::{Meter, Usage};
use crate::health::{self, Fault, Part};
use crate::http;
use crate::settings::{ModelSettings, WebAddress};

/// A small model on a small computer can take minutes to read a long prompt.
const PATIENCE_SECONDS: u64 = 600;
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How llama.cpp, OpenAI and vLLM, Anthropic and Gemini say that a prompt does not fit.
const TOO_LONG: [&str; 5] =
    ["context size", "context length", "context window", "prompt is too long", "exceeds the maximum number of tokens"];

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
    /// Learned from the server's first complaint about the order of roles.
    must_alternate: Cell<bool>,
    http: Client,
}

/// Why there is no answer. It reads as one line for a member, and holds nothing that the server sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outage {
    Unreachable,
    TooSlow,
    Garbled,
    Blind,
    NoTools,
    /// The prompt does not fit the model's context.
    TooLong,
    /// Passes by itself: the next try joins the messages that the server would not take apart.
    RolesOutOfOrder,
    Status(u16),
}

impl Outage {
    pub fn say(self) -> Rich {
        match self {
            Self::Unreachable => say!("model-unreachable"),
            Self::TooSlow => say!("model-too-slow"),
            Self::Garbled => say!("model-garbled"),
            Self::NoTools => say!("model-no-tools"),
            Self::TooLong => say!("model-too-long"),
            Self::RolesOutOfOrder => say!("model-bad-request", code = 400),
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
            must_alternate: Cell::new(false),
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
            let passing = matches!(
                outage,
                Outage::Unreachable | Outage::RolesOutOfOrder | Outage::Status(408 | 409 | 429 | 500..)
            );
            match pauses.next().map(|pause| asked_pause.unwrap_or(pause)) {
                Some(pause) if passing && pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
                _ => return Err(outage),
            }
        }
    }

    /// Reports how asking went. `seen_in` is the chat that is about to be told of the outage.
    pub fn note(&self, store: &Store, outage: Option<Outage>, seen_in: Option<Chat>) {
        let part = Part::Model(self.name.clone());
        let fault = match outage {
            None => return health::works(store, &part),
            // It would still answer words.
            Some(Outage::Blind) => return,
            Some(outage @ (Outage::NoTools | Outage::Status(401 | 402))) => Fault::lasting(outage.say()),
            Some(outage) => Fault::passing(outage.say()),
        };
        health::fails(store, &part, fault.seen_in(seen_in));
    }

    /// Tries a request of the shape that a turn has, with a tool.
    pub async fn check(&self) -> Result<()> {
        let tools = [ToolSpec {
            name: "wait".into(),
            description: "Not needed.".into(),
            parameters: json!({"type": "object", "properties": {}}),
        }];
        let messages = ["This is a test.", "Say OK."].map(|text| Message::User(text.into())).into();
        let prompt = Prompt { system: "Answer in one word.".into(), tools: &tools, messages, settled: 0 };
        self.ask(&prompt, &|_| ()).await.map(drop).map_err(|outage| anyhow!("{outage}"))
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
        if ["invalid_prompt", "content_filter", "content_policy_violation"]
            .iter()
            .any(|code| body["error"]["code"] == *code)
        {
            return Ok(Answer { step: Step::default(), ending: Ending::Refused, usage: Usage::default() });
        }
        Err((self.outage(status.as_u16(), &body, prompt), pause.map(Duration::from_secs)))
    }

    /// What an error from the server amounts to. Its own words go to the log only.
    fn outage(&self, code: u16, body: &Value, prompt: &Prompt) -> Outage {
        let said = [&body["error"]["message"], &body["error"], &body["message"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or("no reason given");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.to_lowercase().contains(phrase));
        // Gemini answers a wrong key with 400. A server that refuses a key may repeat part of it.
        if code == 401 || says(&["api key not valid"]) {
            return Outage::Status(401);
        }
        tracing::warn!("{} answered {code}: {}", self.name, shorten(&self.without_key(said), 300).escape_debug());
        let has_picture = prompt.messages.iter().any(|message| matches!(message, Message::Picture { .. }));
        match code {
            200..300 => Outage::Garbled,
            _ if says(&["alternate", "unexpected role", "expected last role"])
                && !self.must_alternate.replace(true) =>
            {
                Outage::RolesOutOfOrder
            }
            _ if says(&["not support tools", "--jinja", "tool-call-parser"]) => Outage::NoTools,
            _ if code != 429 && says(&TOO_LONG) => Outage::TooLong,
            _ if has_picture && (says(&["image", "vision", "multimodal"]) || matches!(code, 400 | 415 | 422)) => {
                Outage::Blind
            }
            _ => Outage::Status(code),
        }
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
