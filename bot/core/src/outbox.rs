//! Everything that the butler says. A post commits with the change that caused it, and waits here
//! until a channel has shown its latest version.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::fingerprint;
use crate::{Chat, Json, Reader, Rich, Tx};

/// After this many sends that may each have arrived, a post lets those behind it go first.
pub const UNSURE_IN_LINE: u8 = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub label: Rich,
    /// A short word that chooses the code that runs.
    pub verb: String,
    pub argument: String,
}

impl Button {
    pub fn new(label: impl Into<Rich>, verb: &str, argument: impl ToString) -> Self {
        Self { label: label.into(), verb: verb.to_owned(), argument: argument.to_string() }
    }

    /// What a tap on this button of `post` sends back. The argument stays in the store, and only
    /// its fingerprint travels, since Telegram allows 64 bytes.
    pub fn token(&self, post: i64) -> String {
        format!("{}:{post}:{:x}", self.verb, fingerprint(&self.argument))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Post {
    pub body: Rich,
    pub buttons: Vec<Vec<Button>>,
    /// Stays one message, so that it can be revised. What does not fit goes ahead of it as a file.
    pub live: bool,
    /// Holds nothing of the household's, and so may go to a chat that is not, or no longer, its own.
    pub public: bool,
    /// A picture or document, with `body` as its caption.
    pub file: Option<Attachment>,
    /// Set while the post has yet to be made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
}

/// What a post is to be, when making it would take too long for a transaction. The post holds its
/// place in the chat, and is made when its turn comes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub maker: String,
    pub details: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    /// Shown in the chat, which recompresses it, and not offered as a download.
    pub is_picture: bool,
    #[serde(with = "base64_text")]
    pub bytes: Vec<u8>,
}

impl Post {
    /// Said once, over as many messages as it takes.
    pub fn plain(body: impl Into<Rich>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    pub fn live(body: impl Into<Rich>, buttons: Vec<Vec<Button>>) -> Self {
        Self { body: body.into(), buttons, live: true, ..Self::default() }
    }

    /// A name ending in `.png` is shown as a picture.
    pub fn file(caption: impl Into<Rich>, name: &str, bytes: Vec<u8>) -> Self {
        Self {
            file: Some(Attachment { name: name.to_owned(), is_picture: name.ends_with(".png"), bytes }),
            ..Self::plain(caption)
        }
    }

    /// A file exactly as it is, whatever its name.
    pub fn document(name: &str, bytes: Vec<u8>) -> Self {
        Self { file: Some(Attachment { name: name.to_owned(), is_picture: false, bytes }), ..Self::default() }
    }

    pub fn ordered(maker: &str, details: &impl Serialize) -> Result<Self> {
        Ok(Self {
            order: Some(Order { maker: maker.into(), details: serde_json::to_value(details)? }),
            ..Self::default()
        })
    }

    pub fn load(db: &Reader, chat: Chat, id: i64) -> Result<Option<Self>> {
        let body = db.value::<Json<Self>>("SELECT body FROM posts WHERE id = ? AND chat = ?", (id, chat.id))?;
        Ok(body.map(|json| json.0))
    }

    /// The post that the channel showed as `message`.
    pub fn shown_as(db: &Reader, chat: Chat, message: i64) -> Result<Option<Self>> {
        let id = db.value("SELECT post FROM post_messages WHERE chat = ? AND message = ?", (chat.id, message))?;
        id.map_or(Ok(None), |id| Self::load(db, chat, id))
    }

    pub fn send(&self, tx: &Tx, chat: Chat) -> Result<i64> {
        let row = (chat.id, Json(self.spelled_for(tx, chat)?), tx.now().as_second());
        tx.insert("INSERT INTO posts (chat, body, made) VALUES (?, ?, ?)", row)
    }

    /// Puts this in the place of post `id`. Revisions that come faster than the channel merge.
    pub fn revise(&self, tx: &Tx, id: i64) -> Result<()> {
        let chat = Chat::load(tx, tx.one("SELECT chat FROM posts WHERE id = ?", [id], |row| row.get(0))?)?;
        let sql = "UPDATE posts SET body = ?1, version = version + 1 WHERE id = ?2 AND body != ?1";
        tx.execute(sql, (Json(self.spelled_for(tx, chat)?), id)).map(drop)
    }

    /// Puts this in the place of ordered post `id`, unless that has been made meanwhile.
    pub fn fulfil(&self, tx: &Tx, id: i64) -> Result<()> {
        let is_ordered = tx.value("SELECT body ->> 'order' NOT NULL FROM posts WHERE id = ?", [id])?;
        if is_ordered == Some(true) { self.revise(tx, id) } else { Ok(()) }
    }

    fn spelled_for(&self, db: &Reader, chat: Chat) -> Result<Self> {
        let (language, mut post) = (chat.language(db)?, self.clone());
        post.body = post.body.in_language(language);
        post.buttons.iter_mut().flatten().for_each(|button| button.label = button.label.in_language(language));
        Ok(post)
    }
}

/// Shows post `id` again at the foot of its chat.
pub fn bring_down(tx: &Tx, id: i64) -> Result<()> {
    let sql = "UPDATE posts SET version = version + 1, progress = json_object('former', progress ->> 'message')
               WHERE id = ? AND shown > 0";
    tx.execute(sql, [id]).map(drop)
}

/// Has `notice` said in `chat` if post `id` can never be shown.
pub fn if_refused(tx: &Tx, id: i64, chat: Chat, notice: &Rich) -> Result<()> {
    tx.execute("UPDATE posts SET if_refused = ? WHERE id = ?", (Json((chat.id, notice)), id)).map(drop)
}

/// Why the channel refused post `id` for good, as when the member has blocked the bot.
pub fn failure(db: &Reader, id: i64) -> Result<Option<String>> {
    db.value("SELECT failure FROM posts WHERE id = ?", [id])
}

/// Whether post `id` has yet to be shown or refused.
pub fn is_waiting(db: &Reader, id: i64) -> Result<bool> {
    Ok(db.value("SELECT shown = 0 FROM posts WHERE id = ?", [id])?.unwrap_or(false))
}

/// The posts that `maker` has yet to make, each with its order's details.
pub fn orders_for<T: DeserializeOwned>(db: &Reader, maker: &str) -> Result<Vec<(i64, T)>> {
    let sql = "SELECT id, body -> '$.order.details' FROM posts INDEXED BY waiting_posts
               WHERE shown < version AND version = 1 AND body ->> '$.order.maker' = ?";
    db.rows(sql, [maker], |row| Ok((row.get(0)?, row.get::<_, Json<T>>(1)?.0)))
}

/// The chats that have something waiting.
pub fn waiting_chats(db: &Reader) -> Result<Vec<Chat>> {
    Chat::with_any(db, "posts", "shown < version")
}

/// Whether `count` or more posts are in line for the chat's address, in any of its topics.
pub fn has_backlog(db: &Reader, chat: Chat, count: i64) -> Result<bool> {
    let sql = "SELECT 1 FROM chats CROSS JOIN posts ON posts.chat = chats.id
               WHERE butler = ? AND address = ? AND shown < version AND coalesce(progress ->> 'unsure', 0) < ?
               LIMIT 1 OFFSET ? - 1";
    Ok(db.value::<i64>(sql, (chat.butler, chat.address, UNSURE_IN_LINE, count))?.is_some())
}

/// How far a channel has got with a post, so that a restart repeats only a send that was in flight.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Messages of a plain post that have been sent.
    pub parts: usize,
    /// The message that shows a live post.
    pub message: Option<i64>,
    /// The message that showed it before it was brought down.
    pub former: Option<i64>,
    /// The first line that the post had when its file was sent. A card's changes with its state.
    pub filed: Option<String>,
    /// Sends that may or may not have arrived.
    pub unsure: u8,
}

pub struct Delivery {
    pub id: i64,
    pub chat: Chat,
    pub post: Post,
    pub progress: Progress,
    version: i64,
}

impl Delivery {
    pub fn next(db: &Reader, chat: Chat) -> Result<Option<Self>> {
        Self::next_but(db, chat, &[])
    }

    pub fn next_but(db: &Reader, chat: Chat, set_aside: &[i64]) -> Result<Option<Self>> {
        let sql = "SELECT id, body, progress, version FROM posts
                   WHERE chat = ? AND shown < version AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT 1";
        db.row(sql, (chat.id, Json(set_aside)), |row| {
            let (id, Json(post), Json(progress), version) = row.try_into()?;
            Ok(Self { id, chat, post, progress, version })
        })
    }

    /// Saves the progress, and that `message` belongs to this post.
    pub fn record(&self, tx: &Tx, message: Option<i64>) -> Result<()> {
        if let Some(message) = message {
            tx.execute("INSERT OR REPLACE INTO post_messages VALUES (?, ?, ?)", (self.chat.id, message, self.id))?;
        }
        tx.execute("UPDATE posts SET progress = ? WHERE id = ?", (Json(&self.progress), self.id)).map(drop)
    }

    /// Ends the delivery of this version. A picture's bytes are not kept once it has gone.
    pub fn finish(&self, tx: &Tx, failure: Option<&str>) -> Result<()> {
        let sql = "SELECT if_refused FROM posts WHERE id = ? AND shown = 0";
        if let Some(Json((chat, notice))) =
            failure.map_or(Ok(None), |_| tx.value::<Json<(i64, Rich)>>(sql, [self.id]))?
        {
            Post::plain(notice).send(tx, Chat::load(tx, chat)?)?;
        }
        let sql =
            "UPDATE posts SET shown = ?, failure = ?, body = iif(?, json_set(body, '$.file', NULL), body) WHERE id = ?";
        tx.execute(sql, (self.version, failure, self.post.file.is_some(), self.id)).map(drop)
    }
}

mod base64_text {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(from)?).map_err(D::Error::custom)
    }
}
