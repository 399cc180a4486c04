//! Calls to the Bot API, with failures sorted by what may be done about them. No failure holds the token.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use butler_core::outbox::Attachment;
use butler_household::files;
use jiff::SignedDuration;
use reqwest::multipart::{Form, Part};
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::Value;
use teloxide::payloads::{GetFile, GetMe};
use teloxide::requests::Payload;
use teloxide::types::{FileId, MessageEntity, ThreadId};
use url::Url;

use crate::http;
use crate::settings::{TelegramSettings, WebAddress};

const UPLOAD_PATIENCE: Duration = Duration::from_secs(120);
const USUAL_POLL_SECONDS: u32 = 30;
const MOST_POLL_SECONDS: u32 = 50;

#[derive(Clone)]
pub struct Api {
    http: Client,
    server: Url,
    token: SecretString,
    /// The bot's own user id, which is the first part of its token.
    pub bot: i64,
    pub poll_seconds: u32,
    /// Whether the date on Telegram's latest answer agreed with this machine's.
    pub clock_is_right: Rc<Cell<bool>>,
}

/// What Telegram says of the bot.
#[derive(Clone)]
pub struct Me {
    pub username: String,
    /// Whether it hears all of a group, and not only commands and replies.
    pub hears_all: bool,
}

/// Newer than teloxide.
#[derive(Serialize)]
pub struct SendMessageDraft {
    pub chat_id: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_thread_id: Option<ThreadId>,
    pub draft_id: i64,
    pub text: String,
    pub entities: Vec<MessageEntity>,
}

impl Payload for SendMessageDraft {
    type Output = bool;
    const NAME: &'static str = "SendMessageDraft";
}

#[derive(Debug)]
pub enum Fault {
    /// The request did not take effect.
    Unreached(String),
    /// It was sent, and no answer came.
    Unsure(String),
    Wait(Duration),
    WrongToken,
    /// The group has become a supergroup with this address.
    Moved(i64),
    /// Another program is taking this bot's updates.
    Conflict(String),
    /// Sending it again would not help.
    Refused(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreached(cause) => write!(f, "cannot reach Telegram ({cause})"),
            Self::Unsure(cause) => write!(f, "Telegram did not answer ({cause})"),
            Self::Wait(time) => write!(f, "Telegram asks for a pause of {} s", time.as_secs()),
            Self::WrongToken => f.write_str("Telegram refused the bot token: copy it again from @BotFather into BUTLER_TELEGRAM_TOKEN or `butler setup`"),
            Self::Moved(_) => f.write_str("the group has become a supergroup"),
            Self::Conflict(said) if said.contains("webhook") => {
                f.write_str("a webhook is set for this bot, so it gets no messages here (409): remove it with deleteWebhook, or use another token")
            }
            Self::Conflict(_) => f.write_str("another program is polling with this bot token (409 conflict): stop the other copy, or use another token"),
            Self::Refused(said) => write!(f, "Telegram refused the request: {said}"),
        }
    }
}

impl Api {
    pub fn new(settings: &TelegramSettings, http: &Client) -> Result<Self> {
        let token =
            settings.token.clone().context("no bot token is set: run `butler setup`, or set BUTLER_TELEGRAM_TOKEN")?;
        let is_secret =
            |secret: &str| !secret.is_empty() && secret.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let bot = token
            .expose_secret()
            .split_once(':')
            .filter(|(_, secret)| is_secret(secret))
            .and_then(|(id, _)| id.parse().ok());
        let bot = bot.context(
            "the bot token (BUTLER_TELEGRAM_TOKEN) should look like 123456:ABC-def: copy it again from @BotFather",
        )?;
        let server = WebAddress::or(settings.url.as_ref(), "https://api.telegram.org");
        Ok(Self {
            http: http.clone(),
            server,
            token,
            bot,
            poll_seconds: settings.poll_seconds.unwrap_or(USUAL_POLL_SECONDS).clamp(1, MOST_POLL_SECONDS),
            clock_is_right: Rc::default(),
        })
    }

    pub async fn call<P: Payload + Serialize>(&self, payload: &P) -> Result<Value, Fault> {
        // teloxide capitalises the names; the API's own spelling begins in lower case.
        let (first, rest) = P::NAME.split_at(1);
        let patience = Duration::from_secs(u64::from(self.poll_seconds * 4 / 3 + 1));
        self.send(self.post(&format!("{}{rest}", first.to_lowercase())).json(payload).timeout(patience)).await
    }

    pub async fn download(&self, file_id: &str) -> Result<Vec<u8>, Fault> {
        let file = self.call(&GetFile::new(FileId(file_id.to_owned()))).await?;
        let path = format!("file/bot{}/{}", self.token.expose_secret(), file["file_path"].as_str().unwrap_or_default());
        let fetch = async {
            let response = self.http.get(http::under(&self.server, &path)).timeout(UPLOAD_PATIENCE).send().await?;
            http::body_within(response.error_for_status()?, files::MOST_BYTES as usize).await
        };
        fetch
            .await
            .map_err(|error| Fault::Unreached(http::cause(error)))?
            .ok_or_else(|| Fault::Refused("the file is too big".into()))
    }

    pub async fn upload(&self, fields: &Value, file: &Attachment) -> Result<Value, Fault> {
        let (method, field) = if file.is_picture { ("sendPhoto", "photo") } else { ("sendDocument", "document") };
        let mut form = Form::new();
        for (key, value) in fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            form = form.text(key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        let form = form.part(field, Part::bytes(file.bytes.clone()).file_name(file.name.clone()));
        self.send(self.post(method).multipart(form).timeout(UPLOAD_PATIENCE)).await
    }

    pub async fn me(&self) -> Result<Me, Fault> {
        let me = self.call(&GetMe::new()).await?;
        let username = me["username"].as_str().ok_or_else(|| Fault::Unreached("the bot has no username".into()))?;
        Ok(Me { username: username.to_owned(), hears_all: me["can_read_all_group_messages"] == true })
    }

    /// How far this machine's clock is ahead of Telegram's. Any answer is dated, even a refusal.
    pub async fn clock_error(&self) -> Option<SignedDuration> {
        http::clock_error(&self.post("getMe").json(&GetMe::new()).send().await.ok()?)
    }

    fn post(&self, method: &str) -> RequestBuilder {
        self.http.post(http::under(&self.server, &format!("bot{}/{method}", self.token.expose_secret())))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, Fault> {
        let lost = |error: reqwest::Error| match error.is_connect() {
            true => Fault::Unreached(http::cause(error)),
            false => Fault::Unsure(http::cause(error)),
        };
        let response = request.send().await.map_err(lost)?;
        let status = response.status();
        self.clock_is_right.set(http::clock_error(&response).is_some_and(|error| error.abs().as_mins() < 5));
        let body = http::body(response).await.map_err(lost)?.unwrap_or_default();
        let mut body: Value = serde_json::from_slice(&body).unwrap_or_default();
        if body["ok"] == true {
            return Ok(body["result"].take());
        }
        let said = body["description"].as_str().map(|said| said.replace(self.token.expose_secret(), "[token]"));
        Err(match (body["error_code"].as_u64().unwrap_or(status.as_u16().into()), said) {
            (429, _) => {
                Fault::Wait(Duration::from_secs(body["parameters"]["retry_after"].as_u64().unwrap_or(5).min(86_400)))
            }
            _ if let Some(address) = body["parameters"]["migrate_to_chat_id"].as_i64() => Fault::Moved(address),
            (401 | 404, Some(_)) => Fault::WrongToken,
            (409, Some(said)) => Fault::Conflict(said),
            (400..500, Some(said)) => Fault::Refused(said),
            (504, _) => Fault::Unsure("error 504".into()),
            (200..300, _) => Fault::Unsure("its answer was not the Bot API's".into()),
            (code, _) => Fault::Unreached(format!("error {code}")),
        })
    }
}
