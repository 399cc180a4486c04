//! The household's features, one folder each, with their tools, tables and wording.
//!
//! Nothing here knows a chat service or a model, and nothing writes without the gate's permit.

#![forbid(unsafe_code)]

mod audience;
mod board;
pub mod brief;
pub mod calendar;
mod canvas;
pub mod files;
pub mod jobs;
mod listing;
pub mod lists;
pub mod members;
pub mod memory;
pub mod names;
mod record;
pub mod reminders;
pub mod repeat;
pub mod sheets;
pub mod tasks;
pub mod weather;
pub mod when;
