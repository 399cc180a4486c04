//! The checks of `butler doctor`. Each is bounded in time, goes on without the others, and changes nothing.

mod database;
mod finding;
mod machine;
mod model;
mod modes;
mod services;
mod telegram;

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt};
use reqwest::Client;

use self::database::Stored;
pub use self::finding::{Finding, Verdict};
pub use self::model::tool_call;
use crate::butler::{self, FIRST};
use crate::http;
use crate::model::Model;
use crate::settings::{Home, Settings, TelegramSettings};
use crate::turn::Identity;

/// For anything but a model, which may first have to be loaded.
const PATIENCE: Duration = Duration::from_secs(20);

/// Runs the checks side by side, and hands over their findings in a fixed order.
pub async fn examine(mut hear: impl FnMut(Finding)) -> Result<()> {
    let (home, http) = (Home::locate()?, &http::client()?);
    let read = Settings::of(home.clone());
    let is_whole = read.is_ok();
    let settings = &read.unwrap_or_else(|error| {
        hear(Finding::new(
            "Settings",
            Verdict::Bad(format!("{error:#}. Correct that: until then, some checks are left out")),
        ));
        Settings::from_environment(home.clone()).unwrap_or(Settings { home, ..Settings::default() })
    });
    if is_whole {
        hear(Finding::of("Settings", usable(settings, http)));
    }
    let stored = &Stored::read(settings);

    // Without the file, a default address might be the wrong one to hand a key or a query to, and
    // what seems to be unset may be in it.
    let mut checks = FuturesOrdered::<LocalBoxFuture<Vec<Finding>>>::new();
    if is_whole || settings.telegram.url.is_some() && settings.telegram.token.is_some() {
        checks.push_back(telegram::check(FIRST, settings.telegram.clone(), settings, stored, http).boxed_local());
    }
    for own in &settings.butler {
        let bot = TelegramSettings { token: Some(own.token.clone()), ..settings.telegram.clone() };
        checks.push_back(telegram::check(&own.name, bot, settings, stored, http).boxed_local());
    }
    let mut seen = Vec::new();
    for model in settings.every_model().filter(|model| is_whole || model.url.is_some() && model.name.is_some()) {
        let identity = (&model.name, model.url.as_ref().map(|address| &address.0));
        if !seen.contains(&identity) {
            seen.push(identity);
            checks.push_back(model::check(model, http).boxed_local());
        }
    }
    if is_whole || settings.research.searxng_url.is_some() {
        checks.push_back(services::search(settings, http).boxed_local());
    }
    checks.push_back(services::connected(settings, http).boxed_local());
    checks.push_back(machine::check(settings, is_whole).boxed_local());
    checks.push_back(database::check(settings, stored).boxed_local());
    while let Some(findings) = checks.next().await {
        findings.into_iter().for_each(&mut hear);
    }
    Ok(())
}

/// Whatever else would stop `butler run` from starting.
fn usable(settings: &Settings, http: &Client) -> Result<String> {
    // A fault in either has a line of its own.
    if settings.zone().is_ok() && settings.every_model().all(|model| Model::new(model, http).is_ok()) {
        butler::rehearse(settings, http)?;
    }
    for name in [FIRST].into_iter().chain(settings.butler.iter().map(|own| own.name.as_str())) {
        if settings.home.path().join(format!("identity/{name}.md")).exists() {
            Identity::open(&settings.home, name)?;
        }
    }
    let file = settings.home.settings_file();
    Ok(if file.exists() { format!("read from {}", file.display()) } else { "from the environment alone".into() })
}

async fn in_time<T>(check: impl Future<Output = Result<T>>) -> Result<T> {
    let late = || format!("no answer in {} s. Check that it is running, and its address", PATIENCE.as_secs());
    tokio::time::timeout(PATIENCE, check).await.ok().with_context(late)?
}
