//! Asks for an account's credentials, and finds its calendars with them.

use std::fs;

use anyhow::{Context, Result, ensure};
use butler_calendar_servers::{Calendar, Server, ServiceAccount, SignIn};
use reqwest::Client;

use crate::cli::questions::{ask, ask_secret, until_good};
use crate::settings::Settings;
use crate::settings::calendars::{CalendarSettings, google_endpoints};

pub struct Account {
    /// Only its credentials are filled in.
    pub sign_in: CalendarSettings,
    /// `caldav` or `google`.
    pub key: &'static str,
    pub calendars: Vec<Calendar>,
}

async fn listed(key: &'static str, server: Server, sign_in: CalendarSettings) -> Result<Account> {
    let calendars = server.calendars().await?;
    ensure!(!calendars.is_empty(), "this account has no calendars. Make one in its own app first");
    Ok(Account { sign_in, key, calendars })
}

pub async fn caldav(known: Option<&str>, http: &Client) -> Result<Account> {
    println!("Use an app password, made in the account's security settings.");
    until_good(async || {
        let address = known.map_or_else(|| ask("The server's address", None), |address| Ok(address.to_owned()))?;
        let (user, password) = (Some(ask("User name", None)?), Some(ask_secret("App password")?.into()));
        let sign_in = CalendarSettings { user, password, ..CalendarSettings::default() };
        Ok(async { listed("caldav", Server::CalDav(sign_in.at_caldav(&address, http)?), sign_in).await }.await)
    })
    .await
}

pub async fn google(settings: &Settings, http: &Client) -> Result<Account> {
    println!("In Google's console, turn on the Calendar and Tasks APIs, make an OAuth client of type Desktop app,");
    println!("and publish the app. While it is in Testing, Google ends each sign-in after 7 days.");
    let earlier = settings.calendar.iter().find(|table| table.client_id.is_some());
    until_good(async || {
        let client_id = ask("Client id", earlier.and_then(|table| table.client_id.as_deref()))?;
        let kept = earlier
            .filter(|table| table.client_id.as_ref() == Some(&client_id))
            .and_then(|table| table.client_secret.clone());
        let typed = ask_secret(if kept.is_some() { "Client secret, or Enter to keep it" } else { "Client secret" })?;
        let secret = kept.filter(|_| typed.is_empty()).unwrap_or_else(|| typed.into());
        let attempt = SignIn::start(google_endpoints()?, &client_id, secret.clone())?;
        println!("Open this link and allow access. It ends on a page that fails to load.\n{}", attempt.url());
        let pasted = ask("The address of that page", None)?;
        let signed_in = async {
            let refresh_token = Some(attempt.finish(http, &pasted).await?);
            let sign_in = CalendarSettings {
                client_id: Some(client_id),
                client_secret: Some(secret),
                refresh_token,
                ..CalendarSettings::default()
            };
            listed("google", Server::Google(sign_in.at_google(settings, http)?), sign_in).await
        };
        Ok(signed_in.await)
    })
    .await
}

pub async fn service_account(settings: &Settings, http: &Client) -> Result<Account> {
    let (key, account) = until_good(async || {
        let path = ask("The path of its JSON key file", None)?;
        let key = fs::read_to_string(&path).with_context(|| format!("cannot read {path}"));
        Ok(key.and_then(|key| Ok((key.clone(), ServiceAccount::from_json(&key)?))))
    })
    .await?;
    println!("In Google Calendar, share the calendar with {}.", account.client_email);
    let sign_in = CalendarSettings { service_account: Some(key.into()), ..CalendarSettings::default() };
    let google = sign_in.at_google(settings, http)?;
    let calendar = until_good(async || {
        Ok(google.calendar(&ask("The calendar's id, from its settings", None)?).await.map_err(Into::into))
    })
    .await?;
    Ok(Account { sign_in, key: "google", calendars: vec![calendar] })
}
