//! `butler report`: a snapshot of what the butler has done, as JSON or as a page.

use anyhow::Result;
use butler_core::{Language, Store};
use clap::{Args, value_parser};
use jiff::tz::TimeZone;

use super::output::print;
use crate::database;
use crate::report::{self, Names, Period, Snapshot, USUAL_DAYS};
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// Print one JSON object, which is the default
    #[arg(long)]
    json: bool,
    /// Print one self-contained page
    #[arg(long, conflicts_with = "json")]
    html: bool,
    #[command(flatten)]
    days: Days,
}

#[derive(Args)]
pub struct Days {
    /// How many days to cover, today included
    #[arg(long, default_value_t = USUAL_DAYS, value_parser = value_parser!(u16).range(1..))]
    days: u16,
}

impl Days {
    /// Needs no token, model or zone, so that it works on any copy of the data folder.
    pub fn open(&self, settings: &Settings) -> Result<(Store, Period)> {
        let zone = if settings.timezone.is_some() { settings.zone()? } else { TimeZone::UTC };
        let store = database::open(&settings.home)?;
        let period = Period::up_to(store.now().to_zoned_datetime(zone), self.days)?;
        Ok((store, period))
    }
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let (store, period) = arguments.days.open(settings)?;
    let snapshot = store.read(|db| Snapshot::take(db, &period))?;
    print(&if arguments.html {
        report::page(&snapshot, &period, &store.read(Names::of)?, Language::English)
    } else {
        serde_json::to_string(&snapshot)?
    })
}
