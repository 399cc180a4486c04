//! The `butler` program. A message flows one way: channel, turn, gate, feature, store, outbox.

#![forbid(unsafe_code)]

mod alerts;
mod attachments;
mod automations;
mod butler;
mod calendars;
mod channel;
mod cli;
mod documents;
mod health;
mod http;
mod intake;
mod lanes;
mod model;
mod refusals;
mod report;
mod research;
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
