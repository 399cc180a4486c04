//! `/tasks`: a live message in which a tap ticks a task off, and another takes that back.

use anyhow::{Context, Result, ensure};
use butler_core::{Ask, Button, Command, Permit, Press, Pressed, Problem, Reader, Rich, Style, say};

use super::Task;
use super::deed::Deed;
use crate::board::{self, Board, Page, View};
use crate::record::Record;

pub static BOARD: Board = Board { name: "task-page", draw };

const DEEDS_SHOWN: i64 = 3;

pub fn command() -> Command {
    Command::new("tasks", |permit, ask, _| BOARD.show(permit, ask.chat, "", 0))
}

pub fn presses() -> Vec<Press> {
    vec![Press::new("task-done", done), Press::new("task-undo", undo), BOARD.paging()]
}

fn draw(db: &Reader, view: &View) -> Result<Page> {
    let total = db.value("SELECT count(*) FROM tasks WHERE done = 0", ())?.unwrap_or(0);
    let mut body =
        if total == 0 { say!("task-none") } else { Rich::default().heading(say!("task-heading", open = total)) };
    let mut buttons = Vec::new();
    for (id, task) in Task::page(db, view.skip, board::PAGE)? {
        body = body.line(Rich::from("☐ ").append(Task { title: board::line(&task.title), ..task.clone() }.show()));
        // The button names the round, so that two people's taps on one chore do not skip a turn.
        let round = format!("{id}:{}", task.rounds);
        buttons.push(Button::new(Rich::from("☐ ").append(board::label(&task.title)), "task-done", round));
    }
    let mut lately = Rich::default();
    for deed in Deed::latest(db, DEEDS_SHOWN)? {
        let title = Rich::default().styled(Style::Struck, &board::line(&deed.task.title));
        lately = lately.line(Rich::from("✅ ").append(deed.show(title)));
        if is_last_round(db, &deed)? {
            buttons.push(Button::new(Rich::from("✅ ").append(board::label(&deed.task.title)), "task-undo", deed.id));
        }
    }
    Ok(Page { body: body.paragraph(lately), buttons, total })
}

fn is_last_round(db: &Reader, deed: &Deed) -> Result<bool> {
    Ok(Task::load(db, deed.task_id)?.is_some_and(|task| task.times_done() == deed.task.times_done() + 1))
}

fn done(permit: &Permit, ask: &Ask, pressed: &Pressed) -> Result<Rich> {
    let (id, round) = pressed.argument.split_once(':').context("a task's button names no round")?;
    let (id, round): (i64, u32) = (id.parse()?, round.parse()?);
    let task = Task::load(permit, id)?.with_context(|| Problem(say!("removed-meanwhile")))?;
    ensure!(task.times_done() == round, Problem(say!("changed-meanwhile")));
    task.completed(&ask.now).save(permit, Some(id))?;
    Ok(say!("list-ticked", item = board::label(&task.title)))
}

fn undo(permit: &Permit, _: &Ask, pressed: &Pressed) -> Result<Rich> {
    let deed = Deed::latest(permit, DEEDS_SHOWN)?.into_iter().find(|deed| pressed.argument.parse() == Ok(deed.id));
    let Deed { task_id, task: before, .. } = deed.with_context(|| Problem(say!("changed-meanwhile")))?;
    let now = Task::load(permit, task_id)?.with_context(|| Problem(say!("removed-meanwhile")))?;
    let said = say!("list-unticked", item = board::label(&now.title));
    Task { title: now.title, ..before }.save(permit, Some(task_id)).map(|_| said)
}
