//! `/members`: an owner lists, re-roles and removes members, and removes groups.

use anyhow::{Context, Result, ensure};
use butler_core::audit::Event;
use butler_core::{
    Ask, Button, Command, Group, Member, Permit, Post, Press, Problem, Reader, Rich, Role, pairing, say,
};

use super::{may_manage, show_role};

pub fn command() -> Command {
    Command::new("members", |permit, ask, _| {
        may_manage(ask)?;
        roster(permit)?.send(permit, ask.chat).map(drop)
    })
}

pub fn presses() -> [Press; 2] {
    let member = Press::new("member", |permit, ask, pressed| {
        may_manage(ask)?;
        let (id, act) = pressed.argument.split_once(' ').context("a button names no member")?;
        let post = match Member::find(permit, id.parse()?)? {
            Some(member) => act_on(permit, ask, member, act)?,
            None => roster(permit)?,
        };
        post.revise(permit, pressed.post).map(|()| Rich::default())
    });
    let group = Press::new("ungroup", |permit, ask, pressed| {
        may_manage(ask)?;
        Group::remove(permit, pressed.argument.parse()?)?;
        roster(permit)?.revise(permit, pressed.post).map(|()| Rich::default())
    });
    [member, group]
}

fn act_on(permit: &Permit, ask: &Ask, mut member: Member, act: &str) -> Result<Post> {
    let before = member.clone();
    match act {
        "back" => return roster(permit),
        "open" => return Ok(details(&member)),
        "ask" => {
            let buttons = vec![vec![
                button(say!("button-remove"), &member, "remove"),
                button(say!("button-back"), &member, "open"),
            ]];
            return Ok(Post::live(Rich::marked(say!("member-really-remove", name = &member.name)), buttons));
        }
        "remove" => member.remove(permit)?,
        "research-on" | "research-off" => member.may_research = act == "research-on",
        role => {
            member.role = Role::named(role).context("a button names no role")?;
            member.may_research |= member.role != Role::Child;
        }
    }
    member.save(permit)?;
    ensure!(Member::owner(permit)?.is_some(), Problem(say!("member-last-owner")));
    if before.role == Role::Owner {
        pairing::withdraw_invitations(permit)?;
    }
    let summary = format!("{} changed {}: {act}", ask.member.name.as_str(), member.name.as_str());
    Event::new("member", summary).by(ask.member, ask.chat).with("changed", member.id).log(permit)?;
    if act == "remove" { roster(permit) } else { Ok(details(&member)) }
}

fn button(label: impl Into<Rich>, member: &Member, act: &str) -> Button {
    Button::new(label, "member", format!("{} {act}", member.id))
}

fn roster(db: &Reader) -> Result<Post> {
    let (mut body, mut buttons) = (Rich::marked(say!("members-heading")), Vec::new());
    for member in Member::all(db)? {
        body = body.line("• ").name(&member.name).own(", ").append(show_role(member.role));
        buttons.push(vec![button(&member.name, &member, "open")]);
    }
    for group in Group::all(db)? {
        body = body.line("• ").append(say!("members-group", title = Rich::named(&group.title)));
        buttons.push(vec![Button::new(say!("button-remove-group", title = &group.title), "ungroup", group.address)]);
    }
    Ok(Post::live(body.paragraph(say!("members-how")), buttons))
}

fn details(member: &Member) -> Post {
    let others = [Role::Owner, Role::Adult, Role::Child].into_iter().filter(|role| *role != member.role);
    let mut buttons =
        vec![others.map(|role| button(say!("button-make", role = show_role(role)), member, role.name())).collect()];
    match (member.role, member.may_research) {
        (Role::Child, true) => buttons.push(vec![button(say!("button-research-off"), member, "research-off")]),
        (Role::Child, false) => buttons.push(vec![button(say!("button-research-on"), member, "research-on")]),
        _ => {}
    }
    buttons.push(vec![button(say!("button-remove"), member, "ask"), button(say!("button-back"), member, "back")]);
    let about = say!("member-details", role = show_role(member.role), id = Rich::from(member.id.to_string()));
    Post::live(Rich::marked(&member.name).line(about), buttons)
}
