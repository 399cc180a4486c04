//! Whom the butler may write to unprompted, and in which zone they live.

use anyhow::{Result, ensure};
use butler_core::{Ask, Chat, Member, Problem, Reader, Rich, Tx};
use jiff::tz::TimeZone;

use crate::names::folded;

/// Where a message meant for `chat` will be seen. Nobody watches a terminal, so that is the owner's phone.
pub fn reach(tx: &Tx, chat: Chat) -> Result<Option<Chat>> {
    match reader(tx, chat)? {
        Some(owner) if chat.is_terminal() => chat.beside(tx, owner.id).map(Some),
        _ => Ok(chat.is_households(tx)?.then_some(chat)),
    }
}

/// The one member who reads `chat`.
pub fn reader(db: &Reader, chat: Chat) -> Result<Option<Member>> {
    if chat.is_terminal() { Member::owner(db) } else { Member::find(db, chat.address) }
}

pub fn zone_of(db: &Reader, chat: Chat, households: &TimeZone) -> Result<TimeZone> {
    Ok(reader(db, chat)?.map_or_else(|| households.clone(), |member| member.zone_or(households)))
}

/// The member that `name` means, by their whole name or a word of it.
pub fn member_named(ask: &Ask, name: &str) -> Result<Option<Member>> {
    let name = folded(name);
    if ["me", "myself", "i"].contains(&name.as_str()) {
        return Ok(Some(ask.member.clone()));
    }
    let mut members = Member::all(ask.db)?;
    let is_exact = |member: &Member| folded(member.name.as_str()) == name;
    match members.iter().any(is_exact) {
        true => members.retain(is_exact),
        false => members.retain(|member| folded(member.name.as_str()).split(' ').any(|word| word == name)),
    }
    let names = Rich::joined(", ", members.iter().map(|member| Rich::from(&member.name)));
    ensure!(members.len() < 2, Problem(Rich::from("That name fits more than one member. Ask which: ").append(names)));
    Ok(members.pop())
}
