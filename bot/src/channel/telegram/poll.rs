//! Long polling. A batch is on disk before the next poll confirms it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use butler_core::shorten;
use serde_json::Value;
use teloxide::payloads::{AnswerCallbackQuery, GetUpdates};
use teloxide::types::{AllowedUpdate, CallbackQueryId};
use tokio::task::spawn_local;
use tokio::time::sleep;

use super::api::{Api, Fault, Me};
use super::backoff;
use super::door::Door;
use crate::butler::Butler;

const HEARTBEAT_EVERY: Duration = Duration::from_secs(10);
const LONGEST_TOAST: usize = 190;

/// Polls until the token is refused, which no retry can cure.
pub async fn poll(api: &Api, butler: &Butler, heartbeat: PathBuf) -> Error {
    // The list is always sent, because Telegram keeps whichever list it was last given. The first
    // poll does not wait, so that health is known at once.
    let allowed_updates =
        Some(vec![AllowedUpdate::Message, AllowedUpdate::EditedMessage, AllowedUpdate::CallbackQuery]);
    let mut request = GetUpdates { offset: None, limit: None, timeout: Some(0), allowed_updates };
    let (mut failures, mut last_beat, mut me) = (0, None::<Instant>, None);
    loop {
        let taken = match api.call(&request).await {
            Ok(batch) => take(api, butler, &mut me, batch.as_array().map_or(&[], Vec::as_slice)).await,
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
async fn take(api: &Api, butler: &Butler, me: &mut Option<Me>, batch: &[Value]) -> Result<Option<i32>> {
    let Some(last) = batch.iter().filter_map(|update| update["update_id"].as_i64()).max() else { return Ok(None) };
    let is_in_group = |update: &Value| {
        ["message", "edited_message"].iter().any(|kind| update[kind]["chat"]["id"].as_i64().is_some_and(|id| id < 0))
    };
    if me.is_none() && batch.iter().any(is_in_group) {
        *me = Some(api.me().await.map_err(|fault| anyhow!("{fault}"))?);
    }
    let door = Door { butler, bot: api.bot, me: me.as_ref() };
    let toasts =
        butler.store.write(|tx| batch.iter().map(|update| door.take(tx, update)).collect::<Result<Vec<_>>>())?;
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
