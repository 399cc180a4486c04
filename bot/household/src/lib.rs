//! The household's features, one folder each, with their tools, tables and wording.
//!
//! Nothing here knows a chat service or a model, and nothing writes without the gate's permit.

#![forbid(unsafe_code)]

pub mod lists;
pub mod memory;
mod record;
pub mod tasks;
pub mod when;
