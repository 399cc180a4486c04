//! Long polling. A batch is on disk before the next poll confirms it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use butler_core::shorten;
use serde_json::Value;
use teloxide::payloads::{AnswerCallbackQuery, GetUpdates};
use teloxide::types::{AllowedUpdate, CallbackQueryId};
use tokio::sync::Semaphore;
use tokio::task::spawn_local;
use tokio::time::sleep;

use super::api::{Api, Fault, Me};
use super::backoff;
use super::door::Door;
use super::pace::Trickle;
use crate::butler::Butler;
use crate::health::{self, Part};
use crate::schedule::Rewind;

const HEARTBEAT_EVERY: Duration = Duration::from_secs(10);
const LONGEST_TOAST: usize = 190;

/// Each takes a connection, and a batch can hold a hundred taps.
static TOASTS: Semaphore = Semaphore::const_new(8);

/// Polls until the token is refused, which no retry can cure.
pub async fn poll(api: &Api, butler: &Butler, heartbeat: PathBuf) -> Error {
    // The list is always sent, because Telegram keeps whichever list it was last given. The first
    // poll does not wait, so that health is known at once.
    let allowed_updates =
        Some(vec![AllowedUpdate::Message, AllowedUpdate::EditedMessage, AllowedUpdate::CallbackQuery]);
    let mut request = GetUpdates { offset: None, limit: None, timeout: Some(0), allowed_updates };
    let (mut failures, mut last_beat, mut me) = (0, None::<Instant>, None);
    let (mut witness, mut rewind, strangers) = (Witness::default(), Rewind::default(), Trickle::default());
    loop {
        let polled = api.call(&request).await;
        witness.note(api, butler, polled.as_ref().err());
        let taken = match polled {
            Ok(batch) => take(api, butler, &mut me, &strangers, batch.as_array().map_or(&[], Vec::as_slice)).await,
            Err(fault @ Fault::WrongToken) => return anyhow!("{fault}"),
            Err(Fault::Wait(time)) => {
                sleep(time).await;
                continue;
            }
            Err(fault) => {
                // So that the end of an outage is known at once. A rival poller would never show in such a poll.
                request.timeout = request.timeout.filter(|_| matches!(fault, Fault::Conflict(_))).or(Some(0));
                Err(anyhow!("{fault}"))
            }
        };
        match taken {
            Ok(offset) => {
                // No offset follows an empty batch: after a quiet week, ids may start again lower.
                (request.offset, request.timeout, failures) = (offset, Some(api.poll_seconds), 0);
                request.limit = None;
                rewind.keep_up(butler, api.clock_is_right.get());
                if last_beat.is_none_or(|last| last.elapsed() > HEARTBEAT_EVERY) {
                    last_beat = std::fs::write(&heartbeat, "polling\n").ok().map(|()| Instant::now());
                    butler.store.nudge();
                }
            }
            Err(error) => {
                failures += 1;
                // The batch may have been too large to read, or to arrive in time.
                request.limit = Some((request.limit.unwrap_or(100) / 4).max(1));
                tracing::warn!("{error:#}; trying again in {:.0?}", backoff(failures));
                sleep(backoff(failures)).await;
            }
        }
    }
}

/// Reports how the polls go.
#[derive(Default)]
struct Witness {
    /// The conflicts since polling last went well, and the time of the latest.
    conflicts: Option<(u32, Instant)>,
}

impl Witness {
    /// Fewer may be a copy that is still stopping, or `butler doctor` in another home.
    const CONFLICTS_WITH_A_RIVAL: u32 = 4;

    fn note(&mut self, api: &Api, butler: &Butler, fault: Option<&Fault>) {
        let part = Part::Telegram(butler.name.clone());
        let Some(fault) = fault else {
            // Each of two rivals wins a poll now and then, so only a whole wait in peace is a recovery.
            self.conflicts.take_if(|(_, latest)| latest.elapsed().as_secs() >= api.poll_seconds.into());
            return if self.conflicts.is_none() {
                health::works(&butler.store, &part)
            };
        };
        if matches!(fault, Fault::Conflict(_)) {
            self.conflicts = Some((self.conflicts.map_or(1, |(count, _)| count + 1), Instant::now()));
        }
        // Sending still works in a conflict, so the owner can be told while it lasts.
        let has_rival = self.conflicts.is_some_and(|(count, _)| count >= Self::CONFLICTS_WITH_A_RIVAL);
        let kind = if has_rival { health::Fault::lasting } else { health::Fault::passing };
        health::fails(&butler.store, &part, kind(health::reason(fault)));
    }
}

/// Stores the batch in one transaction, and returns the offset that confirms it.
async fn take(
    api: &Api,
    butler: &Butler,
    me: &mut Option<Me>,
    strangers: &Trickle,
    batch: &[Value],
) -> Result<Option<i32>> {
    let Some(last) = batch.iter().filter_map(|update| update["update_id"].as_i64()).max() else { return Ok(None) };
    let is_in_group = |update: &Value| {
        ["message", "edited_message"].iter().any(|kind| update[kind]["chat"]["id"].as_i64().is_some_and(|id| id < 0))
    };
    if me.is_none() && batch.iter().any(is_in_group) {
        *me = Some(api.me().await.map_err(|fault| anyhow!("{fault}"))?);
    }
    let door = Door { butler, bot: api.bot, me: me.as_ref(), strangers };
    let toasts =
        butler.store.write(|tx| batch.iter().map(|update| door.take(tx, update)).collect::<Result<Vec<_>>>())?;
    for (update, toast) in batch.iter().zip(toasts) {
        if let Some(id) = update["callback_query"]["id"].as_str()
            && let Some(toast) = toast.or_else(|| strangers.allows_one().then(String::new))
        {
            let mut answer = AnswerCallbackQuery::new(CallbackQueryId(id.to_owned()));
            answer.text = Some(shorten(&toast, LONGEST_TOAST)).filter(|toast| !toast.is_empty());
            let api = api.clone();
            // A late answer is refused, and matters to nobody.
            spawn_local(async move {
                let _place = TOASTS.acquire().await;
                api.call(&answer).await.ok()
            });
        }
    }
    Ok(Some(i32::try_from(last + 1)?))
}
