//! Finds what changed by comparing ETags, which every server supports, and fetches only that.

use std::collections::{BTreeMap, HashMap};

use url::Url;

use super::{CalDav, locate, strong, success, xml};
use crate::{Changes, Failure, Item, Known, Result, missing_from};

const BATCH: usize = 100;

impl CalDav {
    pub(crate) async fn changes(&self, calendar: &str, token: Option<&str>, known: &Known) -> Result<Changes> {
        let url = locate(calendar, "")?;
        // Asked first, so that a change made during the listing is found next time.
        let mut changes = Changes { token: self.version(&url).await?, ..Changes::default() };
        if token.is_some() && changes.token.as_deref() == token {
            return Ok(changes);
        }
        let listed = self.list(&url).await?;
        changes.removed = missing_from(known, |href| listed.contains_key(href));
        let wanted: Vec<_> =
            listed.iter().filter(|&(href, etag)| known.get(href) != Some(etag)).map(|(href, _)| href).collect();
        for batch in wanted.chunks(BATCH) {
            let mut fetched = self.fetch(&url, batch).await?;
            for &href in batch {
                match if let Some(item) = fetched.remove(href) { Ok(item) } else { self.get(calendar, href).await } {
                    Ok(item) => changes.changed.push(item),
                    Err(failure) => {
                        // The fault is the item's only if the calendar still answers.
                        self.version(&url).await?;
                        changes.skipped.push((href.clone(), failure));
                    }
                }
            }
        }
        changes.token = changes.token.filter(|_| changes.skipped.is_empty());
        Ok(changes)
    }

    pub(crate) async fn check(&self, calendar: &str) -> Result<()> {
        self.version(&locate(calendar, "")?).await.map(drop)
    }

    /// A mark that changes whenever the calendar does, if the server has one.
    async fn version(&self, calendar: &Url) -> Result<Option<String>> {
        let about = self.propfind(calendar, "0", &["s:getctag", "d:sync-token"]).await?;
        Ok(about.first().and_then(|about| about.value("getctag").or(about.value("sync-token"))).map(str::to_owned))
    }

    /// The ETag of each item, by href. iCloud lists the calendar itself with an ETag too.
    pub(super) async fn list(&self, calendar: &Url) -> Result<BTreeMap<String, String>> {
        let own = xml::href(calendar);
        let listed = self.propfind(calendar, "1", &["d:getetag", "d:resourcetype"]).await?;
        let items = listed.iter().filter(|found| !found.has("resourcetype", "collection"));
        let items = items.map(|found| (xml::href(&found.url), strong(found.value("getetag").unwrap_or_default())));
        Ok(items.filter(|(href, _)| !href.ends_with('/') && href != own.trim_end_matches('/')).collect())
    }

    /// Those of the items that the server hands over in one reply. One damaged item can spoil the whole reply.
    async fn fetch(&self, calendar: &Url, hrefs: &[&String]) -> Result<HashMap<String, Item>> {
        let found =
            match self.query("REPORT", calendar, "1", &xml::multiget(hrefs.iter().map(|href| href.as_str()))).await {
                Err(failure @ Failure::Credentials(_)) => return Err(failure),
                other => other.unwrap_or_default(),
            };
        let item = |found: &xml::Resource| {
            let (etag, text) = (strong(found.value("getetag")?), found.value("calendar-data")?.to_owned());
            Some((xml::href(&found.url), Item { href: xml::href(&found.url), etag, text }))
        };
        Ok(found.iter().filter_map(item).collect())
    }

    pub(crate) async fn get(&self, calendar: &str, href: &str) -> Result<Item> {
        let url = locate(calendar, href)?;
        let reply = success(self.send("GET", &url, &[], "").await?.0)?;
        let href = xml::href(&url);
        match reply.header("etag").map(strong) {
            Some(etag) => Ok(Item { href, etag, text: reply.body }),
            None => self.fetch(&locate(calendar, "")?, &[&href]).await?.remove(&href).ok_or_else(|| reply.garbled()),
        }
    }
}
