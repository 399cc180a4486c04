//! Who belongs to the household. There are commands and buttons only: no tool reaches any of this.

mod profile;
mod roster;

use anyhow::{Context, Result, ensure};
use butler_core::{
    Ask, Button, Command, Feature, Kind, Permit, Post, Press, Problem, Rich, Role, Style, Text, pairing, say,
};

pub fn feature() -> Feature {
    let invite = Command::new("invite", |permit, ask, words| {
        may_manage(ask)?;
        let choose = |role: Role| Button::new(show_role(role), "invite", role.name());
        let post = match Role::named(&words.to_lowercase()) {
            Some(role) => invitation(permit, ask, role)?,
            None => Post::live(Rich::marked(say!("invite-who")), vec![vec![choose(Role::Adult), choose(Role::Child)]]),
        };
        post.send(permit, ask.chat).map(drop)
    });
    let chosen = Press::new("invite", |permit, ask, pressed| {
        may_manage(ask)?;
        invitation(permit, ask, Role::named(pressed.argument).context("a button names no role")?)?
            .revise(permit, pressed.post)?;
        Ok(Rich::default())
    });
    Feature {
        commands: vec![profile::command(), roster::command(), invite],
        presses: [chosen, profile::press()].into_iter().chain(roster::presses()).collect(),
        ..Feature::default()
    }
}

/// In a group, anyone present could read an invitation's link and use it.
fn may_manage(ask: &Ask) -> Result<()> {
    ask.member.must_be(Role::Owner)?;
    ensure!(!ask.chat.is_group(), Problem(say!("in-private-only")));
    Ok(())
}

fn show_role(role: Role) -> Rich {
    say!(&format!("role-{}", role.name()))
}

fn invitation(permit: &Permit, ask: &Ask, role: Role) -> Result<Post> {
    let bot = ask.chat.username(permit)?.with_context(|| Problem(say!("invite-not-yet")))?;
    let link = format!("https://t.me/{bot}?start={}", pairing::invite(permit, role)?);
    let body = Rich::marked(say!("invite-heading", role = show_role(role))).line(say!("invite-how")).own("\n");
    Ok(Post::live(body.styled(Style::Link(link.clone()), &Text::line(Kind::Household, &link)), Vec::new()))
}
