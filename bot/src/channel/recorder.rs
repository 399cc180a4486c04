//! The drill's channel: it keeps what a phone would show, and sends nothing anywhere.

use std::cell::RefCell;

use anyhow::Result;
use butler_core::outbox::Delivery;
use butler_core::{Chat, Store};

use super::Channel;
use super::render::{self, Form};
use crate::aside;

#[derive(Default)]
pub struct Recorder {
    pub shown: RefCell<Vec<Shown>>,
    /// The bytes of the one file that the member uploads.
    pub upload: RefCell<Option<Vec<u8>>>,
}

/// One version of a post.
pub struct Shown {
    pub text: String,
    /// False for a card, a receipt or anything else that code keeps up to date.
    pub is_reply: bool,
    /// Where its links lead.
    pub links: Vec<String>,
    /// The stretches of text in which Telegram would look for more links.
    pub linkable: Vec<String>,
}

impl Channel for Recorder {
    fn serves(_: Chat) -> bool {
        true
    }

    async fn deliver_next(&self, store: &Store, chat: Chat) -> Result<()> {
        let Some(mut delivery) = store.read(|db| Delivery::next(db, chat))? else { return Ok(()) };
        if let Some(order) = delivery.post.order.take() {
            return aside::make_post(store, &delivery, order).await;
        }
        let mut glyphs = render::glyphs(&delivery.post.body);
        render::disarm(&mut glyphs);
        let (mut links, mut linkable) = (Vec::new(), Vec::new());
        for run in glyphs.chunk_by(|a, b| a.look.form == b.look.form) {
            match &run[0].look.form {
                Form::Link(url) => links.push(url.to_string()),
                Form::Text => linkable.push(render::plain(run)),
                Form::Code | Form::Block(_) => {}
            }
        }
        self.shown.borrow_mut().push(Shown {
            text: render::plain(&glyphs),
            is_reply: !delivery.post.live,
            links,
            linkable,
        });
        store.write(|tx| delivery.finish(tx, None))
    }

    async fn download(&self, _handle: &str) -> Option<Vec<u8>> {
        self.upload.borrow().clone()
    }
}
