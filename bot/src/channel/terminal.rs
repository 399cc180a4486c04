//! The terminal as a channel. A button is pressed by typing its label.

use std::cell::RefCell;
use std::io::{IsTerminal, Write, stdin, stdout};

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::outbox::Delivery;
use butler_core::{Button, Chat, Member, Store, Tx};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::signal::ctrl_c;

use super::Channel;
use super::render::{self, Form};
use crate::butler::Butler;
use crate::intake::{self, Message};
use crate::{aside, turn};

#[derive(Default)]
pub struct Terminal {
    /// The buttons on screen, oldest first, each with its post.
    buttons: RefCell<Vec<(i64, Button)>>,
}

impl Channel for Terminal {
    fn serves(chat: Chat) -> bool {
        chat.is_terminal()
    }

    async fn deliver_next(&self, store: &Store, chat: Chat) -> Result<()> {
        let Some(mut delivery) = store.read(|db| Delivery::next(db, chat))? else { return Ok(()) };
        if let Some(order) = delivery.post.order.take() {
            return aside::make_post(store, &delivery, order).await;
        }
        let mut text = String::new();
        for run in render::trimmed(&render::glyphs(&delivery.post.body)).chunk_by(|a, b| a.look.form == b.look.form) {
            match &run[0].look.form {
                Form::Link(url) => text += url,
                _ => text += &render::plain(run),
            }
        }
        for row in &delivery.post.buttons {
            text.push('\n');
            text.extend(row.iter().map(|button| format!("[{}] ", button.label.plain().as_str())));
        }
        if delivery.post.file.is_some() {
            text += "\n(A file goes with this, which only Telegram can show.)";
        }
        writeln!(stdout(), "{text}\n")?;
        let mut buttons = self.buttons.borrow_mut();
        buttons.retain(|(post, _)| *post != delivery.id);
        buttons.extend(delivery.post.buttons.iter().flatten().map(|button| (delivery.id, button.clone())));
        store.write(|tx| delivery.finish(tx, None))
    }
}

impl Terminal {
    /// Reads a line whenever the butler is at rest, until the input ends.
    pub async fn converse(&self, butler: &Butler) -> Result<()> {
        let store = &butler.store;
        let (member, chat) =
            store.write(|tx| Ok((Member::at_terminal(tx)?, Chat::at(tx, butler.id, Chat::TERMINAL, 0)?)))?;
        let mut lines = BufReader::new(tokio::io::stdin()).lines();
        if stdin().is_terminal() {
            println!("Type a message, or a button's label to press it. Ctrl-C stops an answer, and Ctrl-D leaves.\n");
        }
        loop {
            butler.schedule.answer_request(store, true).await?;
            rest(store, &member, chat).await?;
            if stdin().is_terminal() {
                print!("> ");
                stdout().flush()?;
            }
            let line = tokio::select! { line = lines.next_line() => line?, _ = ctrl_c() => None };
            let Some(line) = line else { return Ok(()) };
            store.write(|tx| self.take(butler, tx, &member, chat, line))?;
        }
    }

    fn take(&self, butler: &Butler, tx: &Tx, member: &Member, chat: Chat, words: String) -> Result<()> {
        let bare = |label: &str| match label.trim_matches(|c: char| !c.is_alphanumeric()) {
            // Some labels, such as the week's arrows, are nothing but a sign.
            "" => label.trim().to_owned(),
            letters => letters.to_lowercase(),
        };
        let buttons = self.buttons.borrow();
        match buttons.iter().rfind(|(_, button)| bare(button.label.plain().as_str()) == bare(&words)) {
            _ if words.trim().is_empty() => Ok(()),
            Some((post, button)) if !words.starts_with('/') => {
                let said = butler.gate.tap(tx, member, chat, &button.token(*post))?.words(chat.language(tx)?);
                // A tap that changed its post speaks for itself.
                if Delivery::next(tx, chat)?.is_none() {
                    writeln!(stdout(), "{said}\n")?;
                }
                Ok(())
            }
            _ => intake::receive(
                &butler.gate,
                tx,
                member,
                chat,
                &Message { sent: tx.now(), words, ..Message::default() },
            ),
        }
    }
}

/// Waits until the chat has no open turn and nothing left to show.
async fn rest(store: &Store, member: &Member, chat: Chat) -> Result<()> {
    let mut commits = store.watch();
    while store.read(|db| Ok(Turn::next(db, chat)?.is_some() || Delivery::next(db, chat)?.is_some()))? {
        tokio::select! {
            _ = commits.changed() => {}
            _ = ctrl_c() => store.write(|tx| turn::stop_all(tx, member, chat)).map(drop)?,
        }
    }
    Ok(())
}
