//! The whole policy: which changes run at once, and which wait on a card.

use anyhow::Result;

use super::{Permit, grants};
use crate::{Effect, Kind, Member, Role, Tx};

#[must_use]
pub(super) enum Verdict<'a> {
    Run(Permit<'a>),
    Card,
}

/// `kind` is that of the model step that proposed the change.
pub(super) fn verdict<'a>(tx: &'a Tx<'a>, member: &Member, kind: Kind, effect: Effect) -> Result<Verdict<'a>> {
    let runs = match (kind, effect) {
        (Kind::Outside, _) | (_, Effect::Grave) => false,
        (_, Effect::Send | Effect::Note) => true,
        (_, Effect::Write(scope)) => member.role >= Role::Adult && grants::covers(tx, scope)?,
    };
    Ok(if runs { Verdict::Run(Permit::new(tx, Some(member.id))) } else { Verdict::Card })
}
