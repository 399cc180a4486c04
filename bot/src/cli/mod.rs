//! The command line, one file a command.

mod agenda;
mod backup;
mod calendar;
mod chat;
mod completions;
mod doctor;
mod drill;
mod export;
mod health;
mod output;
mod prompt;
mod questions;
mod refusals;
mod report;
mod restore;
mod run;
mod setup;
mod sheet;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tokio::runtime::Builder;
use tokio::task::LocalSet;
use tracing::Level;

use crate::settings::{Home, Settings};

/// A household assistant on Telegram. Settings are in butler.toml under BUTLER_HOME.
#[derive(Parser)]
#[command(name = "butler", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the household on Telegram
    Run,
    /// Talk to the butler in this terminal
    Chat,
    /// Ask for the bot token, model and time zone, and check each
    Setup,
    /// Try every part, and name the fix for each that fails
    Doctor,
    /// Print the calendar
    Agenda(agenda::Arguments),
    /// Connect, import or export a calendar
    Calendar(calendar::Arguments),
    /// Import or export a sheet
    Sheet(sheet::Arguments),
    /// Print what has run, what waits, who decided, and any injection alerts
    Report(report::Arguments),
    /// Count the models' refusals
    Refusals(refusals::Arguments),
    /// Measure the model in a scratch household: everyday tasks, false refusals and planted orders
    Drill(drill::Arguments),
    /// Print the exact prompt that a message would get, and send nothing
    Prompt(prompt::Arguments),
    /// Write the whole home to a file, even while the butler runs
    Backup(backup::Arguments),
    /// Check a backup, and put it in the place of the home
    Restore(restore::Arguments),
    /// Write all that the household has stored in open formats
    Export(backup::Arguments),
    /// Exit with 0 if a running butler has polled Telegram lately
    Health,
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn run() -> Result<()> {
    let Arguments { command } = Arguments::parse();
    let level = if matches!(command, Command::Run) { Level::INFO } else { Level::WARN };
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).with_max_level(level);
    // Its complaint about a log on a full disk would go to that log, and panic.
    log.log_internal_errors(false).init();
    let settings = Settings::load;
    match command {
        Command::Run => on_one_thread(run::run(settings()?)),
        Command::Chat => on_one_thread(chat::run(settings()?)),
        Command::Setup => on_one_thread(setup::run(&settings()?)),
        Command::Doctor => on_one_thread(doctor::run()),
        Command::Agenda(arguments) => agenda::run(&settings()?, &arguments),
        Command::Calendar(arguments) => on_one_thread(calendar::run(&settings()?, arguments)),
        Command::Sheet(arguments) => on_one_thread(sheet::run(&settings()?, arguments)),
        Command::Report(arguments) => report::run(&settings()?, &arguments),
        Command::Refusals(arguments) => refusals::run(&settings()?, &arguments),
        Command::Drill(arguments) => on_one_thread(drill::run(settings()?, arguments)),
        Command::Prompt(arguments) => prompt::run(&settings()?, &arguments),
        Command::Backup(arguments) => backup::run(&Home::find()?, &arguments),
        Command::Restore(arguments) => restore::run(&Home::find()?, &arguments),
        Command::Export(arguments) => export::run(&Home::find()?, &arguments),
        Command::Health => health::run(&settings()?),
        Command::Completions { shell } => completions::run(shell),
    }
}

/// A household's work is all waiting, so a single thread is the leanest and no slower.
fn on_one_thread(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let outcome = LocalSet::new().block_on(&runtime, work);
    // A read of the terminal or a name look-up may still be blocking a helper thread.
    runtime.shutdown_background();
    outcome
}
