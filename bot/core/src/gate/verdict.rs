//! The whole policy: which changes run at once, and which wait on a card.

use anyhow::Result;

use super::{Permit, grants};
use crate::{Ask, Effect, Kind, Role, Tx};

#[must_use]
pub(super) enum Verdict<'a> {
    Run(Permit<'a>),
    Card,
}

pub(super) fn verdict<'a>(tx: &'a Tx<'a>, ask: &Ask, effect: Effect) -> Result<Verdict<'a>> {
    let runs = match effect {
        Effect::Fetch => true,
        _ if ask.kind == Kind::Outside || ask.unattended => false,
        Effect::Send | Effect::Note => true,
        Effect::SharedNote => ask.member.role >= Role::Adult,
        Effect::Write(scope) => ask.member.role >= Role::Adult && grants::covers(tx, scope)?,
        Effect::Grave => false,
    };
    Ok(if runs { Verdict::Run(Permit::new(tx, Some(ask.member.id))) } else { Verdict::Card })
}
