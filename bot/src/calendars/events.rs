//! Sends a calendar's waiting writes to its server, and brings back what has changed there.

use anyhow::Result;
use butler_calendar_servers::{Changes, Failure, Guests, Item, Server};
use butler_core::Store;
use butler_household::calendar::copy::{Arrival, Link};
use butler_household::calendar::{Setting, queue};
use tokio::task::{spawn_blocking, yield_now};

use super::BATCH;
use crate::database::upkeep;

fn arrival(Item { href, etag, text }: Item, setting: &Setting) -> Arrival {
    Arrival::read(href, etag, &text, setting)
}

/// Reading comes first. A write that keeps failing then cannot leave the copy stale, and a proxy that
/// answers 404 for a stopped server is not taken to have refused a write, or to have lost its event.
pub async fn sync(store: &Store, link: &Link, server: &Server, calendar: &str) -> Result<()> {
    pull(store, link, server, calendar).await?;
    if push(store, link, server, calendar).await? { pull(store, link, server, calendar).await } else { Ok(()) }
}

/// Returns whether there was anything to send.
async fn push(store: &Store, link: &Link, server: &Server, calendar: &str) -> Result<bool> {
    let mut any = false;
    while let Some(write) = upkeep(store, |permit| queue::next(permit, link))? {
        any = true;
        let guests = if write.tells_guests() { Guests::Tell } else { Guests::Quiet };
        let outcome = match (write.object()?, &write.place) {
            (Some(object), None) => server.create(calendar, &object, guests).await.map(Some),
            (Some(object), Some((href, etag))) => server.update(calendar, href, etag, &object, guests).await.map(Some),
            (None, Some((href, etag))) => server.delete(calendar, href, etag, guests).await.map(|()| None),
            (None, None) => Ok(None),
        };
        let held_up = upkeep(store, |permit| {
            match outcome {
                Ok(held) => write.arrived(permit, link, held.map(|item| arrival(item, &link.setting)))?,
                Err(Failure::Conflict(held)) => write.lost_race(permit, link, Some(arrival(*held, &link.setting)))?,
                Err(Failure::NotFound) if write.place.is_some() => write.lost_race(permit, link, None)?,
                Err(Failure::NotFound) => write.refused(permit, "the calendar is no longer there")?,
                Err(Failure::Refused(why)) => write.refused(permit, &why)?,
                Err(failure @ Failure::NotSent(_)) => return write.not_sent(permit).map(|()| Some(failure)),
                Err(failure @ (Failure::Unknown(_) | Failure::Credentials(_))) => return Ok(Some(failure)),
            }
            Ok(None)
        })?;
        held_up.map_or(Ok(()), Err)?;
    }
    Ok(any)
}

async fn pull(store: &Store, link: &Link, server: &Server, calendar: &str) -> Result<()> {
    let (cursor, known) = store.read(|db| Ok((link.cursor(db)?, link.known(db)?)))?;
    let Changes { changed, removed, skipped, token } = server.changes(calendar, cursor.as_deref(), &known).await?;
    let mut arrivals: Vec<_> =
        skipped.iter().map(|(href, why)| Arrival::skipped(href, &format!("{href}: {why}"))).collect();
    if !changed.is_empty() {
        let setting = link.setting.clone();
        arrivals.extend(
            spawn_blocking(move || changed.into_iter().map(|item| arrival(item, &setting)).collect::<Vec<_>>()).await?,
        );
    }
    keep(store, link, &arrivals, &removed, token.as_deref()).await
}

/// The cursor moves last, so a sync that is cut short is done again.
pub async fn keep(
    store: &Store,
    link: &Link,
    arrivals: &[Arrival],
    removed: &[String],
    cursor: Option<&str>,
) -> Result<()> {
    for batch in arrivals.chunks(BATCH) {
        upkeep(store, |permit| link.take(permit, batch))?;
        yield_now().await;
    }
    upkeep(store, |permit| {
        link.remove(permit, removed)?;
        link.succeeded(permit, cursor)
    })
}
