//! Counts tokens by day and model, for `/usage` and for the daily cap.

use std::ops::Add;

use anyhow::Result;
use butler_core::{Command, Feature, Kind, Post, Reader, Rich, Text, Tx, gate, say};
use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

/// About ten times what a busy family uses.
const USUAL_CAP: i64 = 10_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Usage {
    pub calls: i64,
    /// All of the prompt, the cached part included.
    pub input: i64,
    pub cached: i64,
    pub output: i64,
}

impl Usage {
    /// Each model's, from `day` on.
    pub fn since(db: &Reader, day: Date) -> Result<Vec<(String, Self)>> {
        let sql = "SELECT model, sum(calls), sum(input), sum(cached), sum(output) FROM usage WHERE day >= ? AND calls > 0 GROUP BY model";
        db.rows(sql, [day.to_string()], |row| {
            let (model, calls, input, cached, output) = row.try_into()?;
            Ok((model, Self { calls, input, cached, output }))
        })
    }

    pub fn show(self, model: &str) -> Rich {
        let [input, cached, output] = [self.input, self.cached, self.output].map(grouped);
        let model = Text::line(Kind::Household, model);
        say!("usage-line", model = &model, calls = self.calls, input = input, cached = cached, output = output)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        let (calls, input) = (self.calls + more.calls, self.input + more.input);
        Self { calls, input, cached: self.cached + more.cached, output: self.output + more.output }
    }
}

#[derive(Clone)]
pub struct Meter {
    cap: i64,
    zone: TimeZone,
}

impl Meter {
    pub fn new(cap: Option<i64>, zone: TimeZone) -> Self {
        Self { cap: cap.unwrap_or(USUAL_CAP), zone }
    }

    pub fn record(&self, tx: &Tx, model: &str, used: Usage) -> Result<()> {
        let sql = "INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
                   SET calls = calls + ?3, input = input + ?4, cached = cached + ?5, output = output + ?6";
        let row = (self.day(tx, 0).to_string(), model, used.calls, used.input, used.cached, used.output);
        gate::upkeep(tx, |permit| permit.execute(sql, row).map(drop))
    }

    pub fn is_spent(&self, db: &Reader) -> Result<bool> {
        let used =
            db.value::<i64>("SELECT sum(input + output) FROM usage WHERE day = ?", [self.day(db, 0).to_string()])?;
        Ok(used.unwrap_or(0) >= self.cap)
    }

    pub fn feature(&self) -> Feature {
        let meter = self.clone();
        let command = Command::new("usage", move |permit, ask, _| {
            let body = Rich::marked(say!("usage-today")).line(meter.since(permit, 0)?);
            let body = body.paragraph(Rich::default().heading(say!("usage-month"))).line(meter.since(permit, 29)?);
            Post::plain(body.paragraph(say!("usage-cap", tokens = grouped(meter.cap)))).send(permit, ask.chat).map(drop)
        });
        Feature {
            name: "usage",
            migrations: &[include_str!("usage.sql")],
            commands: vec![command],
            ..Feature::default()
        }
    }

    fn day(&self, db: &Reader, days_ago: i32) -> Date {
        self.zone.to_datetime(db.now()).date().saturating_sub(days_ago.days())
    }

    fn since(&self, db: &Reader, days_ago: i32) -> Result<Rich> {
        let lines: Vec<_> =
            Usage::since(db, self.day(db, days_ago))?.iter().map(|(model, used)| used.show(model)).collect();
        Ok(if lines.is_empty() { say!("usage-none") } else { Rich::lines(lines) })
    }
}

/// In threes with a thin space, which reads the same in every language.
fn grouped(number: i64) -> Rich {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join("\u{202F}").into()
}
