//! `/today` and `/week`, drawn by code.

use anyhow::Result;
use butler_core::{Ask, Button, Command, Permit, Post, Press, Rich, say};
use jiff::ToSpan;
use jiff::civil::Date;

use super::{Agenda, Viewer, agenda_for, picture};
use crate::listing::at_most;
use crate::when::{self, Period, show_day};

const MOST_IN_A_DAY: usize = 40;
const PICTURE: [&str; 5] = ["picture", "image", "pic", "bild", "imagen"];

pub(super) fn commands() -> Vec<Command> {
    let today = Command::new("today", |permit, ask, _| {
        let day = ask.now.date();
        let agenda = read(ask, day, 1)?;
        let body = listing(&agenda, day)
            .paragraph(Rich::lines(agenda.clash_lines().into_iter().chain(agenda.warnings.clone())));
        Post::plain(body).send(permit, ask.chat).map(drop)
    });
    let week = Command::new("week", |permit, ask, words| {
        let words = words.to_lowercase();
        let (drawn, rest): (Vec<_>, Vec<_>) = words.split_whitespace().partition(|word| PICTURE.contains(word));
        let from = match rest.join(" ").as_str() {
            "" => ask.now.date(),
            "next" => when::period("next week", &ask.now)?.from,
            words => when::period(words, &ask.now).map_err(|_| butler_core::Problem(say!("week-how")))?.from,
        };
        if drawn.is_empty() {
            week(ask, from)?.send(permit, ask.chat).map(drop)
        } else {
            send_picture(permit, ask, from)
        }
    });
    vec![today, week]
}

pub(super) fn presses() -> Vec<Press> {
    let turn = Press::new("week", |permit, ask, pressed| {
        week(ask, pressed.argument.parse()?)?.revise(permit, pressed.post).map(|()| Rich::default())
    });
    let draw = Press::new("weekpic", |permit, ask, pressed| {
        send_picture(permit, ask, pressed.argument.parse()?).map(|()| Rich::default())
    });
    vec![turn, draw]
}

fn read(ask: &Ask, from: Date, days: i32) -> Result<Agenda> {
    agenda_for(ask.db, Period { from, until: from.saturating_add(days.days()) }, ask.now.time_zone(), Viewer::of(ask))
}

fn listing(agenda: &Agenda, day: Date) -> Rich {
    let events: Vec<_> = agenda.events.iter().filter(|event| event.is_on(day)).collect();
    let lines = at_most(MOST_IN_A_DAY, events.iter().map(|event| event.line(day)));
    Rich::default().heading(show_day(day)).line(if events.is_empty() { say!("day-empty") } else { lines })
}

fn week(ask: &Ask, from: Date) -> Result<Post> {
    let agenda = read(ask, from, 7)?;
    let days = from.series(1.day()).take(7).map(|day| listing(&agenda, day));
    let body = Rich::joined("\n\n", days)
        .paragraph(Rich::lines(agenda.clash_lines().into_iter().chain(agenda.warnings.clone())));
    let buttons = vec![
        Button::new("‹", "week", from.saturating_sub(7.days())),
        Button::new(say!("button-picture"), "weekpic", from),
        Button::new("›", "week", from.saturating_add(7.days())),
    ];
    Ok(Post::live(body, vec![buttons]))
}

/// Whatever the picture cannot show in full goes with it as text.
fn send_picture(permit: &Permit, ask: &Ask, from: Date) -> Result<()> {
    let agenda = read(ask, from, 7)?;
    let (png, undrawn) = picture::week(&agenda.events, from, ask.now.date(), ask.chat.language(ask.db)?)?;
    let undrawn = at_most(7 * MOST_IN_A_DAY, undrawn.iter().map(|event| event.show().append(event.tags())));
    let caption = show_day(from).own(" – ").append(show_day(from.saturating_add(6.days()))).at_least(agenda.kind());
    let caption = caption.paragraph(undrawn).paragraph(Rich::lines(agenda.warnings.clone()));
    Post::file(caption, "week.png", png).send(permit, ask.chat).map(drop)
}
