//! Telegram as a channel. teloxide gives the request types; the polling and pacing are ours,
//! because its own poller confirms updates before they are stored.

mod api;
mod layout;
mod pace;
mod poll;
mod send;
mod update;

use std::time::Duration;

use butler_core::Gate;
use teloxide::payloads::SetMyCommands;
use teloxide::types::BotCommand;
use tokio::time::sleep;

pub use self::api::Api;
pub use self::poll::poll;
pub use self::send::Telegram;

/// The pause after `failures` failures in a row.
fn backoff(failures: u32) -> Duration {
    Duration::from_millis(500 << failures.saturating_sub(1).min(6))
}

/// Sets the command menu, and returns the bot's username once Telegram gives it.
pub async fn introduce(api: &Api, gate: &Gate) -> String {
    let mut failures = 0;
    let name = loop {
        match api.username().await {
            Ok(name) => break name,
            Err(_) => failures += 1,
        }
        sleep(backoff(failures)).await;
    };
    let commands = gate.commands().iter().map(|command| BotCommand::new(command.name, command.help));
    if let Err(fault) = api.call(&SetMyCommands::new(commands.chain([BotCommand::new("help", "What I can do")]))).await
    {
        tracing::warn!("the command menu was not set: {fault}");
    }
    name
}
