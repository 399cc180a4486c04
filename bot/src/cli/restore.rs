//! `butler restore`: checks a backup, and puts it in the place of the home. It reads no settings.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::questions::{ask, is_yes};
use crate::backup::Backup;
use crate::settings::Home;

#[derive(Args)]
pub struct Arguments {
    /// A file from `butler backup`, or - for standard input
    file: PathBuf,
    /// Replace a home that is in use without asking. What it holds is still kept, in a folder inside it
    #[arg(long)]
    force: bool,
}

pub fn run(home: &Home, Arguments { file, force }: &Arguments) -> Result<()> {
    let failed = || format!("cannot restore {}", file.display());
    let backup = read(home, file).and_then(Backup::open).with_context(failed)?;
    let made = backup.made().strftime("%Y-%m-%d %H:%M UTC").to_string();
    let (unpacked, place) = (backup.unpack(home).with_context(failed)?, home.path().display());
    if unpacked.replaces_something() && !force {
        ensure!(
            io::stdin().is_terminal(),
            "the backup is good, but {place} is in use: add --force to replace it. What it holds is then kept aside"
        );
        let question = format!("{place} is in use. Move what it holds aside, and restore the backup of {made}? (y/n)");
        ensure!(ask(&question, Some("n")).is_ok_and(|answer| is_yes(&answer)), "nothing was restored");
    }
    let aside = unpacked.put_in_place().with_context(failed)?;
    println!("Restored the backup of {made} into {place}.");
    if let Some(aside) = aside {
        println!("What was there is in {}. Delete it once all is well.", aside.display());
    }
    Ok(())
}

/// A zip is read from its end, so what comes through a pipe is stored first.
fn read(home: &Home, path: &Path) -> Result<File> {
    if path != "-" {
        ensure!(path.metadata()?.is_file(), "it is not a plain file; for a pipe, give - as the name");
        return Ok(File::open(path)?);
    }
    ensure!(!io::stdin().is_terminal(), "standard input is a terminal: add `< FILE`, and -T for compose");
    let mut stored = tempfile::tempfile_in(home.path())?;
    io::copy(&mut io::stdin().lock(), &mut stored)?;
    Ok(stored)
}
