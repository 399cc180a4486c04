//! Sheets: tables of the household's own, and copies of Google sheets, behind the same tools.
//!
//! Every cell is text. One that is spelled as a number or a date counts as one in a query, so no
//! type is stored, and nothing is ever changed to fit a type.

mod append;
mod change;
mod chart;
pub mod copy;
mod date;
pub mod export;
mod filter;
pub mod import;
mod number;
mod query;
mod send;
mod sheet;
mod summary;
mod tools;

use butler_core::{Feature, Press};

pub use self::send::{MAKER, make};
pub use self::sheet::{Sheet, empty_bin};

pub fn feature() -> Feature {
    Feature {
        name: "sheets",
        migrations: &[include_str!("schema.sql")],
        tools: tools::all(),
        presses: vec![Press::new(import::ANSWER, import::answer)],
        ..Feature::default()
    }
}
