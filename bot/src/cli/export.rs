//! `butler export`: all that the household has stored, in open formats.

use anyhow::{Context, Result};

use super::backup::{Arguments, report};
use crate::export;
use crate::settings::Home;

pub fn run(home: &Home, Arguments { file }: &Arguments) -> Result<()> {
    let skipped = export::write(home, file).with_context(|| format!("cannot export to {}", file.display()))?;
    report(file, &skipped, "It holds every member's private messages and memories, but no tokens or keys.");
    Ok(())
}
