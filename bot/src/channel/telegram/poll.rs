//! Long polling. A batch is on disk before the next poll confirms it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use butler_core::{Chat, Member, Post, Rich, Store, Tx, inbox, pairing, say, shorten};
use serde_json::Value;
use teloxide::payloads::{AnswerCallbackQuery, GetUpdates};
use teloxide::types::{AllowedUpdate, CallbackQueryId};
use tokio::task::spawn_local;
use tokio::time::sleep;

use super::api::{Api, Fault};
use super::backoff;
use super::update::{Act, Update};
use crate::butler::Butler;
use crate::intake;

const HEARTBEAT_EVERY: Duration = Duration::from_secs(10);
const LONGEST_TOAST: usize = 190;

/// Polls until the token is refused, which no retry can cure.
pub async fn poll(api: &Api, butler: &Butler, heartbeat: PathBuf) -> Error {
    // The list is always sent, because Telegram keeps whichever list it was last given. The first
    // poll does not wait, so that health is known at once.
    let allowed_updates = Some(vec![AllowedUpdate::Message, AllowedUpdate::CallbackQuery]);
    let mut request = GetUpdates { offset: None, limit: None, timeout: Some(0), allowed_updates };
    let (mut failures, mut last_beat) = (0, None::<Instant>);
    loop {
        let taken = match api.call(&request).await {
            Ok(batch) => take(api, butler, batch.as_array().map_or(&[], Vec::as_slice)),
            Err(fault @ Fault::WrongToken) => return anyhow!("{fault}"),
            Err(Fault::Wait(time)) => {
                sleep(time).await;
                continue;
            }
            Err(fault) => Err(anyhow!("{fault}")),
        };
        match taken {
            Ok(offset) => {
                // No offset follows an empty batch: after a quiet week, ids may start again lower.
                (request.offset, request.timeout, failures) = (offset, Some(api.poll_seconds), 0);
                if last_beat.is_none_or(|last| last.elapsed() > HEARTBEAT_EVERY) {
                    last_beat = std::fs::write(&heartbeat, "polling\n").ok().map(|()| Instant::now());
                    butler.store.nudge();
                }
            }
            Err(error) => {
                failures += 1;
                tracing::warn!("{error:#}; trying again in {:.0?}", backoff(failures));
                sleep(backoff(failures)).await;
            }
        }
    }
}

/// Stores the batch in one transaction, and returns the offset that confirms it.
fn take(api: &Api, butler: &Butler, batch: &[Value]) -> Result<Option<i32>> {
    let Some(last) = batch.iter().filter_map(|update| update["update_id"].as_i64()).max() else { return Ok(None) };
    let toasts =
        butler.store.write(|tx| batch.iter().map(|update| take_one(butler, tx, update)).collect::<Result<Vec<_>>>())?;
    for (update, toast) in batch.iter().zip(toasts) {
        if let Some(id) = update["callback_query"]["id"].as_str() {
            let mut answer = AnswerCallbackQuery::new(CallbackQueryId(id.to_owned()));
            answer.text = Some(shorten(&toast, LONGEST_TOAST)).filter(|toast| !toast.is_empty());
            let api = api.clone();
            // A late answer is refused, and matters to nobody.
            spawn_local(async move { api.call(&answer).await.ok() });
        }
    }
    Ok(Some(i32::try_from(last + 1)?))
}

/// Returns the toast for a tap. One update that cannot be handled must not block those behind it.
fn take_one(butler: &Butler, tx: &Tx, raw: &Value) -> Result<String> {
    let (Some(id), Some(update)) = (raw["update_id"].as_i64(), Update::read(raw)) else { return Ok(String::new()) };
    if update.address != update.sender {
        return Ok(String::new());
    }
    let Some(member) = Member::find(tx, update.sender)? else {
        return meet_stranger(butler, tx, id, &update).map(|()| String::new());
    };
    if !inbox::is_new(tx, butler.id, id)? {
        return Ok(String::new());
    }
    let (member, chat) =
        (member.introduced(tx, &update.name, &update.language)?, Chat::at(tx, butler.id, update.address, 0)?);
    let handled = tx.attempt(|| match &update.act {
        Act::Tap(token) => Ok(butler.gate.tap(tx, &member, chat, token)?.words(member.language.unwrap_or_default())),
        Act::Message(message) => intake::receive(&butler.gate, tx, &member, chat, message).map(|()| String::new()),
    });
    match handled {
        Err(error) if !Store::is_outage(&error) => {
            tracing::error!("update {id} failed: {error:#}");
            Post::plain(say!("own-fault")).send(tx, chat).map(|_| String::new())
        }
        handled => handled,
    }
}

/// A stranger gets no answer and leaves nothing in the store, unless they bring a good code.
fn meet_stranger(butler: &Butler, tx: &Tx, id: i64, update: &Update) -> Result<()> {
    let Act::Message(message) = &update.act else { return Ok(()) };
    let Some((_, code)) = intake::command(&message.words).filter(|(name, _)| name == "start") else { return Ok(()) };
    let Some(member) = pairing::redeem(tx, code, update.sender, &update.name)? else {
        tracing::info!(
            "ignored Telegram user {}, who is not a member and brought no valid pairing link",
            update.sender
        );
        return Ok(());
    };
    inbox::is_new(tx, butler.id, id)?;
    tracing::info!("Telegram user {} has paired as {}", member.id, member.role.name());
    let member = member.introduced(tx, &update.name, &update.language)?;
    let welcome = Rich::marked(say!("welcome", name = &member.name)).paragraph(intake::help(&butler.gate));
    Post::plain(welcome).send(tx, Chat::at(tx, butler.id, update.address, 0)?).map(drop)
}
