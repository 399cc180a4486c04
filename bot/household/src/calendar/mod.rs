//! One agenda over the built-in calendar and local copies of the connected ones.

mod add;
mod agenda;
mod alter;
pub mod copy;
mod days;
mod details;
mod entry;
mod event;
mod file;
mod findings;
mod free;
mod list;
mod origin;
mod picture;
pub mod queue;
mod revision;
mod search;
mod source;
pub mod task_list;
#[cfg(test)]
mod tests;
mod times;
mod warnings;

use butler_core::{Feature, Kind, Problem, Rich, Text, Tool};

pub use self::agenda::{Agenda, Viewer, agenda, agenda_for};
pub use self::event::Event;
pub use self::file::{export, import, import_now};
pub use self::revision::Revision;
pub use self::search::find;
pub use self::source::{Calendar, Setting};

pub fn feature() -> Feature {
    Feature {
        name: "calendar",
        migrations: &[include_str!("schema.sql"), "ALTER TABLE calendars DROP COLUMN told"],
        tools: vec![add::tool(), list::tool(), alter::tool(), Tool::unlisted::<Revision>("calendar_import")],
        commands: days::commands(),
        presses: days::presses(),
    }
}

/// The engine's reason, which may quote an argument, for the model that wrote the argument.
pub(crate) fn refused(why: butler_ical::Error) -> Problem {
    Problem(Rich::from(&Text::line(Kind::Household, &why.to_string())).own("."))
}
