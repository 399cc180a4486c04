//! Reads an update from raw JSON.
//!
//! teloxide's message type parses a text with an entity newer than itself as an empty message that
//! is no longer a forward. Reading only the fields that matter cannot fail that way.

use jiff::Timestamp;
use serde_json::Value;

use crate::intake::{Message, Replied};

const FOREIGN: [(&str, &str); 5] = [
    ("forward_origin", "A forwarded message"),
    ("forward_date", "A forwarded message"),
    ("is_automatic_forward", "A forwarded message"),
    ("via_bot", "A message written by another bot"),
    ("sender_chat", "A message from a channel"),
];
const ATTACHED: [(&str, &str); 13] = [
    ("photo", "a photo"),
    ("animation", "an animation"),
    ("document", "a file"),
    ("voice", "a voice note"),
    ("audio", "a recording"),
    ("video", "a video"),
    ("video_note", "a video"),
    ("sticker", "a sticker"),
    ("location", "a location"),
    ("contact", "a contact"),
    ("poll", "a poll"),
    ("story", "a story"),
    ("rich_message", "a formatted page"),
];

pub struct Update {
    pub sender: i64,
    pub name: String,
    pub language: String,
    pub address: i64,
    pub act: Act,
}

pub enum Act {
    Message(Message),
    Tap(String),
}

impl Update {
    /// `None` for what is not a person's message or tap, such as a service message.
    pub fn read(update: &Value) -> Option<Self> {
        let (from, shown, act) = match (update.get("message"), update.get("callback_query")) {
            (Some(shown), _) => (&shown["from"], shown, Act::Message(message(shown)?)),
            (_, Some(tap)) => (&tap["from"], &tap["message"], Act::Tap(tap["data"].as_str()?.to_owned())),
            _ => return None,
        };
        let sender = from["id"].as_i64().filter(|id| *id > 0 && from["is_bot"] != true)?;
        let name = from["first_name"].as_str().unwrap_or_default().to_owned();
        let language = from["language_code"].as_str().unwrap_or_default().to_owned();
        Some(Self { sender, name, language, address: shown["chat"]["id"].as_i64()?, act })
    }
}

fn message(shown: &Value) -> Option<Message> {
    let has = |field: &str| !matches!(shown[field], Value::Null | Value::Bool(false));
    let mut message = Message {
        sent: Timestamp::from_second(shown["date"].as_i64()?).ok()?,
        attached: ATTACHED.iter().find(|(field, _)| has(field)).map(|(_, thing)| *thing),
        is_part: has("media_group_id"),
        ..Message::default()
    };
    if text(shown).is_empty() && message.attached.is_none() {
        return None;
    }
    match FOREIGN.iter().find(|(field, _)| has(field)) {
        Some((_, label)) => {
            message.outside.push((label, format!("{}{}", origin(&shown["forward_origin"]), text(shown))));
            message.is_part = true;
        }
        None => message.words = text(shown).to_owned(),
    }
    let replied = &shown["reply_to_message"];
    if let Some(id) = replied["message_id"].as_i64() {
        message.replies_to = Some(Replied { message: id, text: text(replied).to_owned() });
    } else if let Some(quote) = shown["quote"]["text"].as_str() {
        message.outside.push(("A quoted message", quote.to_owned()));
    }
    Some(message)
}

fn text(shown: &Value) -> &str {
    shown["text"].as_str().or(shown["caption"].as_str()).unwrap_or_default()
}

/// Who wrote a forward. The name is theirs to choose, so it goes inside the outside text.
fn origin(origin: &Value) -> String {
    let names = [
        &origin["sender_user"]["first_name"],
        &origin["sender_user_name"],
        &origin["sender_chat"]["title"],
        &origin["chat"]["title"],
    ];
    names.iter().find_map(|name| name.as_str()).map(|name| format!("From {name}:\n")).unwrap_or_default()
}
