//! Repeat rules, from a member's words and back into them.

mod describe;

use anyhow::Result;
use butler_ical::Rule;
use jiff::ZonedDateTime;

pub use self::describe::describe;
use crate::when;

/// The rule that `words` give. Its last day may be in plain words too: "weekly until june".
pub fn read(words: &str, now: &ZonedDateTime) -> Result<Rule> {
    let lower = words.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let ending = [" until ", " till "].iter().find_map(|joint| lower.split_once(joint));
    let rule = words.parse().or_else(|unread| match ending {
        Some((rule, last)) if let Ok(last) = when::last_second(last, now) => {
            format!("{rule} until {}", last.date()).parse()
        }
        _ => Err(unread),
    });
    rule.map_err(|why| crate::calendar::refused(why).into())
}
