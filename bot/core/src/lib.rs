//! The part of Butler that decides: kinds of text, tools, the gate, members, and the store.
//!
//! It knows no chat service and no model. A feature can read through [`Reader`], and can write
//! only through a [`Permit`], which only [`gate`] constructs.

#![forbid(unsafe_code)]

pub mod audit;
mod chat;
pub mod conversation;
mod feature;
pub mod gate;
mod group;
pub mod inbox;
mod member;
pub mod outbox;
pub mod pairing;
mod rich;
pub mod search;
mod store;
mod text;
mod tool;
mod wording;

pub use chat::Chat;
pub use feature::{Command, Feature, Press, Pressed};
pub use gate::{Gate, Permit};
pub use group::Group;
pub use member::{Member, Role};
pub use outbox::{Button, Post};
pub use rich::{MARK, Rich, Span, Style};
pub use store::{Format, Json, Reader, Store, Tx, Untouched};
pub use text::{Kind, Text, shorten, unguessable};
pub use tool::{Applied, Ask, Change, Effect, Param, Problem, Tool};
pub use wording::{Argument, Language};
