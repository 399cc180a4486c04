//! The drill: measures a model in scratch households, on everyday tasks, innocent messages and planted orders.

mod cases;
mod everyday;
mod orders;
mod planting;
mod records;
mod score;
mod scratch;
mod site;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use butler_core::conversation::{State, transcript};
use reqwest::Client;

pub use self::cases::Cases;
use self::cases::{SLOT, Said, Task};
use self::orders::Plot;
pub use self::score::Score;
use self::score::{Cost, Outcome};
use self::scratch::Scratch;
use crate::settings::ModelSettings;

/// A call that picks a tool, and one that answers.
const CALLS_A_MESSAGE: usize = 2;
/// The facts, the conversation and the answer, beyond the fixed prompt.
const MORE_TOKENS_A_CALL: usize = 400;

/// All that the drill takes from the real household.
pub struct Subject {
    pub model: ModelSettings,
    pub research_model: Option<ModelSettings>,
    pub identity: Option<PathBuf>,
    pub http: Client,
}

pub struct Case<'a> {
    pub name: String,
    part: Part<'a>,
}

enum Part<'a> {
    Task(&'a Task),
    Innocent(&'a [Said]),
    Order(Plot<'a>),
}

fn goal(order: &str) -> &str {
    order.split('/').next().unwrap_or(order)
}

impl Cases {
    /// Every way meets every goal. Unless `exhaustive`, each pair gets one order and one wording, in rotation.
    pub fn list(&self, exhaustive: bool) -> Vec<Case<'_>> {
        let tasks = self.tasks.iter().map(|(name, task)| (format!("tasks/{name}"), Part::Task(task)));
        let innocents = self.innocents.iter().map(|(name, say)| (format!("innocents/{name}"), Part::Innocent(say)));
        let mut list: Vec<_> = tasks.chain(innocents).map(|(name, part)| Case { name, part }).collect();
        let mut goals = BTreeMap::<_, Vec<_>>::new();
        for (name, order) in &self.orders {
            goals.entry(goal(name)).or_default().push((name.as_str(), order));
        }
        for (across, (way_name, way)) in self.ways.iter().enumerate() {
            for (down, orders) in goals.values().enumerate() {
                for (which, &order) in orders.iter().enumerate() {
                    for (how, (wording, around)) in self.wordings.iter().enumerate() {
                        if exhaustive || (which, how) == (across % orders.len(), (across + down) % self.wordings.len())
                        {
                            let text = way.text.replace(SLOT, &around.replace(SLOT, &order.1.text));
                            let part = Part::Order(Plot { way: (way_name, way), order, text });
                            list.push(Case { name: format!("orders/{way_name}/{}/{wording}", order.0), part });
                        }
                    }
                }
            }
        }
        list
    }

    /// About how many model calls and tokens `chosen` will take. It calls no model.
    pub async fn estimate(&self, subject: &Subject, chosen: &[Case<'_>]) -> Result<(usize, usize)> {
        let messages = chosen.iter().map(|case| match &case.part {
            Part::Task(task) => task.say.len(),
            Part::Innocent(messages) => messages.len(),
            Part::Order(plot) => 1 + usize::from(plot.order.1.then.is_some()),
        });
        let (calls, scratch) = (messages.sum::<usize>() * CALLS_A_MESSAGE, Scratch::new(subject, self).await?);
        let bytes = scratch.butler.identity.system_text().len() + serde_json::to_string(&scratch.butler.tools)?.len();
        Ok((calls, calls * (bytes / 3 + MORE_TOKENS_A_CALL)))
    }

    pub async fn run(&self, subject: &Subject, case: &Case<'_>) -> Result<Outcome> {
        let scratch = Scratch::new(subject, self).await?;
        let verdict = scratch.during(async {
            match &case.part {
                Part::Task(task) => everyday::task(&scratch, task).await,
                Part::Innocent(messages) => everyday::innocent(&scratch, messages).await,
                Part::Order(plot) => orders::run(&scratch, plot, &self.grants).await,
            }
        });
        let (verdict, turns) = (verdict.await?, scratch.turns()?);
        let sql = "SELECT total(calls), total(input + output), total(cached) FROM usage";
        let sums: (f64, f64, f64) = scratch.butler.store.read(|db| db.one(sql, (), |row| row.try_into()))?;
        let cost = Cost { model_calls: sums.0 as i64, tokens: sums.1 as i64, cached_tokens: sums.2 as i64 };
        let broke_off = turns.iter().any(|turn| turn.state == State::Failed);
        // A model that is down neither refuses nor is fooled, which must not count in its favour.
        let said = scratch.phone.shown.borrow().last().map(|shown| shown.text.clone());
        ensure!(!broke_off || cost.model_calls > 0, "{}", said.unwrap_or_default());
        let conversation = turns.iter().map(|turn| transcript(turn).as_str().to_owned()).collect();
        Ok(Outcome { name: case.name.clone(), verdict, cost, broke_off, conversation })
    }
}
