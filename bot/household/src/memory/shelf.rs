//! `/memory`: shows what is remembered, with who said it and when, and forgets with a tap.

use anyhow::{Context, Result};
use butler_core::audit::Event;
use butler_core::{Ask, Button, Command, Kind, Member, Post, Press, Rich, Role, Text, say, shorten};

use super::fact::Fact;
use super::recall;
use crate::record::Record;
use crate::when::show_day;

const ON_A_PAGE: i64 = 8;

pub fn command() -> Command {
    Command::new("memory", |permit, ask, words| page(ask, 0, words)?.send(permit, ask.chat).map(drop))
}

/// The argument is where the page starts, the fact to forget or 0, and the words searched for.
pub fn press() -> Press {
    Press::new("memory", |permit, ask, pressed| {
        let [skip, id, words] =
            pressed.argument.splitn(3, ' ').collect::<Vec<_>>().try_into().ok().context("a button is malformed")?;
        let mut said = Rich::default();
        if let Some(fact) = Fact::load(permit, id.parse()?)? {
            ask.member.must_be(if fact.author == ask.member.id { Role::Child } else { Role::Adult })?;
            Fact::delete(permit, id.parse()?)?;
            Event::new("forgot", fact.text.as_str()).by(ask.member, ask.chat).log(permit)?;
            said = say!("memory-forgotten");
        }
        page(ask, skip.parse()?, words)?.revise(permit, pressed.post).map(|()| said)
    })
}

fn page(ask: &Ask, skip: i64, words: &str) -> Result<Post> {
    let mut facts = match words {
        "" => recall::newest(ask.db, ask.member, ask.chat, skip, ON_A_PAGE + 1)?,
        _ => recall::matching(ask.db, ask.member, ask.chat, words)?.into_iter().skip(skip as usize).collect(),
    };
    let button = |label: Rich, skip: i64, id: i64| Button::new(label, "memory", format!("{skip} {id} {words}"));
    let earlier = (skip > 0).then(|| button("◀".into(), skip - ON_A_PAGE, 0));
    let later = (facts.len() as i64 > ON_A_PAGE).then(|| button("▶".into(), skip + ON_A_PAGE, 0));
    facts.truncate(ON_A_PAGE as usize);
    let mut body = Rich::marked(if facts.is_empty() { say!("memory-none") } else { say!("memory-heading") });
    let mut forget = Vec::new();
    for ((id, fact), number) in facts.iter().zip(skip + 1..) {
        let author = Member::find(ask.db, fact.author)?
            .map_or_else(|| say!("memory-someone"), |author| Rich::from(&author.name));
        let scope = if fact.private { "private" } else { "household" };
        let origin = if fact.text.kind() == Kind::Outside { say!("memory-from-outside") } else { Rich::default() };
        let about = Rich::joined(", ", [say!(&format!("memory-scope-{scope}")), author, show_day(fact.day), origin]);
        body = body
            .paragraph(format!("{number}. "))
            .name(&Text::line(Kind::Household, &shorten(fact.text.as_str(), 350)))
            .line(about);
        forget.push(button(say!("button-forget", number = number), skip, *id));
    }
    let turning: Vec<_> = earlier.into_iter().chain(later).collect();
    Ok(Post::live(body, forget.chunks(2).map(<[_]>::to_vec).chain((!turning.is_empty()).then_some(turning)).collect()))
}
