//! `/refused`: a member marks an answer as a refusal that the program took for an answer.

use anyhow::{Context, Result, ensure};
use butler_core::audit::{self, Logged};
use butler_core::conversation::{Entry, Heard, State, Turn};
use butler_core::{Ask, Command, Permit, Problem, Rich, Role, say};
use jiff::SignedDuration;

const REACH: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Its words are the id of the message that it replies to, if any.
pub(super) fn command() -> Command {
    Command::new("refused", |permit, ask, words| {
        let nothing = || Problem(say!("refused-nothing"));
        let ending = ending(ask, words.parse().ok())?.with_context(nothing)?;
        let mut turn = Turn::load(permit, ending.turn().with_context(nothing)?)?;
        ensure!(turn.state != State::Refused, Problem(say!("refused-already")));
        let model = ending.model.filter(|_| turn.state == State::Done).with_context(nothing)?;
        if turn.member != Some(ask.member.id) {
            ask.member.must_be(Role::Adult)?;
        }
        withdraw_answer(permit, &mut turn)?;
        super::record(permit, &turn, &model, ending.post, Some(ask.member))?;
        let said = Rich::marked(say!("refused-marked")).line(say!("refused-left-out"));
        super::with_retry(&turn, said).send(permit, ask.chat).map(drop)
    })
}

/// The `turn` event of the answer that is meant: the one replied to, the one to the member's message
/// that was replied to, or else the chat's newest.
fn ending(ask: &Ask, replied: Option<i64>) -> Result<Option<Logged>> {
    let (db, chat) = (ask.db, ask.chat);
    let (turn, post): (_, Option<i64>) = match replied {
        Some(message) => {
            let sql = "SELECT post FROM post_messages WHERE chat = ? AND message = ?";
            let post = db.value(sql, (chat.id, message))?;
            let refused = db.value("SELECT turn FROM refusals WHERE post = ?", [post])?;
            (refused.or(Heard::find(db, chat, message)?.map(|heard| heard.turn)), post)
        }
        None => (Turn::latest(db, chat)?.map(|turn| turn.id), None),
    };
    let is_meant = |event: &Logged| match turn {
        Some(_) => event.turn() == turn,
        None => post.is_some() && event.post == post,
    };
    let mut events = audit::since(db, db.now() - REACH);
    events.find(|event| event.as_ref().map_or(true, |event| event.event == "turn" && is_meant(event))).transpose()
}

/// Leaves the turn as it would be had the refusal been noticed, so that Retry asks afresh.
fn withdraw_answer(permit: &Permit, turn: &mut Turn) -> Result<()> {
    if matches!(turn.entries.last(), Some((_, Entry::Step(step))) if step.calls.is_empty()) {
        let entry = permit.value::<i64>("SELECT max(id) FROM entries WHERE turn = ?", [turn.id])?;
        permit.execute("DELETE FROM entry_words WHERE rowid = ?", [entry])?;
        permit.execute("DELETE FROM entries WHERE id = ?", [entry])?;
    }
    // A summary that reaches this far may repeat the refusal.
    permit.execute("UPDATE summaries SET text = '' WHERE chat = ? AND upto >= ?", (turn.chat.id, turn.number))?;
    turn.set_state(permit, State::Refused)
}
