//! Lists, such as the shopping. A list exists for as long as it has items.

mod item;
mod tools;

use butler_core::Feature;

pub fn feature() -> Feature {
    Feature { name: "lists", migrations: &[include_str!("schema.sql")], tools: tools::all(), ..Feature::default() }
}
