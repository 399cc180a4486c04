//! The one HTTP client, for the services that the settings name.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use reqwest::header::DATE;
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use rustls::{ClientConfig, RootCertStore};
use url::Url;

/// No configured service has a reason to answer with more.
pub const MOST_BYTES: usize = 8 << 20;

/// Redirects are off, because following one could carry a key to another host.
///
/// - `SSL_CERT_FILE`: Further root certificates, for a service with a private authority. The worker does not use them.
pub fn client() -> Result<Client> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    if let Some(file) = std::env::var_os("SSL_CERT_FILE") {
        roots.add_parsable_certificates(rustls_native_certs::load_certs_from_paths(Some(file.as_ref()), None).certs);
    }
    #[expect(deprecated, reason = "the alternative, aws-lc, needs CMake to build and is several times the size")]
    let ring = rustls::crypto::ring::default_provider();
    let tls = ClientConfig::builder_with_provider(Arc::new(ring))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(Client::builder()
        .tls_backend_preconfigured(tls)
        .user_agent(concat!("Butler/", env!("CARGO_PKG_VERSION"), " (self-hosted household assistant)"))
        .redirect(Policy::none())
        .connect_timeout(Duration::from_secs(10))
        .pool_max_idle_per_host(4)
        .build()?)
}

/// The body, or `None` if it is too large.
pub async fn body(response: Response) -> reqwest::Result<Option<Vec<u8>>> {
    body_within(response, MOST_BYTES).await
}

pub async fn body_within(mut response: Response, most: usize) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > most {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// How far this machine's clock is ahead of the server's, if the answer is dated.
pub fn clock_error(response: &Response) -> Option<SignedDuration> {
    let date = DateTimeParser::new().parse_timestamp(response.headers().get(DATE)?).ok()?;
    Some(Timestamp::now().duration_since(date))
}

/// Why a request failed. It leaves out the URL, which may hold a token.
pub fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "no answer in time".into();
    }
    anyhow::Error::new(error.without_url()).root_cause().to_string()
}

/// `path` under `base`, whether or not that ends in a slash.
pub fn under(base: &Url, path: &str) -> String {
    format!("{}/{path}", base.as_str().trim_end_matches('/'))
}
