//! `/stop`, `/new`, and the Stop and Retry buttons. No model takes part, so none can refuse them.

use anyhow::Result;
use butler_core::conversation::{State, Summary, Turn};
use butler_core::{Chat, Command, Feature, Kind, Post, Press, Rich, Text, Tx, say};

use super::ending;

pub fn controls() -> Feature {
    let stop = Command::new("stop", |permit, ask, _| {
        let said = if stop_all(permit, ask.chat)? { say!("stopped") } else { say!("nothing-running") };
        Post::plain(Rich::marked(said)).send(permit, ask.chat).map(drop)
    });
    let new = Command::new("new", |permit, ask, _| {
        // An empty summary of everything so far is what leaves it out of the prompt.
        let upto = Turn::begin(permit, ask.chat, None, permit.now(), State::Done)?.number;
        Summary { upto, text: Text::new(Kind::Household, "") }.save(permit, ask.chat)?;
        let said = Rich::marked(say!("fresh")).line(say!("fresh-kept"));
        Post::plain(said).send(permit, ask.chat).map(drop)
    });
    let stop_button = Press::new("stop", |permit, _, pressed| {
        ending::stop(permit, &mut Turn::load(permit, pressed.argument.parse()?)?)?;
        Ok(say!("stopped"))
    });
    let retry = Press::new("retry", |permit, ask, pressed| {
        Turn::load(permit, pressed.argument.parse()?)?.set_state(permit, State::Open)?;
        if let Some(post) = Post::load(permit, ask.chat, pressed.post)? {
            Post::live(post.body, Vec::new()).revise(permit, pressed.post)?;
        }
        Ok(say!("trying-again"))
    });
    Feature { commands: vec![new, stop], presses: vec![stop_button, retry], ..Feature::default() }
}

/// Stops the chat's running turn and those behind it, and says whether there were any.
pub fn stop_all(tx: &Tx, chat: Chat) -> Result<bool> {
    let mut any = false;
    while let Some(mut turn) = Turn::next(tx, chat)? {
        ending::stop(tx, &mut turn)?;
        any = true;
    }
    Ok(any)
}
