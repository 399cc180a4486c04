//! Clients for CalDAV, Google Calendar and Google Tasks, behind one [`Server`] that speaks in iCalendar objects.
//!
//! The caller hands in a `reqwest::Client` with redirects turned off. A sync loop keeps, for each calendar, the last
//! [`Changes::token`] and each item's `href` and `etag`, and calls [`Server::changes`].
//!
//! Every write may be repeated with the same arguments after [`Failure::NotSent`] or [`Failure::Unknown`]: it first
//! checks, or is conditional on, what the server holds, and a write that had already arrived counts as done.
//! Names and objects from a server are outside text. No failure quotes a secret or a server's prose.

mod caldav;
mod failure;
mod google;
mod http;

use std::collections::HashMap;

use butler_ical::Object;

pub use caldav::CalDav;
pub use failure::Failure;
pub use google::{Credentials, Endpoints, Google, ServiceAccount, SignIn, Spreadsheet};

type Result<T> = std::result::Result<T, Failure>;

/// A calendar or task list on a server.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Calendar {
    /// Names it in every other call: a CalDAV URL, a Google calendar id, or `tasks/` and a Google task list id.
    pub id: String,
    pub name: String,
    pub events: bool,
    pub tasks: bool,
    pub read_only: bool,
    /// The address to write as the organiser, so that a CalDAV server sends invitations.
    pub organiser: Option<String>,
}

/// One object as the server holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// Names it within its calendar.
    pub href: String,
    pub etag: String,
    /// For [`Object::parse`].
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// New and changed items.
    pub changed: Vec<Item>,
    /// The hrefs of known items that are gone.
    pub removed: Vec<String>,
    /// Items that are listed but could not be fetched, each with its href and the reason.
    pub skipped: Vec<(String, Failure)>,
    /// Store it together with the changes, and pass it next time.
    pub token: Option<String>,
}

/// Whether the server may e-mail an event's guests. A CalDAV server always tells the guests that it once invited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Guests {
    Tell,
    Quiet,
}

/// The ETag of each item that the caller holds, by href.
pub type Known = HashMap<String, String>;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a household has one or two")]
pub enum Server {
    CalDav(CalDav),
    Google(Google),
}

impl Server {
    /// The account's calendars and task lists. For a Google service account, use [`Google::calendar`].
    pub async fn calendars(&self) -> Result<Vec<Calendar>> {
        match self {
            Self::CalDav(server) => server.calendars().await,
            Self::Google(server) => server.calendars().await,
        }
    }

    /// Whether the calendar is there and can be read, at the cost of one small request.
    pub async fn check(&self, calendar: &str) -> Result<()> {
        match self {
            Self::CalDav(server) => server.check(calendar).await,
            Self::Google(server) => server.check(calendar).await,
        }
    }

    /// What differs from `known`. With no token, or one that has expired, everything is compared.
    pub async fn changes(&self, calendar: &str, token: Option<&str>, known: &Known) -> Result<Changes> {
        match self {
            Self::CalDav(server) => server.changes(calendar, token, known).await,
            Self::Google(server) => server.changes(calendar, token, known).await,
        }
    }

    pub async fn get(&self, calendar: &str, href: &str) -> Result<Item> {
        match self {
            Self::CalDav(server) => server.get(calendar, href).await,
            Self::Google(server) => server.get(calendar, href).await,
        }
    }

    /// Adds an object, and returns it as the server keeps it. Google Tasks gives it a UID of its own.
    pub async fn create(&self, calendar: &str, object: &Object, guests: Guests) -> Result<Item> {
        match self {
            Self::CalDav(server) => server.create(calendar, object, guests).await,
            Self::Google(server) => server.create(calendar, object, guests).await,
        }
    }

    /// Replaces the item, if it still has this ETag, and returns it as the server keeps it.
    pub async fn update(
        &self,
        calendar: &str,
        href: &str,
        etag: &str,
        object: &Object,
        guests: Guests,
    ) -> Result<Item> {
        match self {
            Self::CalDav(server) => server.update(calendar, href, etag, object).await,
            Self::Google(server) => server.update(calendar, href, etag, object, guests).await,
        }
    }

    /// Deletes the item, if it still has this ETag. One that is already gone counts as deleted.
    pub async fn delete(&self, calendar: &str, href: &str, etag: &str, guests: Guests) -> Result<()> {
        let outcome = match self {
            Self::CalDav(server) => server.delete(calendar, href, etag, guests).await,
            Self::Google(server) => server.delete(calendar, href, etag, guests).await,
        };
        outcome.or_else(|failure| if failure == Failure::NotFound { Ok(()) } else { Err(failure) })
    }
}

/// The known hrefs that a complete listing lacks.
fn missing_from(known: &Known, listed: impl Fn(&str) -> bool) -> Vec<String> {
    known.keys().filter(|href| !listed(href)).cloned().collect()
}

/// A name in hexadecimal digits that always follows from `text`.
fn digest(text: &str) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    hash.as_ref().iter().take(20).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
#[test]
fn every_call_can_be_spawned() {
    fn sendable(_: impl Send) {}
    let _ = |server: &Server, object: &Object, known: &Known| {
        sendable((server.calendars(), server.changes("", None, known), server.create("", object, Guests::Tell)));
        sendable((server.update("", "", "", object, Guests::Tell), server.delete("", "", "", Guests::Tell)));
    };
}
