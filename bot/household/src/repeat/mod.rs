//! Repeat rules, from a member's words and back into them.

mod describe;

use anyhow::Result;
use butler_ical::Rule;
use jiff::ZonedDateTime;

pub use self::describe::describe;
use crate::when;

/// The rule that `words` give. Its last day may be in plain words too: "weekly until june".
pub fn read(words: &str, now: &ZonedDateTime) -> Result<Rule> {
    let rule = words.parse().or_else(|unread| match words.to_lowercase().split_once(" until ") {
        Some((rule, last))
            if let Ok(days) = when::period(last.trim_start_matches("the ").trim_start_matches("end of "), now) =>
        {
            format!("{rule} until {}", days.until.yesterday()?).parse()
        }
        _ => Err(unread),
    });
    rule.map_err(|why| crate::calendar::refused(why).into())
}
