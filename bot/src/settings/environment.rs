//! The variables that override the settings file.

use std::env;

use anyhow::{Context, Result, anyhow, ensure};

use super::{ModelSettings, Settings, secret};

impl Settings {
    pub(super) fn with_environment(mut self) -> Result<Self> {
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

/// Compose passes a variable that `.env` leaves blank as an empty one, so empty means unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
