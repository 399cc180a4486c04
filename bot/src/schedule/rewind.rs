//! A clock that runs far ahead takes all that repeats along, and would leave it there once it is put right.

use std::time::{Duration, Instant};

use butler_core::Permit;
use butler_household::{brief, jobs, reminders};

use crate::butler::Butler;
use crate::database::upkeep;

/// Nothing is brought nearer than this, so what ran a little early does not run twice.
const MARGIN: Duration = Duration::from_secs(3_600);

/// When it was last done, unless the clock has been wrong since.
#[derive(Default)]
pub struct Rewind(Option<Instant>);

impl Rewind {
    /// It takes a second opinion on the time, since to a clock that is behind, everything looks too far off.
    pub fn keep_up(&mut self, butler: &Butler, clock_is_right: bool) {
        self.0 = self.0.filter(|last| clock_is_right && last.elapsed() < MARGIN);
        if !clock_is_right || self.0.is_some() {
            return;
        }
        let rewind = |permit: &Permit| {
            let soonest = permit.now() + MARGIN;
            reminders::rewind(permit, soonest)?;
            jobs::rewind(permit, soonest)?;
            brief::rewind(permit, soonest, butler.gate.zone())
        };
        match upkeep(&butler.store, rewind) {
            Ok(()) => self.0 = Some(Instant::now()),
            Err(error) => tracing::error!("cannot check the schedule against the clock: {error:#}"),
        }
    }
}
