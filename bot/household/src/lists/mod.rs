//! Lists, such as the shopping. A list exists for as long as it has items.

mod item;
mod live;
mod tools;

use butler_core::Feature;

use crate::board;

pub fn feature() -> Feature {
    Feature {
        name: "lists",
        migrations: &[include_str!("schema.sql"), board::SCHEMA],
        tools: tools::all(),
        commands: live::commands(),
        presses: live::presses(),
    }
}
