//! Sends each errand to whatever carries it out.

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::gate::Errand;
use butler_core::{Member, Tx};

use super::audience;
use crate::butler::Butler;

/// Stores what an errand brought back. It runs only if the turn was not stopped meanwhile.
pub type HandIn = Box<dyn Fn(&Tx, &Errand, &mut Turn) -> Result<()>>;

pub(super) async fn run(butler: &Butler, errand: &Errand, turn: &Turn, member: &Member) -> Result<HandIn> {
    match errand.tool() {
        "research" => {
            let zone = member.zone_or(butler.gate.zone());
            let found = butler.researcher.look_up(&butler.store, errand, turn, &zone, audience(turn)).await?;
            Ok(Box::new(move |tx, errand, turn| found.hand_in(tx, errand, turn)))
        }
        "weather" => butler.schedule.weather(errand).await,
        _ => butler.automations.carry_out(butler, errand, audience(turn)).await,
    }
}
