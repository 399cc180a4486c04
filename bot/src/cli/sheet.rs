//! `butler sheet`.

use anyhow::{Result, bail};
use clap::Args;

use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {}

pub async fn run(_settings: &Settings, _arguments: Arguments) -> Result<()> {
    bail!("not built yet")
}
