//! The ways a turn ends, and what the member is told in each.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::conversation::{Entry, State, Step, Turn};
use butler_core::gate::Errand;
use butler_core::{Button, Kind, Post, Rich, Style, Text, Tx, say, shorten};

pub fn reply(tx: &Tx, turn: &mut Turn, text: &Text, cut: bool) -> Result<()> {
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
    for (_, entry) in &turn.entries {
        if let Entry::Footer(footer) = entry {
            body = body.paragraph(footer.clone());
        }
    }
    if !body.is_empty() {
        Post::plain(body).send(tx, turn.chat)?;
    }
    close(tx, turn, State::Done, "Answered")
}

pub fn fail(tx: &Tx, turn: &mut Turn, reason: Rich) -> Result<()> {
    drop_errands(tx, turn, &say!("research-failed"))?;
    close(tx, turn, State::Failed, reason.plain().as_str())?;
    offer_retry(tx, turn, reason)
}

/// A refusal is one line, and ends here: the turn is left out of all later context.
pub fn refuse(tx: &Tx, turn: &mut Turn, model: &str, text: &Text) -> Result<()> {
    let line = Text::line(text.kind(), &shorten(text.as_str(), 400));
    let body = if line.is_empty() { say!("model-declined") } else { Rich::default().text(&line) };
    Event::new("refusal", body.plain().as_str())
        .during(turn.id)
        .with("model", model)
        .with("chat", turn.chat.address)
        .log(tx)?;
    offer_retry(tx, turn, body)?;
    close(tx, turn, State::Refused, "The model refused")
}

pub fn give_up(tx: &Tx, turn: &mut Turn) -> Result<()> {
    tell(tx, turn, &Post::plain(say!("too-many-steps")))?;
    close(tx, turn, State::Failed, "Reached the step limit")
}

pub fn stop(tx: &Tx, turn: &mut Turn) -> Result<()> {
    drop_errands(tx, turn, &say!("stopped"))?;
    close(tx, turn, State::Stopped, "Stopped")
}

fn drop_errands(tx: &Tx, turn: &mut Turn, heading: &Rich) -> Result<()> {
    while let Some(errand) = Errand::next(tx, turn.id)? {
        errand.finish(tx, turn, heading.clone(), heading.plain())?;
    }
    Ok(())
}

fn offer_retry(tx: &Tx, turn: &Turn, body: Rich) -> Result<()> {
    tell(tx, turn, &Post::live(body, vec![vec![Button::new(say!("button-retry"), "retry", turn.id)]]))
}

/// A job that keeps failing tells its owner once, so its runs say nothing of it themselves.
fn tell(tx: &Tx, turn: &Turn, bad_news: &Post) -> Result<()> {
    if turn.unattended { Ok(()) } else { bad_news.send(tx, turn.chat).map(drop) }
}

fn close(tx: &Tx, turn: &mut Turn, state: State, summary: &str) -> Result<()> {
    turn.set_state(tx, state)?;
    let event = Event::new("turn", summary).during(turn.id).with("member", turn.member).with("state", state.name());
    event.with("steps", turn.steps().count()).with("exposed", turn.kind() == Kind::Outside).log(tx)
}
