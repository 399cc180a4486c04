//! What is broken just now. The owner is told once when a part breaks, and once when it works again.
//!
//! Whatever uses a part reports each outcome to [`works`] or [`fails`]. Nothing here calls a service.

mod machine;
mod part;
mod status;
mod trouble;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use butler_core::{Chat, Feature, Kind, Rich, Store, Text, shorten};
use jiff::Timestamp;

pub use self::machine::{Room, keep_watch};
pub use self::part::Part;
pub use self::trouble::Trouble;
use crate::database::upkeep;
use crate::settings::Settings;

/// One failure of a part.
pub struct Fault {
    why: Rich,
    is_lasting: bool,
    seen_in: Option<Chat>,
}

impl Fault {
    /// It may pass by itself, so the owner hears of it only if it keeps happening.
    pub fn passing(why: Rich) -> Self {
        Self { why, is_lasting: false, seen_in: None }
    }

    /// Only a person can mend it, so the owner hears of it at once.
    pub fn lasting(why: Rich) -> Self {
        Self { is_lasting: true, ..Self::passing(why) }
    }

    /// The chat that is being told of this failure anyway. If it is the owner's, that does for a notice.
    pub fn seen_in(self, chat: Option<Chat>) -> Self {
        Self { seen_in: chat, ..self }
    }
}

/// An error's words as a reason. They may quote a server, so they are outside text.
pub fn reason(error: impl std::fmt::Display) -> Rich {
    Rich::from(&Text::line(Kind::Outside, &shorten(&format!("{error:#}"), 500)))
}

/// Writes to the store only if the part was failing.
pub fn works(store: &Store, part: &Part) {
    last_worked().insert(part.key(), store.now());
    let mended = store.read(|db| Trouble::of(db, part)).and_then(|trouble| match trouble {
        Some(trouble) => upkeep(store, |permit| trouble.end(permit, part)),
        None => Ok(()),
    });
    or_log(mended);
}

/// Says whether the failure could be stored, which on a full disk it cannot.
pub fn fails(store: &Store, part: &Part, fault: Fault) -> bool {
    or_log(upkeep(store, |permit| Trouble::add(permit, part, fault)))
}

pub fn note(store: &Store, part: &Part, outcome: Result<(), Fault>) {
    match outcome {
        Ok(()) => works(store, part),
        Err(fault) => _ = fails(store, part, fault),
    }
}

pub fn feature(settings: &Settings) -> Feature {
    Feature {
        name: "health",
        migrations: &[include_str!("schema.sql")],
        commands: vec![status::command(Part::all(settings))],
        ..Feature::default()
    }
}

/// Kept in memory, so that a part that works costs no write.
fn last_worked() -> MutexGuard<'static, BTreeMap<String, Timestamp>> {
    static WORKED: Mutex<BTreeMap<String, Timestamp>> = Mutex::new(BTreeMap::new());
    WORKED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The work that a report is about must not fail for want of the report.
fn or_log(outcome: Result<()>) -> bool {
    outcome.inspect_err(|error| tracing::error!("cannot record what is working: {error:#}")).is_ok()
}
