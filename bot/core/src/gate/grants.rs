//! Standing permission for one kind of undoable write, made and revoked by an owner.

use anyhow::Result;

use crate::audit::Event;
use crate::{Button, Command, Feature, Member, Post, Press, Reader, Rich, Role, Tx, say};

pub(super) fn covers(db: &Reader, scope: &str) -> Result<bool> {
    Ok(db.value::<i64>("SELECT 1 FROM grants WHERE scope = ?", [scope])?.is_some())
}

pub(super) fn describe(scope: &str) -> Rich {
    say!(&format!("grant-{scope}"))
}

pub(super) fn make(tx: &Tx, owner: &Member, scope: &str, turn: i64) -> Result<()> {
    tx.execute("INSERT OR IGNORE INTO grants VALUES (?, ?, ?)", (scope, owner.id, tx.now().as_second()))?;
    let summary = format!("{} always allows {scope}", owner.name.as_str());
    Event::new("granted", summary).during(turn).with("member", owner.id).log(tx)
}

pub(super) fn feature() -> Feature {
    let list = Command::new("grants", |permit, ask, _| listing(permit)?.send(permit, ask.chat).map(drop));
    let revoke = Press::new("revoke", |permit, ask, pressed| {
        ask.member.must_be(Role::Owner)?;
        permit.execute("DELETE FROM grants WHERE scope = ?", [pressed.argument])?;
        let summary = format!("{} revoked {}", ask.member.name.as_str(), pressed.argument);
        Event::new("revoked", summary).by(ask.member, ask.chat).log(permit)?;
        listing(permit)?.revise(permit, pressed.post)?;
        Ok(say!("grant-revoked"))
    });
    Feature { commands: vec![list], presses: vec![revoke], ..Feature::default() }
}

fn listing(db: &Reader) -> Result<Post> {
    let scopes: Vec<String> = db.rows("SELECT scope FROM grants ORDER BY scope", (), |row| row.get(0))?;
    let body = if scopes.is_empty() {
        Rich::marked(say!("grants-none")).line(say!("grants-how"))
    } else {
        scopes.iter().fold(Rich::marked(say!("grants-heading")), |body, scope| body.line("• ").append(describe(scope)))
    };
    let buttons =
        scopes.iter().map(|scope| vec![Button::new(say!("button-revoke", what = describe(scope)), "revoke", scope)]);
    Ok(Post::live(body, buttons.collect()))
}
