//! Feeds, which the worker fetches whole.

use anyhow::{Error, Result};
use butler_household::calendar::copy::{Arrival, Link};
use butler_ical::Import;
use secrecy::{ExposeSecret, SecretString};
use tokio::task::spawn_blocking;

use super::events::keep;
use crate::butler::Butler;
use crate::research::Researcher;

const MOST_BYTES: usize = 16 << 20;

pub async fn read(researcher: &Researcher, address: &str) -> Result<Import> {
    let fetched = researcher.fetch(address, MOST_BYTES).await;
    let text = fetched.map_err(|why| Error::msg(why.replace(address, "the feed")))?;
    Ok(spawn_blocking(move || butler_ical::read(text.as_bytes())).await??)
}

pub async fn sync(butler: &Butler, link: &Link, address: &SecretString) -> Result<()> {
    let file = read(&butler.researcher, address.expose_secret()).await?;
    let (mut known, setting) = (butler.store.read(|db| link.known(db))?, link.setting.clone());
    let compare = move || {
        let events = file.objects.into_iter().filter(|object| object.kind() == butler_ical::Kind::Event);
        let events = events.map(|object| Arrival::of(object.uid(), None, &object, &setting));
        let skipped = file.problems.iter().filter(|problem| problem.skipped).map(ToString::to_string);
        let all = events.chain(skipped.map(|why| Arrival::skipped(&why, &why)));
        let changed: Vec<_> =
            all.filter(|arrival| known.remove(&arrival.href).as_ref() != Some(&arrival.etag)).collect();
        (changed, known.into_keys().collect::<Vec<_>>())
    };
    let (changed, removed) = spawn_blocking(compare).await?;
    keep(&butler.store, link, &changed, &removed, None).await
}
