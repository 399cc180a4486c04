//! Cards as a report may show them: by their tools, and without the changes that they hold.

use anyhow::Result;
use butler_core::{Json, Kind, Reader};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Names;

#[derive(Deserialize)]
struct Stored {
    post: i64,
    turn: i64,
    proposer: i64,
    kind: Kind,
    expires: i64,
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    tool: String,
    ticked: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pending {
    pub card: i64,
    pub run: String,
    pub member: i64,
    pub proposed_by: String,
    pub tools: Vec<String>,
    pub changes: usize,
    pub exposed: bool,
    pub expires: Timestamp,
}

/// The cards that can still be approved, newest first.
pub fn pending(db: &Reader, names: &Names) -> Result<Vec<Pending>> {
    let sql =
        "SELECT body FROM cards INDEXED BY pending_cards WHERE state = 'pending' AND expires > ? ORDER BY post DESC";
    let cards: Vec<Json<Stored>> = db.rows(sql, [db.now().as_second()], |row| row.get(0))?;
    let pending = cards.into_iter().map(|Json(card)| {
        Ok(Pending {
            card: card.post,
            run: format!("turn-{}", card.turn),
            member: card.proposer,
            proposed_by: names.plain(card.proposer),
            changes: card.items.iter().filter(|item| item.ticked).count(),
            exposed: card.kind == Kind::Outside,
            expires: Timestamp::from_second(card.expires)?,
            tools: card.tools(),
        })
    });
    pending.collect()
}

pub fn tools_of(db: &Reader, card: i64) -> Result<Vec<String>> {
    let card = db.value::<Json<Stored>>("SELECT body FROM cards WHERE post = ?", [card])?;
    Ok(card.map(|Json(card)| card.tools()).unwrap_or_default())
}

impl Stored {
    fn tools(self) -> Vec<String> {
        let mut tools: Vec<_> = self.items.into_iter().filter(|item| item.ticked).map(|item| item.tool).collect();
        tools.sort();
        tools.dedup();
        tools
    }
}
