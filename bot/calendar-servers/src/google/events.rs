//! Reads Google's events. Google keeps a series and each changed occurrence apart; an item holds them together.

use std::collections::BTreeMap;

use butler_ical::Object;
use jiff::tz::TimeZone;
use serde_json::Value;
use url::Url;

use super::convert::{to_component, when};
use super::{Google, text, under};
use crate::{Changes, Failure, Item, Known, Result, digest, missing_from};

/// Bulky parts that no item shows.
const UNUSED: [&str; 6] = ["conferenceData", "attachments", "htmlLink", "creator", "kind", "created"];

#[derive(Default)]
pub(super) struct Series {
    pub id: String,
    pub master: Option<Value>,
    pub exceptions: BTreeMap<String, Value>,
}

pub(super) fn cancelled(event: &Value) -> bool {
    event["status"] == "cancelled"
}

impl Series {
    pub fn events(&self) -> impl Iterator<Item = &Value> {
        self.master.iter().chain(self.exceptions.values())
    }

    /// A guest may be invited to single occurrences, and then has no master.
    fn is_gone(&self) -> bool {
        self.master.as_ref().map_or_else(|| self.events().all(cancelled), cancelled)
    }

    pub fn etag(&self) -> String {
        digest(&self.events().map(|event| text(event, "etag")).collect::<String>())
    }

    /// The UID that Butler gave it. Google copies private properties along with an event, so the id must match too.
    fn uid(&self) -> &str {
        let given = self.master.iter().map(|master| text(&master["extendedProperties"]["private"], "butlerUid"));
        let own = given.filter(|uid| digest(uid) == self.id);
        own.chain(self.events().filter_map(|event| event["iCalUID"].as_str())).next().unwrap_or(&self.id)
    }

    /// The zone of the master, for occurrences that name none.
    pub fn zone(&self, fallback: &TimeZone) -> TimeZone {
        match self.master.as_ref().and_then(|master| when(&master["start"], fallback)) {
            Some(butler_ical::When::Time(start)) => start.time_zone().clone(),
            _ => fallback.clone(),
        }
    }

    pub fn item(&self, fallback: &TimeZone) -> Result<Item> {
        let (uid, zone) = (self.uid(), self.zone(fallback));
        // After a series became all-day, or stopped being so, its old occurrences name nothing in it.
        let all_day = self.master.as_ref().map(|master| master["start"]["date"].is_string());
        let stale = |event: &Value| {
            event["recurringEventId"].is_string() && all_day == Some(event["originalStartTime"]["date"].is_null())
        };
        let object = Object::from_components(
            self.events().filter(|event| !stale(event)).map(|event| to_component(event, uid, &zone)).collect(),
        )?;
        Ok(Item { href: self.id.clone(), etag: self.etag(), text: object.to_string() })
    }
}

impl Google {
    pub(super) fn events_url(&self, calendar: &str, path: &[&str], query: &[(&str, &str)]) -> Url {
        under(&self.endpoints.calendar, &[&["calendars", calendar, "events"], path].concat(), query)
    }

    /// The events that match, by series, and the token for the next sync.
    async fn listing(
        &self,
        calendar: &str,
        filter: Option<(&str, &str)>,
    ) -> Result<(BTreeMap<String, Series>, Option<String>)> {
        let query: Vec<_> = [("showDeleted", "true"), ("maxResults", "1000")].into_iter().chain(filter).collect();
        let mut found = BTreeMap::<String, Series>::new();
        let take = |mut event: Value| {
            event
                .as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|key, _| !UNUSED.contains(&key.as_str())));
            let id = event["recurringEventId"].as_str().unwrap_or(text(&event, "id")).to_owned();
            let series = found.entry(id.clone()).or_insert_with(|| Series { id, ..Series::default() });
            match event["recurringEventId"].is_string() {
                true => series.exceptions.insert(text(&event, "id").to_owned(), event),
                false => series.master.replace(event),
            };
        };
        let last = self.pages(self.events_url(calendar, &[], &query), take).await?;
        Ok((found, last["nextSyncToken"].as_str().map(str::to_owned)))
    }

    pub(super) async fn series(&self, calendar: &str, id: &str) -> Result<Series> {
        let series = match self.read(self.events_url(calendar, &[id], &[])).await {
            Ok(master) if cancelled(&master) || master["recurrence"].is_null() => {
                Some(Series { id: id.to_owned(), master: Some(master), ..Series::default() })
            }
            Ok(master) => {
                let listed = self.listing(calendar, Some(("iCalUID", text(&master, "iCalUID")))).await?.0.remove(id);
                Some(Series { id: id.to_owned(), master: Some(master), ..listed.unwrap_or_default() })
            }
            Err(Failure::NotFound) => self.listing(calendar, None).await?.0.remove(id),
            Err(other) => return Err(other),
        };
        series.filter(|series| !series.is_gone()).ok_or(Failure::NotFound)
    }

    pub(super) async fn event_changes(&self, calendar: &str, token: Option<&str>, known: &Known) -> Result<Changes> {
        // Google answers 410 to a token that has expired, and 400 to one that it never gave.
        let (whole, (found, token)) = match self.listing(calendar, token.map(|token| ("syncToken", token))).await {
            Err(Failure::NotFound | Failure::Refused(_)) if token.is_some() => {
                (true, self.listing(calendar, None).await?)
            }
            listed => (token.is_none(), listed?),
        };
        let removed = missing_from(known, |href| !whole || found.contains_key(href));
        let mut changes = Changes { removed, token, ..Changes::default() };
        for (id, series) in found {
            let single =
                series.master.as_ref().is_some_and(|master| cancelled(master) || master["recurrence"].is_null());
            let series = match if whole || single { Ok(series) } else { self.series(calendar, &id).await } {
                Err(Failure::NotFound) => Series::default(),
                other => other?,
            };
            if series.is_gone() {
                changes.removed.extend(known.contains_key(&id).then_some(id));
            } else if known.get(&id) != Some(&series.etag()) {
                changes.changed.push(series.item(&self.zone)?);
            }
        }
        Ok(changes)
    }
}
