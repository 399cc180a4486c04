//! Standing permission for one kind of undoable write, made and revoked by an owner.

use anyhow::{Result, ensure};

use crate::audit::Event;
use crate::{Button, Command, Feature, Member, Post, Press, Problem, Reader, Rich, Role, Tx};

pub(super) fn covers(db: &Reader, scope: &str) -> Result<bool> {
    Ok(db.value::<i64>("SELECT 1 FROM grants WHERE scope = ?", [scope])?.is_some())
}

pub(super) fn make(tx: &Tx, owner: &Member, scope: &str, turn: i64) -> Result<()> {
    tx.execute("INSERT OR IGNORE INTO grants VALUES (?, ?, ?)", (scope, owner.id, tx.now().as_second()))?;
    let summary = format!("{} always allows {scope}", owner.name.as_str());
    Event::new("granted", summary).during(turn).with("member", owner.id).log(tx)
}

pub(super) fn feature() -> Feature {
    let list = Command::new("grants", "What needs no card", |permit, ask, _| {
        listing(permit)?.send(permit, ask.chat).map(drop)
    });
    let revoke = Press::new("revoke", |permit, ask, pressed| {
        ensure!(ask.member.role == Role::Owner, Problem::new("Only an owner can revoke a grant."));
        permit.execute("DELETE FROM grants WHERE scope = ?", [pressed.argument])?;
        let summary = format!("{} revoked {}", ask.member.name.as_str(), pressed.argument);
        Event::new("revoked", summary).with("member", ask.member.id).log(permit)?;
        listing(permit)?.revise(permit, pressed.post)?;
        Ok("Revoked".into())
    });
    Feature { commands: vec![list], presses: vec![revoke], ..Feature::default() }
}

fn listing(db: &Reader) -> Result<Post> {
    let scopes: Vec<String> = db.rows("SELECT scope FROM grants ORDER BY scope", (), |row| row.get(0))?;
    let body = if scopes.is_empty() {
        Rich::marked("No grants").line("Every write needs a card. An owner makes a grant with Always allow.")
    } else {
        scopes.iter().fold(Rich::marked("Allowed without a card"), |body, scope| body.line(format!("• {scope}")))
    };
    let buttons = scopes.iter().map(|scope| vec![Button::new(format!("Revoke {scope}"), "revoke", scope)]);
    Ok(Post::live(body, buttons.collect()))
}
