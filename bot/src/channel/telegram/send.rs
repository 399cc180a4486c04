//! Delivers the outbox: when to send, and what to do when a send fails.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::outbox::{Delivery, UNSURE_IN_LINE};
use butler_core::{Chat, Group, Rich, Store, Style, Text, Tx};
use teloxide::payloads::SendChatAction;
use teloxide::types::{ChatAction, ChatId};
use tokio::sync::RwLock;
use tokio::time::{sleep, timeout};

use super::api::{Api, Fault, SendMessageDraft};
use super::backoff;
use super::layout::{Page, pages};
use super::pace::Pace;
use super::show::{Advance, thread};
use crate::channel::Channel;
use crate::{aside, lanes};

/// A post that may each time have arrived is never given up, but waits four times as long after each try.
const FIRST_REST: Duration = Duration::from_secs(30);
const LONGEST_REST: Duration = Duration::from_secs(24 * 3600);
const MOST_DOWNLOADS: u32 = 3;
const LAST_WORDS: Duration = Duration::from_secs(3);

pub struct Telegram {
    pub api: Api,
    pace: Pace,
    /// Failures in a row, by chat.
    failures: RefCell<HashMap<Chat, u32>>,
    /// The posts that have stepped out of line, each with its chat and the time of its next try.
    resting: RefCell<Vec<(Chat, i64, Instant)>>,
    drafts_resume: Cell<Instant>,
    /// Read-locked from the start of a send until its outcome is stored.
    sending: RwLock<()>,
}

impl Channel for Telegram {
    fn serves(chat: Chat) -> bool {
        !chat.is_terminal()
    }

    async fn deliver_next(&self, store: &Store, chat: Chat) -> Result<()> {
        let (resting, times) = self.resting_in(chat);
        if let Some(soonest) = times.into_iter().min()
            && store.read(|db| Delivery::next_but(db, chat, &resting))?.is_none()
        {
            timeout(soonest.duration_since(Instant::now()), store.watch().changed()).await.ok();
            return Ok(());
        }
        self.pace.wait(chat).await;
        let sending = self.sending.read().await;
        let Some(mut delivery) = store.read(|db| Delivery::next_but(db, chat, &resting))? else { return Ok(()) };
        // Whichever feature wrote it, nothing more reaches someone who has been removed.
        if !delivery.post.public && !store.read(|db| chat.is_households(db))? {
            return store.write(|tx| delivery.finish(tx, Some("no longer in the household")));
        }
        if let Some(order) = delivery.post.order.take() {
            drop(sending);
            return aside::make_post(store, &delivery, order).await;
        }
        let fault = match self.advance(&mut delivery, store.read(|db| chat.language(db))?).await {
            Ok(Advance { message, finished }) => {
                self.failures.borrow_mut().remove(&chat);
                delivery.progress.unsure = 0;
                let sent = |tx: &Tx| {
                    delivery
                        .record(tx, message)
                        .and_then(|()| if finished { delivery.finish(tx, None) } else { Ok(()) })
                };
                return lanes::write_patiently(store, sent).await;
            }
            Err(fault) => fault,
        };
        drop(sending);
        tracing::warn!("a message to chat {} is not delivered: {fault}", chat.address);
        let pause = match &fault {
            Fault::Refused(said) => return store.write(|tx| delivery.finish(tx, Some(said))),
            Fault::Moved(new) if store.write(|tx| Group::migrate(tx, chat.address, *new))? => return Ok(()),
            Fault::Moved(_) => return store.write(|tx| delivery.finish(tx, Some("the group has moved"))),
            Fault::Wait(time) => *time,
            _ => backoff(*self.failures.borrow_mut().entry(chat).and_modify(|count| *count += 1).or_insert(1)),
        };
        // A send that got no answer while Telegram answers otherwise has probably arrived. One that
        // was lost in an outage has not, and an edit can be repeated freely.
        if matches!(fault, Fault::Unsure(_)) && delivery.progress.message.is_none() {
            if self.outlast_outage().await {
                return Ok(());
            }
            delivery.progress.unsure = delivery.progress.unsure.saturating_add(1);
            lanes::write_patiently(store, |tx| delivery.record(tx, None)).await?;
            if let Some(rests) = delivery.progress.unsure.checked_sub(UNSURE_IN_LINE) {
                let rest = FIRST_REST.saturating_mul(4_u32.saturating_pow(rests.into())).min(LONGEST_REST);
                self.resting.borrow_mut().push((chat, delivery.id, Instant::now() + rest));
            }
        }
        sleep(pause).await;
        Ok(())
    }

    async fn download(&self, handle: &str) -> Option<Vec<u8>> {
        for failures in 1..=MOST_DOWNLOADS {
            let fault = match self.api.download(handle).await {
                Ok(bytes) => return Some(bytes),
                Err(fault) => fault,
            };
            tracing::warn!("a file was not downloaded: {fault}");
            match fault {
                Fault::Refused(_) => break,
                Fault::Wait(time) => sleep(time).await,
                _ => sleep(backoff(failures)).await,
            }
        }
        None
    }

    async fn show_typing(&self, chat: Chat) {
        let mut action = SendChatAction::new(ChatId(chat.address), ChatAction::Typing);
        action.message_thread_id = thread(chat);
        self.api.call(&action).await.ok();
    }

    /// Telegram has drafts in private chats only. Under flood control, frames are dropped.
    async fn show_draft(&self, turn: &Turn, text: &Text) {
        let page = pages(&Rich::default().styled(Style::Markdown, text)).pop();
        let Some(Page { text, entities }) =
            page.filter(|_| !turn.chat.is_group() && self.drafts_resume.get() <= Instant::now())
        else {
            return;
        };
        let draft = SendMessageDraft {
            chat_id: turn.chat.address,
            message_thread_id: thread(turn.chat),
            draft_id: turn.id,
            text,
            entities,
        };
        if let Err(Fault::Wait(time)) = self.api.call(&draft).await {
            self.drafts_resume.set(Instant::now() + time);
        }
    }
}

impl Telegram {
    pub fn new(api: Api) -> Self {
        Self {
            api,
            pace: Pace::default(),
            failures: RefCell::default(),
            resting: RefCell::default(),
            drafts_resume: Instant::now().into(),
            sending: RwLock::default(),
        }
    }

    /// Lets the sends in flight finish and starts no more, so that a clean stop repeats nothing.
    pub async fn finish_sending(&self) {
        if let Ok(closed) = timeout(LAST_WORDS, self.sending.write()).await {
            std::mem::forget(closed);
        }
    }

    fn resting_in(&self, chat: Chat) -> (Vec<i64>, Vec<Instant>) {
        let mut resting = self.resting.borrow_mut();
        resting.retain(|(.., until)| *until > Instant::now());
        resting.iter().filter(|(there, ..)| *there == chat).map(|(_, post, until)| (*post, *until)).unzip()
    }

    /// Waits until Telegram answers, and says whether it had stopped.
    async fn outlast_outage(&self) -> bool {
        let mut failures = 0;
        while self.api.me().await.is_err() {
            failures += 1;
            sleep(backoff(failures)).await;
        }
        failures > 0
    }
}
