//! Reads an update from raw JSON.
//!
//! teloxide's message type parses a text with an entity newer than itself as an empty message that
//! is no longer a forward. Reading only the fields that matter cannot fail that way.

use butler_household::files::{Attachment, Sort};
use jiff::Timestamp;
use serde_json::Value;

use crate::intake::{Message, Replied};

const FOREIGN: [(&str, &str); 4] = [
    ("forward_origin", "A forwarded message"),
    ("forward_date", "A forwarded message"),
    ("is_automatic_forward", "A forwarded message"),
    ("via_bot", "A message written by another bot"),
];
const UNREADABLE: [(&str, &str); 7] = [
    ("animation", "an animation"),
    ("video", "a video"),
    ("video_note", "a video"),
    ("sticker", "a sticker"),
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
    /// Enough to tell this from another update that has the same id.
    pub fn content(&self) -> String {
        match &self.act {
            Act::Message(message) | Act::Edit(message) => {
                format!("{} {:?} {}", self.address, message.id, message.words)
            }
            Act::Tap(token) => token.clone(),
        }
    }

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
        unreadable: UNREADABLE.iter().find(|(field, _)| has(field)).map(|(_, thing)| *thing),
        is_part: has("media_group_id"),
        ..Message::default()
    };
    let foreign = FOREIGN.iter().find(|(field, _)| has(field));
    message.attachment = attachment(shown, foreign.is_some()).filter(|_| message.unreadable.is_none());
    message.outside.extend(place_or_person(shown));
    if text(shown).is_empty() && !message.holds_more_than_words() {
        return None;
    }
    match foreign {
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

fn attachment(shown: &Value, is_foreign: bool) -> Option<Attachment> {
    let largest = shown["photo"].as_array().and_then(|sizes| sizes.iter().max_by_key(|size| size["width"].as_u64()));
    let (sort, file, name) = match (largest, ["voice", "audio", "document"].map(|field| shown.get(field))) {
        (Some(photo), _) => (Sort::Photo, photo, "photo.jpg"),
        (_, [Some(voice), ..]) => (if is_foreign { Sort::Sound } else { Sort::OwnVoice }, voice, "voice.ogg"),
        (_, [_, Some(audio), _]) => (Sort::Sound, audio, "audio.mp3"),
        (_, [.., document]) => (Sort::Document, document?, "file"),
    };
    Some(Attachment {
        sort,
        handle: file["file_id"].as_str()?.to_owned(),
        name: file["file_name"].as_str().unwrap_or(name).to_owned(),
        size: file["file_size"].as_u64().unwrap_or(0),
        message: shown["message_id"].as_i64(),
    })
}

/// A shared location or contact. Its names were written by someone else.
fn place_or_person(shown: &Value) -> Option<(&'static str, String)> {
    let fields = |of: &str, names: &[&str]| {
        names.iter().filter_map(|name| shown[of][name].as_str()).collect::<Vec<_>>().join(", ")
    };
    match (shown["location"]["latitude"].as_f64(), shown["location"]["longitude"].as_f64()) {
        (Some(north), Some(east)) => Some((
            "A shared location",
            format!("latitude {north}, longitude {east} {}", fields("venue", &["title", "address"])),
        )),
        _ => shown
            .get("contact")
            .map(|_| ("A shared contact", fields("contact", &["first_name", "last_name", "phone_number"]))),
    }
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
