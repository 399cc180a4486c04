//! Decides which URLs may be fetched, and at which addresses. Nothing here touches the network.

use std::net::{IpAddr, SocketAddr};

use research_protocol::pipe::MAX_URL;
use url::{Host, Url};

use super::address::is_public;

pub struct Guard {
    allow: Vec<(Host, u16)>,
    blocked: Vec<Host>,
}

/// Parses a link as a browser does, so that every spelling of an address comes out the same.
pub fn web_address(link: &str) -> Result<Url, String> {
    let link = match link.trim().split_once("://") {
        Some((scheme, rest)) if ["webcal", "webcals"].contains(&&*scheme.to_lowercase()) => format!("https://{rest}"),
        _ => link.to_owned(),
    };
    let mut url = Url::parse(&link).map_err(|_| "it is not a web address")?;
    url.set_fragment(None);
    if !matches!(url.scheme(), "http" | "https") {
        return Err("only http and https addresses are read".into());
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("addresses with a user name or password are not read".into());
    }
    // A backslash takes two bytes on the pipe.
    if url.as_str().len() + url.as_str().matches('\\').count() > MAX_URL {
        return Err("its address is too long".into());
    }
    Ok(url)
}

impl Guard {
    /// An entry that makes no sense matches nothing.
    pub fn new(allow: &[String], blocked: &[String]) -> Self {
        let place = |entry: &String| place(&Url::parse(&format!("http://{}", entry.trim())).ok()?);
        let blocked = blocked.iter().filter_map(place).map(|(host, _)| host).collect();
        Self { allow: allow.iter().filter_map(place).collect(), blocked }
    }

    pub fn blocks(&self, url: &Url) -> bool {
        let within = |host: &Host, blocked: &Host| format!(".{host}").ends_with(&format!(".{blocked}"));
        place(url).is_some_and(|(host, _)| self.blocked.iter().any(|blocked| within(&host, blocked)))
    }

    /// The addresses at which `url` may be fetched. The connection goes to these and no others, so a
    /// name cannot resolve one way for this check and another way afterwards.
    pub fn addresses(
        &self,
        url: &Url,
        resolve: impl FnOnce(&str) -> Result<Vec<IpAddr>, String>,
    ) -> Result<Vec<SocketAddr>, String> {
        if self.blocks(url) {
            return Err("the site is blocked".into());
        }
        let (host, port) = place(url).ok_or("it is not a web address")?;
        let mut found = match &host {
            Host::Domain(name) => resolve(name)?,
            Host::Ipv4(address) => vec![(*address).into()],
            Host::Ipv6(address) => vec![(*address).into()],
        };
        let allowed = |host: Host| self.allow.contains(&(host, port));
        found.retain(|&address| is_public(address) || allowed(host.clone()) || allowed(literal(address)));
        if found.is_empty() {
            return Err("it leads to an address that is not public".into());
        }
        // Many homes and containers have IPv6 that is switched off or leads nowhere.
        found.sort_by_key(IpAddr::is_ipv6);
        Ok(found.into_iter().map(|address| SocketAddr::new(address, port)).collect())
    }
}

/// A URL's host, in one spelling, and its port.
fn place(url: &Url) -> Option<(Host, u16)> {
    let host = match url.host()? {
        Host::Domain(name) => Host::Domain(name.trim_end_matches('.').into()),
        Host::Ipv4(address) => Host::Ipv4(address),
        Host::Ipv6(address) => literal(address.into()),
    };
    Some((host, url.port_or_known_default()?))
}

fn literal(address: IpAddr) -> Host {
    match address.to_canonical() {
        IpAddr::V4(address) => Host::Ipv4(address),
        IpAddr::V6(address) => Host::Ipv6(address),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the addresses to connect to, or part of the reason why there are none.
    fn check(links: &str, resolves_to: &str, expected: &str) {
        let guard = Guard::new(
            &["NAS.lan:8080".into(), "10.0.0.5:81".into()],
            &["bad.example".into(), "bücher.example".into()],
        );
        let resolve = |_: &str| Ok(resolves_to.split(' ').map(|address| address.parse().unwrap()).collect());
        for link in links.split(' ') {
            match web_address(link).and_then(|url| guard.addresses(&url, resolve)) {
                Ok(addresses) => assert_eq!(format!("{addresses:?}"), expected, "{link}"),
                Err(why) => assert!(why.contains(expected), "{link}: {why}"),
            }
        }
    }

    #[test]
    fn no_spelling_of_a_private_address_passes() {
        check("http://2130706433 http://0x7f.1 http://0177.0.0.1 http://127.1 http://0", "8.8.8.8", "not public");
        check("http://127.0.0.1. http://①②⑦.0.0.1 http://%31%30.0.0.1 http://[::ffff:7f00:1]", "8.8.8.8", "not public");
    }

    #[test]
    fn a_name_is_reached_only_at_its_public_addresses() {
        check("https://a.example", "192.168.0.1 8.8.8.8 ::1", "[8.8.8.8:443]");
        check("https://a.example", "2a00::1 8.8.8.8", "[8.8.8.8:443, [2a00::1]:443]");
        check("https://a.example", "192.168.0.1", "not public");
    }

    #[test]
    fn an_allowed_place_matches_by_name_or_address_and_always_by_port() {
        check("http://nas.lan:8080 http://nas.lan.:8080", "10.0.0.9", "[10.0.0.9:8080]");
        check("http://10.0.0.5:81 http://other.lan:81", "10.0.0.5 10.0.0.6", "[10.0.0.5:81]");
        check("http://nas.lan http://10.0.0.5:8080 http://x.nas.lan:8080", "10.0.0.5", "not public");
    }

    #[test]
    fn a_block_covers_subdomains_and_spellings_but_not_lookalikes() {
        check("http://BAD.example. https://www.bad.example:8 http://xn--bcher-kva.example", "8.8.8.8", "blocked");
        check("http://notbad.example", "8.8.8.8", "[8.8.8.8:80]");
    }

    #[test]
    fn only_plain_web_addresses_pass() {
        check("webcal://a.example/feed.ics WEBCAL://a.example", "8.8.8.8", "[8.8.8.8:443]");
        check("file:///notes.txt ftp://a.example data:text/plain,hi", "8.8.8.8", "only http");
        check("http://sam@a.example http://:secret@a.example", "8.8.8.8", "password");
        check(&format!("http://a.example/{}", "a".repeat(MAX_URL)), "8.8.8.8", "too long");
    }
}
