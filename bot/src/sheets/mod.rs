//! The household's sheets: offers to import an upload, and keeps Google sheets in step.

mod google;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use butler_calendar_servers::{Failure, Spreadsheet};
use butler_core::conversation::Turn;
use butler_core::{Feature, Kind, Member, Store, Text, Tx, gate, say};
use butler_household::sheets::copy::{self, Batch, Remote};
use butler_household::sheets::{self, import};
use futures_util::future::join_all;
use reqwest::Client;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::butler::Butler;
use crate::database::upkeep;
use crate::health::{self, Fault, Part};
use crate::settings::Settings;
use crate::settings::sheets::SheetSettings;
use crate::{documents, lanes};

const REFRESH_SECONDS: u32 = 300;
/// After a failure that may pass.
const PAUSE: Duration = Duration::from_secs(30);
const DAY: Duration = Duration::from_secs(24 * 3600);

pub type HandInUpload = Box<dyn Fn(&Tx, &mut Turn, &Member) -> Result<()>>;

/// Reads a spreadsheet, and gives what puts its import on a card, or one line that says why not.
pub async fn offer_import(butler: &Butler, name: &str, bytes: Vec<u8>) -> Result<HandInUpload, String> {
    let (name, cells) = (name.to_owned(), documents::cells(bytes).await?);
    let upload = stage(&butler.store, name, cells).await.map_err(|error| error.to_string())?;
    let gate = butler.gate.clone();
    Ok(Box::new(move |tx, turn, member| gate::upkeep(tx, |permit| upload.offer(permit, &gate, turn, member))))
}

/// Reads a Google sheet, and stores nothing.
pub async fn check(table: &SheetSettings, settings: &Settings, http: &Client) -> Result<String> {
    match google::read(&table.spreadsheet(settings, http)?, table.tab.as_deref()).await {
        Ok((_, rows)) => Ok(format!("it was read (rows: {})", rows.len())),
        Err(failure) if failure.is_temporary() => bail!("{failure}. Check the network, or try again later"),
        Err(failure) => Err(failure.into()),
    }
}

async fn stage(store: &Store, name: String, cells: String) -> Result<import::Upload> {
    let mut upload = spawn_blocking(move || import::Upload::new(&name, cells)).await??;
    while let Some(staged) =
        lanes::write_patiently(store, |tx| gate::upkeep(tx, |permit| upload.stage_more(permit))).await?
    {
        upload.advance(staged);
        sleep(lanes::BETWEEN_BATCHES).await;
    }
    Ok(upload)
}

/// A tab of a Google sheet.
struct Linked {
    name: String,
    kind: Kind,
    book: Spreadsheet,
    tab: Option<String>,
    refresh: Duration,
}

pub struct Sheets(Vec<Linked>);

impl Sheets {
    pub fn new(settings: &Settings, http: &Client) -> Result<Self> {
        let linked = settings.sheet.iter().map(|sheet| {
            Ok(Linked {
                name: sheet.name.clone(),
                kind: if sheet.household { Kind::Household } else { Kind::Outside },
                book: sheet.spreadsheet(settings, http).with_context(|| format!("[[sheet]] “{}”", sheet.name))?,
                tab: sheet.tab.clone(),
                refresh: Duration::from_secs(sheet.refresh_seconds.unwrap_or(REFRESH_SECONDS).max(1).into()),
            })
        });
        linked.collect::<Result<_>>().map(Self)
    }

    pub fn features(&self) -> Vec<Feature> {
        vec![sheets::feature()]
    }

    /// Gives each Google sheet in the settings its copy.
    pub fn declare(&self, store: &Store) -> Result<()> {
        let wanted: Vec<_> = self.0.iter().map(|linked| (&*linked.name, linked.kind)).collect();
        upkeep(store, |permit| copy::declare(permit, &wanted))
    }

    pub async fn keep_up(&self, butler: &Butler) -> ! {
        let tidy = async {
            loop {
                if let Err(error) = upkeep(&butler.store, sheets::empty_bin) {
                    tracing::error!("cannot empty the bin of sheets: {error:#}");
                }
                sleep(DAY).await;
            }
        };
        tokio::join!(tidy, join_all(self.0.iter().map(|linked| linked.keep_up(&butler.store)))).0
    }
}

impl Linked {
    async fn keep_up(&self, store: &Store) {
        let (mut commits, part) = (store.watch(), Part::Sheet(self.name.clone()));
        loop {
            if let Err(error) = self.catch_up(store).await {
                tracing::warn!("the Google sheet “{}”: {error:#}", self.name);
                upkeep(store, |permit| copy::note_trouble(permit, &self.name, &error.to_string())).ok();
                let needs_owner = error.downcast_ref::<Failure>().is_some_and(|failure| !failure.is_temporary());
                let fault = if needs_owner { Fault::lasting } else { Fault::passing };
                health::fails(store, &part, fault(health::reason(&error).own(".")));
                sleep(PAUSE.min(self.refresh)).await;
                continue;
            }
            health::works(store, &part);
            let is_idle = || store.read(|db| Batch::next(db, &self.name)).is_ok_and(|batch| batch.is_none());
            let approval = async { while is_idle() && commits.changed().await.is_ok() {} };
            timeout(self.refresh, approval).await.ok();
        }
    }

    /// Sends what waits, each time against the tab as it then is, and at last refreshes the copy.
    async fn catch_up(&self, store: &Store) -> Result<()> {
        let refusal =
            |failure: &Failure| Some(say!("sheet-refused", why = &Text::line(Kind::Household, &failure.to_string())));
        loop {
            let read = google::read(&self.book, self.tab.as_deref()).await;
            let batch = store.read(|db| Batch::next(db, &self.name))?;
            if let (Err(failure), Some(batch)) = (&read, &batch)
                && !failure.is_temporary()
                && !batch.was_sent()
            {
                upkeep(store, |permit| batch.finish(permit, refusal(failure)))?;
            }
            let (tab, grid) = read?;
            let remote = store.read(|db| Remote::new(db, &self.name, &grid))?;
            let Some(batch) = batch else { return upkeep(store, |permit| remote.copy(permit)) };
            let Some(change) = upkeep(store, |permit| batch.begin(permit, &remote))? else { continue };
            match self.book.update(google::requests(tab, change)).await {
                Ok(()) => upkeep(store, |permit| batch.finish(permit, None))?,
                Err(failure @ Failure::NotSent(_)) => {
                    return upkeep(store, |permit| batch.put_back(permit)).and(Err(failure.into()));
                }
                // The pause that follows lets a slow write land before the next read looks for it.
                Err(failure @ Failure::Unknown(_)) => return Err(failure.into()),
                Err(failure) => upkeep(store, |permit| batch.finish(permit, refusal(&failure)))?,
            }
        }
    }
}
