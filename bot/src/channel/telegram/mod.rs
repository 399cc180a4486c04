//! Telegram as a channel. teloxide gives the request types; the polling and pacing are ours,
//! because its own poller confirms updates before they are stored.

mod api;
mod door;
mod layout;
mod pace;
mod poll;
mod send;
mod show;
mod update;

use std::time::Duration;

use anyhow::Result;
use butler_core::{Chat, Language, Member, say};
use teloxide::payloads::SetMyCommands;
use teloxide::types::BotCommand;
use tokio::time::sleep;

pub use self::api::{Api, Fault};
pub use self::poll::poll;
pub use self::send::Telegram;
use crate::butler::Butler;
use crate::lanes;

/// The pause after `failures` failures in a row.
fn backoff(failures: u32) -> Duration {
    Duration::from_millis(500 << failures.saturating_sub(1).min(6))
}

/// Sets the command menu, and returns the bot's username once Telegram gives it.
pub async fn introduce(api: &Api, butler: &Butler) -> Result<String> {
    let mut failures = 0;
    let name = loop {
        match api.me().await {
            Ok(me) => break me.username,
            Err(_) => failures += 1,
        }
        sleep(backoff(failures)).await;
    };
    lanes::write_patiently(&butler.store, |tx| Chat::set_username(tx, butler.id, &name)).await?;
    let spoken: Vec<_> = butler.store.read(Member::all)?.iter().filter_map(|member| member.language).collect();
    for language in
        Language::ALL.into_iter().filter(|language| *language == Language::default() || spoken.contains(language))
    {
        let commands = butler
            .gate
            .commands()
            .iter()
            .map(|command| (command.name, command.help()))
            .chain([("help", say!("command-help"))]);
        let mut menu = SetMyCommands::new(commands.map(|(name, help)| BotCommand::new(name, help.words(language))));
        menu.language_code = (language != Language::default()).then(|| language.code().to_owned());
        if let Err(fault) = api.call(&menu).await {
            tracing::warn!("the command menu was not set: {fault}");
        }
    }
    Ok(name)
}
