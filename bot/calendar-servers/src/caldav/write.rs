//! Conditional writes that are safe to repeat.

use butler_ical::{Component, Object};

use super::{CalDav, locate, success, xml};
use crate::{Failure, Guests, Item, Result, digest};

impl CalDav {
    pub(crate) async fn create(&self, calendar: &str, object: &Object, guests: Guests) -> Result<Item> {
        let mut components: Vec<Component> = object.components().map(|component| object.pinned(component)).collect();
        let people = components
            .iter_mut()
            .flat_map(|c| &mut c.properties)
            .filter(|p| matches!(p.name(), "ATTENDEE" | "ORGANIZER"));
        for person in people.filter(|_| guests == Guests::Quiet) {
            *person = person.with_param("SCHEDULE-AGENT", "CLIENT");
        }
        let href = format!("{}.ics", digest(&object.uid()));
        let outcome = self.put(calendar, &href, ("if-none-match", "*"), &object.with_components(components)?).await;
        outcome.map_err(doubting_404)
    }

    pub(crate) async fn update(&self, calendar: &str, href: &str, etag: &str, object: &Object) -> Result<Item> {
        self.unless_still_listed(calendar, href, self.put(calendar, href, ("if-match", etag), object).await).await
    }

    /// Always reads back: servers rewrite what they are given, and then some send no ETag and some a misleading one.
    async fn put(&self, calendar: &str, href: &str, condition: (&str, &str), object: &Object) -> Result<Item> {
        let headers = [condition, ("content-type", "text/calendar; charset=utf-8")];
        let (reply, _) = self.send("PUT", &locate(calendar, href)?, &headers, &object.to_string()).await?;
        // Xandikos also answers 412 for a UID that is taken.
        if reply.status != 412 || xml::precondition(&reply.body).is_some_and(|name| name == "no-uid-conflict") {
            success(reply)?;
            return self.get(calendar, href).await.map_err(|failure| Failure::Unknown(failure.to_string()));
        }
        let current = self.get(calendar, href).await?;
        let arrived = Object::parse(&current.text).is_ok_and(|held| held.gist() == object.gist());
        if arrived { Ok(current) } else { Err(Failure::Conflict(current.into())) }
    }

    pub(crate) async fn delete(&self, calendar: &str, href: &str, etag: &str, guests: Guests) -> Result<()> {
        let headers = [("if-match", etag), ("schedule-reply", if guests == Guests::Tell { "T" } else { "F" })];
        let (reply, _) = self.send("DELETE", &locate(calendar, href)?, &headers, "").await?;
        let outcome = match reply.status.as_u16() {
            412 => self.get(calendar, href).await.and_then(|current| Err(Failure::Conflict(current.into()))),
            _ => success(reply).map(drop),
        };
        self.unless_still_listed(calendar, href, outcome).await
    }

    /// A proxy answers 404 for a server that is down, so only the calendar's own listing shows that an item is gone.
    async fn unless_still_listed<T>(&self, calendar: &str, href: &str, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().err() != Some(&Failure::NotFound) {
            return outcome;
        }
        let listed = self.list(&locate(calendar, "")?).await.map_err(|failure| doubting_404(failure).after_write())?;
        if listed.contains_key(&xml::href(&locate(calendar, href)?)) { outcome.map_err(doubting_404) } else { outcome }
    }
}

fn doubting_404(failure: Failure) -> Failure {
    match failure {
        Failure::NotFound => Failure::Unknown("the calendar's address gave error 404".into()),
        other => other,
    }
}
