//! `/stop`, `/new`, and the Stop and Retry buttons. No model takes part, so none can refuse them.

use anyhow::{Result, ensure};
use butler_core::conversation::{State, Summary, Turn};
use butler_core::{Chat, Command, Feature, Kind, Member, Post, Press, Problem, Rich, Role, Text, Tx, say};

use super::ending;

pub fn controls() -> Feature {
    let stop = Command::new("stop", |permit, ask, _| {
        let said = if stop_all(permit, ask.member, ask.chat)? { say!("stopped") } else { say!("nothing-running") };
        Post::plain(Rich::marked(said)).send(permit, ask.chat).map(drop)
    });
    let new = Command::new("new", |permit, ask, _| {
        // An empty summary of everything so far is what leaves it out of the prompt.
        let upto = Turn::begin(permit, ask.chat, None, permit.now(), State::Done)?.number;
        Summary { upto, text: Text::new(Kind::Household, "") }.save(permit, ask.chat)?;
        let said = Rich::marked(say!("fresh")).line(say!("fresh-kept"));
        Post::plain(said).send(permit, ask.chat).map(drop)
    });
    let stop_button = Press::new("stop", |permit, ask, pressed| {
        let mut turn = Turn::load(permit, pressed.argument.parse()?)?;
        ensure!(may_stop(ask.member, &turn), Problem(say!("adults-only")));
        ending::stop(permit, &mut turn)?;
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
pub fn stop_all(tx: &Tx, member: &Member, chat: Chat) -> Result<bool> {
    let mut turns = Turn::all_open(tx, chat)?;
    turns.retain(|turn| may_stop(member, turn));
    turns.iter_mut().try_for_each(|turn| ending::stop(tx, turn))?;
    Ok(!turns.is_empty())
}

fn may_stop(member: &Member, turn: &Turn) -> bool {
    member.role >= Role::Adult || turn.member == Some(member.id)
}
