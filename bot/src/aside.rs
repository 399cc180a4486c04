//! Long reads, on a helper thread and a connection of their own, so that no other chat waits for them.

use anyhow::{Context, Result, bail};
use butler_core::outbox::{Delivery, Order};
use butler_core::{Chat, Post, Problem, Reader, Store, say};
use butler_household::sheets;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::health::Room;
use crate::{lanes, refusals, report};

/// Each takes memory, and a small machine has few cores.
static PLACES: Semaphore = Semaphore::const_new(2);

pub async fn read<T: Send + 'static>(
    store: &Store,
    look: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (place, store) = (PLACES.acquire().await?, store.clone());
    let reading = spawn_blocking(move || {
        let _place = place;
        store.read_aside(look)
    });
    reading.await.context("a long read panicked")?
}

/// Puts what a waiting post's `order` asks for in its place, or the reason why that cannot be made.
pub async fn make_post(store: &Store, delivery: &Delivery, order: Order) -> Result<()> {
    let chat = delivery.chat;
    // An xlsx file's rows wait on the disk while it is made.
    let is_full = store.read(|db| Ok(Room::is_full(db.home())))?;
    let post = match Problem::sift(read(store, move |db| make(db, chat, order)).await) {
        Ok(made) => made.unwrap_or_else(Post::plain),
        Err(outage) if is_full || Store::is_outage(&outage) => return Err(outage),
        Err(error) => {
            tracing::error!("post {} cannot be made: {error:#}", delivery.id);
            Post::plain(say!("own-fault"))
        }
    };
    lanes::write_patiently(store, |tx| post.fulfil(tx, delivery.id)).await
}

fn make(db: &Reader, chat: Chat, Order { maker, details }: Order) -> Result<Post> {
    match maker.as_str() {
        report::MAKER => report::make(db, chat, serde_json::from_value(details)?),
        refusals::MAKER => refusals::make(db, chat, serde_json::from_value(details)?),
        sheets::MAKER => sheets::make(db, chat, serde_json::from_value(details)?),
        _ => bail!("nothing makes a post of the sort “{maker}”"),
    }
}
