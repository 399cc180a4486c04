//! Strict stand-ins for the services that the butler talks to.

pub mod clock;
pub mod model;
pub mod server;
pub mod telegram;
pub mod telegram_rules;
pub mod web;
