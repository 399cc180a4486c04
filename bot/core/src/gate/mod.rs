//! The gate: the model proposes, code decides, and a person approves.
//!
//! A [`Permit`] is made in `permit.rs` only, for four reasons: a verdict (`judge.rs`), a tap on a
//! card (`decide.rs`), a member's own command or button (here), and [`upkeep`].

mod card;
mod decide;
mod draw;
mod errand;
mod grants;
mod judge;
mod permit;
mod unattended;
mod verdict;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;

pub use self::errand::Errand;
pub use self::judge::Called;
pub use self::permit::Permit;
pub use self::unattended::{begin_job, begin_job_errand};
use crate::audit::Event;
use crate::conversation::{Turn, transcript};
use crate::{Ask, Chat, Command, Feature, Kind, Member, Param, Post, Press, Pressed, Problem, Rich, Tool, Tx, say};

pub struct Gate {
    tools: Vec<Tool>,
    commands: Vec<Command>,
    presses: Vec<Press>,
    zone: TimeZone,
}

impl Gate {
    pub fn new(features: Vec<Feature>, zone: TimeZone) -> Self {
        let mut gate = Self { tools: Vec::new(), commands: Vec::new(), presses: Vec::new(), zone };
        for feature in features.into_iter().chain([grants::feature()]) {
            gate.tools.extend(feature.tools);
            gate.commands.extend(feature.commands);
            gate.presses.extend(feature.presses);
        }
        gate.tools.push(reopen());
        gate
    }

    /// The tools that a model is offered.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| tool.is_listed())
    }

    /// A name that two tools have. A stored change finds its tool by that name alone.
    pub fn shared_name(&self) -> Option<&str> {
        let names = || self.tools.iter().map(|tool| tool.name.as_str());
        names().find(|name| names().filter(|other| other == name).count() > 1)
    }

    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// Runs a member's `/name words`, or returns `false` if there is no such command.
    pub fn command(&self, tx: &Tx, member: &Member, chat: Chat, name: &str, words: &str) -> Result<bool> {
        let Some(command) = self.commands.iter().find(|command| command.name == name) else { return Ok(false) };
        let ask = self.own_act(tx, member, chat, words);
        if let Err(reason) =
            Problem::sift(tx.attempt(|| (command.run)(&Permit::new(tx, Some(member.id)), &ask, words)))?
        {
            Post::plain(reason).send(tx, chat)?;
        }
        Event::new("command", format!("{} used /{name}", member.name.as_str())).by(member, chat).log(tx)?;
        Ok(true)
    }

    /// Handles a member's tap, and returns a few words to show them. A client can send any data
    /// with a tap, so it counts only if that post, in that chat, has that button now.
    pub fn tap(&self, tx: &Tx, member: &Member, chat: Chat, token: &str) -> Result<Rich> {
        let id = token.split(':').nth(1).and_then(|id| id.parse().ok()).unwrap_or(0);
        // A tap on an old message does not say which topic it is in, so the post says.
        let posted_in =
            tx.value("SELECT chat FROM posts WHERE id = ?", [id])?.map(|id| Chat::load(tx, id)).transpose()?;
        let chat =
            posted_in.filter(|there| (there.butler, there.address) == (chat.butler, chat.address)).unwrap_or(chat);
        let Some(post) = Post::load(tx, chat, id)? else { return Ok(say!("button-gone")) };
        let Some(button) = post.buttons.iter().flatten().find(|button| button.token(id) == token) else {
            return Ok(post.body.headline());
        };
        let pressed = &Pressed { post: id, verb: &button.verb, argument: &button.argument };
        let outcome = tx.attempt(|| match self.presses.iter().find(|press| press.verb == pressed.verb) {
            Some(press) => {
                let summary = format!("{} tapped “{}”", member.name.as_str(), button.label.plain().as_str());
                Event::new("tap", summary).by(member, chat).log(tx)?;
                (press.run)(&Permit::new(tx, Some(member.id)), &self.own_act(tx, member, chat, ""), pressed)
            }
            None => self.decide(tx, member, pressed),
        });
        Ok(Problem::sift(outcome)?.unwrap_or_else(|reason| reason))
    }

    fn own_act<'a>(&self, tx: &'a Tx, member: &'a Member, chat: Chat, words: &'a str) -> Ask<'a> {
        Ask {
            db: tx,
            member,
            chat,
            now: tx.now().to_zoned_datetime(member.zone_or(&self.zone)),
            kind: Kind::Household,
            words,
            unattended: false,
        }
    }

    fn tool(&self, name: &str) -> Result<&Tool> {
        let gone = || Problem(say!("tool-gone"));
        self.tools.iter().find(|tool| tool.name == name).with_context(gone)
    }
}

/// Lets the program carry out what people have already decided, such as sending a reminder that is
/// due or keeping its copy of a calendar fresh. It takes a [`Tx`], which no tool is ever given.
pub fn upkeep<T>(tx: &Tx, work: impl FnOnce(&Permit) -> Result<T>) -> Result<T> {
    work(&Permit::new(tx, None))
}

fn reopen() -> Tool {
    #[derive(serde::Deserialize)]
    struct Arguments {
        number: i64,
    }
    let params = [Param::integer("number", "").required()];
    Tool::reading("reopen", "Read something that was set aside earlier.", params, |ask, Arguments { number }| {
        let turn = Turn::numbered(ask.db, ask.chat, number)?;
        let turn = turn.with_context(|| Problem::new("Nothing in this chat has that number."))?;
        Ok(Rich::default().text(&transcript(&turn)))
    })
}
