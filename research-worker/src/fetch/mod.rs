//! Downloads one URL, putting every hop through the guard. No proxy, no cookies, no referrer.

mod address;
mod body;
mod guard;

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::tls::TlsConfig;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{Connector, NextTimeout, RustlsConnector, TcpConnector};
use ureq::{Agent, Body, Error};
use url::Url;

pub use body::Allowance;
pub use guard::{Guard, web_address};

use crate::bot;

pub const TOO_SLOW: &str = "the site was too slow";
const REDIRECTS: usize = 8;
const CONNECT_TIME: Duration = Duration::from_secs(8);
/// As many as the client has room for.
const ADDRESSES: usize = 16;
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; Butler/", env!("CARGO_PKG_VERSION"), ")");

pub struct Download {
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: Option<String>,
    pub bytes: Vec<u8>,
}

/// A reason for failing is in the worker's own words, never the server's, and never holds the URL.
pub fn get(
    mut url: Url,
    guard: &Guard,
    allowance: Allowance,
    language: Option<&str>,
    deadline: Instant,
) -> Result<Download, String> {
    for _ in 0..=REDIRECTS {
        let addresses = guard.addresses(&url, |host| bot::resolve(host, deadline))?;
        let response = request(&url, addresses, language, deadline).map_err(explain)?;
        let value = |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let status = response.status();
        match value(header::LOCATION) {
            Some(location) if status.is_redirection() => {
                url = web_address(url.join(&location).map_err(|_| "it redirects to nowhere")?.as_str())?;
            }
            _ if status.is_success() => {
                let content_type = value(header::CONTENT_TYPE).map(|kind| kind.to_lowercase());
                let encoding = value(header::CONTENT_ENCODING).unwrap_or_default().into_owned();
                let bytes = allowance.take(response.into_body(), &encoding);
                return Ok(Download { url, content_type, bytes: bytes.map_err(|error| explain(error.into()))? });
            }
            _ => return Err(format!("the site answered {status}")),
        }
    }
    Err("it redirects too many times".into())
}

fn request(
    url: &Url,
    addresses: Vec<SocketAddr>,
    language: Option<&str>,
    deadline: Instant,
) -> Result<Response<Body>, Error> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is the provider that the bot uses")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = Config::builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECT_TIME))
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .user_agent(USER_AGENT)
        .accept_encoding("gzip, br")
        .build();
    let connector = ().chain(TcpConnector::default()).chain(RustlsConnector::default());
    let mut request = Agent::with_parts(config, connector, Pinned(addresses)).get(url.as_str());
    if let Some(language) = language {
        request = request.header(header::ACCEPT_LANGUAGE, format!("{language}, *;q=0.5"));
    }
    request.call()
}

/// Gives the client the addresses that the guard passed, whatever it asks.
#[derive(Debug)]
struct Pinned(Vec<SocketAddr>);

impl Resolver for Pinned {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let mut addresses = self.empty();
        self.0.iter().take(ADDRESSES).for_each(|&address| addresses.push(address));
        Ok(addresses)
    }
}

fn explain(error: Error) -> String {
    let tls = |error: &std::io::Error| error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>());
    match error {
        Error::Timeout(_) => TOO_SLOW,
        Error::Io(error) if tls(&error) => "the site's certificate or encryption is not valid",
        Error::Io(error) => match error.kind() {
            ErrorKind::FileTooLarge => "it is too large",
            ErrorKind::InvalidData | ErrorKind::InvalidInput => "what the site sent is damaged",
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => "the site broke off",
            _ => "the site could not be reached",
        },
        Error::Http(_) | Error::BadUri(_) => "it is not a web address",
        _ => "the site's answer made no sense",
    }
    .into()
}
