//! Leaves root and every capability.

use caps::CapSet;
use nix::unistd::{Gid, Uid, getresuid, setgroups, setresgid, setresuid};

use super::{LockError, step};

const NOBODY: u32 = 65534;

/// Returns whether the bounding set is empty too.
pub fn drop_all() -> Result<bool, LockError> {
    // This takes CAP_SETPCAP, which is lost with root. Where it fails, no_new_privs and the ban on
    // running programs already leave no way to gain a capability.
    let bounding_set_empty = caps::clear(None, CapSet::Bounding).is_ok();

    let ids = step("read the user id", getresuid())?;
    if [ids.real, ids.effective, ids.saved].iter().any(|id| id.is_root()) {
        let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
        // Groups go first, because changing them takes the privilege that the last call gives up.
        step("leave root's groups (run Butler as another user)", setgroups(&[]))?;
        step("take group 65534 (run Butler as another user)", setresgid(group, group, group))?;
        step("become user 65534 (run Butler as another user)", setresuid(user, user, user))?;
    }

    // A change of user keeps the inheritable set, and a service manager can give capabilities to any
    // user. The kernel holds the ambient set within the permitted one, so that empties with it.
    for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
        step(&format!("empty the {set:?} capability set"), caps::clear(None, set))?;
    }
    Ok(bounding_set_empty)
}
