//! `/me`: a member's own name, language and time zone.

use anyhow::{Context, bail};
use butler_core::{Ask, Button, Command, Language, Member, Post, Press, Problem, Rich, say};
use jiff::tz;

/// Each in its own language, so that anyone can find theirs.
const LANGUAGES: [(Language, &str); 3] =
    [(Language::English, "English"), (Language::German, "Deutsch"), (Language::Spanish, "Español")];

pub fn command() -> Command {
    Command::new("me", |permit, ask, words| {
        let mut member = ask.member.clone();
        let (what, value) = words.split_once(' ').map_or((words, ""), |(what, value)| (what, value.trim()));
        match (what.to_lowercase().as_str(), value) {
            ("", _) => {}
            ("name", name) if !name.is_empty() => member.rename(ask.line("name", name, 40)?.as_str()),
            ("language", code) if let Some(language) = Language::of(&code.to_lowercase()) => {
                member.language = Some(language)
            }
            ("zone", "home") => member.zone = None,
            ("zone", name) => {
                let zone = tz::db().get(name).ok().filter(|zone| !zone.is_unknown());
                member.zone = Some(zone.with_context(|| Problem(say!("me-no-such-zone")))?);
            }
            _ => bail!(Problem(say!("me-how"))),
        }
        member.save(permit)?;
        profile(ask, &member).send(permit, ask.chat).map(drop)
    })
}

pub fn press() -> Press {
    Press::new("language", |permit, ask, pressed| {
        let member = Member { language: Language::of(pressed.argument), ..ask.member.clone() };
        member.save(permit)?;
        profile(ask, &member).revise(permit, pressed.post)?;
        Ok(Rich::default())
    })
}

fn profile(ask: &Ask, member: &Member) -> Post {
    let zone = match member.zone.as_ref().and_then(|zone| zone.iana_name()) {
        Some(name) => say!("me-zone", zone = Rich::from(name)),
        None => say!("me-zone-home"),
    };
    let body =
        Rich::marked(&member.name).own(", ").append(super::show_role(member.role)).line(zone).paragraph(say!("me-how"));
    let tick = |language| if member.language.unwrap_or_default() == language { "☑ " } else { "" };
    let buttons =
        LANGUAGES.map(|(language, name)| Button::new(format!("{}{name}", tick(language)), "language", language.code()));
    Post::live(body, if ask.chat.is_group() { Vec::new() } else { vec![buttons.into()] })
}
