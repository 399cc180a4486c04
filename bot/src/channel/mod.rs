//! The ways to reach a member. A channel hands messages to `intake`, and shows the outbox's posts.

pub mod recorder;
mod render;
pub mod telegram;
pub mod terminal;

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Chat, Store, Text};

pub trait Channel: 'static {
    /// `butler chat` can run beside `butler run` because their chats do not overlap.
    fn serves(chat: Chat) -> bool;

    /// Moves the chat's oldest waiting post on, by as much as can be done now.
    async fn deliver_next(&self, store: &Store, chat: Chat) -> Result<()>;

    /// The bytes of an attachment, or `None` if they cannot be had.
    async fn download(&self, _handle: &str) -> Option<Vec<u8>> {
        None
    }

    async fn show_typing(&self, _chat: Chat) {}

    /// Shows an unfinished answer, if the channel can. Nothing depends on its arriving.
    async fn show_draft(&self, _turn: &Turn, _text: &Text) {}
}
