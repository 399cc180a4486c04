//! The household's folder, `files/`, and the uploads that can be saved into it.

mod change;
mod folder;
mod formulas;
mod tools;
mod upload;

use butler_core::Feature;

pub use self::upload::{Attachment, MOST_BYTES, Sort, Upload};

pub fn feature() -> Feature {
    Feature { name: "files", migrations: &[include_str!("schema.sql")], tools: tools::all(), ..Feature::default() }
}
