//! The little of MCP that listing and calling tools needs, over streamable HTTP.

use anyhow::{Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use butler_core::say;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde_json::{Value, json};

use super::Server;
use super::events::Events;
use crate::automations::call::Arguments;
use crate::automations::trip::{self, Trip, Trouble, success};

/// The versions that begin with `initialize`, newest first.
const GREETED: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The version that has no greeting and no session.
const STATELESS: &str = "2026-07-28";
const SESSION: &str = "mcp-session-id";
const MOST_PAGES: usize = 100;

/// Lasts for one call or one check, so that none can expire while the butler is idle.
pub struct Session<'a> {
    server: &'a Server,
    version: Option<&'static str>,
    id: Option<HeaderValue>,
    requests: u64,
}

impl<'a> Session<'a> {
    pub async fn open(server: &'a Server) -> Result<Self> {
        let mut session = Self { server, version: None, id: None, requests: 0 };
        let hello = json!({"protocolVersion": GREETED[0], "capabilities": {}, "clientInfo": client()});
        let hello = session.message("initialize", hello);
        let response = trip::send(session.post(&hello)).await?;
        if matches!(response.status(), StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND) {
            session.version = Some(STATELESS);
            return Ok(session);
        }
        session.id = response.headers().get(SESSION).cloned();
        let agreed = result(response, &hello).await?;
        session.version = GREETED.into_iter().find(|version| agreed["protocolVersion"] == *version);
        ensure!(session.version.is_some(), Trouble::Refusal(say!("mcp-version")));
        success(trip::send(session.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))).await?)?;
        Ok(session)
    }

    /// The server's entries for the tools that the settings name.
    pub async fn tools(&mut self) -> Result<Vec<Value>> {
        let (mut tools, mut params) = (Vec::<Value>::new(), json!({}));
        for _ in 0..MOST_PAGES {
            let message = self.message("tools/list", params);
            let page = result(trip::send(self.post(&message)).await?, &message).await?;
            for entry in page["tools"].as_array().ok_or_else(Trouble::garbage)? {
                if self.server.tools.iter().any(|tool| entry["name"] == tool.remote) {
                    // With two entries, there is no telling which one a call would reach.
                    ensure!(tools.iter().all(|other| other["name"] != entry["name"]), Trouble::garbage());
                    tools.push(entry.clone());
                }
            }
            match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
                Some(cursor) => params = json!({"cursor": cursor}),
                None => return Ok(tools),
            }
        }
        bail!(Trouble::garbage())
    }

    /// The text of the result. With `once`, the request is one that must not be repeated.
    pub async fn call(&mut self, once: Option<&Trip<'_>>, entry: &Value, arguments: &Arguments) -> Result<String> {
        let message = self.message("tools/call", json!({"name": entry["name"], "arguments": arguments}));
        let request = || match self.version {
            Some(STATELESS) => {
                let request = self.post(&message).header("mcp-name", header(&entry["name"]));
                mirror(request, &entry["inputSchema"], &message["params"]["arguments"])
            }
            _ => self.post(&message),
        };
        let response = match once {
            Some(trip) => trip.send_once(request).await?,
            None => trip::send(request()).await?,
        };
        let result = result(response, &message).await?;
        ensure!(result["resultType"] != "input_required", Trouble::Declined(say!("mcp-wants-input")));
        let text = text(&result).ok_or_else(Trouble::garbage)?;
        ensure!(result["isError"] != true, Trouble::said(&text));
        Ok(text)
    }

    fn message(&mut self, method: &str, mut params: Value) -> Value {
        if self.version == Some(STATELESS) {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": client(),
            });
        }
        self.requests += 1;
        json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params})
    }

    fn request(&self, method: Method) -> RequestBuilder {
        let request = self.server.line.request(method, self.server.url.as_str());
        let request =
            self.version.iter().fold(request, |request, known| request.header("mcp-protocol-version", *known));
        self.id.iter().fold(request, |request, id| request.header(SESSION, id))
    }

    fn post(&self, message: &Value) -> RequestBuilder {
        let request = self.request(Method::POST).header(ACCEPT, "application/json, text/event-stream");
        request.header("mcp-method", header(&message["method"])).json(message)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if self.id.is_some()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn(self.request(Method::DELETE).send());
        }
    }
}

fn client() -> Value {
    json!({"name": "butler", "version": env!("CARGO_PKG_VERSION")})
}

/// The result of `asked`, whether it comes as JSON or among a stream of events.
async fn result(response: Response, asked: &Value) -> Result<Value> {
    let response = success(response)?;
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let is_answer = |message: &Value| message["id"] == asked["id"] && message["method"].is_null();
    let mut answer = if kind.starts_with("text/event-stream") {
        Events::default().find(response, is_answer).await?
    } else {
        trip::json(response).await?
    };
    if let Some(words) = answer["error"]["message"].as_str() {
        bail!(Trouble::said(words));
    }
    ensure!(is_answer(&answer) && answer["result"].is_object(), Trouble::garbage());
    Ok(answer["result"].take())
}

fn text(result: &Value) -> Option<String> {
    let words = |part: &Value| {
        let words = [&part["text"], &part["resource"]["text"], &part["uri"]].into_iter().find_map(Value::as_str);
        words.unwrap_or("[Something that is not text was left out.]").to_owned()
    };
    match (result["content"].as_array(), &result["structuredContent"]) {
        (Some(parts), structured) if !parts.is_empty() || structured.is_null() => {
            Some(parts.iter().map(words).collect::<Vec<_>>().join("\n"))
        }
        (_, Value::Null) => None,
        (_, structured) => Some(structured.to_string()),
    }
}

/// Repeats in headers the arguments that the schema marks for it.
fn mirror(request: RequestBuilder, schema: &Value, value: &Value) -> RequestBuilder {
    let name = schema["x-mcp-header"].as_str().and_then(|name| HeaderName::try_from(format!("mcp-param-{name}")).ok());
    match (name, value) {
        (_, Value::Object(fields)) => {
            fields.iter().fold(request, |request, (field, value)| mirror(request, &schema["properties"][field], value))
        }
        (Some(name), Value::String(_) | Value::Number(_) | Value::Bool(_)) => request.header(name, header(value)),
        _ => request,
    }
}

fn header(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.starts_with("=?");
    if is_plain { text } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(text)) }
}
