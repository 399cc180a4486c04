//! `butler setup`: asks for the token, the model and the zone, checks each, and saves it at once.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, anyhow};
use jiff::tz::TimeZone;
use reqwest::Client;
use secrecy::ExposeSecret;
use toml_edit::{DocumentMut, table, value};

use super::questions::{ask, ask_secret, until_good};
use crate::channel::telegram::Api;
use crate::doctor::{self, Verdict};
use crate::http;
use crate::model::{self, Model};
use crate::settings::{self, ModelSettings, Settings, TelegramSettings};

pub async fn run(settings: &Settings) -> Result<()> {
    let http = http::client()?;
    ask_token(settings, &http).await?;
    ask_model(settings, &http).await?;
    ask_zone(settings).await?;
    super::calendar::offer(&Settings::load()?).await?;
    println!(
        "Saved in {}. Check it with `butler doctor`, and start it with `butler run`.",
        settings.home.settings_file().display()
    );
    Ok(())
}

/// Asks for whatever is missing, if there is someone to ask.
pub async fn complete(settings: Settings, needs_token: bool) -> Result<Settings> {
    let lacks_token = needs_token && settings.telegram.token.is_none();
    if !stdin().is_terminal() || !(lacks_token || settings.model.name.is_none() || settings.timezone.is_none()) {
        return Ok(settings);
    }
    let http = http::client()?;
    if lacks_token {
        ask_token(&settings, &http).await?;
    }
    if settings.model.name.is_none() {
        ask_model(&settings, &http).await?;
    }
    if settings.timezone.is_none() {
        ask_zone(&settings).await?;
    }
    Settings::load()
}

async fn ask_token(settings: &Settings, http: &Client) -> Result<()> {
    let current = settings.telegram.token.as_ref();
    println!("In Telegram, send /newbot to @BotFather. It answers with a token.");
    let typed = until_good(async || {
        let typed = ask_secret(if current.is_some() { "Bot token, or Enter to keep it" } else { "Bot token" })?;
        let token = current.filter(|_| typed.is_empty()).cloned().unwrap_or_else(|| typed.clone().into());
        let trial = TelegramSettings { token: Some(token), url: settings.telegram.url.clone(), poll_seconds: None };
        let name = async { Api::new(&trial, http)?.me().await.map_err(|fault| anyhow!("{fault}")) }.await;
        Ok(name.map(|me| println!("  ✓ That is @{}.", me.username)).map(|()| typed))
    })
    .await?;
    if typed.is_empty() {
        return Ok(());
    }
    settings.home.edit_settings(|file| set(file, "telegram", "token", Some(&typed)))
}

async fn ask_model(settings: &Settings, http: &Client) -> Result<()> {
    let found = model::find_local(http).await;
    println!("\nA model is provider:name, such as openai:gpt-5.4-mini, anthropic:claude-haiku-4-5,");
    println!("gemini:gemini-flash-latest or ollama:qwen3:8b. For any OpenAI-compatible server, use openai:NAME.");
    for (local, number) in found.iter().zip(1..) {
        println!("  {number}. {} (found on this machine)", local.name.as_deref().unwrap_or_default());
    }
    let default = settings.model.name.as_deref().or(found.first().map(|_| "1"));
    let (chosen, trial) = until_good(async || {
        let name = ask("Model", default)?;
        let local = name.parse::<usize>().ok().and_then(|number| found.get(number.checked_sub(1)?));
        let chosen = match local {
            Some(local) => local.clone(),
            None => match ask_server(&settings.model, name)? {
                Ok(chosen) => chosen,
                Err(wrong) => return Ok(Err(wrong)),
            },
        };
        let checked = async { Model::new(&chosen, http)?.try_tool().await.map_err(|outage| anyhow!("{outage}")) }.await;
        Ok(checked.map(|trial| (chosen, trial)))
    })
    .await?;
    match doctor::tool_call(&trial) {
        Verdict::Good(_) => println!("  ✓ It answers, and calls tools."),
        Verdict::Doubt(warning) | Verdict::Bad(warning) => println!("  ! Kept for now: {warning}."),
    }
    settings.home.edit_settings(|file| {
        set(file, "model", "name", chosen.name.as_deref());
        set(file, "model", "url", chosen.url.as_ref().map(|address| address.0.as_str()));
        set(file, "model", "key", chosen.key.as_ref().map(ExposeSecret::expose_secret));
    })
}

fn ask_server(current: &ModelSettings, name: String) -> Result<Result<ModelSettings>> {
    let usual = match model::usual_address(&name) {
        Ok(usual) => usual,
        Err(wrong) => return Ok(Err(wrong)),
    };
    let same_provider = current.name.as_ref().is_none_or(|old| old.split(':').next() == name.split(':').next());
    let known = current.url.as_ref().filter(|_| same_provider).map_or(usual, |address| address.0.as_str());
    let address = ask("Its address", Some(known))?;
    let kept = current.key.clone().filter(|_| same_provider && address == known);
    let typed = ask_secret(if kept.is_some() { "Its key, or Enter to keep it" } else { "Its key, if it needs one" })?;
    let key = if typed.is_empty() { kept } else { Some(typed.into()) };
    // With no address of its own, a hosted provider is known to need a key.
    let chosen =
        |url| ModelSettings { name: Some(name), url: (address != usual).then_some(url), key, ..Default::default() };
    Ok(address.parse().map(chosen).map_err(|wrong| anyhow!("{wrong}")))
}

async fn ask_zone(settings: &Settings) -> Result<()> {
    let system = TimeZone::system();
    println!();
    let zone = until_good(async || {
        Ok(settings::zone(&ask("Time zone", settings.timezone.as_deref().or(system.iana_name()))?))
    })
    .await?;
    println!("  ✓ It is {} there.", jiff::Timestamp::now().to_zoned_datetime(zone.clone()).strftime("%A %H:%M"));
    settings.home.edit_settings(|file| file["timezone"] = value(zone.iana_name().unwrap_or("UTC")))
}

fn set(file: &mut DocumentMut, section: &str, key: &str, text: Option<&str>) {
    file.entry(section).or_insert(table())[key] = text.map(value).unwrap_or_default();
}
