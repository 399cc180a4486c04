//! `butler health`: a check that needs no port.

use anyhow::{Result, ensure};

use crate::settings::Settings;

pub fn run(settings: &Settings) -> Result<()> {
    ensure!(
        settings.home.has_polled_lately(),
        "no poll of Telegram has completed in the last two minutes: see the log of `butler run`"
    );
    println!("healthy");
    Ok(())
}
