//! `/skills`: lists them, and shows an owner the exact text of each that awaits approval.

use anyhow::{Context, Result, ensure};
use butler_core::audit::Event;
use butler_core::{Button, Command, Kind, Post, Press, Problem, Reader, Rich, Role, Text, say};

use super::shelf::{Shelf, Skill};

/// More are offered by the next `/skills`.
const MOST_OFFERED: usize = 5;

pub fn command() -> Command {
    Command::new("skills", |permit, ask, _| {
        let (listing, waiting) = listing(permit)?;
        listing.send(permit, ask.chat)?;
        for (name, text) in waiting.iter().filter(|_| ask.member.role == Role::Owner).take(MOST_OFFERED) {
            let approve = Button::new(say!("button-approve"), "skill", format!("{name}\n{text}"));
            let body = Rich::marked(say!("skill-review", name = &shown(name)))
                .line(Rich::verbatim(&Text::stored(Kind::Outside, text.clone())));
            Post::live(body.paragraph(say!("skill-trusted")), vec![vec![approve]]).send(permit, ask.chat)?;
        }
        Ok(())
    })
}

pub fn presses() -> [Press; 2] {
    let approve = Press::new("skill", |permit, ask, pressed| {
        ask.member.must_be(Role::Owner)?;
        let (name, text) = pressed.argument.split_once('\n').context("a button holds no skill")?;
        ensure!(Shelf::of(permit).text(name).is_ok_and(|now| now == text), Problem(say!("changed-meanwhile")));
        Shelf::approve(permit, name, text)?;
        Event::new("skill", format!("Approved the skill {name}"))
            .by(ask.member, ask.chat)
            .with("text", text)
            .log(permit)?;
        let receipt = Rich::marked(say!("card-approved", name = &ask.member.name))
            .line(say!("skill-active", name = &shown(name)));
        Post::live(receipt.clone(), Vec::new()).revise(permit, pressed.post).map(|()| receipt.headline())
    });
    let withdraw = Press::new("unskill", |permit, ask, pressed| {
        ask.member.must_be(Role::Owner)?;
        permit.execute("DELETE FROM approved_skills WHERE name = ?", [pressed.argument])?;
        listing(permit)?.0.revise(permit, pressed.post).map(|()| say!("card-done"))
    });
    [approve, withdraw]
}

/// A folder's name is anyone's to choose.
fn shown(name: &str) -> Text {
    Text::line(Kind::Outside, name)
}

/// The list, and the name and text of each skill that could be approved.
fn listing(db: &Reader) -> Result<(Post, Vec<(String, String)>)> {
    let shelf = Shelf::of(db);
    let (names, active) = (shelf.names(), shelf.active(db)?);
    let mut body = if names.is_empty() {
        Rich::marked(say!("skills-none")).line(say!("skills-how"))
    } else {
        Rich::marked(say!("skills-heading"))
    };
    let (mut buttons, mut waiting) = (Vec::new(), Vec::new());
    for name in names {
        body =
            body.line("• ").append(match shelf.text(&name).and_then(|text| Skill::parse(&name, &text).map(|_| text)) {
                Err(fault) => Rich::from(&shown(&name)).own(": ").append(fault),
                Ok(_) if active.iter().any(|skill| skill.name == name) => {
                    buttons.push(vec![Button::new(say!("button-skill-off", name = &shown(&name)), "unskill", &name)]);
                    say!("skill-active", name = &shown(&name))
                }
                Ok(text) => {
                    waiting.push((name.clone(), text));
                    say!("skill-inactive", name = &shown(&name))
                }
            });
    }
    buttons.truncate(60);
    Ok((Post::live(body, buttons), waiting))
}
