//! A model's refusals: keeping each one, `/refused` for one that was missed, and the inventory.

mod family;
mod inventory;
mod listing;
mod marking;

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::conversation::{Entry, Turn};
use butler_core::{Button, Chat, Feature, Member, Post, Reader, Rich, Tx, gate, say};

pub use self::inventory::{Inventory, Stocktake};
pub use self::listing::{MAKER, lines, make};

/// How the program's own notes and labels begin, for each thing that can set a turn off.
const TRIGGERS: [(&str, &str); 6] = [
    ("What you proposed was approved", "approval"),
    ("A forwarded message", "forward"),
    ("The message holds a voice note", "voice"),
    ("The message holds a file", "file"),
    ("The message that this replies to", "reply"),
    ("A quoted message", "reply"),
];

pub fn feature() -> Feature {
    Feature {
        name: "refusals",
        migrations: &[include_str!("schema.sql")],
        commands: vec![marking::command(), listing::command()],
        ..Feature::default()
    }
}

/// The kind of thing that began `turn`. The log outlives conversations and is read by an owner, so
/// it gets this and never the member's words.
pub fn trigger(turn: &Turn) -> &'static str {
    let named = turn.entries.iter().find_map(|(_, entry)| match entry {
        Entry::Note(label) | Entry::Data { label, .. } => TRIGGERS.iter().find(|(start, _)| label.starts_with(start)),
        _ => None,
    });
    if turn.unattended { "job" } else { named.map_or("message", |(_, trigger)| trigger) }
}

pub fn show_trigger(trigger: Option<&str>) -> Rich {
    say!(&format!("trigger-{}", trigger.unwrap_or("message")))
}

pub fn with_retry(turn: &Turn, body: Rich) -> Post {
    Post::live(body, vec![vec![Button::new(say!("button-retry"), "retry", turn.id)]])
}

/// `post` holds the refusing words, if any were sent.
pub fn record(tx: &Tx, turn: &Turn, model: &str, post: Option<i64>, marked_by: Option<&Member>) -> Result<()> {
    gate::upkeep(tx, |permit| permit.execute("INSERT INTO refusals VALUES (?, ?, ?)", (turn.id, model, post)))?;
    let summary = if marked_by.is_some() { "A member marked an answer as a refusal" } else { "The model refused" };
    let event = Event::new("refusal", summary).during(turn.id).with("model", model).with("trigger", trigger(turn));
    event.with("chat", turn.chat.address).with("markedBy", marked_by.map(|member| member.id)).log(tx)
}

/// The model that last refused `turn`.
pub fn refuser(db: &Reader, turn: &Turn) -> Result<Option<String>> {
    db.value("SELECT model FROM refusals WHERE turn = ? ORDER BY rowid DESC LIMIT 1", [turn.id])
}

/// Whether the channel's `message` is a refusal. A reply to one must not bring it back into the prompt.
pub fn is_shown_as(db: &Reader, chat: Chat, message: i64) -> Result<bool> {
    let sql = "SELECT 1 FROM post_messages JOIN refusals USING (post) WHERE chat = ? AND message = ?";
    Ok(db.value::<i64>(sql, (chat.id, message))?.is_some())
}
