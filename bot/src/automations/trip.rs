//! Sends a request at most once, and tells a refusal from a silence.

use std::cell::Cell;
use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use butler_core::gate::Errand;
use butler_core::{Kind, Rich, Text, say, shorten};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::time::sleep;

use crate::butler::Butler;
use crate::http;

const USUAL_SECONDS: u64 = 30;
const MOST_SECONDS: u64 = 300;
/// The waits between attempts to connect.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1_500)];

/// Why a call brought nothing back, as a sentence for its receipt.
#[derive(Debug)]
pub enum Trouble {
    /// It was not sent, or the service said that it failed.
    Refusal(Rich),
    /// This call cannot be made, though nothing is wrong with the service.
    Declined(Rich),
    /// No answer that can be understood. If the call had left, it may have happened.
    Silence(Rich),
}

impl Trouble {
    pub fn garbage() -> Self {
        Self::Silence(say!("automation-garbage"))
    }

    /// A failure that the service put in its own words.
    pub fn said(words: &str) -> Self {
        Self::Declined(say!("automation-said", words = &Text::line(Kind::Outside, &shorten(words, 400))))
    }

    pub fn from_error(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Self::Refusal(say!("automation-unreachable", cause = &Text::line(Kind::Outside, &http::cause(error))))
        } else if error.is_timeout() {
            Self::Silence(say!("automation-slow"))
        } else {
            Self::Silence(say!("automation-cut-off"))
        }
    }

    /// The body is left out, because an error page may quote the request's key.
    pub fn from_status(status: StatusCode) -> Self {
        match status.as_u16() {
            status @ 300..400 => Self::Refusal(say!("automation-redirected", status = status)),
            status @ (401 | 403) => Self::Refusal(say!("automation-unauthorised", status = status)),
            status @ (400..500 | 501 | 503) => Self::Refusal(say!("automation-refused", status = status)),
            // It may have acted first. Outside text puts a second attempt on a card, even under a grant.
            500 => Self::Refusal(say!("automation-broke").at_least(Kind::Outside)),
            // A proxy answered, and does not know what the service behind it did.
            status => Self::Silence(say!("automation-proxy", status = status)),
        }
    }

    pub fn reason(&self) -> &Rich {
        let (Self::Refusal(reason) | Self::Declined(reason) | Self::Silence(reason)) = self;
        reason
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.reason().plain().as_str())
    }
}

impl std::error::Error for Trouble {}

/// How one configured service is reached.
#[derive(Clone)]
pub struct Line {
    http: Client,
    headers: HeaderMap,
    pub patience: Duration,
}

impl Line {
    pub fn new(http: &Client, token: Option<&SecretString>, seconds: Option<u64>) -> Result<Self> {
        let mut headers = HeaderMap::new();
        if let Some(token) = token.map(|token| token.expose_secret().trim()) {
            let bearer = HeaderValue::try_from(format!("Bearer {token}")).ok().filter(|_| !token.is_empty());
            headers.insert(AUTHORIZATION, bearer.context("`token` must be the token itself: one line of ASCII")?);
        }
        let patience = Duration::from_secs(seconds.unwrap_or(USUAL_SECONDS).clamp(1, MOST_SECONDS));
        Ok(Self { http: http.clone(), headers, patience })
    }

    pub fn request(&self, method: Method, url: &str) -> RequestBuilder {
        self.http.request(method, url).headers(self.headers.clone()).timeout(self.patience)
    }

    /// Gives `work`, which may be many requests, the time of one.
    pub async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::time::timeout(self.patience, work).await.map_err(|_| Trouble::Silence(say!("automation-slow")))?
    }
}

/// One run of an errand.
pub struct Trip<'a> {
    pub butler: &'a Butler,
    pub errand: &'a Errand,
    left: Cell<bool>,
}

impl<'a> Trip<'a> {
    pub fn new(butler: &'a Butler, errand: &'a Errand) -> Self {
        Self { butler, errand, left: Cell::new(errand.has_left()) }
    }

    pub fn has_left(&self) -> bool {
        self.left.get()
    }

    /// Sends the request that acts. It is tried again only if no connection was made.
    pub async fn send_once(&self, request: impl Fn() -> RequestBuilder) -> Result<Response> {
        let mut pauses = PAUSES.into_iter();
        loop {
            self.set_left(true)?;
            let error = match request().send().await {
                Ok(response) => return Ok(response),
                Err(error) => error,
            };
            self.set_left(!error.is_connect())?;
            match pauses.next().filter(|_| error.is_connect() && !error.is_timeout()) {
                Some(pause) => sleep(pause).await,
                None => bail!(Trouble::from_error(error)),
            }
        }
    }

    fn set_left(&self, left: bool) -> Result<()> {
        self.butler.store.write(|tx| self.errand.set_left(tx, left))?;
        self.left.set(left);
        Ok(())
    }
}

/// Sends a request that can safely be made again.
pub async fn send(request: RequestBuilder) -> Result<Response> {
    Ok(request.send().await.map_err(Trouble::from_error)?)
}

pub fn success(response: Response) -> Result<Response> {
    if response.status().is_success() { Ok(response) } else { bail!(Trouble::from_status(response.status())) }
}

pub async fn json(response: Response) -> Result<Value> {
    let body = http::body(response).await.map_err(Trouble::from_error)?;
    Ok(body.and_then(|body| serde_json::from_slice(&body).ok()).ok_or_else(Trouble::garbage)?)
}
