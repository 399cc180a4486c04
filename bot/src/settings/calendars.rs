//! The `[[calendar]]` tables.

use anyhow::{Context, Result, bail, ensure};
use butler_calendar_servers::{CalDav, Credentials, Endpoints, Google, Server, ServiceAccount};
use butler_core::Kind;
use butler_household::calendar::Setting;
use reqwest::Client;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use super::{Settings, WebAddress, variable};

const SERVER_SECONDS: u32 = 300;
const FEED_SECONDS: u32 = 3600;

/// A [connected calendar](calendars.md#connecting), with exactly one of `caldav`, `google` and `feed`. `butler calendar
/// add` writes these tables.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CalendarSettings {
    /// What members and the model call it.
    pub name: String,
    /// The calendar's own address on a CalDAV server.
    pub caldav: Option<String>,
    /// For CalDAV, the user name.
    pub user: Option<String>,
    /// For CalDAV, the password.
    pub password: Option<SecretString>,
    /// The calendar's id at Google.
    pub google: Option<String>,
    /// For Google, the OAuth client's id.
    pub client_id: Option<String>,
    /// For Google, the OAuth client's secret.
    pub client_secret: Option<SecretString>,
    /// For Google, what the sign-in gave.
    pub refresh_token: Option<SecretString>,
    /// For Google, in place of those three: the text of a service account's key file.
    pub service_account: Option<SecretString>,
    /// A feed's `https:` or `webcal:` address, which is often enough to read the calendar.
    pub feed: Option<SecretString>,
    /// Only your household writes to it. Without this its events are outside text, as feeds, imports and events with
    /// guests always are.
    pub household: bool,
    /// Never write to it.
    pub read_only: bool,
    /// New events go here. Otherwise they go to the first connected calendar that is nobody's own, then to the asker's
    /// own, then to another person's.
    pub default: bool,
    /// This is the household's [task list](calendars.md#task-lists), not a calendar of events.
    pub tasks: bool,
    /// Whose calendar it is, by the name that the butler knows them by. Their events go here, and do not clash with
    /// other people's.
    pub who: Option<String>,
    /// A member's Telegram id. Everyone else, and every group, sees only that the time is taken.
    pub private_to: Option<i64>,
    /// The account's address, from which a CalDAV server sends invitations.
    pub email: Option<String>,
    /// How often it is read. Default: {calendars::SERVER_SECONDS} for a server, and {calendars::FEED_SECONDS} for a
    /// feed.
    pub refresh_seconds: Option<u32>,
}

pub enum Backend {
    /// A server, and its name for the calendar.
    Server(Box<Server>, String),
    Feed(SecretString),
}

impl CalendarSettings {
    /// What ties its local copy to it. It holds no secret.
    pub fn source(&self) -> String {
        // Under a new source every task would be new to both sides, so the one task list goes by its address alone.
        let name = if self.tasks { "" } else { &self.name };
        format!("{name} {}", self.caldav.as_deref().or(self.google.as_deref()).unwrap_or("feed"))
    }

    pub fn setting(&self) -> Setting {
        let is_feed = self.feed.is_some();
        Setting {
            name: self.name.clone(),
            kind: if self.household && !is_feed { Kind::Household } else { Kind::Outside },
            writable: !self.read_only && !is_feed,
            default: self.default,
            who: self.who.clone(),
            private_to: self.private_to,
            // Google sends invitations from the calendar itself.
            email: self.email.clone().or_else(|| self.google.clone().filter(|id| id.contains('@'))),
            tasks: self.tasks,
            refresh_seconds: self
                .refresh_seconds
                .unwrap_or(if is_feed { FEED_SECONDS } else { SERVER_SECONDS })
                .max(1)
                .into(),
        }
    }

    pub fn backend(&self, settings: &Settings, http: &Client) -> Result<Backend> {
        ensure!(
            !self.tasks || self.feed.is_none() && !self.read_only,
            "a task list must be one that can be written to"
        );
        let (server, id) = match (&self.caldav, &self.google, &self.feed) {
            (Some(address), None, None) => {
                let address: WebAddress = address.parse().map_err(anyhow::Error::msg)?;
                ensure!(address.0.password().is_none(), "put the password in `password`, not in the address");
                (
                    Server::CalDav(self.at_caldav(address.0.as_str(), http)?),
                    format!("{}/", address.0.as_str().trim_end_matches('/')),
                )
            }
            (None, Some(id), None) => (Server::Google(self.at_google(settings, http)?), id.clone()),
            (None, None, Some(address)) => return Ok(Backend::Feed(feed_address(address.expose_secret())?.into())),
            _ => bail!("it needs exactly one of `caldav`, `google` and `feed`"),
        };
        Ok(Backend::Server(server.into(), id))
    }

    pub fn at_caldav(&self, address: &str, http: &Client) -> Result<CalDav> {
        let (user, password) =
            self.user.as_ref().zip(self.password.clone()).context("it needs `user` and `password`")?;
        Ok(CalDav::new(http.clone(), address, user, password)?)
    }

    pub fn at_google(&self, settings: &Settings, http: &Client) -> Result<Google> {
        let credentials = match (
            &self.service_account,
            self.client_id.clone(),
            self.client_secret.clone(),
            self.refresh_token.clone(),
        ) {
            (Some(key), ..) => Credentials::Service(ServiceAccount::from_json(key.expose_secret())?),
            (None, Some(client_id), Some(client_secret), Some(refresh_token)) => {
                Credentials::Person { client_id, client_secret, refresh_token }
            }
            _ => bail!("it has no sign-in. Run `butler calendar add`"),
        };
        Ok(Google::new(http.clone(), google_endpoints()?, credentials, settings.zone()?))
    }
}

/// - `BUTLER_GOOGLE_URL`: One server to ask in place of all of Google's, for calendars, tasks and sheets.
pub fn google_endpoints() -> Result<Endpoints> {
    let other = variable("BUTLER_GOOGLE_URL").map(|text| text.parse::<WebAddress>()).transpose();
    Ok(other
        .map_err(|why| anyhow::anyhow!("BUTLER_GOOGLE_URL: {why}"))?
        .map_or_else(Endpoints::default, |base| Endpoints::at(&base.0)))
}

/// `webcal:` only tells a phone which app to open.
pub fn feed_address(typed: &str) -> Result<String> {
    let address = match typed.trim().split_once("://") {
        Some((scheme, rest)) if scheme.to_lowercase().starts_with("webcal") => format!("https://{rest}"),
        _ => typed.trim().to_owned(),
    };
    Ok(address.parse::<WebAddress>().ok().context("a feed's address must begin with https:// or webcal://")?.0.into())
}

#[cfg(test)]
#[test]
fn a_webcal_address_is_fetched_over_https() {
    assert_eq!(feed_address(" WebCal://school.example/a.ics?k=1").unwrap(), "https://school.example/a.ics?k=1");
    assert!(feed_address("file:///etc/passwd").is_err());
}

#[cfg(test)]
#[test]
fn a_renamed_task_list_is_still_the_same_list() {
    let source = |name: &str| {
        CalendarSettings { name: name.into(), google: Some("tasks/1".into()), tasks: true, ..Default::default() }
            .source()
    };
    assert_eq!(source("Tasks"), source("Chores"));
}
