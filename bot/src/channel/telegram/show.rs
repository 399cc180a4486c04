//! Puts a post on the screen, one request at a time. Every text leaves through `show`, with link previews off.

use butler_core::outbox::{Attachment, Delivery};
use butler_core::{Chat, Language, say};
use serde_json::{Value, json};
use teloxide::payloads::{DeleteMessage, EditMessageText, SendMessage};
use teloxide::types::{ChatId, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, MessageId, ThreadId};

use super::Telegram;
use super::api::Fault;
use super::layout::{Page, pages};
use crate::channel::render;

const LONGEST_CAPTION: usize = 1_024;

/// One request's worth of progress.
pub(super) struct Advance {
    pub message: Option<i64>,
    pub finished: bool,
}

impl Telegram {
    pub(super) async fn advance(&self, delivery: &mut Delivery, language: Language) -> Result<Advance, Fault> {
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
pub(super) fn thread(chat: Chat) -> Option<ThreadId> {
    message_id(chat.topic).filter(|_| chat.topic != 0).map(ThreadId)
}
