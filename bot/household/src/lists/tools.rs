//! What the model can do with lists.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use butler_core::{Ask, Param, Problem, Rich, Tool};
use serde::Deserialize;

use super::item::Item;
use crate::listing::bounded;
use crate::names::{folded, pick};
use crate::record::Edit;

const LONGEST_NAME: usize = 60;
const LONGEST_ITEM: usize = 500;

pub fn all() -> Vec<Tool> {
    let list = || Param::text("list", "").required();
    vec![
        Tool::changing(
            "list_add",
            "Add items to a list, such as shopping.",
            [list(), Param::texts("items", "").required()],
            add,
        ),
        Tool::reading("list_show", "Show a list.", [list()], show),
        Tool::changing(
            "list_change",
            "Tick off, remove or rename items, or clear a whole list.",
            [
                list(),
                Param::choice("action", &["tick", "untick", "remove", "rename", "clear"]).required(),
                Param::texts("items", ""),
                Param::text("to", "new name"),
            ],
            change,
        ),
    ]
}

#[derive(Deserialize)]
struct Add {
    list: String,
    items: Vec<String>,
}

fn add(ask: &Ask, Add { list, items }: Add) -> Result<Vec<Edit<Item>>> {
    let edits = additions(ask, &list, &items)?;
    ensure!(!edits.is_empty(), Problem::new("There is nothing to add that is not on the list already."));
    Ok(edits)
}

/// What it takes for each of `items` to be on `list` once, and open.
pub fn additions(ask: &Ask, list: &str, items: &[String]) -> Result<Vec<Edit<Item>>> {
    let present = Item::on(ask.db, list)?;
    // A spelling that came from outside text would expose every turn that is told of this change.
    let list = match present.iter().map(|(_, item)| &item.list).find(|name| name.kind() <= ask.kind) {
        Some(name) => name.clone(),
        None => ask.line("list's name", list, LONGEST_NAME)?,
    };
    let present: HashMap<_, _> =
        present.into_iter().map(|(id, item)| (folded(item.text.as_str()), (id, item))).collect();
    let (mut seen, mut edits) = (HashSet::new(), Vec::new());
    for raw in items.iter().filter(|raw| !raw.trim().is_empty()) {
        let text = ask.line("item", raw, LONGEST_ITEM)?;
        let key = folded(text.as_str());
        let edit = match present.get(&key) {
            Some((id, item)) if item.ticked => {
                let text = if item.text.kind() <= text.kind() { item.text.clone() } else { text };
                let list = if item.list.kind() <= list.kind() { &item.list } else { &list };
                Edit::between(*id, item.clone(), Item { list: list.clone(), text, ticked: false })
            }
            Some(_) => None,
            None => Some(Edit::Add(Item { list: list.clone(), text, ticked: false })),
        };
        edits.extend(edit.filter(|_| seen.insert(key)));
    }
    Ok(edits)
}

#[derive(Deserialize)]
struct Show {
    list: String,
}

fn show(ask: &Ask, Show { list }: Show) -> Result<Rich> {
    let mut items = Item::on(ask.db, &list)?;
    if items.is_empty() {
        let others = Item::lists(ask.db)?;
        let lead = if others.is_empty() {
            "That list is empty, and there are no others."
        } else {
            "That list is empty. The others:\n"
        };
        let lines = others.iter().map(|(name, open)| Rich::from("- ").text(name).own(format!(" ({open} open)")));
        return Ok(Rich::from(lead).append(bounded(lines)));
    }
    items.sort_by_key(|(_, item)| item.ticked);
    Ok(bounded(
        items
            .iter()
            .map(|(_, item)| Rich::from("- ").text(&item.text).own(if item.ticked { " (ticked off)" } else { "" })),
    ))
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Action {
    Tick,
    Untick,
    Remove,
    Rename,
    Clear,
}

#[derive(Deserialize)]
struct Alter {
    list: String,
    action: Action,
    #[serde(default)]
    items: Vec<String>,
    to: Option<String>,
}

fn change(ask: &Ask, Alter { list, action, items, to }: Alter) -> Result<Vec<Edit<Item>>> {
    let present = Item::on(ask.db, &list)?;
    ensure!(!present.is_empty(), Problem::new("That list is empty."));
    let chosen = match (action, items.as_slice()) {
        (Action::Clear, []) => present,
        (_, []) => anyhow::bail!(Problem::new("`items` is required for that action.")),
        _ => items.iter().map(|name| pick("item", name, present.clone(), |item| &item.text)).collect::<Result<_>>()?,
    };
    ensure!(action != Action::Rename || chosen.len() == 1, Problem::new("Rename one item at a time."));
    let mut edits = Vec::new();
    for (id, before) in chosen {
        let after = match action {
            Action::Tick | Action::Untick => Item { ticked: action == Action::Tick, ..before.clone() },
            Action::Rename => {
                Item { text: ask.line("new name", to.as_deref().unwrap_or(""), LONGEST_ITEM)?, ..before.clone() }
            }
            Action::Remove | Action::Clear => {
                edits.push(Edit::Remove { id, before });
                continue;
            }
        };
        edits.extend(Edit::between(id, before, after));
    }
    Ok(edits)
}
