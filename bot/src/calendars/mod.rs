//! The calendars and task lists that the settings name, kept fresh in the background.

use anyhow::Result;
use butler_core::Feature;
use reqwest::Client;

use crate::butler::Butler;
use crate::settings::Settings;

pub struct Calendars;

impl Calendars {
    pub fn new(_settings: &Settings, _http: &Client) -> Result<Self> {
        Ok(Self)
    }

    pub fn features(&self) -> Vec<Feature> {
        vec![butler_household::calendar::feature()]
    }

    pub async fn keep_fresh(&self, _butler: &Butler) -> ! {
        std::future::pending().await
    }
}
