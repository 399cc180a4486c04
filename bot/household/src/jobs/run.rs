//! Begins each job's run at its time, and tells its owner once when runs fail.

use anyhow::Result;
use butler_core::conversation::{Entry, State, Turn};
use butler_core::{Button, Chat, Json, Language, Member, Permit, Post, Reader, Rich, Style, Text, gate, say};
use jiff::Timestamp;

use super::{Job, end_run};
use crate::audience::reach;
use crate::when::Moment;

/// When [`run_due`] next has something to do.
pub fn next_due(db: &Reader) -> Result<Option<Timestamp>> {
    if !ended(db)?.is_empty() {
        return Ok(Some(db.now()));
    }
    Ok(db.value("SELECT min(due) FROM jobs WHERE turn IS NULL", ())?.map(Timestamp::from_second).transpose()?)
}

/// `research` has a run begin by looking up its frozen question.
pub fn run_due(permit: &Permit, research: impl Fn(&Turn, Text) -> Result<()>) -> Result<()> {
    for (id, turn, failed) in ended(permit)? {
        end_run(permit, turn, State::Failed)?;
        record(permit, id, failed)?;
    }
    let sql = "SELECT id, job FROM jobs WHERE due <= ? AND turn IS NULL";
    for (id, Json(mut job)) in permit.rows(sql, [permit.now().as_second()], |row| <(i64, Json<Job>)>::try_from(row))? {
        let (owner, chat) = (Member::find(permit, job.owner)?, reach(permit, Chat::load(permit, job.chat)?)?);
        let Some((owner, chat)) = owner.zip(chat) else {
            permit.execute("DELETE FROM jobs WHERE id = ?", [id])?;
            continue;
        };
        let next = job.timing.after(permit.now());
        let due = next.as_ref().map(|next| next.timestamp().as_second());
        job.timing.next = next.unwrap_or(job.timing.next);
        permit.execute("UPDATE jobs SET job = ?, due = ? WHERE id = ?", (Json(&job), due, id))?;
        if job.question.is_some() && !owner.may_research {
            record(permit, id, true)?;
            continue;
        }
        let now = Moment::At(permit.now().to_zoned_datetime(job.timing.next.time_zone().clone())).show().plain();
        let note = format!("It is {}, and a standing job for {} is due.", now.as_str(), owner.name.as_str());
        let turn = gate::begin_job(permit, chat, owner.id, note, job.task)?;
        job.question.map_or(Ok(()), |question| research(&turn, question))?;
        permit.execute("UPDATE jobs SET turn = ? WHERE id = ?", (turn.id, id))?;
    }
    permit.execute("DELETE FROM jobs WHERE due IS NULL AND turn IS NULL", ()).map(drop)
}

/// Brings back what a clock that was ahead has put off, but to no sooner than `soonest`.
pub fn rewind(permit: &Permit, soonest: Timestamp) -> Result<()> {
    let sql = "SELECT id, job FROM jobs WHERE due > ?";
    for (id, Json(mut job)) in permit.rows(sql, [soonest.as_second()], |row| <(i64, Json<Job>)>::try_from(row))? {
        if job.timing.rewind(soonest) {
            let due = job.timing.next.timestamp().as_second();
            permit.execute("UPDATE jobs SET job = ?, due = ? WHERE id = ?", (Json(&job), due, id))?;
        }
    }
    Ok(())
}

/// Each job whose run has an outcome, with the run and whether it failed.
fn ended(db: &Reader) -> Result<Vec<(i64, i64, bool)>> {
    let mut ended = Vec::new();
    for (id, Json(job), turn) in db.rows("SELECT id, job, turn FROM jobs WHERE turn IS NOT NULL", (), |row| {
        <(i64, Json<Job>, i64)>::try_from(row)
    })? {
        let turn = Turn::load(db, turn)?;
        let failed =
            matches!(turn.state, State::Failed | State::Refused) || job.question.is_some() && read_nothing(&turn);
        ended.extend((failed || turn.state != State::Open).then_some((id, turn.id, failed)));
    }
    Ok(ended)
}

/// A look-up leaves a footer, which links to each page that it read.
fn read_nothing(turn: &Turn) -> bool {
    let has_links =
        |footer: &Rich| footer.spans(Language::English).iter().any(|span| matches!(span.style, Style::Link(_)));
    let first =
        turn.entries.iter().find_map(|(_, entry)| if let Entry::Footer(footer) = entry { Some(footer) } else { None });
    first.is_some_and(|footer| !has_links(footer))
}

fn record(permit: &Permit, id: i64, failed: bool) -> Result<()> {
    let sql = "SELECT job, failing FROM jobs WHERE id = ?";
    let (Json(job), told): (Json<Job>, bool) = permit.one(sql, [id], |row| row.try_into())?;
    permit.execute("UPDATE jobs SET turn = NULL, failing = ? WHERE id = ?", (failed, id))?;
    if let Some(chat) = reach(permit, Chat::load(permit, job.chat)?)?.filter(|_| failed && !told) {
        let stop = Button::new(say!("button-stop"), "job-stop", id);
        Post::live(say!("job-failed", task = Rich::named(&job.task)), vec![vec![stop]]).send(permit, chat)?;
    }
    Ok(())
}
