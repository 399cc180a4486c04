//! The `butler` program. A message flows one way: channel, turn, gate, feature, store, outbox.

#![forbid(unsafe_code)]

mod alerts;
mod aside;
mod attachments;
mod automations;
mod backup;
mod butler;
mod calendars;
mod channel;
mod cli;
mod database;
mod doctor;
mod documents;
mod drill;
mod export;
mod health;
mod http;
mod intake;
mod lanes;
mod model;
mod refusals;
mod report;
mod research;
mod retention;
mod schedule;
mod settings;
mod sheets;
mod skills;
mod turn;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("butler: {error:#}");
            ExitCode::FAILURE
        }
    }
}
