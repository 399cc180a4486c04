//! `butler calendar`: adds, imports and exports calendars.

mod account;
mod add;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use butler_core::{Reader, Store};
use butler_household::calendar::{self, Calendar, Viewer};
use clap::{Args, Subcommand};

use super::agenda::read_file;
use super::output::write_new_file;
use super::questions::{ask, is_yes};
use crate::calendars::Calendars;
use crate::settings::Settings;
use crate::{database, http};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    act: Act,
}

#[derive(Subcommand)]
enum Act {
    /// Connect a CalDAV or Google calendar, a task list or a feed, or sign in to one again
    Add,
    /// Add the events of an .ics file
    Import {
        /// The file to read
        file: PathBuf,
        /// Where they go [default: where new events go]
        #[arg(long, value_name = "NAME")]
        calendar: Option<String>,
    },
    /// Write the events to a new .ics file
    Export {
        /// The file to write
        file: PathBuf,
        /// Only this one [default: all]
        #[arg(long, value_name = "NAME")]
        calendar: Option<String>,
    },
}

pub async fn run(settings: &Settings, Arguments { act }: Arguments) -> Result<()> {
    match act {
        Act::Add => {
            add::run(settings).await?;
            println!("Restart the butler to use it.");
            Ok(())
        }
        Act::Import { file, calendar } => import(settings, &file, calendar.as_deref()),
        Act::Export { file, calendar } => export(settings, &file, calendar.as_deref()),
    }
}

/// The last, optional part of `butler setup`.
pub async fn offer(settings: &Settings) -> Result<()> {
    println!();
    let mut question = "Connect the calendar that is on your phones? (y/n)";
    let mut reloaded = None;
    while ask(question, Some("n")).inspect_err(|_| println!()).is_ok_and(|answer| is_yes(&answer)) {
        add::run(reloaded.as_ref().unwrap_or(settings)).await?;
        (question, reloaded) = ("Connect another? (y/n)", Some(Settings::load()?));
    }
    Ok(())
}

fn open(settings: &Settings) -> Result<Store> {
    let store = database::open(&settings.home)?;
    // A running butler goes by the settings that it started with.
    if let Ok(_not_running) = settings.home.lock("run") {
        Calendars::new(settings, &http::client()?)?.connect(&store)?;
    }
    Ok(store)
}

fn named(db: &Reader, name: &str) -> Result<Calendar> {
    let all = Calendar::all(db)?;
    let names = all.iter().map(|calendar| calendar.setting.name.as_str()).collect::<Vec<_>>().join(", ");
    all.into_iter()
        .find(|calendar| calendar.is_called(name))
        .with_context(|| format!("no calendar has that name; there are: {names}"))
}

fn import(settings: &Settings, path: &Path, name: Option<&str>) -> Result<()> {
    let (file, zone) =
        (butler_ical::read(&read_file(path)?).with_context(|| path.display().to_string())?, settings.zone()?);
    let store = open(settings)?;
    let target =
        store.read(|db| name.map_or_else(|| Calendar::usual(db, Viewer::Keeper, None), |name| named(db, name)))?;
    ensure!(target.setting.writable, "{} is read-only; choose another with --calendar", target.setting.name);
    let (count, notes) = database::upkeep(&store, |permit| calendar::import_now(permit, &target, file, &zone))?;
    println!("Imported {} into {}.", events(count), target.setting.name);
    if !notes.is_empty() {
        println!("{}", notes.plain().as_str());
    }
    if count > 0 && target.is_remote() {
        println!("`butler run` sends them to the server.");
    }
    Ok(())
}

fn export(settings: &Settings, path: &Path, name: Option<&str>) -> Result<()> {
    let chosen = |db: &Reader| name.map_or_else(|| Calendar::all(db), |name| Ok(vec![named(db, name)?]));
    let (text, count) = open(settings)?.read(|db| calendar::export(db, &chosen(db)?))?;
    write_new_file(path, text.as_bytes())?;
    println!("Wrote {} to {}.", events(count), path.display());
    Ok(())
}

fn events(count: usize) -> String {
    format!("{count} event{}", if count == 1 { "" } else { "s" })
}
