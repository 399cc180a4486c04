//! One agenda over the built-in calendar and local copies of the connected ones.

mod add;
mod agenda;
mod alter;
mod details;
mod entry;
mod event;
mod free;
mod list;
mod revision;
mod search;
mod source;
mod times;
mod warnings;

use butler_core::{Feature, Kind, Problem, Rich, Text};

pub use self::agenda::{Agenda, Viewer, agenda, agenda_for};
pub use self::event::Event;
pub use self::revision::Revision;
pub use self::search::find;
pub use self::source::{Calendar, Setting};

pub fn feature() -> Feature {
    Feature {
        name: "calendar",
        migrations: &[include_str!("schema.sql")],
        tools: vec![add::tool(), list::tool(), alter::tool()],
        ..Feature::default()
    }
}

/// The engine's reason, which may quote an argument, for the model that wrote the argument.
pub(crate) fn refused(why: butler_ical::Error) -> Problem {
    Problem(Rich::from(&Text::line(Kind::Household, &why.to_string())).own("."))
}
