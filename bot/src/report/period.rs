//! The days that a report covers: today, and so many before it.

use anyhow::{Context, Result};
use butler_core::{Ask, Problem, Rich, say};
use butler_household::when::Moment;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

pub const USUAL_DAYS: u16 = 30;
/// The butler holds the whole period in memory.
const MOST_DAYS_IN_A_CHAT: u16 = 366;

#[derive(Serialize, Deserialize)]
pub struct Period {
    pub days: u16,
    pub first_day: Date,
    pub start: Timestamp,
    pub now: ZonedDateTime,
}

impl Period {
    pub fn up_to(now: ZonedDateTime, days: u16) -> Result<Self> {
        let first_day = now.date().saturating_sub((i32::from(days) - 1).days());
        Ok(Self { days, first_day, start: first_day.to_zoned_datetime(now.time_zone().clone())?.timestamp(), now })
    }

    /// From the words after a command, which are a number of days or nothing.
    pub fn asked(ask: &Ask, words: &str) -> Result<Self> {
        let days = if words.is_empty() { Some(USUAL_DAYS) } else { words.parse().ok() };
        let days = days.filter(|days| (1..=MOST_DAYS_IN_A_CHAT).contains(days));
        Self::up_to(ask.now.clone(), days.with_context(|| Problem(say!("report-days", most = MOST_DAYS_IN_A_CHAT)))?)
    }

    pub fn last_day(&self) -> Date {
        self.now.date()
    }

    pub fn local(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(self.now.time_zone().clone())
    }

    pub fn show(&self, time: Timestamp) -> Rich {
        Moment::At(self.local(time)).show()
    }
}
