//! What can go wrong, worded for the person who has to fix it.

use std::fmt;

use crate::Component;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a calendar file: it has no BEGIN:VCALENDAR line. Export the calendar as .ics")]
    NotACalendar,
    #[error("the calendar file is cut short: it stops before END:VCALENDAR. Download or export it again")]
    CutShort,
    #[error("the calendar file is over {} MB. Export fewer years at a time", crate::MAX_BYTES >> 20)]
    TooLarge,
    #[error("that occurrence is no longer in the calendar")]
    NoSuchOccurrence,
    #[error("{0}")]
    Invalid(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn invalid(why: impl Into<String>) -> Error {
    Error::Invalid(why.into())
}

/// The start of a value, short enough to quote in a message.
pub(crate) fn excerpt(value: &str) -> String {
    value.chars().filter(|c| !c.is_control()).take(60).collect()
}

impl From<jiff::Error> for Error {
    fn from(error: jiff::Error) -> Self {
        invalid(format!("a date or time is out of range ({error})"))
    }
}

/// An event that was left out or cut off. It prints as a sentence that names the event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub uid: String,
    pub title: String,
    pub message: String,
    /// False when the event, or a part of it, is still shown.
    pub skipped: bool,
}

impl Problem {
    pub(crate) fn about(event: &Component, message: impl fmt::Display) -> Self {
        let (uid, title) = (event.text("UID"), event.text("SUMMARY"));
        Self { uid, title, message: message.to_string(), skipped: false }
    }

    pub(crate) fn skipping(event: &Component, message: impl fmt::Display) -> Self {
        Self { skipped: true, ..Self::about(event, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [&self.title, &self.uid].into_iter().find(|name| !name.is_empty()) {
            Some(name) => write!(f, "\"{}\"", excerpt(name))?,
            None => f.write_str("An event with no title")?,
        }
        write!(f, "{}: {}", if self.skipped { " was skipped" } else { "" }, self.message)
    }
}
