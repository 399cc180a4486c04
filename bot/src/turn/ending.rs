//! The ways a turn ends, and what the member is told in each.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::conversation::{Entry, State, Step, Turn};
use butler_core::gate::Errand;
use butler_core::{Kind, Post, Rich, Style, Text, Tx, say, shorten};

use crate::refusals;

/// `model` is `None` when the program has dealt with the message by itself.
pub fn reply(tx: &Tx, turn: &mut Turn, model: Option<&str>, text: &Text, cut: bool) -> Result<()> {
    // Words beside a call are mostly "let me look", but they are the answer when little follows them.
    let weighty = turn.steps().filter(|(_, step)| {
        !step.text.is_empty() && (text.is_empty() || step.text.len() > text.as_str().len().max(80))
    });
    let mut body = Rich::joined(
        "\n\n",
        weighty.map(|(kind, step)| Rich::default().styled(Style::Markdown, &Text::stored(kind, step.text.clone()))),
    );
    if !text.is_empty() {
        turn.add(tx, Entry::Step(Step { text: text.as_str().to_owned(), ..Step::default() }))?;
        body = body.paragraph(Rich::default().styled(Style::Markdown, text)).paragraph(if cut {
            say!("reply-cut")
        } else {
            Rich::default()
        });
    }
    let body = with_footers(body, turn);
    let post = (!body.is_empty()).then(|| Post::plain(body).send(tx, turn.chat)).transpose()?;
    close(tx, turn, State::Done, "Answered")?.with("model", model).with("post", post).log(tx)
}

/// `model` is the one whose answers were of no use, if any came.
pub fn fail(tx: &Tx, turn: &mut Turn, model: Option<&str>, reason: Rich) -> Result<()> {
    drop_errands(tx, turn, &say!("research-failed"))?;
    close(tx, turn, State::Failed, reason.plain().as_str())?.with("model", model).log(tx)?;
    tell(tx, turn, &refusals::with_retry(turn, reason)).map(drop)
}

/// A refusal is one line, and ends here: the turn is left out of all later context.
pub fn refuse(tx: &Tx, turn: &mut Turn, model: &str, text: &Text) -> Result<()> {
    let line = Text::line(text.kind(), &shorten(text.as_str(), 400));
    let body = if line.is_empty() { say!("model-declined") } else { Rich::default().text(&line) };
    let post = tell(tx, turn, &refusals::with_retry(turn, body))?;
    refusals::record(tx, turn, model, post, None)?;
    close(tx, turn, State::Refused, "The model refused")?.with("model", model).log(tx)
}

pub fn give_up(tx: &Tx, turn: &mut Turn, model: &str) -> Result<()> {
    tell(tx, turn, &Post::plain(with_footers(say!("too-many-steps"), turn)))?;
    close(tx, turn, State::Failed, "Reached the step limit")?.with("model", model).log(tx)
}

pub fn stop(tx: &Tx, turn: &mut Turn) -> Result<()> {
    drop_errands(tx, turn, &say!("stopped"))?;
    close(tx, turn, State::Stopped, "Stopped")?.log(tx)
}

fn with_footers(body: Rich, turn: &Turn) -> Rich {
    turn.entries.iter().fold(body, |body, (_, entry)| match entry {
        Entry::Footer(footer) => body.paragraph(footer.clone()),
        _ => body,
    })
}

fn drop_errands(tx: &Tx, turn: &mut Turn, heading: &Rich) -> Result<()> {
    while let Some(errand) = Errand::next(tx, turn.id)? {
        errand.finish(tx, turn, heading.clone(), heading.plain())?;
    }
    Ok(())
}

/// A job that keeps failing tells its owner once, so its runs say nothing of it themselves, unless
/// a member has asked for another try.
fn tell(tx: &Tx, turn: &Turn, bad_news: &Post) -> Result<Option<i64>> {
    let is_awaited = !turn.unattended || refusals::refuser(tx, turn)?.is_some();
    is_awaited.then(|| bad_news.send(tx, turn.chat)).transpose()
}

fn close(tx: &Tx, turn: &mut Turn, state: State, summary: &str) -> Result<Event> {
    turn.set_state(tx, state)?;
    let event = Event::new("turn", summary).during(turn.id).with("member", turn.member).with("state", state.name());
    let event = event.with("chat", turn.chat.address).with("trigger", refusals::trigger(turn));
    Ok(event.with("steps", turn.steps().count()).with("exposed", turn.kind() == Kind::Outside))
}
