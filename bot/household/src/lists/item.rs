//! One item of a list, in the store and on a card.

use anyhow::{Result, ensure};
use butler_core::{Effect, Permit, Problem, Reader, Rich, Text, say};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::live::BOARD;
use crate::board::PAGE;
use crate::names::folded;
use crate::record::{Edit, Record};

const COLUMNS: &str = "id, list, list_kind, text, kind, ticked";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub list: Text,
    pub text: Text,
    pub ticked: bool,
}

/// "Shopping", "shopping list" and "the shopping list" are one list.
pub fn list_key(name: &str) -> String {
    let name = folded(&name.replace('_', " "));
    let name = ["the ", "my ", "our "].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(&name);
    name.strip_suffix(" list").unwrap_or(name).to_owned()
}

impl Item {
    pub fn on(db: &Reader, list: &str) -> Result<Vec<(i64, Self)>> {
        db.rows(&format!("SELECT {COLUMNS} FROM list_items WHERE list_key = ? ORDER BY id"), [list_key(list)], from_row)
    }

    pub fn page(db: &Reader, key: &str, skip: i64) -> Result<Vec<(i64, Self)>> {
        let sql = format!("SELECT {COLUMNS} FROM list_items WHERE list_key = ? ORDER BY id LIMIT {PAGE} OFFSET ?");
        db.rows(&sql, (key, skip), from_row)
    }

    /// Each list's name in its most trusted spelling, with the number of items still open.
    pub fn lists(db: &Reader) -> Result<Vec<(Text, i64)>> {
        let sql = "SELECT list, list_kind, sum(NOT ticked), min(list_kind NOT IN ('member', 'household'))
                   FROM list_items GROUP BY list_key ORDER BY list_key";
        db.rows(sql, (), |row| Ok((Text::stored(row.get(1)?, row.get(0)?), row.get(2)?)))
    }
}

fn from_row(row: &Row) -> rusqlite::Result<(i64, Item)> {
    let (id, list, list_kind, text, kind, ticked) = row.try_into()?;
    Ok((id, Item { list: Text::stored(list_kind, list), text: Text::stored(kind, text), ticked }))
}

impl Record for Item {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>> {
        Ok(db.row(&format!("SELECT {COLUMNS} FROM list_items WHERE id = ?"), [id], from_row)?.map(|(_, item)| item))
    }

    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64> {
        let (list, text) = (&self.list, &self.text);
        let keys = (list_key(list.as_str()), folded(text.as_str()));
        let twin = permit.value("SELECT id FROM list_items WHERE list_key = ? AND text_key = ?", (&keys.0, &keys.1))?;
        ensure!(twin.is_none() || twin == id, Problem(say!("list-has-it")));
        let sql = "INSERT OR REPLACE INTO list_items VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let row = (id, list.as_str(), list.kind(), text.as_str(), text.kind(), &keys.0, &keys.1, self.ticked);
        let id = permit.insert(sql, row)?;
        BOARD.redraw(permit, &keys.0)?;
        Ok(id)
    }

    fn delete(permit: &Permit, id: i64) -> Result<()> {
        let Some(item) = Self::load(permit, id)? else { return Ok(()) };
        permit.execute("DELETE FROM list_items WHERE id = ?", [id])?;
        BOARD.redraw(permit, &list_key(item.list.as_str()))
    }

    fn effect(edit: &Edit<Self>) -> Effect {
        Effect::Write(match edit {
            Edit::Add(_) => "list-add",
            Edit::Change { before, after, .. } if before.ticked && !after.ticked => "list-add",
            Edit::Change { .. } => "list-change",
            Edit::Remove { .. } => "list-remove",
        })
    }

    fn describe(edit: &Edit<Self>) -> Rich {
        let (Edit::Add(item) | Edit::Remove { before: item, .. } | Edit::Change { before: item, .. }) = edit;
        let (list, name) = (&item.list, Rich::named(&item.text));
        match edit {
            Edit::Add(_) => say!("list-add", list = list, item = name),
            Edit::Remove { .. } => say!("list-remove", list = list, item = name),
            Edit::Change { after, .. } if after.ticked == item.ticked => {
                say!("list-rename", list = list, item = name, new = Rich::named(&after.text))
            }
            Edit::Change { after, .. } if after.ticked => say!("list-tick", list = list, item = name),
            Edit::Change { after, .. } => say!("list-untick", list = &after.list, item = Rich::named(&after.text)),
        }
    }

    fn corrects(&self, earlier: &Self) -> bool {
        folded(self.text.as_str()) == folded(earlier.text.as_str())
            && list_key(self.list.as_str()) == list_key(earlier.list.as_str())
    }
}
