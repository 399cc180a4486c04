//! Reminders.

pub(crate) mod audience;
