//! Reads an update from raw JSON.
//!
//! teloxide's message type parses a text with an entity newer than itself as an empty message that
//! is no longer a forward. Reading only the fields that matter cannot fail that way.

use jiff::Timestamp;
use serde_json::Value;

use crate::intake::{Message, Replied};

const FOREIGN: [(&str, &str); 4] = [
    ("forward_origin", "A forwarded message"),
    ("forward_date", "A forwarded message"),
    ("is_automatic_forward", "A forwarded message"),
    ("via_bot", "A message written by another bot"),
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
    pub topic: i64,
    /// A group's title.
    pub title: String,
    /// The user whose message this replies to.
    pub replies_to_user: Option<i64>,
    pub act: Act,
}

pub enum Act {
    Message(Message),
    Edit(Message),
    Tap(String),
}

impl Update {
    /// `None` for what is not a person's message or tap. An anonymous admin or a channel is no person.
    pub fn read(update: &Value) -> Option<Self> {
        let (from, shown, act) = match ["message", "edited_message", "callback_query"].map(|kind| update.get(kind)) {
            [Some(shown), ..] => (&shown["from"], shown, Act::Message(message(shown)?)),
            [_, Some(shown), _] => (&shown["from"], shown, Act::Edit(message(shown)?)),
            [.., Some(tap)] => (&tap["from"], &tap["message"], Act::Tap(tap["data"].as_str()?.to_owned())),
            _ => return None,
        };
        let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let is_person = from["is_bot"] != true && shown["sender_chat"].is_null();
        Some(Self {
            sender: from["id"].as_i64().filter(|id| *id > 0 && is_person)?,
            name: string(&from["first_name"]),
            language: string(&from["language_code"]),
            address: shown["chat"]["id"].as_i64()?,
            // A plain reply thread has a thread id too, and the General topic has none.
            topic: shown["message_thread_id"].as_i64().filter(|_| shown["is_topic_message"] == true).unwrap_or(0),
            title: string(&shown["chat"]["title"]),
            replies_to_user: replied(shown)["from"]["id"].as_i64(),
            act,
        })
    }
}

/// The old and the new address of a group that has become a supergroup.
pub fn migration(update: &Value) -> Option<(i64, i64)> {
    let (shown, here) = (&update["message"], update["message"]["chat"]["id"].as_i64()?);
    let away = shown["migrate_to_chat_id"].as_i64().map(|new| (here, new));
    away.or(shown["migrate_from_chat_id"].as_i64().map(|old| (old, here)))
}

/// In a topic, Telegram makes every message a reply to the one that opened it.
fn replied(shown: &Value) -> &Value {
    Some(&shown["reply_to_message"]).filter(|replied| replied["forum_topic_created"].is_null()).unwrap_or(&Value::Null)
}

fn message(shown: &Value) -> Option<Message> {
    let has = |field: &str| !matches!(shown[field], Value::Null | Value::Bool(false));
    let mut message = Message {
        id: shown["message_id"].as_i64(),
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
    let replied = replied(shown);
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
