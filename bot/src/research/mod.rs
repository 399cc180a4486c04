//! Research: starts the worker, relays its requests, and wraps its report as outside text.

mod relay;
mod report;
mod search;
mod tool;
pub mod worker;

use anyhow::{Result, ensure};
use butler_core::conversation::Turn;
use butler_core::gate::Errand;
use butler_core::{Chat, Store, say, shorten};
use butler_household::when::show_day;
use jiff::tz::TimeZone;
use reqwest::Client;
use research_protocol::pipe::{FromWorker, Job, Limits, Progress, Research};
use url::Url;

use self::relay::Relay;
pub use self::report::Found;
pub use self::search::Search;
pub use self::tool::{Question, feature};
use crate::health::{self, Fault, Part};
use crate::model::{Meter, Model};
use crate::settings::ResearchSettings;
use crate::{alerts, lanes};

const MOST_SECONDS: u64 = 600;

pub struct Researcher {
    model: Model,
    meter: Meter,
    search: Search,
    town: Option<String>,
    language: Option<String>,
    allow: Vec<String>,
    limits: Limits,
}

impl Researcher {
    pub fn new(settings: &ResearchSettings, butlers_model: &Model, meter: &Meter, http: &Client) -> Result<Self> {
        for entry in &settings.allow {
            let is_host_and_port =
                Url::parse(&format!("tcp://{entry}")).is_ok_and(|url| url.port().is_some() && url.path().is_empty());
            ensure!(
                is_host_and_port,
                "“{}” in BUTLER_RESEARCH_ALLOW should be host:port, such as nas.local:8080",
                shorten(entry, 60)
            );
        }
        let usual = Limits::default();
        Ok(Self {
            model: settings
                .model
                .as_ref()
                .map_or_else(|| Ok(butlers_model.clone()), |model| Model::new(model, http))?,
            meter: meter.clone(),
            search: Search::new(settings, http)?,
            town: settings.town.clone(),
            language: settings.language.clone(),
            allow: settings.allow.clone(),
            limits: Limits { seconds: settings.seconds.unwrap_or(usual.seconds).clamp(1, MOST_SECONDS), ..usual },
        })
    }

    /// Has the worker download a text file, such as a calendar feed, or says in one line why not.
    pub async fn fetch(&self, url: &str, max_bytes: usize) -> Result<String, String> {
        let job = Job::Fetch { url: url.to_owned(), max_bytes, allow: self.allow.clone() };
        let (relay, mut text) =
            (Relay::new(self, Limits { model_calls: 0, searches: 0, ..self.limits }), String::new());
        let hear = |message| match message {
            // Decoding to UTF-8 can make three bytes of one.
            FromWorker::Chunk(chunk) if text.len() + chunk.len() <= max_bytes * 3 => {
                text += &chunk;
                Ok(None)
            }
            FromWorker::Fetched => Ok(Some(std::mem::take(&mut text))),
            _ => Err(worker::OUT_OF_TURN.into()),
        };
        worker::run(&job, &relay, self.limits.seconds, hear).await
    }

    /// The worker is given the question and what the settings declare public, and nothing else.
    pub async fn look_up(
        &self,
        store: &Store,
        errand: &Errand,
        turn: &Turn,
        zone: &TimeZone,
        audience: Option<Chat>,
    ) -> Result<Found> {
        let Question { text, links } = errand.change()?;
        let model_calls = if store.read(|db| self.meter.is_spent(db))? { 0 } else { self.limits.model_calls };
        // A member's link may be private, and a search after reading it could carry its text out.
        let limits =
            Limits { model_calls, searches: if links.is_empty() { self.limits.searches } else { 0 }, ..self.limits };
        let job = Job::Research(Research {
            question: text.as_str().to_owned(),
            links: links.iter().map(|link| link.as_str().to_owned()).collect(),
            today: show_day(zone.to_datetime(turn.sent).date()).plain().as_str().to_owned(),
            town: self.town.clone(),
            language: self.language.clone(),
            allow: self.allow.clone(),
            blocked: store.read(alerts::blocked_sites)?,
            limits,
        });
        let relay = Relay::new(self, limits);
        let outcome = worker::run(&job, &relay, self.limits.seconds, |message| match message {
            FromWorker::Report(report) => Ok(Some(report)),
            FromWorker::Progress(progress) => {
                let heading = match progress {
                    Progress::Searching => say!("research-searching"),
                    Progress::Reading { pages } => say!("research-reading", pages = pages),
                    Progress::Writing => say!("research-writing"),
                };
                store.write(|tx| errand.show_progress(tx, heading)).ok();
                Ok(None)
            }
            _ => Err(worker::OUT_OF_TURN.into()),
        });
        let found = Found::new(outcome.await);
        relay.note(store, audience);
        let fault = found.failure().map(|why| Fault::passing(health::reason(why)).seen_in(audience));
        health::note(store, &Part::Worker, fault.map_or(Ok(()), Err));
        if relay.used.get().calls > 0 {
            lanes::write_patiently(store, |tx| self.meter.record(tx, &self.model.name, relay.used.get())).await?;
        }
        Ok(found)
    }
}
