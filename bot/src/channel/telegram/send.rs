//! Delivers the outbox. Every text leaves through `show`, with link previews off.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::outbox::{Attachment, Delivery};
use butler_core::{Chat, Group, Language, Rich, Store, Style, Text, Tx, say};
use serde_json::{Value, json};
use teloxide::payloads::{DeleteMessage, EditMessageText, SendChatAction, SendMessage};
use teloxide::types::{
    ChatAction, ChatId, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, MessageId, ThreadId,
};
use tokio::sync::RwLock;
use tokio::time::{sleep, timeout};

use super::api::{Api, Fault, SendMessageDraft};
use super::backoff;
use super::layout::{Page, pages};
use super::pace::Pace;
use crate::channel::{Channel, render};
use crate::lanes;

/// How often a message is sent that may each time have arrived.
const MOST_UNSURE: u8 = 3;
const MOST_DOWNLOADS: u32 = 3;
const LAST_WORDS: Duration = Duration::from_secs(3);
const LONGEST_CAPTION: usize = 1_024;

pub struct Telegram {
    pub api: Api,
    pace: Pace,
    /// Failures in a row, by chat.
    failures: RefCell<HashMap<Chat, u32>>,
    drafts_resume: Cell<Instant>,
    /// Read-locked from the start of a send until its outcome is stored.
    sending: RwLock<()>,
}

/// One request's worth of progress.
struct Advance {
    message: Option<i64>,
    finished: bool,
}

impl Channel for Telegram {
    fn serves(chat: Chat) -> bool {
        !chat.is_terminal()
    }

    async fn deliver_next(&self, store: &Store, chat: Chat) -> Result<()> {
        self.pace.wait(chat).await;
        let sending = self.sending.read().await;
        let Some(mut delivery) = store.read(|db| Delivery::next(db, chat))? else { return Ok(()) };
        // Whichever feature wrote it, nothing more reaches someone who has been removed.
        if !delivery.post.public && !store.read(|db| chat.is_households(db))? {
            return store.write(|tx| delivery.finish(tx, Some("no longer in the household")));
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
            delivery.progress.unsure += 1;
            let enough = delivery.progress.unsure >= MOST_UNSURE;
            store.write(|tx| {
                if enough {
                    delivery.finish(tx, Some("Telegram never confirmed it"))
                } else {
                    delivery.record(tx, None)
                }
            })?;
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
        match self.api.call(&draft).await {
            Err(Fault::Wait(time)) => self.drafts_resume.set(Instant::now() + time),
            Ok(_) | Err(_) => {}
        }
    }
}

impl Telegram {
    pub fn new(api: Api) -> Self {
        Self {
            api,
            pace: Pace::default(),
            failures: RefCell::default(),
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

    /// Waits until Telegram answers, and says whether it had stopped.
    async fn outlast_outage(&self) -> bool {
        let mut failures = 0;
        while self.api.me().await.is_err() {
            failures += 1;
            sleep(backoff(failures)).await;
        }
        failures > 0
    }

    async fn advance(&self, delivery: &mut Delivery, language: Language) -> Result<Advance, Fault> {
        let (chat, post) = (delivery.chat, &delivery.post);
        let keys = |row: &Vec<butler_core::Button>| {
            row.iter()
                .map(|button| InlineKeyboardButton::callback(button.label.plain().as_str(), button.token(delivery.id)))
                .collect::<Vec<_>>()
        };
        let keyboard = (!post.buttons.is_empty()).then(|| InlineKeyboardMarkup::new(post.buttons.iter().map(keys)));
        let (mut pages, headline) = (pages(&post.body), post.body.headline().words(language));
        if let Some(file) = post.file.as_ref().filter(|_| delivery.progress.filed.is_none()) {
            let caption = match pages.as_slice() {
                [page] if keyboard.is_none() && page.text.encode_utf16().count() <= LONGEST_CAPTION => pages.pop(),
                _ => None,
            };
            let message = self.upload(chat, file, caption).await?;
            delivery.progress.filed = Some(headline);
            return Ok(Advance { message, finished: pages.is_empty() });
        }
        if !post.live {
            let Some(page) = pages.get(delivery.progress.parts) else {
                return Ok(Advance { message: None, finished: true });
            };
            let finished = delivery.progress.parts + 1 == pages.len();
            let message = self.show(chat, None, page, keyboard.filter(|_| finished)).await?;
            delivery.progress.parts += 1;
            return Ok(Advance { message, finished });
        }
        if pages.len() > 1 {
            if delivery.progress.filed.as_ref() != Some(&headline) {
                let whole = render::plain(&render::glyphs(&post.body));
                let file = Attachment { name: "whole-text.txt".into(), is_picture: false, bytes: whole.into() };
                let message = self.upload(chat, &file, None).await?;
                delivery.progress.filed = Some(headline);
                return Ok(Advance { message, finished: false });
            }
            pages = self::pages(
                &post.body.headline().line(say!("see-the-file").in_language(language)).line(post.body.warnings()),
            );
        }
        let Some(page) = pages.first() else { return Ok(Advance { message: None, finished: true }) };
        let message = self.show(chat, delivery.progress.message, page, keyboard).await?;
        delivery.progress.message = message;
        if let Some(former) = delivery.progress.former.take().and_then(message_id) {
            // If it is too old to delete, its buttons still work on the same card.
            self.api.call(&DeleteMessage::new(ChatId(chat.address), former)).await.ok();
        }
        Ok(Advance { message, finished: true })
    }

    /// Edits `message` to show `page`, or sends it anew if there is no such message.
    async fn show(
        &self,
        chat: Chat,
        mut message: Option<i64>,
        page: &Page,
        keyboard: Option<InlineKeyboardMarkup>,
    ) -> Result<Option<i64>, Fault> {
        let mut bare = None;
        loop {
            let page = bare.as_ref().unwrap_or(page);
            let (address, entities) =
                (ChatId(chat.address), Some(page.entities.clone()).filter(|entities| !entities.is_empty()));
            let link_preview_options = Some(LinkPreviewOptions {
                is_disabled: true,
                url: None,
                prefer_small_media: false,
                prefer_large_media: false,
                show_above_text: false,
            });
            let outcome = if let Some(id) = message.and_then(message_id) {
                let edit = EditMessageText::new(address, id, &page.text);
                self.api
                    .call(&EditMessageText { entities, link_preview_options, reply_markup: keyboard.clone(), ..edit })
                    .await
            } else {
                let (send, reply_markup) = (SendMessage::new(address, &page.text), keyboard.clone().map(Into::into));
                self.api
                    .call(&SendMessage {
                        entities,
                        link_preview_options,
                        reply_markup,
                        message_thread_id: thread(chat),
                        ..send
                    })
                    .await
            };
            match outcome {
                Ok(sent) => {
                    return message
                        .or(sent["message_id"].as_i64())
                        .map(Some)
                        .ok_or_else(|| Fault::Unsure("no message id".into()));
                }
                Err(Fault::Refused(said)) if said.contains("not modified") => return Ok(message),
                Err(Fault::Refused(said)) if message.is_some() && said.contains("edit") => message = None,
                Err(Fault::Refused(said))
                    if bare.is_none() && said.starts_with("Bad Request") && !said.contains("not found") =>
                {
                    bare = Some(page.bare());
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    async fn upload(&self, chat: Chat, file: &Attachment, caption: Option<Page>) -> Result<Option<i64>, Fault> {
        let (caption, entities) = caption.map(|page| (page.text, page.entities)).unzip();
        let fields: Value = json!({"chat_id": chat.address, "message_thread_id": thread(chat), "caption": caption, "caption_entities": entities});
        Ok(self.api.upload(&fields, file).await?["message_id"].as_i64())
    }
}

fn message_id(id: i64) -> Option<MessageId> {
    id.try_into().ok().map(MessageId)
}

/// A forum's General topic takes no thread id.
fn thread(chat: Chat) -> Option<ThreadId> {
    message_id(chat.topic).filter(|_| chat.topic != 0).map(ThreadId)
}
