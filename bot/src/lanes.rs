//! Runs chats side by side, each in order.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use butler_core::{Chat, Store, Tx};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::health::Room;

/// Long work that writes leaves this much room for the chats between its transactions.
pub const BETWEEN_BATCHES: Duration = Duration::from_millis(2);
/// After a fault such as a full disk, which trying again at once would not cure.
const PAUSE: Duration = Duration::from_secs(3);

/// Keeps one `work` going for each chat that `busy` lists. It sleeps until the store changes.
pub async fn run<Work>(store: &Store, busy: impl Fn() -> Result<Vec<Chat>>, work: impl Fn(Chat) -> Work) -> !
where
    Work: Future<Output = Result<()>> + 'static,
{
    let mut commits = store.watch();
    let mut lanes = JoinSet::new();
    let mut running = HashMap::new();
    loop {
        commits.mark_unchanged();
        let chats = busy().inspect_err(|error| tracing::error!("cannot read the store: {error:#}"));
        let taken: HashSet<Chat> = running.values().copied().collect();
        for chat in chats.unwrap_or_default().into_iter().filter(|chat| !taken.contains(chat)) {
            running.insert(lanes.spawn_local(pause_on_error(work(chat))).id(), chat);
        }
        tokio::select! {
            _ = commits.changed() => {}
            Some(ended) = lanes.join_next_with_id() => match ended {
                Ok((lane, ())) => drop(running.remove(&lane)),
                Err(panic) => {
                    if let Some(chat) = running.remove(&panic.id()) {
                        running.insert(lanes.spawn_local(sleep(PAUSE)).id(), chat);
                    }
                }
            }
        }
    }
}

async fn pause_on_error(work: impl Future<Output = Result<()>>) {
    if let Err(error) = work.await {
        tracing::error!("{error:#}");
        sleep(PAUSE).await;
    }
}

/// Stores the outcome of something that must not be done again, waiting out a full disk if need be.
pub async fn write_patiently<T>(store: &Store, work: impl Fn(&Tx) -> Result<T>) -> Result<T> {
    loop {
        match store.write(&work) {
            Err(error) if Store::is_outage(&error) => tracing::error!("cannot write to the store: {error:#}"),
            stored => return stored,
        }
        sleep(PAUSE).await;
    }
}

/// Does `work`, again and again for as long as it fails while the disk of `home` is full.
pub async fn once_there_is_room<T>(home: &Path, work: impl Fn() -> Result<T>) -> Result<T> {
    loop {
        let is_full = Room::is_full(home);
        match work() {
            Err(error) if is_full => tracing::error!("the disk is full, so free some space: {error:#}"),
            done => return done,
        }
        sleep(PAUSE).await;
    }
}
