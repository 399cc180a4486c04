//! Who gets in: members, in their own chats and in admitted groups, and whoever brings a good code.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Chat, Group, Member, Post, Rich, Role, Store, Tx, gate, inbox, pairing, say};
use butler_household::brief;
use serde_json::Value;

use super::api::Me;
use super::pace::Trickle;
use super::update::{self, Act, Update};
use crate::butler::Butler;
use crate::intake::{self, Message};

pub struct Door<'a> {
    pub butler: &'a Butler,
    /// The bot's user id.
    pub bot: i64,
    /// Needed only in groups.
    pub me: Option<&'a Me>,
    pub strangers: &'a Trickle,
}

impl Door<'_> {
    /// Returns the toast for a member's tap. One update that cannot be handled must not block those behind it.
    pub fn take(&self, tx: &Tx, raw: &Value) -> Result<Option<String>> {
        if let Some((old, new)) = update::migration(raw) {
            Group::migrate(tx, old, new)?;
        }
        let (Some(id), Some(update)) = (raw["update_id"].as_i64(), Update::read(raw)) else { return Ok(None) };
        let id = &format!("{id} {}", update.content());
        let is_private = update.address == update.sender;
        let member = match Member::find(tx, update.sender)? {
            Some(member) if is_private || (update.address < 0 && self.is_addressed(&update)) => member,
            None if is_private => return self.meet_stranger(tx, id, &update).map(|()| None),
            _ => return Ok(None),
        };
        if !inbox::is_new(tx, self.butler.id, id)? {
            return Ok(Some(String::new()));
        }
        let member = member.introduced(tx, &update.name, &update.language)?;
        let chat = Chat::at(tx, self.butler.id, update.address, update.topic)?;
        match tx.attempt(|| self.let_in(tx, &member, chat, update)) {
            Err(error) if !Store::is_outage(&error) => {
                tracing::error!("update {} failed: {error:#}", raw["update_id"]);
                Post::plain(say!("own-fault")).send(tx, chat).map(|_| Some(String::new()))
            }
            toast => Ok(Some(toast?.words(member.language.unwrap_or_default()))),
        }
    }

    fn let_in(&self, tx: &Tx, member: &Member, chat: Chat, update: Update) -> Result<Rich> {
        let (gate, is_admitted) = (&self.butler.gate, chat.is_households(tx)?);
        match update.act {
            Act::Message(message) if chat.is_group() && is_command(&message, "admit") => {
                self.admit(tx, member, chat, &update.title)?
            }
            Act::Message(_) if !is_admitted => drop(public(say!("group-not-admitted")).send(tx, chat)?),
            _ if !is_admitted => {}
            Act::Tap(token) => return gate.tap(tx, member, chat, &token),
            Act::Message(message) => intake::receive(gate, tx, member, chat, &without_ask(message))?,
            Act::Edit(message) => intake::receive_edit(gate, tx, member, chat, &without_ask(message))?,
        }
        Ok(Rich::default())
    }

    /// Whether something in a group is meant for this butler: a tap, a command, a mention or a reply.
    fn is_addressed(&self, update: &Update) -> bool {
        let (Act::Message(message) | Act::Edit(message)) = &update.act else { return true };
        let is_me = |name: &str| self.me.is_some_and(|me| me.username.eq_ignore_ascii_case(name));
        if let Some(command) = message.words.trim().strip_prefix('/').and_then(|line| line.split_whitespace().next()) {
            return command.split_once('@').map_or_else(|| self.knows(command), |(_, bot)| is_me(bot));
        }
        let mut mentions = message
            .words
            .split('@')
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
        update.replies_to_user == Some(self.bot) || mentions.any(is_me)
    }

    /// A bare command that is not ours is another bot's.
    fn knows(&self, command: &str) -> bool {
        let ours = self.butler.gate.commands().iter().map(|command| command.name);
        ours.chain(["admit", "ask", "help", "start"]).any(|name| name.eq_ignore_ascii_case(command))
    }

    fn admit(&self, tx: &Tx, member: &Member, chat: Chat, title: &str) -> Result<()> {
        if member.role != Role::Owner {
            return public(say!("owners-only")).send(tx, chat).map(drop);
        }
        Group::admit(tx, chat.address, title, member.language.unwrap_or_default())?;
        let summary = format!("{} admitted a group", member.name.as_str());
        Event::new("admitted", summary).by(member, chat).with("group", chat.address).log(tx)?;
        let hard_of_hearing = self.me.filter(|me| !me.hears_all);
        let privacy =
            hard_of_hearing.map(|me| say!("group-privacy-mode", ask = Rich::from(format!("/ask@{}", me.username))));
        let body = Rich::marked(say!("group-admitted")).line(say!("group-how")).paragraph(privacy.unwrap_or_default());
        Post::plain(body).send(tx, chat).map(drop)
    }

    /// A stranger gets no answer and leaves nothing in the store, unless they bring a good code.
    fn meet_stranger(&self, tx: &Tx, id: &str, update: &Update) -> Result<()> {
        let Act::Message(message) = &update.act else { return Ok(()) };
        let Some((_, code)) = intake::command(&message.words).filter(|(name, _)| name == "start") else {
            return Ok(());
        };
        let owners = Member::all(tx)?.into_iter().filter(|member| member.role == Role::Owner);
        let Some(member) = pairing::redeem(tx, code, update.sender, &update.name)? else {
            if self.strangers.allows_one() {
                tracing::info!(
                    "ignored Telegram user {}, who is not a member and brought no valid link",
                    update.sender
                );
            }
            return Ok(());
        };
        inbox::is_new(tx, self.butler.id, id)?;
        tracing::info!("Telegram user {} has paired as {}", member.id, member.role.name());
        let (member, chat) =
            (member.introduced(tx, &update.name, &update.language)?, Chat::at(tx, self.butler.id, update.address, 0)?);
        Post::plain(Rich::marked(say!("welcome", name = &member.name)).paragraph(intake::help(&self.butler.gate)))
            .send(tx, chat)?;
        gate::upkeep(tx, |permit| brief::offer(permit, &member, chat))?;
        // Whoever made the link should know who used it.
        for owner in owners {
            Post::plain(Rich::marked(say!("member-joined", name = &member.name)))
                .send(tx, chat.beside(tx, owner.id)?)?;
        }
        Ok(())
    }
}

fn public(body: Rich) -> Post {
    Post { public: true, ..Post::plain(body) }
}

fn is_command(message: &Message, wanted: &str) -> bool {
    intake::command(&message.words).is_some_and(|(name, _)| name == wanted)
}

/// "/ask" only gets a message past Telegram's privacy mode, and is no part of what was said.
fn without_ask(mut message: Message) -> Message {
    if let Some((_, rest)) = intake::command(&message.words).filter(|(name, rest)| name == "ask" && !rest.is_empty()) {
        message.words = rest.to_owned();
    }
    message
}
