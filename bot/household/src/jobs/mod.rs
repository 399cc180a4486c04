//! Standing jobs: a task and a question, frozen on a card, that the model takes up on a schedule.

mod run;

use anyhow::{Result, ensure};
use butler_core::conversation::{State, Turn};
use butler_core::gate::Errand;
use butler_core::{
    Applied, Ask, Button, Change, Command, Effect, Feature, Json, Param, Permit, Press, Pressed, Problem, Reader, Rich,
    Role, Text, Tool, say,
};
use serde::{Deserialize, Serialize};

pub use self::run::{next_due, rewind, run_due};
use crate::audience::reader;
use crate::board::{self, Board, PAGE, Page, View};
use crate::when::{self, Timing};

static BOARD: Board = Board { name: "job-page", draw };

const LONGEST_TEXT: usize = 1_000;
/// Each run is paid for, and nobody is watching.
const LEAST_MINUTES: i64 = 60;

#[derive(Clone, Serialize, Deserialize)]
struct Job {
    task: Text,
    question: Option<Text>,
    timing: Timing,
    owner: i64,
    chat: i64,
}

impl Change for Job {
    fn effect(&self) -> Effect {
        Effect::Grave
    }

    fn describe(&self) -> Rich {
        let question = self.question.as_ref().map(|question| say!("job-question", question = Rich::named(question)));
        let job = say!("job-add", task = Rich::named(&self.task)).line(self.timing.show());
        job.line(question.unwrap_or_default()).line(say!("job-limits"))
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        let row = (Json(self), self.owner, self.chat, self.timing.next.timestamp().as_second());
        permit.insert("INSERT INTO jobs (job, owner, chat, due) VALUES (?, ?, ?, ?)", row)?;
        BOARD.redraw(permit, "").map(|()| Applied::Final)
    }

    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        self.task == earlier.task
    }
}

pub fn feature() -> Feature {
    let params = [
        Param::text("task", "").required(),
        Param::text("when", "").required(),
        Param::text("question", "to research first; public"),
    ];
    Feature {
        name: "jobs",
        migrations: &[include_str!("schema.sql"), board::SCHEMA],
        tools: vec![Tool::changing("job_add", "Do a task yourself on a schedule.", params, add)],
        commands: vec![Command::new("jobs", |permit, ask, _| BOARD.show(permit, ask.chat, "", 0))],
        presses: vec![Press::new("job-stop", stop), BOARD.paging()],
    }
}

#[derive(Deserialize)]
struct Add {
    task: String,
    when: String,
    question: Option<String>,
}

fn add(ask: &Ask, Add { task, when, question }: Add) -> Result<Vec<Job>> {
    ensure!(!ask.unattended, Problem::new("A job cannot create jobs."));
    let allowed = question.is_none() || ask.member.may_research;
    ensure!(allowed, Problem::new("An owner has turned research off for this member."));
    let task = ask.line("task", &task, LONGEST_TEXT)?;
    let question = question.map(|question| ask.line("question", &question, LONGEST_TEXT)).transpose()?;
    let (owner, chat) = (ask.member.id, ask.chat.id);
    let job = |timing| Job { task: task.clone(), question: question.clone(), timing, owner, chat };
    Ok(when::timings(&when, &ask.now, LEAST_MINUTES)?.into_iter().map(job).collect())
}

/// A chat shows the jobs that report to it, and its member's own.
fn draw(db: &Reader, view: &View) -> Result<Page> {
    let sql = "SELECT jobs.id, job FROM jobs JOIN chats ON chats.id = chat
               WHERE due IS NOT NULL AND (address = ? OR owner = ?) ORDER BY jobs.id";
    let viewer = (view.chat.address, reader(db, view.chat)?.map(|member| member.id));
    let jobs: Vec<(i64, Json<Job>)> = db.rows(sql, viewer, |row| row.try_into())?;
    let body = if jobs.is_empty() { say!("job-none") } else { Rich::default().heading(say!("job-heading")) };
    let mut page = Page { body, buttons: Vec::new(), total: jobs.len().try_into()? };
    for ((id, Json(job)), number) in jobs.into_iter().zip(1_i64..).skip(view.skip.try_into()?).take(PAGE.try_into()?) {
        page.body =
            page.body.line(format!("{number}. ")).name(&board::line(&job.task)).own(" · ").append(job.timing.show());
        page.buttons.push(Button::new(
            say!("job-stop", number = number, task = board::label(&job.task)),
            "job-stop",
            id,
        ));
    }
    Ok(page)
}

fn stop(permit: &Permit, ask: &Ask, pressed: &Pressed) -> Result<Rich> {
    let id: i64 = pressed.argument.parse()?;
    let found =
        permit.row("SELECT owner, turn FROM jobs WHERE id = ?", [id], |row| <(i64, Option<i64>)>::try_from(row))?;
    if let Some((owner, turn)) = found {
        ask.member.must_be(if owner == ask.member.id { Role::Child } else { Role::Adult })?;
        turn.map_or(Ok(()), |turn| end_run(permit, turn, State::Stopped))?;
        permit.execute("DELETE FROM jobs WHERE id = ?", [id])?;
    }
    BOARD.redraw(permit, "").map(|()| say!("stopped"))
}

fn end_run(permit: &Permit, turn: i64, state: State) -> Result<()> {
    let mut turn = Turn::load(permit, turn)?;
    while let Some(errand) = Errand::next(permit, turn.id)? {
        errand.finish(permit, &mut turn, say!("stopped"), say!("stopped").plain())?;
    }
    if turn.state == State::Open { turn.set_state(permit, state) } else { Ok(()) }
}
