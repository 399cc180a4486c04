//! Why a call failed, sorted by what the caller may do next.

use crate::Item;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// Nothing was overwritten. This is the item as it now stands.
    #[error("someone else changed it in the meantime")]
    Conflict(Box<Item>),
    #[error("it is no longer on the server")]
    NotFound,
    /// Trying again is useless until a person follows the message.
    #[error("{0}")]
    Credentials(String),
    /// Nothing changed, and the same call would fail again.
    #[error("{0}")]
    Refused(String),
    /// Certainly nothing changed. Try again later.
    #[error("{0}")]
    NotSent(String),
    /// A write may have arrived. Repeating the same call finds out, and never writes twice.
    #[error("{0}, so it is not known whether the change was saved")]
    Unknown(String),
}

impl Failure {
    /// Whether the same call may succeed later.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::NotSent(_) | Self::Unknown(_))
    }

    /// This failure of a later step, when an earlier step may have written something.
    pub(crate) fn after_write(self) -> Self {
        match self {
            Self::NotSent(why) => Self::Unknown(why),
            other => other,
        }
    }
}

impl From<butler_ical::Error> for Failure {
    fn from(error: butler_ical::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

pub(crate) fn refused(why: impl Into<String>) -> Failure {
    Failure::Refused(why.into())
}
