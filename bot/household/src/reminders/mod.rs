//! Reminders: literal text that code sends at its time, with no model.

mod change;
mod live;
mod quiet;
mod reminder;
mod ring;
#[cfg(test)]
mod tests;
mod tools;

use butler_core::Feature;

pub use self::ring::{next_due, rewind, ring_due};
use crate::board;

pub fn feature() -> Feature {
    Feature {
        name: "reminders",
        migrations: &[include_str!("schema.sql"), board::SCHEMA],
        tools: tools::all(),
        commands: vec![live::command(), quiet::command()],
        presses: live::presses(),
    }
}
