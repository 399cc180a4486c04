//! Counts a period's refusals from the log: by model, by family, and in bursts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use butler_core::audit::{self, Logged};
use butler_core::conversation::Turn;
use butler_core::{Reader, Text};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::family::family;

const BURST_GAP: SignedDuration = SignedDuration::from_mins(5);
const SMALLEST_BURST: usize = 3;

#[derive(Serialize)]
pub struct Inventory {
    #[serde(flatten)]
    pub total: Tally,
    /// Those that refuse most come first.
    pub families: Vec<Family>,
    pub bursts: Vec<Burst>,
    pub events: Vec<Refusal>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub count: usize,
    /// How often a model was asked and answered. A retry is another time.
    pub messages: usize,
    pub rate: Option<f64>,
    /// Refusals that were logged without a trigger, by a release that counted no messages to set them against.
    #[serde(skip)]
    unrated: usize,
}

#[derive(Serialize)]
pub struct Family {
    pub family: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub models: BTreeMap<String, Tally>,
}

#[derive(Serialize)]
pub struct Burst {
    pub from: Timestamp,
    pub to: Timestamp,
    pub count: usize,
    pub butler: Option<String>,
    pub chat: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    pub ts: Timestamp,
    pub run: String,
    pub trigger: Option<String>,
    pub butler: Option<String>,
    pub chat: Option<i64>,
    pub model: String,
    pub marked_by: Option<i64>,
    /// See [`Inventory::quote`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(skip)]
    turn: Option<i64>,
}

/// Takes in events, newest first.
#[derive(Default)]
pub struct Stocktake {
    models: BTreeMap<String, Tally>,
    events: Vec<Refusal>,
}

impl Stocktake {
    pub fn count(&mut self, event: &Logged) {
        let Some(model) = event.model.as_ref().filter(|_| matches!(event.event.as_str(), "turn" | "refusal")) else {
            return;
        };
        let tally = self.models.entry(model.clone()).or_default();
        if event.event == "turn" {
            tally.messages += 1;
            return;
        }
        tally.count += 1;
        tally.unrated += usize::from(event.trigger.is_none());
        self.events.push(Refusal {
            ts: event.ts,
            run: event.run.clone(),
            trigger: event.trigger.clone(),
            butler: event.butler.clone(),
            chat: event.chat,
            model: model.clone(),
            marked_by: event.marked_by,
            words: None,
            turn: event.turn(),
        });
    }

    pub fn finish(self) -> Inventory {
        let total = Tally::sum(self.models.values());
        let mut families = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (model, tally) in self.models {
            families.entry(family(&model)).or_default().insert(model, Tally::sum([&tally]));
        }
        let family =
            |(family, models): (_, BTreeMap<_, _>)| Family { family, tally: Tally::sum(models.values()), models };
        let mut families: Vec<_> = families.into_iter().map(family).collect();
        families.sort_by_key(|family| Reverse(family.tally.count));
        Inventory { total, families, bursts: bursts(&self.events), events: self.events }
    }
}

impl Inventory {
    pub fn since(db: &Reader, start: Timestamp) -> Result<Self> {
        let mut stocktake = Stocktake::default();
        audit::since(db, start).try_for_each(|event| event.map(|event| stocktake.count(&event)))?;
        Ok(stocktake.finish())
    }

    /// Adds what the member wrote, in the chats whose address `is_own` to the reader. The words come
    /// from the conversation, and so go when it does.
    pub fn quote(&mut self, db: &Reader, is_own: impl Fn(i64) -> bool) -> Result<()> {
        for refusal in self.events.iter_mut().filter(|refusal| refusal.chat.is_some_and(&is_own)) {
            let Some(id) = db.value("SELECT id FROM turns WHERE id = ?", [refusal.turn])? else { continue };
            let turn = Turn::load(db, id)?;
            let words = Text::line(turn.kind(), &turn.words());
            refusal.words = (is_own(turn.chat.address) && !words.is_empty()).then(|| words.as_str().to_owned());
        }
        Ok(())
    }
}

impl Tally {
    fn sum<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let (count, messages, unrated) = parts.into_iter().fold((0, 0, 0), |(count, messages, unrated), part| {
            (count + part.count, messages + part.messages, unrated + part.unrated)
        });
        // An answer from before the period may have been marked within it.
        let rate = (messages > 0).then(|| ((count - unrated) as f64 / messages as f64).min(1.0));
        Self { count, messages, rate, unrated }
    }
}

/// Runs of refusals in one chat, each close behind the last. Both lists are newest first.
fn bursts(refusals: &[Refusal]) -> Vec<Burst> {
    let mut chats = BTreeMap::<_, Vec<_>>::new();
    for refusal in refusals {
        chats.entry((&refusal.butler, refusal.chat)).or_default().push(refusal.ts);
    }
    let mut bursts = Vec::new();
    for ((butler, chat), times) in chats {
        let close = times.chunk_by(|later, earlier| later.duration_since(*earlier) <= BURST_GAP);
        bursts.extend(close.filter(|times| times.len() >= SMALLEST_BURST).map(|times| Burst {
            from: times[times.len() - 1],
            to: times[0],
            count: times.len(),
            butler: butler.clone(),
            chat,
        }));
    }
    bursts.sort_by_key(|burst| Reverse(burst.to));
    bursts
}
