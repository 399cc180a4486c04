//! How the owner gets in: a one-time code, or an id in the settings.

use anyhow::Result;

use crate::audit::Event;
use crate::{Member, Role, Tx, unguessable};

/// The code that makes its first user the owner, or `None` once there is one. It survives a
/// restart, so that a link that was already printed still works.
pub fn owner_code(tx: &Tx) -> Result<Option<String>> {
    if Member::owner(tx)?.is_some() {
        return Ok(None);
    }
    if let Some(code) = tx.value("SELECT code FROM invitations WHERE role = 'owner' AND expires IS NULL", ())? {
        return Ok(Some(code));
    }
    let code = unguessable::<16>();
    tx.execute("INSERT INTO invitations (code, role) VALUES (?, 'owner')", [&code])?;
    Ok(Some(code))
}

/// Admits the sender if `code` is good, and uses it up.
pub fn redeem(tx: &Tx, code: &str, id: i64, name: &str) -> Result<Option<Member>> {
    let sql = "SELECT role FROM invitations WHERE code = ? AND (expires IS NULL OR expires > ?)";
    let role: Option<String> = tx.value(sql, (code, tx.now().as_second()))?;
    let Some(role) = role.as_deref().and_then(Role::named) else { return Ok(None) };
    tx.execute("DELETE FROM invitations WHERE code = ?", [code])?;
    let member = Member::admit(tx, id, name, role)?;
    Event::new("paired", format!("{} joined as {}", member.name.as_str(), role.name())).with("member", id).log(tx)?;
    Ok(Some(member))
}

/// Makes `id` the only owner, which is also the way back in after losing a Telegram account.
pub fn appoint_owner(tx: &Tx, id: i64) -> Result<()> {
    if Member::find(tx, id)?.is_some_and(|member| member.role == Role::Owner) {
        return Ok(());
    }
    tx.execute("DELETE FROM invitations", ())?;
    tx.execute("DELETE FROM members WHERE role = 'owner' AND id > 0", ())?;
    Member::admit(tx, id, "the owner", Role::Owner)?;
    Event::new("paired", "The settings named the owner").with("member", id).log(tx)
}
