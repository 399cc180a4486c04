//! `butler calendar`: adds, imports and exports calendars.

use anyhow::{Result, bail};
use clap::Args;

use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {}

pub async fn run(_settings: &Settings, _arguments: Arguments) -> Result<()> {
    bail!("not built yet")
}

/// The last, optional part of `butler setup`.
pub async fn offer(_settings: &Settings) -> Result<()> {
    Ok(())
}
