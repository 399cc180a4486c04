//! `butler.toml`, with the environment laid over it.

pub mod automations;
pub mod calendars;
mod home;
mod secret;
pub mod sheets;
pub mod weather;

use std::env;
use std::num::NonZeroU32;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::tz::{self, TimeZone};
use secrecy::SecretString;
use serde::{Deserialize, Deserializer, de};
use url::Url;

pub use self::home::Home;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip)]
    pub home: Home,
    pub timezone: Option<String>,
    pub owner: Option<i64>,
    pub telegram: TelegramSettings,
    pub model: ModelSettings,
    /// Further models, for `/model` and for falling back on.
    pub models: Vec<ModelSettings>,
    pub daily_tokens: Option<i64>,
    pub nightly_backups: Option<usize>,
    /// `None` keeps them for ever.
    pub keep_conversations_days: Option<NonZeroU32>,
    /// The first butler's tools, or `None` for all.
    pub tools: Option<Vec<String>>,
    pub butler: Vec<ButlerSettings>,
    pub research: ResearchSettings,
    pub transcription: TranscriptionSettings,
    pub calendar: Vec<calendars::CalendarSettings>,
    pub weather: weather::WeatherSettings,
    pub sheet: Vec<sheets::SheetSettings>,
    pub webhook: Vec<automations::WebhookSettings>,
    pub home_assistant: Option<automations::HomeAssistantSettings>,
    pub mcp: Vec<automations::McpSettings>,
}

#[derive(Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TelegramSettings {
    pub token: Option<SecretString>,
    pub url: Option<WebAddress>,
    /// How long a poll waits for news. Each request may take a third as long again.
    pub poll_seconds: Option<u32>,
}

#[derive(Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub name: Option<String>,
    pub url: Option<WebAddress>,
    pub key: Option<SecretString>,
    pub timeout_seconds: Option<u64>,
    pub fallback: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TranscriptionSettings {
    pub url: Option<WebAddress>,
    pub key: Option<SecretString>,
    pub model: Option<String>,
}

/// A further butler.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ButlerSettings {
    pub name: String,
    pub token: SecretString,
    pub model: Option<ModelSettings>,
    pub tools: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResearchSettings {
    pub model: Option<ModelSettings>,
    pub town: Option<String>,
    pub language: Option<String>,
    pub allow: Vec<String>,
    pub seconds: Option<u64>,
    pub search: Vec<String>,
    pub searxng_url: Option<WebAddress>,
    pub brave_key: Option<SecretString>,
    pub tavily_key: Option<SecretString>,
    pub brave_url: Option<WebAddress>,
    pub tavily_url: Option<WebAddress>,
    pub duckduckgo_url: Option<WebAddress>,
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

    fn with_environment(mut self) -> Result<Self> {
        if let (Some(new), Some(old)) = (variable("BUTLER_MODEL"), &self.model.name)
            && new.split(':').next() != old.split(':').next()
        {
            // The file's key must not go to another provider.
            self.model = ModelSettings::default();
        }
        for (name, secret) in [
            ("BUTLER_TELEGRAM_TOKEN", &mut self.telegram.token),
            ("BUTLER_MODEL_KEY", &mut self.model.key),
            ("BUTLER_TRANSCRIPTION_KEY", &mut self.transcription.key),
            ("BUTLER_BRAVE_KEY", &mut self.research.brave_key),
            ("BUTLER_TAVILY_KEY", &mut self.research.tavily_key),
        ] {
            *secret = secret::secret(name)?.or(secret.take());
        }
        for (name, text) in [
            ("BUTLER_TIMEZONE", &mut self.timezone),
            ("BUTLER_MODEL", &mut self.model.name),
            ("BUTLER_TRANSCRIPTION_MODEL", &mut self.transcription.model),
            ("BUTLER_TOWN", &mut self.research.town),
            ("BUTLER_LANGUAGE", &mut self.research.language),
        ] {
            *text = variable(name).or(text.take());
        }
        for (name, address) in [
            ("BUTLER_TELEGRAM_URL", &mut self.telegram.url),
            ("BUTLER_MODEL_URL", &mut self.model.url),
            ("BUTLER_TRANSCRIPTION_URL", &mut self.transcription.url),
            ("BUTLER_SEARXNG_URL", &mut self.research.searxng_url),
        ] {
            if let Some(text) = variable(name) {
                *address = Some(text.parse().map_err(|why| anyhow!("{name}: {why}"))?);
            }
        }
        if variable("BUTLER_SEARXNG_URL").is_some() {
            self.research.search.clear();
        }
        if let Some(list) = variable("BUTLER_RESEARCH_ALLOW") {
            self.research.allow =
                list.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(Into::into).collect();
        }
        if let Some(cap) = variable("BUTLER_DAILY_TOKENS") {
            self.daily_tokens = Some(cap.parse().ok().context("BUTLER_DAILY_TOKENS must be a whole number")?);
        }
        if let Some(count) = variable("BUTLER_NIGHTLY_BACKUPS") {
            self.nightly_backups = Some(count.parse().ok().context("BUTLER_NIGHTLY_BACKUPS must be a whole number")?);
        }
        if let Some(days) = variable("BUTLER_KEEP_CONVERSATIONS_DAYS") {
            let wrong =
                "BUTLER_KEEP_CONVERSATIONS_DAYS must be a whole number from 1; leave it out to keep them for ever";
            self.keep_conversations_days = Some(days.parse().ok().context(wrong)?);
        }
        self.owner = variable("BUTLER_OWNER").map(|id| id.parse().unwrap_or(0)).or(self.owner);
        ensure!(
            self.owner.is_none_or(|id| id > 0),
            "the owner (BUTLER_OWNER) must be a numeric Telegram id, not a name; leave it out to pair by link"
        );
        Ok(self)
    }
}

pub fn zone(name: &str) -> Result<TimeZone> {
    let zone = tz::db().get(name).ok().filter(|zone| !zone.is_unknown());
    zone.with_context(|| {
        format!("“{name}” is not a time zone: set BUTLER_TIMEZONE or `timezone` to an IANA name such as Europe/Berlin")
    })
}

/// Compose passes a variable that `.env` leaves blank as an empty one, so empty means unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
