//! How members get in: with a one-time code, or, for the owner, by an id in the settings.

use anyhow::Result;

use crate::audit::Event;
use crate::{Member, Permit, Role, Tx, unguessable};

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

/// A code that admits one person as `role`, for a day.
pub fn invite(permit: &Permit, role: Role) -> Result<String> {
    let (code, now) = (unguessable::<16>(), permit.now().as_second());
    permit.execute("DELETE FROM invitations WHERE expires <= ?", [now])?;
    permit.execute("INSERT INTO invitations VALUES (?, ?, ?)", (&code, role.name(), now + 24 * 3600))?;
    Ok(code)
}

/// Voids every unused invitation, so that someone who loses their place cannot let themselves back in.
pub fn withdraw_invitations(permit: &Permit) -> Result<()> {
    permit.execute("DELETE FROM invitations", ()).map(drop)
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

/// Makes `id` an owner. If it is new to the household it takes the place of all other owners,
/// which is the way back in after losing a Telegram account.
pub fn appoint_owner(tx: &Tx, id: i64) -> Result<()> {
    match Member::find(tx, id)? {
        Some(member) if member.role == Role::Owner => return Ok(()),
        Some(_) => {}
        None => {
            tx.execute("DELETE FROM invitations", ())?;
            tx.execute("DELETE FROM members WHERE role = 'owner' AND id > 0", ())?;
        }
    }
    Member::admit(tx, id, "the owner", Role::Owner)?;
    Event::new("paired", "The settings named the owner").with("member", id).log(tx)
}
