//! `butler backup`: needs nothing but the home, and works while the butler runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use crate::backup::{Backups, left_out};
use crate::settings::Home;

#[derive(Args)]
pub struct Arguments {
    /// The zip file to write, or - for standard output
    pub file: PathBuf,
}

pub fn run(home: &Home, Arguments { file }: &Arguments) -> Result<()> {
    let skipped = Backups::lock(home)?.write(file).with_context(|| format!("cannot back up to {}", file.display()))?;
    report(file, &skipped, "It holds the household's messages and any secrets in butler.toml, so keep it private.");
    Ok(())
}

pub(super) fn report(file: &Path, skipped: &BTreeSet<String>, caution: &str) {
    skipped.iter().for_each(|path| eprintln!("butler: {}", left_out(path)));
    if file == "-" { eprintln!("{caution}") } else { println!("Wrote {}. {caution}", file.display()) }
}
