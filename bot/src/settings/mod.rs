//! `butler.toml`, with the environment laid over it.
//!
//! `make docs` writes docs/settings.md from the comments on these structs and their fields. In those, `{file::NAME}`
//! stands for a number in the code.

pub mod automations;
pub mod calendars;
mod environment;
mod home;
mod secret;
pub mod sheets;
pub mod weather;

use std::num::NonZeroU32;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use jiff::tz::{self, TimeZone};
use secrecy::SecretString;
use serde::{Deserialize, Deserializer, de};
use url::Url;

pub use self::environment::variable;
pub use self::home::Home;

/// In the file, the plain keys must come before the first table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip)]
    pub home: Home,
    /// The household's IANA zone, such as `Europe/Berlin`. Needed, and asked for at a terminal.
    pub timezone: Option<String>,
    /// The owner's numeric Telegram id, instead of pairing. An id that is new to the household replaces all other
    /// owners, which is the way back in after losing an account.
    pub owner: Option<i64>,
    /// The first butler's bot.
    pub telegram: TelegramSettings,
    /// The first butler's model.
    pub model: ModelSettings,
    /// Further models, for `/model` and for falling back on.
    pub models: Vec<ModelSettings>,
    /// The daily cap on tokens, over all models and butlers. Default: {usage::USUAL_CAP}.
    pub daily_tokens: Option<i64>,
    /// How many [nightly backups](backup.md#nightly-backups) are kept. With 0, none is made. Default:
    /// {nightly::USUALLY_KEPT}.
    pub nightly_backups: Option<usize>,
    /// [How long conversations are kept](backup.md#how-long-conversations-are-kept), from 1. Default: for ever.
    pub keep_conversations_days: Option<NonZeroU32>,
    /// The [tools](tools.md#tools) that the first butler's model is offered, where `list` means every `list_` tool. It
    /// does not limit the commands. Default: all.
    pub tools: Option<Vec<String>>,
    /// Further butlers.
    pub butler: Vec<ButlerSettings>,
    /// Search, and the worker.
    pub research: ResearchSettings,
    /// Voice notes.
    pub transcription: TranscriptionSettings,
    /// Connected calendars, task lists and feeds.
    pub calendar: Vec<calendars::CalendarSettings>,
    /// Forecasts.
    pub weather: weather::WeatherSettings,
    /// Google sheets.
    pub sheet: Vec<sheets::SheetSettings>,
    /// Webhooks.
    pub webhook: Vec<automations::WebhookSettings>,
    /// Home Assistant.
    pub home_assistant: Option<automations::HomeAssistantSettings>,
    /// MCP servers.
    pub mcp: Vec<automations::McpSettings>,
}

/// A further butler has its own token, and shares the rest.
#[derive(Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TelegramSettings {
    /// The bot token, from @BotFather. `butler run` needs it, and asks for it at a terminal.
    pub token: Option<SecretString>,
    /// A Bot API server other than Telegram's.
    pub url: Option<WebAddress>,
    /// How long a poll waits for news, up to {api::MOST_POLL_SECONDS}. Each request may take a third as long again.
    /// Default: {api::USUAL_POLL_SECONDS}.
    pub poll_seconds: Option<u32>,
}

/// The variables set `[model]` alone. If `BUTLER_MODEL` names another provider than the file does, the file's whole
/// table is ignored, so that its key does not go there.
#[derive(Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// `provider:name`, with one of [the providers](setup.md#models). Needed, and asked for at a terminal.
    pub name: Option<String>,
    /// The provider's address, if not its usual one.
    pub url: Option<WebAddress>,
    /// Its key, which a hosted provider needs.
    pub key: Option<SecretString>,
    /// How long one answer may take. Default: {model::PATIENCE_SECONDS}.
    pub timeout_seconds: Option<u64>,
    /// In `[[models]]`: it takes over, in the file's order, when the chat's model is down, or on Retry after a refusal.
    pub fallback: bool,
}

/// The service that turns [voice notes](files.md#voice-notes) into text.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TranscriptionSettings {
    /// Its address, ending `/v1`. Default: the model's own server and key, if that is an `openai:` model.
    pub url: Option<WebAddress>,
    /// The key for `url`.
    pub key: Option<SecretString>,
    /// Default: `gpt-transcribe` at OpenAI, and `whisper-1` at any other server.
    pub model: Option<String>,
}

/// One of [several butlers](household.md#several-butlers).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ButlerSettings {
    /// Small letters, digits and hyphens. Its identity is `identity/NAME.md`.
    pub name: String,
    /// The token of a bot of its own.
    pub token: SecretString,
    /// Default: the first butler's.
    pub model: Option<ModelSettings>,
    /// As the top-level `tools`. Default: all.
    pub tools: Option<Vec<String>>,
}

/// How [research](research.md) searches and reads.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResearchSettings {
    /// The model that plans searches and writes reports. Default: the first butler's.
    pub model: Option<ModelSettings>,
    /// Sent with searches, so that "near me" works. It is public.
    pub town: Option<String>,
    /// The language to search in, such as `de` or `pt-BR`.
    pub language: Option<String>,
    /// Private `host:port`s that the worker may fetch, for pages and feeds. In the variable, commas part them.
    pub allow: Vec<String>,
    /// A job's time for fetching and reading, up to {research::MOST_SECONDS}. Waiting for the model does not count.
    /// Default: {pipe::seconds}.
    pub seconds: Option<u64>,
    /// The only services to ask, in order: `searxng`, `brave`, `tavily`, `duckduckgo`, `wikipedia`. Default: [by what
    /// else is set](research.md#search-services).
    pub search: Vec<String>,
    /// A SearXNG server. The variable also overrides `search`.
    pub searxng_url: Option<WebAddress>,
    /// A key for Brave Search.
    pub brave_key: Option<SecretString>,
    /// A key for Tavily.
    pub tavily_key: Option<SecretString>,
    /// A mirror or proxy of Brave Search.
    pub brave_url: Option<WebAddress>,
    /// A mirror or proxy of Tavily.
    pub tavily_url: Option<WebAddress>,
    /// A mirror or proxy of DuckDuckGo's HTML page.
    pub duckduckgo_url: Option<WebAddress>,
    /// A mirror or proxy of Wikipedia.
    pub wikipedia_url: Option<WebAddress>,
}

/// An `http` or `https` URL.
#[derive(Clone)]
pub struct WebAddress(pub Url);

impl WebAddress {
    pub fn or(address: Option<&Self>, default: &str) -> Url {
        address.map_or_else(|| Url::parse(default).expect("a default address is valid"), |address| address.0.clone())
    }
}

impl FromStr for WebAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or("an address must begin with http:// or https://")
    }
}

impl<'de> Deserialize<'de> for WebAddress {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

impl Settings {
    pub fn load() -> Result<Self> {
        Self::of(Home::find()?)
    }

    /// As if the home had no settings file.
    pub fn from_environment(home: Home) -> Result<Self> {
        Self { home, ..Self::default() }.with_environment()
    }

    pub fn of(home: Home) -> Result<Self> {
        let text = home.read_settings()?;
        let file = toml_edit::de::from_str(&text).map_err(|error: toml_edit::de::Error| {
            // The parser's own report quotes the line and the value, either of which may be a secret.
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let message: String = error.message().split('"').step_by(2).collect::<Vec<_>>().join("…");
            anyhow!(
                "{}, line {}: {}",
                home.settings_file().display(),
                before.split('\n').count(),
                message.replace('\n', "; ")
            )
        })?;
        Self { home, ..file }.with_environment()
    }

    pub fn zone(&self) -> Result<TimeZone> {
        zone(self.timezone.as_deref().context("no time zone is set: run `butler setup`, or set BUTLER_TIMEZONE")?)
    }

    /// The first butler's model, then each other that the settings name.
    pub fn every_model(&self) -> impl Iterator<Item = &ModelSettings> {
        let others = self.butler.iter().filter_map(|butler| butler.model.as_ref());
        [&self.model].into_iter().chain(&self.models).chain(&self.research.model).chain(others)
    }
}

pub fn zone(name: &str) -> Result<TimeZone> {
    let zone = tz::db().get(name).ok().filter(|zone| !zone.is_unknown());
    zone.with_context(|| {
        format!("“{name}” is not a time zone (BUTLER_TIMEZONE): give an IANA name such as Europe/Berlin")
    })
}
