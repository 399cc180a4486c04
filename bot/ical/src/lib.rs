//! Reads, expands, patches and writes iCalendar data (RFC 5545). No I/O and no clock: callers pass `now`.
//!
//! The unit is the [`Object`]: everything with one UID (a master, its overrides, the zones that they need), which is
//! also what a CalDAV server keeps at one address.
//!
//! | To | Use |
//! |---|---|
//! | import a file or feed | [`read`], then show [`Import::problems`] |
//! | store an object | `object.to_string()` and [`Object::span`]; load it with [`Object::parse`] |
//! | draw an agenda | [`expand`] over a [`Window`], then show [`Agenda::problems`] |
//! | add an event | [`Object::new_event`] |
//! | edit or cancel | [`Object::occurrence`], [`Object::change`], [`Object::cancel`] |
//! | keep tasks | [`Object::new_task`], [`Object::task`], [`Object::change_task`] |
//! | export | [`export`] |
//! | repeat anything else | [`Rule`] |
//!
//! ```
//! use butler_ical::{Change, NewEvent, Object, Scope, Window, expand, zone};
//! use jiff::civil::date;
//!
//! let home = zone("Europe/Berlin").unwrap();
//! let now = date(2027, 1, 4).at(9, 0, 0, 0).to_zoned_datetime(home.clone())?;
//! let start = date(2027, 1, 5).at(16, 0, 0, 0).to_zoned_datetime(home.clone())?;
//! let swimming = NewEvent { rule: Some("weekly".parse()?), ..NewEvent::new("uid-1", "Swimming", start.into()) };
//! let stored = Object::new_event(&swimming, &now)?.to_string();
//!
//! let object = Object::parse(&stored)?;
//! let january = Window::days(date(2027, 1, 1), date(2027, 2, 1), &home)?;
//! let second = expand([&object], &january).occurrences.remove(1);
//! let gala = Change { title: Some("Gala".into()), ..Change::default() };
//! let edited = object.change(second.recurrence_id, Scope::One, &gala, &now)?;
//! assert_eq!(expand([&edited.object], &january).occurrences[1].title, "Gala");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Ends are exclusive. Text comes back as it was written, so text from others must be cleaned by the caller.

mod agenda;
mod component;
mod edit;
mod error;
mod event;
mod file;
mod object;
mod parse;
mod property;
mod rule;
mod series;
mod task;
mod time;
mod zone;

pub use agenda::{Agenda, Occurrence, Person, Window, expand};
pub use component::Component;
pub use edit::{Change, Edited, NewEvent, Scope};
pub use error::{Error, Problem};
pub use file::{Import, MAX_BYTES, export, read};
pub use object::{Kind, Object, Span};
pub use property::Property;
pub use rule::{Rule, Times};
pub use task::{NewTask, Task, TaskChange};
pub use time::When;
pub use zone::zone;
