//! Syncs the household's tasks with a list on a server.

use anyhow::Result;
use butler_calendar_servers::{Failure, Guests, Item, Server};
use butler_core::Store;
use butler_household::calendar::task_list::{Held, TaskList};
use tokio::task::yield_now;

use super::BATCH;
use crate::database::upkeep;

fn held(Item { href, etag, text }: Item) -> Held {
    Held { href, etag, text }
}

/// Sending comes first, so that a task whose creation had an unknown outcome is not read back as a second one.
pub async fn sync(store: &Store, list: &TaskList<'_>, server: &Server, id: &str) -> Result<()> {
    for (mut pair, task) in store.read(|db| list.differing(db))? {
        upkeep(store, |permit| list.begin(permit, &mut pair, task.as_ref()))?;
        let outcome = match (pair.object()?, pair.place()) {
            (Some(object), None) => server.create(id, &object, Guests::Quiet).await.map(Some),
            (Some(object), Some((href, etag))) => server.update(id, href, etag, &object, Guests::Quiet).await.map(Some),
            (None, Some((href, etag))) => server.delete(id, href, etag, Guests::Quiet).await.map(|()| None),
            (None, None) => Ok(None),
        };
        upkeep(store, |permit| match outcome {
            Ok(item) => list.arrived(permit, pair, item.map(held)),
            Err(Failure::Conflict(item)) if pair.place().is_some_and(|(_, etag)| etag == item.etag) => {
                list.refused(permit, pair, "it does not accept the version that it lists")
            }
            Err(Failure::Conflict(item)) => list.lost_race(permit, pair, Some(held(*item))),
            Err(Failure::NotFound) if pair.place().is_some() => list.lost_race(permit, pair, None),
            Err(Failure::Refused(why)) => list.refused(permit, pair, &why),
            Err(other) => Err(other.into()),
        })?;
    }
    let (cursor, known) = store.read(|db| Ok((list.link.cursor(db)?, list.known(db)?)))?;
    let changes = server.changes(id, cursor.as_deref(), &known).await?;
    for batch in changes.changed.chunks(BATCH) {
        upkeep(store, |permit| batch.iter().try_for_each(|item| list.take(permit, held(item.clone()))))?;
        yield_now().await;
    }
    upkeep(store, |permit| {
        changes.removed.iter().try_for_each(|href| list.remove(permit, href))?;
        list.link.succeeded(permit, changes.token.as_deref())
    })
}
