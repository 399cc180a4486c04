//! The household's sheets, and their back ends.

use anyhow::{Result, bail};
use butler_core::Feature;
use butler_core::gate::Errand;
use reqwest::Client;

use crate::butler::Butler;
use crate::settings::Settings;
use crate::turn::errands::HandIn;

pub struct Sheets;

impl Sheets {
    pub fn new(_settings: &Settings, _http: &Client) -> Result<Self> {
        Ok(Self)
    }

    pub fn features(&self) -> Vec<Feature> {
        Vec::new()
    }

    pub async fn keep_up(&self, _butler: &Butler) -> ! {
        std::future::pending().await
    }

    pub async fn carry_out(&self, _butler: &Butler, errand: &Errand) -> Result<HandIn> {
        bail!("nothing carries out errands for {}", errand.tool())
    }
}
