//! CalDAV (RFC 4791): iCloud, Nextcloud, Fastmail, Radicale and others.

mod discover;
mod site;
mod sync;
mod write;
mod xml;

use reqwest::{Client, Method};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::failure::refused;
use crate::http::{Effect, Reply, exchange};
use crate::{Failure, Result};

const MAX_REDIRECTS: usize = 5;

#[derive(Debug)]
pub struct CalDav {
    client: Client,
    start: Url,
    user: String,
    password: SecretString,
}

impl CalDav {
    /// `address` is a host name or any URL of the account. Plain `http://` is taken only on a home network.
    pub fn new(client: Client, address: &str, user: &str, password: SecretString) -> Result<Self> {
        Ok(Self { client, start: site::parse(address)?, user: user.trim().to_owned(), password })
    }

    /// Sends a request, following redirects within the account's site. Returns the reply and where it came from.
    async fn send(&self, method: &str, url: &Url, headers: &[(&str, &str)], body: &str) -> Result<(Reply, Url)> {
        let effect = if matches!(method, "PUT" | "DELETE") { Effect::Write } else { Effect::Read };
        let method = Method::from_bytes(method.as_bytes()).map_err(|error| refused(error.to_string()))?;
        let (mut from, mut url) = (self.start.clone(), url.clone());
        for _ in 0..=MAX_REDIRECTS {
            site::check(&self.start, &from, &url)?;
            let mut request = self.client.request(method.clone(), url.clone()).body(body.to_owned());
            request = request.basic_auth(&self.user, Some(self.password.expose_secret()));
            let reply =
                exchange(headers.iter().fold(request, |request, (k, v)| request.header(*k, *v)), effect).await?;
            match reply.header("location").filter(|_| reply.status.is_redirection()).and_then(|to| url.join(to).ok()) {
                Some(next) => from = std::mem::replace(&mut url, next),
                None if reply.status == 401 => return Err(wrong_password(&reply.host)),
                None => return Ok((reply, url)),
            }
        }
        Err(refused("the server redirects in a circle. Check its address"))
    }

    async fn query(&self, method: &str, url: &Url, depth: &str, body: &str) -> Result<Vec<xml::Resource>> {
        let headers = [("depth", depth), ("content-type", "application/xml; charset=utf-8")];
        let (reply, url) = self.send(method, url, &headers, body).await?;
        let reply = success(reply)?;
        xml::multistatus(&reply.body, &url).ok_or_else(|| reply.garbled())
    }

    async fn propfind(&self, url: &Url, depth: &str, properties: &[&str]) -> Result<Vec<xml::Resource>> {
        self.query("PROPFIND", url, depth, &xml::propfind(properties)).await
    }
}

fn wrong_password(host: &str) -> Failure {
    Failure::Credentials(format!(
        "{host} refused the user name or password. Make a new app password (the account's usual password often does \
         not work, and changing it revokes app passwords), then run `butler calendar add`"
    ))
}

fn success(reply: Reply) -> Result<Reply> {
    if reply.status.is_success() {
        return Ok(reply);
    }
    match xml::precondition(&reply.body).as_deref() {
        Some("no-uid-conflict") => Err(refused("this account already holds an entry with the same UID")),
        reason => Err(reply.failure(reason)),
    }
}

fn locate(calendar: &str, href: &str) -> Result<Url> {
    let url = Url::parse(calendar).and_then(|calendar| calendar.join(href));
    url.map_err(|_| refused("the calendar's address is not a URL. Run `butler calendar add` to choose it again"))
}

/// A compressing proxy marks ETags as weak, and a weak one never satisfies `If-Match`.
fn strong(etag: &str) -> String {
    etag.trim_start_matches("W/").to_owned()
}
