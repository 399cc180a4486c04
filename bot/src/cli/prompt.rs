//! `butler prompt`: prints exactly what the model would be sent for a message, and sends nothing.

use anyhow::{Context, Result, bail, ensure};
use butler_core::conversation::{State, Turn};
use butler_core::{Chat, Member, Tx};
use clap::Args;

use super::output::print;
use crate::butler::{Butler, FIRST};
use crate::model::{Message, Prompt};
use crate::settings::Settings;
use crate::{http, intake, turn};

#[derive(Args)]
pub struct Arguments {
    /// What the member writes, which decides the facts and skills that are recalled
    message: Vec<String>,
    /// A member's or group's Telegram id, or 0 for the terminal [default: the owner's]
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    chat: Option<i64>,
    /// A topic of that group
    #[arg(long, value_name = "ID", default_value_t = 0, hide_default_value = true)]
    topic: i64,
    /// One of the further butlers
    #[arg(long, value_name = "NAME")]
    butler: Option<String>,
    /// Print the request's body, byte for byte as the provider gets it
    #[arg(long)]
    json: bool,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let http = http::client()?;
    let mut butler = Butler::new(settings, &http)?;
    if let Some(name) = arguments.butler.as_ref().filter(|name| *name != FIRST) {
        let own = settings.butler.iter().find(|own| own.name == *name);
        butler = butler.sibling(own.with_context(|| format!("no [[butler]] is named “{name}”"))?, settings, &http)?;
    }
    // The message takes the way that any other does, in a transaction that is then given up.
    let mut text = None;
    let given_up = butler.store.write::<()>(|tx| {
        text = Some(rehearse(tx, &butler, arguments)?);
        bail!("nothing is kept")
    });
    text.map_or(given_up, |text| print(&text))
}

fn rehearse(tx: &Tx, butler: &Butler, arguments: &Arguments) -> Result<String> {
    let owner = Member::at_terminal(tx)?;
    let chat = Chat::at(tx, butler.id, arguments.chat.unwrap_or(owner.id), arguments.topic)?;
    ensure!(chat.is_households(tx)?, "--chat must be the id of a member or of an admitted group, or 0");
    let member = Member::find(tx, chat.address)?.unwrap_or(owner);
    let message = intake::Message { sent: tx.now(), words: arguments.message.join(" "), ..Default::default() };
    intake::receive(&butler.gate, tx, &member, chat, &message)?;
    let turn = Turn::latest(tx, chat)?.filter(|turn| turn.state == State::Open);
    let turn = turn.context("the program answers that message by itself, so there is no prompt")?;
    let prompt = turn::prompt_for(tx, butler, &turn, &member)?;
    if arguments.json {
        return Ok(String::from_utf8(butler.models.chain_for(tx, &turn)?.request_body(&prompt)?)?);
    }
    readable(&prompt)
}

fn readable(prompt: &Prompt) -> Result<String> {
    let tools = prompt.tools.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let mut parts = vec![format!("── system ──\n{}", prompt.system), format!("── tools ──\n{}", tools.join("\n"))];
    parts.extend(prompt.messages.iter().map(|message| match message {
        Message::User(text) => format!("── user ──\n{text}"),
        Message::Picture { media_type, .. } => format!("── user: a picture, {media_type} ──"),
        Message::Result { tool, text, .. } => format!("── result of {tool} ──\n{text}"),
        Message::Assistant(step) => {
            let calls = step.calls.iter().map(|call| format!("{} {}", call.tool, call.arguments));
            let said = (!step.text.is_empty()).then(|| step.text.clone());
            format!("── assistant ──\n{}", said.into_iter().chain(calls).collect::<Vec<_>>().join("\n"))
        }
    }));
    Ok(parts.join("\n\n"))
}
