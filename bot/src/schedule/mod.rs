//! Wakes for reminders, briefs and jobs.

use anyhow::{Result, bail};
use butler_core::Feature;
use butler_core::gate::Errand;
use jiff::tz::TimeZone;
use reqwest::Client;

use crate::butler::Butler;
use crate::settings::Settings;
use crate::turn::errands::HandIn;

pub struct Schedule;

impl Schedule {
    pub fn new(_settings: &Settings, _http: &Client) -> Result<Self> {
        Ok(Self)
    }

    pub fn features(&self) -> Vec<Feature> {
        vec![butler_household::tasks::feature(), butler_household::lists::feature()]
    }

    pub async fn keep_time(&self, _butler: &Butler) -> ! {
        std::future::pending().await
    }

    pub async fn weather(&self, _errand: &Errand, _zone: &TimeZone) -> Result<HandIn> {
        bail!("no weather yet")
    }
}
