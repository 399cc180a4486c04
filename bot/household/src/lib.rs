//! The household's features, one folder each, with their tools, tables and wording.
//!
//! Nothing here knows a chat service or a model, and nothing writes without the gate's permit.

#![forbid(unsafe_code)]

pub mod brief;
pub mod calendar;
mod canvas;
pub mod files;
pub mod jobs;
pub mod lists;
pub mod members;
pub mod memory;
pub mod record;
pub mod reminders;
pub mod repeat;
pub mod sheets;
pub mod tasks;
pub mod weather;
pub mod when;
