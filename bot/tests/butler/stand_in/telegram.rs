//! The Bot API: it repeats an update until a later offset confirms it, and refuses what Telegram would.

use std::collections::VecDeque;
use std::fs::OpenOptions;
use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::server::{Request, Response, serve};
use super::telegram_rules::{check_keyboard, check_text, list, live_links, parameters};

pub const TOKEN: &str = "123456:SECRET-token_0123456789";
pub const SECOND_TOKEN: &str = "654321:SECRET-second";

/// A message from the bot, as it stands after any edits.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub id: i64,
    pub chat: i64,
    pub thread: Option<i64>,
    pub text: String,
    pub links: Vec<String>,
    /// Each label with its callback data.
    pub buttons: Vec<(String, String)>,
    pub file: Vec<u8>,
}

impl Shown {
    pub fn labels(&self) -> Vec<&str> {
        self.buttons.iter().map(|(label, _)| label.as_str()).collect()
    }
}

#[derive(Default)]
pub struct State {
    pub pending: Vec<Value>,
    pub shown: Vec<Shown>,
    /// What members have uploaded. A file's id is its place here.
    pub files: Vec<Vec<u8>>,
    pub drafts: Vec<Shown>,
    pub toasts: Vec<String>,
    pub calls: Vec<(Instant, String, Value)>,
    /// What to answer in place of the next calls of a method.
    pub mishaps: VecDeque<(&'static str, Response)>,
    /// Every call fails while this is set.
    pub down: Option<Response>,
    /// Chats that have blocked the bot.
    pub blocked: Vec<i64>,
    /// Requests that were refused as malformed. A test fails if it ends with any.
    pub violations: Vec<String>,
    /// The bot that `SECOND_TOKEN` reaches.
    pub second: Option<Telegram>,
    last_id: i64,
}

#[derive(Clone)]
pub struct Telegram {
    pub address: SocketAddr,
    shared: Arc<(Mutex<State>, Condvar)>,
}

pub fn error(code: u16, description: &str) -> Response {
    Response::json(code, json!({"ok": false, "error_code": code, "description": description}))
}

pub fn too_many(seconds: u64) -> Response {
    let wait = json!({"retry_after": seconds});
    Response::json(429, json!({"ok": false, "error_code": 429, "description": "Too Many Requests", "parameters": wait}))
}

impl Telegram {
    pub fn start(host: IpAddr) -> Self {
        let shared = Arc::<(Mutex<State>, Condvar)>::default();
        let served = shared.clone();
        Self { address: serve(host, move |request| answer(&served, request)), shared }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Queues updates of one kind, to be handed out together, and returns them with their ids.
    pub fn deliver(&self, kind: &str, bodies: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut state = self.state();
        let number = |mut body: Value| {
            state.last_id += 1;
            if kind == "message" {
                body["message_id"] = state.last_id.into();
            }
            json!({"update_id": state.last_id, kind: body})
        };
        let updates: Vec<_> = bodies.into_iter().map(number).collect();
        state.pending.extend(updates.clone());
        self.shared.1.notify_all();
        updates
    }

    /// For a server that stands between the butler and this one.
    pub fn answer(&self, request: &Request) -> Response {
        answer(&self.shared, request)
    }

    pub fn calls(&self, method: &str) -> Vec<(Instant, Value)> {
        self.state()
            .calls
            .iter()
            .filter(|(_, name, _)| name == method)
            .map(|(at, _, body)| (*at, body.clone()))
            .collect()
    }
}

fn answer((state, changed): &(Mutex<State>, Condvar), request: &Request) -> Response {
    if let Some(other) = request.url.path().strip_prefix(&format!("/bot{SECOND_TOKEN}/")) {
        let second = state.lock().unwrap().second.clone().unwrap();
        let url = request.url.join(&format!("/bot{TOKEN}/{other}")).unwrap();
        return answer(&second.shared, &Request { url, ..request.clone() });
    }
    if let Some(id) = request.url.path().strip_prefix(&format!("/file/bot{TOKEN}/documents/")) {
        return Response::new(
            200,
            "application/octet-stream",
            state.lock().unwrap().files[id.parse::<usize>().unwrap()].clone(),
        );
    }
    let Some(method) = request.url.path().strip_prefix(&format!("/bot{TOKEN}/")) else {
        return error(401, "Unauthorized");
    };
    let (body, file) = parameters(request);
    if let Some(path) = std::env::var_os("BUTLER_TEST_CALLS") {
        let line = format!("{}\n", json!({"method": method, "parameters": body}));
        OpenOptions::new().create(true).append(true).open(path).unwrap().write_all(line.as_bytes()).unwrap();
    }
    let mut state = state.lock().unwrap();
    state.calls.push((Instant::now(), method.to_owned(), body.clone()));
    let mishap = state.mishaps.iter().position(|(name, _)| *name == method).and_then(|at| state.mishaps.remove(at));
    if let Some(response) = mishap.map(|(_, response)| response).or(state.down.clone()) {
        return response;
    }
    if state.blocked.iter().any(|chat| body["chat_id"] == *chat) {
        return error(403, "Forbidden: bot was blocked by the user");
    }
    let result = if method == "getUpdates" {
        let confirmed = state.pending.partition_point(|update| update["update_id"].as_i64() < body["offset"].as_i64());
        state.pending.drain(..confirmed);
        let timeout = Duration::from_secs(body["timeout"].as_u64().unwrap_or(0));
        state = changed.wait_timeout_while(state, timeout, |state| state.pending.is_empty()).unwrap().0;
        Ok(state.pending.iter().take(body["limit"].as_u64().unwrap_or(100) as usize).cloned().collect())
    } else {
        state.act(method, &body, file)
    };
    match result {
        Ok(result) => Response::json(200, json!({"ok": true, "result": result})),
        Err(why) => {
            if !why.contains("not modified") && !why.contains("not found") {
                state.violations.push(format!("{method}: {why}: {body}"));
            }
            error(400, &format!("Bad Request: {why}"))
        }
    }
}

impl State {
    fn act(&mut self, method: &str, body: &Value, file: Vec<u8>) -> Result<Value, String> {
        let is_meant = |shown: &Shown| body["message_id"] == shown.id && body["chat_id"] == shown.chat;
        match method {
            "getMe" => {
                return Ok(
                    json!({"id": 123456, "is_bot": true, "first_name": "Butler", "username": "test_butler_bot"}),
                );
            }
            "getWebhookInfo" => {
                return Ok(
                    json!({"url": "", "has_custom_certificate": false, "pending_update_count": self.pending.len()}),
                );
            }
            "getFile" => {
                let id = body["file_id"].as_str().filter(|id| id.parse().is_ok_and(|id: usize| id < self.files.len()));
                return Ok(
                    json!({"file_id": id.ok_or("file not found")?, "file_unique_id": "u", "file_path": format!("documents/{}", id.unwrap())}),
                );
            }
            "sendChatAction" if body["action"] == "typing" => {}
            "sendMessageDraft" if body["chat_id"].as_i64() > Some(0) && body["draft_id"] != 0 => {
                check_text(body["text"].as_str().unwrap_or_default(), &body["entities"], 4096)?;
                self.drafts.push(Shown {
                    text: body["text"].as_str().unwrap().into(),
                    links: live_links(body["text"].as_str().unwrap(), &body["entities"]),
                    ..Shown::default()
                });
            }
            "setMyCommands" => {
                let name = regex::Regex::new("^[a-z0-9_]{1,32}$").unwrap();
                if !list(&body["commands"]).iter().all(|command| name.is_match(command["command"].as_str().unwrap())) {
                    return Err("BOT_COMMAND_INVALID".into());
                }
            }
            "answerCallbackQuery" => match body["text"].as_str().unwrap_or_default() {
                long if long.chars().count() > 200 => return Err("MESSAGE_TOO_LONG".into()),
                toast => self.toasts.push(toast.to_owned()),
            },
            "deleteMessage" => self.shown.retain(|shown| !is_meant(shown)),
            "sendMessage" | "sendDocument" | "sendPhoto" => {
                self.last_id += 1;
                self.shown.push(Shown { id: self.last_id, file, ..read(method, body)? });
                return Ok(
                    json!({"message_id": self.last_id, "date": 1, "chat": {"id": body["chat_id"], "type": "private"}}),
                );
            }
            "editMessageText" => {
                let new = read(method, body)?;
                let old = self.shown.iter_mut().rfind(|shown| is_meant(shown)).ok_or("message to edit not found")?;
                if (&old.text, &old.buttons) == (&new.text, &new.buttons) {
                    return Err("message is not modified".into());
                }
                *old = Shown { id: old.id, thread: old.thread, ..new };
            }
            _ => return Err("no such method".into()),
        }
        Ok(true.into())
    }
}

fn read(method: &str, body: &Value) -> Result<Shown, String> {
    let is_upload = matches!(method, "sendDocument" | "sendPhoto");
    let (text, entities, most) =
        if is_upload { ("caption", "caption_entities", 1024) } else { ("text", "entities", 4096) };
    let (text, entities) = (body[text].as_str().unwrap_or_default(), &body[entities]);
    if !(is_upload && text.is_empty()) {
        check_text(text, entities, most)?;
    }
    check_keyboard(&body["reply_markup"])?;
    if !is_upload && (body["link_preview_options"]["is_disabled"] != true || body.get("parse_mode").is_some()) {
        return Err("the butler must turn previews off and use no parse mode".into());
    }
    let buttons = list(&body["reply_markup"]["inline_keyboard"]).iter().flat_map(list);
    let button = |button: &Value| {
        (button["text"].as_str().unwrap().to_owned(), button["callback_data"].as_str().unwrap().to_owned())
    };
    Ok(Shown {
        chat: body["chat_id"].as_i64().ok_or("chat_id is empty")?,
        thread: body["message_thread_id"].as_i64(),
        text: text.to_owned(),
        links: live_links(text, entities),
        buttons: buttons.map(button).collect(),
        ..Shown::default()
    })
}
