//! Which facts go beside a message. Scope is enforced in the query.

use std::collections::BTreeMap;

use anyhow::Result;
use butler_core::{Chat, Kind, Member, Reader, Text, search};

use super::fact::{COLUMNS, Fact};

/// About 400 tokens.
const BUDGET_BYTES: usize = 1_600;
const MOST_MATCHES: usize = 20;
const WORDS: search::Index = search::Index { name: "memory_words", table: "memories", depth: 2_000 };
/// `?1` is the member, or null in a group, where nothing private may appear.
const VISIBLE: &str = "(NOT private OR author = ?1)";

/// The facts that bear on `words`, then the newest, as far as the budget goes.
pub fn recall(db: &Reader, member: &Member, chat: Chat, words: &str) -> Result<Option<Text>> {
    let newest = newest(db, member, chat, 0, 40)?;
    if newest.is_empty() {
        return Ok(None);
    }
    let (members, mut chosen, mut spent) = (Member::all(db)?, BTreeMap::new(), 0);
    for (id, fact) in matching(db, member, chat, words)?.into_iter().chain(newest) {
        let line = format!("- {}", fact.told_to(member, &members).as_str());
        if !chosen.contains_key(&id) && (chosen.is_empty() || spent + line.len() <= BUDGET_BYTES) {
            spent += line.len();
            chosen.insert(id, line);
        }
    }
    Ok(Some(Text::stored(Kind::Household, chosen.into_values().collect::<Vec<_>>().join("\n"))))
}

pub fn newest(db: &Reader, member: &Member, chat: Chat, skip: i64, most: i64) -> Result<Vec<(i64, Fact)>> {
    let sql = format!("SELECT {COLUMNS} FROM memories WHERE {VISIBLE} ORDER BY id DESC LIMIT ?2 OFFSET ?3");
    db.rows(&sql, (viewer(member, chat), most, skip), Fact::from_row)
}

/// The visible facts that share a word with `words` or have the `#number` in them, best first.
pub fn matching(db: &Reader, member: &Member, chat: Chat, words: &str) -> Result<Vec<(i64, Fact)>> {
    let number = words.trim().strip_prefix('#').and_then(|number| number.parse().ok());
    let sql = format!("SELECT 1 FROM memories WHERE {VISIBLE} AND id = ?2");
    let is_visible = |id: i64| Ok(db.value::<i64>(&sql, (viewer(member, chat), id))?.is_some());
    let ids = number.map_or_else(|| WORDS.best(db, "", words, is_visible), |id| Ok(vec![id]))?;
    let sql = format!("SELECT {COLUMNS} FROM memories WHERE {VISIBLE} AND id = ?2");
    let visible = ids.into_iter().filter_map(|id| db.row(&sql, (viewer(member, chat), id), Fact::from_row).transpose());
    visible.take(MOST_MATCHES).collect()
}

fn viewer(member: &Member, chat: Chat) -> Option<i64> {
    (!chat.is_group()).then_some(member.id)
}
