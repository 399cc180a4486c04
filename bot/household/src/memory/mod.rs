//! Facts that the butler keeps in mind, and the search of what was said before.

mod fact;
mod recall;
mod shelf;
mod tools;

use butler_core::Feature;

pub use self::recall::recall;

pub fn feature() -> Feature {
    Feature {
        name: "memory",
        migrations: &[include_str!("schema.sql")],
        tools: tools::all(),
        commands: vec![shelf::command()],
        presses: vec![shelf::press()],
    }
}
