//! `/brief`: when the briefs come, set with buttons or a typed time.

use anyhow::{Context, Result};
use butler_core::{Ask, Button, Chat, Command, Member, Permit, Post, Press, Problem, Reader, Rich, Role, say};
use jiff::civil::{Time, time};

use super::Edition;
use crate::when::{show_time, time_of_day};

const MORNINGS: [Time; 4] = [time(6, 30, 0, 0), time(7, 0, 0, 0), time(7, 30, 0, 0), time(8, 0, 0, 0)];

/// Offers the brief to a member who has just paired, unless they have been offered it before.
pub fn offer(permit: &Permit, member: &Member, chat: Chat) -> Result<()> {
    if permit.execute("INSERT OR IGNORE INTO brief_offers VALUES (?)", [member.id])? > 0 {
        let buttons = vec![mornings(), vec![Button::new(say!("brief-no-thanks"), "brief", "off")]];
        Post::live(say!("brief-offer"), buttons).send(permit, chat)?;
    }
    Ok(())
}

pub fn command() -> Command {
    Command::new("brief", |permit, ask, words| {
        obey(permit, ask, if words.is_empty() { "now" } else { words })?;
        if words == "now" { Ok(()) } else { panel(permit, ask.chat)?.send(permit, ask.chat).map(drop) }
    })
}

/// Each button holds the words that could have been typed.
pub fn press() -> Press {
    Press::new("brief", |permit, ask, pressed| {
        obey(permit, ask, pressed.argument)?;
        panel(permit, ask.chat)?.revise(permit, pressed.post).map(|()| Rich::default())
    })
}

fn obey(permit: &Permit, ask: &Ask, words: &str) -> Result<()> {
    let words = words.to_lowercase();
    let (edition, rest, usual) = match words.split_once(' ').unwrap_or((&words, "")) {
        ("now", "") => return Edition::Now.subscribe(permit, ask.chat, Time::MIN, &ask.now),
        ("evening", rest) => (Edition::Evening, rest, "20:00"),
        ("week" | "weekly", rest) => (Edition::Week, rest, "18:00"),
        ("morning", rest) => (Edition::Morning, rest, "07:00"),
        _ => (Edition::Morning, words.as_str(), "07:00"),
    };
    ask.member.must_be(if ask.chat.is_group() { Role::Adult } else { Role::Child })?;
    if rest == "off" {
        return edition.end(permit, ask.chat);
    }
    let time = time_of_day(if matches!(rest, "" | "on") { usual } else { rest }, edition != Edition::Morning);
    edition.subscribe(permit, ask.chat, time.with_context(|| Problem(say!("brief-how")))?, &ask.now)
}

fn mornings() -> Vec<Button> {
    MORNINGS.iter().map(|time| Button::new(show_time(*time), "brief", time.strftime("%H:%M"))).collect()
}

fn panel(db: &Reader, chat: Chat) -> Result<Post> {
    let (mut body, mut buttons) = (Rich::default(), vec![mornings()]);
    for (edition, word, name) in [
        (Edition::Morning, "morning", say!("brief-morning")),
        (Edition::Evening, "evening", say!("brief-evening")),
        (Edition::Week, "week", say!("brief-week")),
    ] {
        let (state, label, order) = match edition.time(db, chat)? {
            Some(time) => (show_time(time), say!("brief-turn-off", name = name.clone()), "off"),
            None => (say!("brief-off"), say!("brief-turn-on", name = name.clone()), "on"),
        };
        body = body.line(name.own(": ").heading(state));
        buttons.push(vec![Button::new(label, "brief", format!("{word} {order}"))]);
    }
    Ok(Post::live(body.paragraph(say!("brief-how")), buttons))
}
