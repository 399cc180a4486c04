//! One HTTP exchange, capped in time and size, that knows whether it may have written anything.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, StatusCode};

use crate::failure::refused;
use crate::{Failure, Result};

/// Enough to list 50,000 events.
const MAX_REPLY: usize = 16 << 20;
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    Write,
}

pub(crate) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
    pub host: String,
    effect: Effect,
}

pub(crate) async fn exchange(request: RequestBuilder, effect: Effect) -> Result<Reply> {
    let (client, request): (Client, _) = request.timeout(TIMEOUT).build_split();
    let request = request.map_err(|_| refused("an address or ETag holds characters that cannot be sent"))?;
    let host = request.url().host_str().unwrap_or_default().to_owned();
    let lost = |error: reqwest::Error| match error {
        _ if error.is_connect() => Failure::NotSent(format!("{host} cannot be reached ({})", root_cause(&error))),
        _ if error.is_timeout() => effect.doubt(format!("{host} did not answer in time")),
        _ => effect.doubt(format!("the connection to {host} broke")),
    };
    let mut response = client.execute(request).await.map_err(lost)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(lost)? {
        if body.len() + chunk.len() > MAX_REPLY {
            return Err(effect.doubt(format!("{host} sent more than {} MB in one reply", MAX_REPLY >> 20)));
        }
        body.extend_from_slice(&chunk);
    }
    let body = String::from_utf8_lossy(&body).into_owned();
    Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body, host, effect })
}

/// The innermost error says "connection refused" or what is wrong with a certificate, and never holds the URL.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

impl Effect {
    fn doubt(self, why: String) -> Failure {
        if self == Self::Write { Failure::Unknown(why) } else { Failure::NotSent(why) }
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The failure for a reply that cannot be understood, such as a hotel's sign-in page.
    pub fn garbled(&self) -> Failure {
        self.effect.doubt(format!("{} sent a reply that is not a calendar server's", self.host))
    }

    /// What this reply's status means. `reason` is the server's own code for it.
    pub fn failure(&self, reason: Option<&str>) -> Failure {
        let is_code =
            |code: &&str| code.len() < 40 && code.bytes().all(|b| b.is_ascii_alphabetic() || b"-_".contains(&b));
        let reason = reason.filter(is_code).map(|code| format!(", {code}")).unwrap_or_default();
        let (host, status) = (&self.host, self.status.as_u16());
        match status {
            404 | 410 => Failure::NotFound,
            408 | 423 | 429 => Failure::NotSent(format!("{host} is busy (HTTP {status})")),
            403 => refused(format!("{host} does not allow this (HTTP 403{reason}). The calendar may be read-only")),
            507 => refused(format!("the account on {host} is full")),
            500.. => self.effect.doubt(format!("{host} has a fault (HTTP {status})")),
            _ => refused(format!("{host} refused the request (HTTP {status}{reason})")),
        }
    }
}
