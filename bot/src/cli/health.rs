//! `butler health`: a check that needs no port.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::settings::Settings;

/// Two of the longest polls.
const FRESH: Duration = Duration::from_secs(120);

pub fn run(settings: &Settings) -> Result<()> {
    let polled = settings.home.heartbeat_file().metadata().and_then(|file| file.modified());
    let fresh = polled.is_ok_and(|time| time.elapsed().unwrap_or_default() < FRESH);
    ensure!(fresh, "no poll of Telegram has completed in the last two minutes: see the log of `butler run`");
    println!("healthy");
    Ok(())
}
