//! A period of the log, folded into what `butler report --json` prints.
//!
//! Only named fields are copied. An event's summary holds the text of changes, and is never among them.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use butler_core::Reader;
use butler_core::audit::{self, Logged};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::cards::{self, Pending};
use super::{Names, Period};
use crate::model::Usage;
use crate::refusals::{Inventory, Stocktake};

/// Every list is newest first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub from: Timestamp,
    pub to: Timestamp,
    pub runs: Vec<Run>,
    pub pending_cards: Vec<Pending>,
    pub decisions: Vec<Decision>,
    pub refusals: Inventory,
    pub usage: Vec<Used>,
    pub injection_alerts: Vec<Alert>,
}

#[derive(Default, Serialize)]
pub struct Run {
    pub run: String,
    pub ts: Timestamp,
    pub butler: Option<String>,
    pub member: Option<i64>,
    pub chat: Option<i64>,
    pub trigger: Option<String>,
    pub model: Option<String>,
    pub state: Option<String>,
    pub steps: usize,
    pub exposed: bool,
    pub cards: usize,
    pub ran: Vec<Ran>,
    pub refusals: usize,
    pub alerts: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    pub tool: String,
    pub approved_by: Value,
    pub changes: usize,
}

#[derive(Serialize)]
pub struct Decision {
    pub ts: Timestamp,
    pub run: Option<String>,
    pub decision: String,
    pub member: i64,
    pub by: String,
    pub card: Option<i64>,
    pub tools: Vec<String>,
}

#[derive(Serialize)]
pub struct Used {
    pub model: String,
    #[serde(flatten)]
    pub tokens: Usage,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    pub ts: Timestamp,
    pub run: Option<String>,
    pub source: String,
    pub quote: String,
    pub handled_by: String,
    pub action: String,
}

impl Snapshot {
    pub fn take(db: &Reader, period: &Period) -> Result<Self> {
        let names = Names::of(db)?;
        let (mut runs, mut places) = (Vec::<(i64, Run)>::new(), HashMap::new());
        let (mut stocktake, mut decisions, mut injection_alerts) = (Stocktake::default(), Vec::new(), Vec::new());
        for event in audit::since(db, period.start) {
            let event = event?;
            stocktake.count(&event);
            decisions.extend(Decision::of(db, &event, &names)?);
            injection_alerts.extend(Alert::of(&event));
            if let Some(turn) = event.turn().filter(|_| Run::EVENTS.contains(&event.event.as_str())) {
                let place = *places.entry(turn).or_insert(runs.len());
                if place == runs.len() {
                    runs.push((turn, Run::default()));
                }
                runs[place].1.take_in(event);
            }
        }
        let mut runs = runs.into_iter().map(|(turn, run)| run.completed(db, turn)).collect::<Result<Vec<_>>>()?;
        runs.sort_by_key(|run| Reverse(run.ts));
        Ok(Self {
            from: period.start,
            to: period.now.timestamp(),
            runs,
            pending_cards: cards::pending(db, &names)?,
            decisions,
            refusals: stocktake.finish(),
            usage: Usage::since(db, period.first_day)?
                .into_iter()
                .map(|(model, tokens)| Used { model, tokens })
                .collect(),
            injection_alerts,
        })
    }
}

impl Run {
    const EVENTS: [&str; 5] = ["turn", "ran", "proposed", "injection", "refusal"];

    /// Events come newest first, so the first word on how it ended stands, and the last on when it began.
    fn take_in(&mut self, event: Logged) {
        (self.run, self.ts, self.butler) = (event.run, event.ts, event.butler);
        match event.event.as_str() {
            "turn" if self.member.is_none() => {
                (self.member, self.chat, self.steps, self.exposed) =
                    (event.member, event.chat, event.steps, event.exposed);
                (self.trigger, self.model) = (event.trigger, event.model);
                self.state = self.state.take().or(event.state);
            }
            "refusal" => {
                self.refusals += 1;
                self.state.get_or_insert_with(|| "refused".into());
            }
            "ran" => {
                let (tool, approved_by) = (event.tool.unwrap_or_default(), event.approved_by);
                match self.ran.iter_mut().find(|ran| ran.tool == tool && ran.approved_by == approved_by) {
                    Some(ran) => ran.changes += 1,
                    None => self.ran.insert(0, Ran { tool, approved_by, changes: 1 }),
                }
            }
            "proposed" => self.cards += 1,
            "injection" => self.alerts += 1,
            _ => {}
        }
    }

    /// A run that is still going, or that ended before the period, has no `turn` event in it.
    fn completed(mut self, db: &Reader, turn: i64) -> Result<Self> {
        let sql = "SELECT member, address, state FROM turns JOIN chats ON chats.id = chat WHERE turns.id = ?";
        if self.member.is_none()
            && let Some(stored) = db.row(sql, [turn], |row| row.try_into())?
        {
            (self.member, self.chat, self.state) = stored;
        }
        self.exposed |= self.alerts > 0;
        Ok(self)
    }
}

impl Decision {
    fn of(db: &Reader, event: &Logged, names: &Names) -> Result<Option<Self>> {
        let (decision, member) = match (event.event.as_str(), event.member) {
            (word @ ("approved" | "denied" | "undone" | "granted" | "revoked"), Some(member)) => (word, member),
            ("skill", Some(member)) => ("approved-skill", member),
            ("mcp_approved", Some(member)) => ("approved-tool", member),
            _ => return Ok(None),
        };
        Ok(Some(Self {
            ts: event.ts,
            run: event.turn().map(|_| event.run.clone()),
            decision: decision.into(),
            member,
            by: names.plain(member),
            card: event.card,
            tools: event.card.map_or(Ok(Vec::new()), |card| cards::tools_of(db, card))?,
        }))
    }
}

impl Alert {
    fn of(event: &Logged) -> Option<Self> {
        (event.event == "injection").then(|| Self {
            ts: event.ts,
            run: event.turn().map(|_| event.run.clone()),
            source: event.source.clone(),
            quote: event.quote.clone(),
            handled_by: event.handled_by.clone(),
            action: event.action.clone(),
        })
    }
}
