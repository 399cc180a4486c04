//! The calendars and task lists that the settings name, kept fresh in the background.

mod events;
mod feed;
mod tasks;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use butler_calendar_servers::Failure;
use butler_core::{Chat, Feature, Member, Store, shorten};
use butler_household::calendar::copy::{self, Link};
use butler_household::calendar::task_list::TaskList;
use butler_household::calendar::{self, Setting, queue};
use butler_household::names::folded;
use futures_util::future::join_all;
use reqwest::Client;
use secrecy::ExposeSecret;
use tokio::time::{Instant, sleep, timeout_at};

pub use self::feed::read as read_feed;
use crate::butler::Butler;
use crate::database::upkeep;
use crate::health::{self, Fault, Part};
use crate::model::{Meter, Model};
use crate::research::Researcher;
use crate::settings::Settings;
use crate::settings::calendars::{Backend, CalendarSettings};

/// Items to a transaction, so that a first sync never holds up a chat.
const BATCH: usize = 200;
const FIRST_RETRY: Duration = Duration::from_secs(2);
/// A check reads every task, so the many commits of one message share one.
const BETWEEN_TASK_CHECKS: Duration = Duration::from_secs(1);
/// A refused password is tried seldom, because too many tries lock an account.
const REFRESHES_BETWEEN_REFUSALS: u32 = 12;

pub struct Calendars {
    named: Vec<(String, Setting)>,
    backends: Vec<Backend>,
}

impl Calendars {
    pub fn new(settings: &Settings, http: &Client) -> Result<Self> {
        let (mut names, mut backends) = (vec![folded("Butler")], Vec::new());
        for table in &settings.calendar {
            let name = folded(&table.name);
            ensure!(
                !name.is_empty() && !names.contains(&name),
                "each [[calendar]] needs a `name` of its own, other than “Butler”"
            );
            names.push(name);
            backends.push(
                table
                    .backend(settings, http)
                    .with_context(|| format!("the calendar “{}”", shorten(&table.name, 60)))?,
            );
        }
        ensure!(
            settings.calendar.iter().filter(|table| table.tasks).count() <= 1,
            "only one [[calendar]] may have `tasks = true`"
        );
        Ok(Self { named: settings.calendar.iter().map(|table| (table.source(), table.setting())).collect(), backends })
    }

    pub fn features(&self) -> Vec<Feature> {
        vec![calendar::feature()]
    }

    /// Makes the store's calendars those of the settings.
    pub fn connect(&self, store: &Store) -> Result<Vec<i64>> {
        upkeep(store, |permit| copy::connect(permit, &self.named))
    }

    pub async fn keep_fresh(&self, butler: &Butler) -> ! {
        let ids = loop {
            match self.connect(&butler.store) {
                Ok(ids) => break ids,
                Err(error) => tracing::error!("cannot set up the calendars: {error:#}"),
            }
            sleep(FIRST_RETRY * 30).await;
        };
        let links = ids.into_iter().zip(&self.named).map(|(id, (_, setting))| Link {
            id,
            setting: setting.clone(),
            owner: None,
        });
        join_all(links.zip(&self.backends).map(|(link, backend)| follow(butler, link, backend))).await;
        std::future::pending().await
    }
}

/// Reads a little of a calendar, and stores nothing.
pub async fn check(table: &CalendarSettings, settings: &Settings, http: &Client) -> Result<String> {
    match table.backend(settings, http)? {
        Backend::Server(server, id) => match server.check(&id).await {
            Ok(()) => Ok("its server answers, and accepts the sign-in".into()),
            Err(failure) if failure.is_temporary() => {
                bail!("{failure}. Check the network, and that its server is running")
            }
            Err(failure) => bail!(explain(&failure.into())),
        },
        Backend::Feed(address) => {
            let (model, meter) = (Model::new(&settings.model, http)?, Meter::new(None, settings.zone()?));
            let researcher = Researcher::new(&settings.research, &model, &meter, http)?;
            match read_feed(&researcher, address.expose_secret()).await {
                Ok(file) => Ok(format!("the feed was read (entries: {})", file.objects.len())),
                Err(error) => {
                    bail!("{error:#}. Check its `feed`. One on the home network must be in BUTLER_RESEARCH_ALLOW")
                }
            }
        }
    }
}

/// Syncs one calendar when it is due, and as soon as there is something to send it.
async fn follow(butler: &Butler, mut link: Link, backend: &Backend) {
    let refresh = Duration::from_secs(link.setting.refresh_seconds.unsigned_abs());
    let (mut commits, mut retry) = (butler.store.watch(), FIRST_RETRY);
    let part = Part::Calendar(link.setting.name.clone());
    loop {
        let outcome = sync(butler, &mut link, backend).await;
        let mut listening = matches!(backend, Backend::Server(..));
        let pause = match outcome {
            Ok(()) => {
                health::works(&butler.store, &part);
                retry = FIRST_RETRY;
                refresh
            }
            Err(error) => {
                tracing::warn!("{}: {error:#}", link.setting.name);
                // A 404 is not among these, since a proxy gives one while its server restarts.
                let needs_owner = matches!(error.downcast_ref(), Some(Failure::Credentials(_) | Failure::Refused(_)));
                let why = explain(&error);
                let recorded = upkeep(&butler.store, |permit| link.failed(permit, &why));
                let fault = if needs_owner { Fault::lasting } else { Fault::passing };
                health::fails(&butler.store, &part, fault(health::reason(&why).own(".")));
                listening &= recorded.is_ok() && !link.setting.tasks;
                let later = retry.saturating_mul(4).min(refresh);
                if needs_owner { refresh * REFRESHES_BETWEEN_REFUSALS } else { std::mem::replace(&mut retry, later) }
            }
        };
        let due = Instant::now() + pause;
        let news = async {
            while !(listening && has_news(butler, &link)) {
                commits.changed().await.ok();
                if link.setting.tasks {
                    sleep(BETWEEN_TASK_CHECKS).await;
                }
            }
        };
        timeout_at(due, news).await.ok();
    }
}

fn explain(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(Failure::NotFound) => {
            "Its server cannot find it. If it was deleted, run `butler calendar add` to choose another".into()
        }
        _ => format!("{error:#}"),
    }
}

fn has_news(butler: &Butler, link: &Link) -> bool {
    let news = butler.store.read(|db| match link.setting.tasks {
        true => Ok(!task_list(butler, link).differing(db)?.is_empty()),
        false => queue::has_news(db, link),
    });
    news.unwrap_or(false)
}

fn task_list<'a>(butler: &Butler, link: &'a Link) -> TaskList<'a> {
    TaskList { link, now: jiff::Timestamp::now().to_zoned_datetime(butler.gate.zone().clone()) }
}

async fn sync(butler: &Butler, link: &mut Link, backend: &Backend) -> Result<()> {
    if link.owner.is_none() {
        link.owner = butler
            .store
            .write(|tx| Member::owner(tx)?.map(|owner| Chat::at(tx, butler.id, owner.id, 0)).transpose())?;
    }
    match backend {
        Backend::Feed(address) => feed::sync(butler, link, address).await?,
        Backend::Server(server, id) if link.setting.tasks => {
            tasks::sync(&butler.store, &task_list(butler, link), server, id).await?;
        }
        Backend::Server(server, id) => events::sync(&butler.store, link, server, id).await?,
    }
    upkeep(&butler.store, |permit| link.recovered(permit))
}
