//! Wakes for reminders, briefs and jobs.

mod open_meteo;
mod rewind;

use std::time::Duration;

use anyhow::Result;
use butler_core::conversation::Entry;
use butler_core::gate::{self, Errand};
use butler_core::{Feature, Permit, Reader, Rich, Store, say};
use butler_household::brief::{self, Sky};
use butler_household::weather::{self, Outlook, Request};
use butler_household::{jobs, lists, reminders, tasks};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reqwest::Client;
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};

use self::open_meteo::OpenMeteo;
pub use self::rewind::Rewind;
use crate::butler::Butler;
use crate::database::upkeep;
use crate::research::Question;
use crate::settings::Settings;
use crate::turn::errands::HandIn;

/// A timer misses a suspend or a jump of the wall clock, so while anything is pending it is set afresh this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const AFTER_A_FAULT: Duration = Duration::from_secs(3);
/// The weather is fetched this long before a brief, so that a slow service cannot make it late.
const HEAD_START: Duration = Duration::from_secs(10);
/// The least that the weather gets, even if the brief is due sooner.
const GRACE: Duration = Duration::from_secs(3);

pub struct Schedule {
    meteo: OpenMeteo,
    home: Option<String>,
}

impl Schedule {
    pub fn new(settings: &Settings, http: &Client) -> Result<Self> {
        Ok(Self { meteo: OpenMeteo::new(settings, http), home: settings.weather.place.clone() })
    }

    pub fn features(&self) -> Vec<Feature> {
        let weather = weather::feature(self.home.clone());
        vec![tasks::feature(), lists::feature(), reminders::feature(), brief::feature(), weather, jobs::feature()]
    }

    pub async fn keep_time(&self, butler: &Butler) -> ! {
        let (store, zone) = (&butler.store, butler.gate.zone());
        let run_jobs = |permit: &Permit| {
            jobs::run_due(permit, |turn, text| {
                gate::begin_job_errand(permit, turn, "research", &Question { text, links: Vec::new() })
            })
        };
        let before_brief = |db: &Reader| Ok(brief::next_due(db)?.map(|due| due - HEAD_START));
        let when_asked = |db: &Reader| Ok(Request::next(db, false)?.map(|_| db.now()));
        tokio::select! {
            never = keep(store, reminders::next_due, async || upkeep(store, |permit| reminders::ring_due(permit, zone))) => never,
            never = keep(store, jobs::next_due, async || upkeep(store, run_jobs)) => never,
            never = keep(store, before_brief, async || self.brief(store, zone).await) => never,
            never = keep(store, when_asked, async || self.answer_request(store, false).await) => never,
        }
    }

    /// The name that the service gives the place is outside text, so only the member sees it.
    pub async fn weather(&self, errand: &Errand) -> Result<HandIn> {
        let found = self.meteo.forecast(&errand.change::<Outlook>()?.place).await;
        Ok(Box::new(move |tx, errand, turn| match &found {
            Ok((name, forecast)) => {
                errand.finish(tx, turn, say!("weather-for", place = name), forecast.week().plain())?;
                turn.add(tx, Entry::Footer(say!("weather-credit")))
            }
            Err(why) => errand.finish(tx, turn, why.clone(), why.plain()),
        }))
    }

    async fn brief(&self, store: &Store, zone: &TimeZone) -> Result<()> {
        let Some(due) = store.read(brief::next_due)? else { return Ok(()) };
        let sky = match store.read(|db| weather::home(db, self.home.as_deref()))? {
            None => Sky::NoHome,
            Some(home) => {
                match timeout(until(store, due).unwrap_or_default().max(GRACE), self.meteo.forecast(&home)).await {
                    Ok(Ok((_, forecast))) => Sky::Known(Box::new(forecast)),
                    Ok(Err(why)) => Sky::Unknown(why),
                    Err(_) => Sky::Unknown(say!("weather-down")),
                }
            }
        };
        sleep(until(store, due).unwrap_or_default().min(HEAD_START)).await;
        upkeep(store, |permit| brief::send_due(permit, zone, &sky))
    }

    /// Answers the oldest `/weather` that waits, if any does.
    pub async fn answer_request(&self, store: &Store, at_terminal: bool) -> Result<()> {
        let Some(request) = store.read(|db| Request::next(db, at_terminal))? else { return Ok(()) };
        let answer = match request.place.clone().or(store.read(|db| weather::home(db, self.home.as_deref()))?) {
            None => say!("weather-no-home"),
            Some(place) => self.meteo.forecast(&place).await.map_or_else(
                |why| why,
                |(name, forecast)| {
                    let heading = Rich::default().heading(say!("weather-for", place = &name));
                    heading.line(forecast.week()).paragraph(say!("weather-credit"))
                },
            ),
        };
        upkeep(store, |permit| request.answer(permit, answer))
    }
}

/// `None` once `time` has passed.
fn until(store: &Store, time: Timestamp) -> Option<Duration> {
    Duration::try_from(time.duration_since(store.now())).ok().filter(|wait| !wait.is_zero())
}

/// Does `work` whenever the time that `next` gives has come, and otherwise sleeps until then or a commit.
async fn keep(
    store: &Store,
    next: impl Fn(&Reader) -> Result<Option<Timestamp>>,
    work: impl AsyncFn() -> Result<()>,
) -> ! {
    let mut commits = store.watch();
    loop {
        commits.mark_unchanged();
        let outcome = match store.read(&next).map(|due| due.map(|due| until(store, due))) {
            Ok(Some(None)) => work().await,
            Ok(Some(Some(wait))) => {
                timeout(wait.min(LONGEST_SLEEP), commits.changed()).await.ok();
                Ok(())
            }
            Ok(None) => commits.changed().await.map_err(Into::into),
            Err(error) => Err(error),
        };
        if let Err(error) = outcome {
            tracing::error!("the schedule is held up: {error:#}");
            sleep(AFTER_A_FAULT).await;
        }
        yield_now().await;
    }
}
