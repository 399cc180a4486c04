//! `/reminders`, and the Done, Snooze and Cancel buttons.

use anyhow::{Context, Result};
use butler_core::{Ask, Button, Change, Command, Permit, Post, Press, Pressed, Reader, Rich, conversation, say};
use jiff::Span;

use super::change::Alteration;
use super::reminder::{PENDING, Reminder};
use crate::board::{self, Board, PAGE, Page, View};
use crate::when::Moment;

static BOARD: Board = Board { name: "reminder-page", draw };

pub fn command() -> Command {
    Command::new("reminders", |permit, ask, _| BOARD.show(permit, ask.chat, "", 0))
}

pub fn presses() -> Vec<Press> {
    let done = Press::new("reminder-done", |permit, ask, pressed| {
        settle(permit, ask, pressed.post, pressed.argument.parse()?, say!("reminder-done-by", name = &ask.member.name))
    });
    vec![done, Press::new("snooze", snooze), Press::new("reminder-cancel", cancel), BOARD.paging()]
}

fn draw(db: &Reader, view: &View) -> Result<Page> {
    let ids = Reminder::seen_from(db, view.chat, PENDING)?;
    let body = if ids.is_empty() { say!("reminder-none") } else { Rich::default().heading(say!("reminder-heading")) };
    let mut page = Page { body, buttons: Vec::new(), total: ids.len().try_into()? };
    for (id, number) in ids.into_iter().zip(1_i64..).skip(view.skip.try_into()?).take(PAGE.try_into()?) {
        let reminder = Reminder::load(db, id)?;
        let label = say!("reminder-cancel-button", number = number, text = board::label(&reminder.text));
        page.buttons.push(Button::new(label, "reminder-cancel", id));
        let line = Reminder { text: board::line(&reminder.text), ..reminder }.show();
        page.body = page.body.line(format!("{number}. ")).append(line);
    }
    Ok(page)
}

fn snooze(permit: &Permit, ask: &Ask, pressed: &Pressed) -> Result<Rich> {
    let (id, span) = pressed.argument.split_once(' ').context("a snooze button names no length")?;
    let (id, time) = (id.parse()?, ask.now.checked_add(span.parse::<Span>()?)?);
    Reminder::load(permit, id)?.again(time.clone()).insert(permit)?;
    settle(permit, ask, pressed.post, id, say!("reminder-snoozed", until = Moment::At(time).show()))
}

/// Leaves `outcome` on the message in place of its buttons. Only the newest message stops the nagging.
fn settle(permit: &Permit, ask: &Ask, post: i64, id: i64, outcome: Rich) -> Result<Rich> {
    permit.execute("UPDATE reminders SET nag_at = NULL, late_at = NULL WHERE id = ? AND post = ?", (id, post))?;
    let body = Rich::from("⏰ ").text(&Reminder::load(permit, id)?.text).line(outcome.clone());
    conversation::note(permit, ask.chat, "A reminder was answered", &body)?;
    Post::live(body, Vec::new()).revise(permit, post).map(|()| outcome)
}

fn cancel(permit: &Permit, ask: &Ask, pressed: &Pressed) -> Result<Rich> {
    let id = pressed.argument.parse()?;
    let before = Reminder::load(permit, id)?;
    before.may_be_changed_by(ask.member)?;
    let said = say!("reminder-cancelled", text = board::label(&before.text));
    let outcome = butler_core::Problem::sift(Alteration::Cancel { id, before }.apply(permit))?;
    BOARD.redraw(permit, "")?;
    Ok(outcome.err().unwrap_or(said))
}
