//! `butler refusals`: how often each family of models has refused.

use anyhow::Result;
use butler_core::{Chat, Member, say};
use clap::Args;

use super::output::print;
use super::report::Days;
use crate::refusals::{self, Inventory};
use crate::report::Names;
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// Print one JSON object, with every refusal
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    days: Days,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let (store, period) = arguments.days.open(settings)?;
    print(&store.read(|db| {
        let (mut inventory, owner) = (Inventory::since(db, period.start)?, Member::owner(db)?.map(|owner| owner.id));
        inventory.quote(db, |address| address == Chat::TERMINAL || Some(address) == owner)?;
        if arguments.json {
            return Ok(serde_json::to_string(&inventory)?);
        }
        let heading = say!("refusals-heading", days = period.days);
        Ok(heading.line(refusals::lines(&inventory, &period, &Names::of(db)?)).plain().as_str().to_owned())
    })?)
}
