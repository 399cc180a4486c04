//! A webhook: the owner's URL as a tool, with requests signed in the Standard Webhooks format.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use butler_core::{Param, Problem, Tool};
use jiff::Timestamp;
use reqwest::header::{CONNECTION, CONTENT_TYPE};
use reqwest::{Client, Method, Response};
use ring::hmac;
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use tokio::net::TcpStream;
use url::Url;

use super::call::{Arguments, Call, Target};
use super::reply::Reply;
use super::trip::{Line, Trip, success};
use super::{check_name, check_tool_name};
use crate::settings::automations::{ArgumentSettings, ArgumentType, WebhookSettings};

/// More than a reply's cap can use, whatever the script.
const MOST_BYTES_READ: usize = 64 << 10;

pub struct Webhook {
    pub name: String,
    description: String,
    /// `None` takes whatever the model passes, all of which the card shows.
    params: Option<Vec<Param>>,
    url: Url,
    keys: Vec<hmac::Key>,
    line: Line,
}

impl Webhook {
    pub fn new(settings: &WebhookSettings, http: &Client) -> Result<Self> {
        let (name, description) = (settings.name.clone(), settings.description.trim().to_owned());
        check_tool_name("[[webhook]]", &name)?;
        let table = format!("[[webhook]] “{name}”");
        ensure!(!description.is_empty(), "{table}: `description` must say what it does");
        let secrets = [("secret", Some(&settings.secret)), ("old_secret", settings.old_secret.as_ref())];
        let keys = secrets.into_iter().filter_map(|(field, secret)| {
            let how =
                || format!("{table}: `{field}` must be whsec_ and then base64, as from `openssl rand -base64 32`");
            Some(key(secret?).with_context(how))
        });
        let params = settings.arguments.as_ref().map(|declared| {
            declared.iter().map(|(name, argument)| param(&table, name, argument)).collect::<Result<Vec<_>>>()
        });
        Ok(Self {
            keys: keys.collect::<Result<_>>()?,
            params: params.transpose()?,
            url: settings.url.0.clone(),
            line: Line::new(http, None, settings.timeout_seconds)?,
            name,
            description,
        })
    }

    pub fn tool(&self) -> Tool {
        let (name, description) = (self.name.clone(), self.description.clone());
        let params = self.params.clone().unwrap_or_default();
        let takes_none = self.params.as_ref().is_some_and(Vec::is_empty);
        let is_typed = !params.is_empty();
        let tool = Tool::changing(&self.name, &self.description, params, move |ask, mut arguments: Arguments| {
            arguments.retain(|_, value| !value.is_null() && *value != "");
            ensure!(!takes_none || arguments.is_empty(), Problem::new("Call the tool again with no arguments."));
            Call::propose(ask, Target::Webhook { name: name.clone(), description: description.clone() }, arguments)
        });
        if is_typed { tool } else { tool.with_schema(json!({"type": "object", "properties": {}})) }
    }

    /// Only connects, since a receiver may act on any request at all.
    pub async fn check(&self) -> Result<String> {
        let port = self.url.port_or_known_default().unwrap_or_default();
        let place = format!("{}:{port}", self.url.host_str().unwrap_or_default());
        match TcpStream::connect(&place).await {
            Ok(_) => Ok(format!("{place} takes connections. Nothing was sent, so the path and secret are untried")),
            Err(error) => bail!("{place} cannot be reached ({error}). Start the receiver, or correct its `url`"),
        }
    }

    pub async fn send(&self, trip: &Trip<'_>, arguments: &Arguments) -> Result<Reply> {
        let id = format!("msg_{}", trip.errand.key());
        let body = json!({"type": self.name, "timestamp": format!("{:.0}", Timestamp::now()), "data": arguments});
        let body = body.to_string();
        let request = || {
            let now = Timestamp::now().as_second();
            let signed = format!("{id}.{now}.{body}");
            let sign = |key| format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(key, signed.as_bytes())));
            self.line
                .request(Method::POST, self.url.as_str())
                .header("webhook-id", &id)
                .header("webhook-timestamp", now)
                .header("webhook-signature", self.keys.iter().map(sign).collect::<Vec<_>>().join(" "))
                .header(CONTENT_TYPE, "application/json")
                // A kept connection that has died would make the next call's outcome unknown.
                .header(CONNECTION, "close")
                .body(body.clone())
        };
        let response = success(trip.send_once(request).await?)?;
        Ok(beginning(response).await.map_or_else(Reply::unreadable, |text| Reply::to_deed(&text)))
    }
}

/// As much of the body as is of use, unless it breaks off or is not text.
async fn beginning(mut response: Response) -> Option<String> {
    let mut body = Vec::new();
    while body.len() < MOST_BYTES_READ
        && let Some(chunk) = response.chunk().await.ok()?
    {
        body.extend_from_slice(&chunk);
    }
    (!body.contains(&0)).then(|| String::from_utf8_lossy(&body).into_owned())
}

fn key(secret: &SecretString) -> Option<hmac::Key> {
    let encoded = secret.expose_secret().trim().strip_prefix("whsec_")?.trim_end_matches('=');
    let bytes = BASE64_STANDARD_NO_PAD.decode(encoded).ok().filter(|bytes| !bytes.is_empty())?;
    Some(hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}

fn param(table: &str, name: &str, argument: &ArgumentSettings) -> Result<Param> {
    // Tools are made once, and last as long as the process.
    fn kept(text: &str) -> &'static str {
        text.to_owned().leak()
    }
    check_name(&format!("{table}, argument"), name)?;
    let (name, about) = (kept(name), kept(&argument.description));
    let param = match (argument.r#type, argument.choices.as_slice()) {
        (ArgumentType::String, []) => Param::text(name, about),
        (ArgumentType::Strings, []) => Param::texts(name, about),
        (ArgumentType::Integer, []) => Param::integer(name, about),
        (ArgumentType::Number, []) => Param::number(name, about),
        (ArgumentType::Boolean, []) => Param::flag(name, about),
        (ArgumentType::String, choices) => {
            Param::choice(name, choices.iter().map(|choice| kept(choice)).collect::<Vec<_>>().leak()).about(about)
        }
        _ => bail!("{table}, argument “{name}”: only a string can have `choices`"),
    };
    Ok(if argument.optional { param } else { param.required() })
}
