//! Facts that the butler keeps in mind.

mod fact;
mod recall;

use anyhow::Result;
use butler_core::{Ask, Feature, Member, Param, Tool};
use serde::Deserialize;

use self::fact::Fact;
pub use self::recall::recall;
use crate::record::{Edit, pick};

const LONGEST_FACT: usize = 1_000;

pub fn feature() -> Feature {
    let fact = || Param::text("fact", "").required();
    let tools = vec![
        Tool::changing(
            "remember",
            "Keep a lasting fact.",
            [fact(), Param::flag("shared", "with the whole household")],
            remember,
        ),
        Tool::changing("forget", "Forget a kept fact.", [fact()], forget),
    ];
    Feature { name: "memory", migrations: &[include_str!("schema.sql")], tools, ..Feature::default() }
}

#[derive(Deserialize)]
struct About {
    fact: String,
    #[serde(default)]
    shared: bool,
}

fn remember(ask: &Ask, About { fact, shared }: About) -> Result<Vec<Edit<Fact>>> {
    let text = ask.line("fact", &fact, LONGEST_FACT)?;
    // What is said before anyone has paired would otherwise be lost to the owner afterwards.
    let private = !(shared || ask.chat.is_group() || ask.member.id == Member::AT_TERMINAL);
    Ok(vec![Edit::Add(Fact { text, author: ask.member.id, private, day: ask.now.date() })])
}

fn forget(ask: &Ask, About { fact, .. }: About) -> Result<Vec<Edit<Fact>>> {
    let facts = recall::matching(ask.db, ask.member, ask.chat, &fact)?;
    let texts: Vec<_> = facts.iter().map(|(id, fact)| (*id, (fact.as_kept(), fact.clone()))).collect();
    let (id, (_, before)) = pick("fact", &fact, texts, |(text, _)| text)?;
    Ok(vec![Edit::Remove { id, before }])
}
