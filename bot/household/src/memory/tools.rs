//! What the model can do with memory.

use anyhow::{Result, ensure};
use butler_core::conversation::{Entry, said_about};
use butler_core::{Ask, Kind, Member, Param, Problem, Rich, Text, Tool, shorten};
use serde::Deserialize;

use super::fact::Fact;
use super::recall;
use crate::listing::bounded;
use crate::names::pick;
use crate::record::Edit;
use crate::when::show_day;

const LONGEST_FACT: usize = 1_000;
const MOST_FOUND: usize = 6;

pub fn all() -> Vec<Tool> {
    let fact = || Param::text("fact", "").required();
    let more = [fact(), Param::flag("shared", "with the household"), Param::text("replaces", "the old fact")];
    vec![
        Tool::changing("remember", "Keep a lasting fact.", more, remember),
        Tool::changing("forget", "Forget a fact.", [fact()], forget),
        Tool::reading("recall", "Search old conversations and facts.", [Param::text("words", "").required()], search)
            .slow(),
    ]
}

#[derive(Deserialize)]
struct About {
    fact: String,
    shared: Option<bool>,
    replaces: Option<String>,
}

fn remember(ask: &Ask, About { fact, shared, replaces }: About) -> Result<Vec<Edit<Fact>>> {
    let text = ask.line("fact", &fact, LONGEST_FACT)?;
    let old = replaces.map(|old| find(ask, &old)).transpose()?;
    let shared = shared.or(old.as_ref().map(|(_, old)| !old.private)).unwrap_or(false);
    // What is said before anyone has paired would otherwise be lost to the owner afterwards.
    let private = !(shared || ask.chat.is_group() || ask.member.id == Member::AT_TERMINAL);
    ensure!(
        old.as_ref().is_none_or(|(_, old)| old.private == private),
        Problem::new("A correction keeps the old fact's `shared`.")
    );
    ask.keep_with_member(private)?;
    let after = Fact { text, author: ask.member.id, private, day: ask.now.date() };
    Ok(vec![match old {
        Some((id, before)) => Edit::Change { id, before, after },
        None => Edit::Add(after),
    }])
}

fn forget(ask: &Ask, About { fact, .. }: About) -> Result<Vec<Edit<Fact>>> {
    let (id, before) = find(ask, &fact)?;
    ask.keep_with_member(before.private)?;
    Ok(vec![Edit::Remove { id, before }])
}

fn find(ask: &Ask, words: &str) -> Result<(i64, Fact)> {
    let facts = recall::matching(ask.db, ask.member, ask.chat, words)?;
    let named = facts.into_iter().map(|(id, fact)| (id, (fact.as_kept(), fact))).collect();
    pick("fact", words, named, |(text, _)| text).map(|(id, (_, fact))| (id, fact))
}

#[derive(Deserialize)]
struct Search {
    words: String,
}

/// What was written under outside text stays set aside here too, so a search exposes nothing.
fn search(ask: &Ask, Search { words }: Search) -> Result<Rich> {
    let facts = recall::matching(ask.db, ask.member, ask.chat, &words)?;
    let members = Member::all(ask.db)?;
    let mut lines: Vec<_> = facts
        .iter()
        .take(MOST_FOUND)
        .map(|(id, fact)| Rich::from(format!("Fact #{id}: ")).text(&fact.told_to(ask.member, &members)))
        .collect();
    for turn in said_about(ask.db, ask.chat, &words, MOST_FOUND)? {
        let day = show_day(ask.now.time_zone().to_datetime(turn.sent).date());
        let other = members.iter().find(|member| Some(member.id) == turn.member && member.id != ask.member.id);
        let with = other.map(|member| Rich::from(", with ").text(&member.name)).unwrap_or_default();
        let mut found = Rich::from(format!("Number {}, ", turn.number)).append(day).append(with).own(":");
        for (kind, entry) in turn.entries.iter().filter(|(kind, _)| *kind != Kind::Outside) {
            let speaker = if matches!(entry, Entry::Words(_)) { "  Member: " } else { "  You: " };
            found = entry
                .said()
                .into_iter()
                .fold(found, |found, said| found.line(speaker).text(&Text::line(*kind, &shorten(said, 300))));
        }
        lines.push(found);
    }
    Ok(if lines.is_empty() { "Nothing matches.".into() } else { bounded(lines.into_iter()) })
}
