//! Things to do, with a due date or without.

mod task;
mod tools;

use butler_core::Feature;

pub fn feature() -> Feature {
    Feature { name: "tasks", migrations: &[include_str!("schema.sql")], tools: tools::all(), ..Feature::default() }
}
