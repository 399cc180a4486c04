//! The tools against a real store, on Saturday 5 January 2030 at 10:00 in Berlin.

mod asking;
mod outside;
mod whose;

use anyhow::Result;
use butler_core::{Ask, Change, Chat, Kind, Member, Permit, Problem, Rich, Role, Store, gate};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

use super::{Revision, add, alter, list};

struct House {
    store: Store,
    kind: Kind,
    role: Role,
    /// Negative for a group.
    address: i64,
    _folder: TempDir,
}

impl House {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let store = Store::open(folder.path(), &[super::feature(), crate::tasks::feature()]).unwrap();
        let store = store.with_clock(|| "2030-01-05T09:00Z".parse().unwrap());
        Self { store, kind: Kind::Household, role: Role::Owner, address: 0, _folder: folder }
    }

    /// A problem is its text.
    fn act(&self, work: impl FnOnce(&Permit, &Ask) -> Result<Rich>) -> Rich {
        let outcome = self.store.write(|tx| {
            let member = Member { role: self.role, ..Member::at_terminal(tx)? };
            let chat = Chat::at(tx, Chat::butler_named(tx, "butler")?, self.address, 0)?;
            let now = tx.now().in_tz("Europe/Berlin")?;
            let ask = Ask { db: tx, member: &member, chat, now, kind: self.kind, words: "", unattended: false };
            gate::upkeep(tx, |permit| work(permit, &ask))
        });
        Problem::sift(outcome).unwrap().unwrap_or_else(|reason| reason)
    }

    /// Approves what is proposed, and returns the card's text.
    fn approve(&self, propose: impl FnOnce(&Ask) -> Result<Vec<Revision>>) -> String {
        let card = self.act(|permit, ask| {
            let changes = propose(ask)?;
            changes.iter().try_for_each(|change| change.apply(permit).map(drop))?;
            Ok(Rich::lines(changes.iter().map(Change::describe)))
        });
        card.plain().as_str().to_owned()
    }

    fn add(&self, arguments: Value) -> String {
        self.approve(|ask| add::add(ask, from_value(arguments)?))
    }

    fn change(&self, arguments: Value) -> String {
        self.approve(|ask| alter::alter(ask, from_value(arguments)?))
    }

    fn answer(&self, arguments: Value) -> Rich {
        self.act(|_, ask| list::list(ask, from_value(arguments)?))
    }

    fn list(&self, arguments: Value) -> String {
        self.answer(arguments).plain().as_str().to_owned()
    }

    /// As "day time title", joined by commas.
    fn january(&self) -> String {
        let listed = self.act(|_, ask| {
            let agenda = super::agenda(ask.db, crate::when::period("january", &ask.now)?, ask.now.time_zone())?;
            let line = |event: &super::Event| {
                Rich::from(event.raw.start.wall().strftime("%-d %H:%M ").to_string()).append(event.name())
            };
            Ok(Rich::joined(", ", agenda.events.iter().map(line)))
        });
        listed.plain().as_str().to_owned()
    }
}

#[test]
fn the_tools_keep_to_their_share_of_the_prompt() {
    let tools = super::feature().tools.into_iter().filter(|tool| tool.is_listed());
    let specs = tools.map(|tool| json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema()}}));
    let bytes = Value::from_iter(specs).to_string().len();
    assert!(bytes <= 1_900, "{bytes}");
}
