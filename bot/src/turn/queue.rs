//! When a turn may begin. No message is refused, so this is what keeps one member's flood from taking
//! the model, the day's tokens or a group's outbox from the others.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Store, outbox};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// For one member. Each topic of a group is a chat, so the number of chats is no limit.
const TURNS_AT_ONCE: usize = 4;
/// What Telegram's pace lets through in twenty seconds.
const POSTS_AHEAD: i64 = 20;
const POSTS_AHEAD_IN_A_GROUP: i64 = 5;

static PLACES: Mutex<BTreeMap<Option<i64>, Arc<Semaphore>>> = Mutex::new(BTreeMap::new());

/// Waits for one of the member's places, and until an answer would not have long to wait itself.
pub async fn wait(store: &Store, turn: &Turn) -> Result<OwnedSemaphorePermit> {
    let place = places(turn.member).acquire_owned().await?;
    let most = if turn.chat.is_group() { POSTS_AHEAD_IN_A_GROUP } else { POSTS_AHEAD };
    let mut commits = store.watch();
    while store.read(|db| outbox::has_backlog(db, turn.chat, most))? {
        commits.changed().await?;
    }
    Ok(place)
}

fn places(member: Option<i64>) -> Arc<Semaphore> {
    let mut places = PLACES.lock().unwrap_or_else(PoisonError::into_inner);
    places.entry(member).or_insert_with(|| Semaphore::new(TURNS_AT_ONCE).into()).clone()
}
