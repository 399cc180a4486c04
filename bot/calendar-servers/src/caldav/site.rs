//! Where an account's password may go.

use url::{Host, Url};

use crate::Result;
use crate::failure::refused;

/// Providers that spread one account over sibling hosts. Elsewhere a sibling may be a stranger's, as on dynamic DNS.
const PROVIDERS: [&str; 3] = ["icloud.com", "icloud.com.cn", "fastmail.com"];
const HOME_DOMAINS: [&str; 7] = ["localhost", "local", "lan", "home", "internal", "home.arpa", "ts.net"];

fn within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn at_home(url: &Url) -> bool {
    match url.host() {
        // 100.64.0.0/10 is where Tailscale puts a household's machines.
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_private() || ip.to_bits() >> 22 == 0x6440_0000 >> 22,
        Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unique_local(),
        Some(Host::Domain(name)) => !name.contains('.') || HOME_DOMAINS.iter().any(|domain| within(name, domain)),
        None => false,
    }
}

/// Reads the address that a person typed.
pub(super) fn parse(address: &str) -> Result<Url> {
    let address = address.trim();
    let full = if address.contains("://") { address.to_owned() } else { format!("https://{address}") };
    let url = Url::parse(&full).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| refused("that is not a server address. It looks like https://caldav.icloud.com"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(refused(
            "give only the server's address here. The user name and password are asked for separately",
        ));
    }
    if url.scheme() == "http" && !at_home(&url) {
        return Err(refused("http:// would send the password over the internet unencrypted. Use https://"));
    }
    let usual = match url.host_str().unwrap_or_default().trim_start_matches("www.") {
        "icloud.com" => "https://caldav.icloud.com/",
        "fastmail.com" => "https://caldav.fastmail.com/dav/",
        _ => return Ok(url),
    };
    Ok(Url::parse(usual).unwrap_or(url))
}

/// Checks a step from `from` to `to`, for an account that was set up at `start`.
pub(super) fn check(start: &Url, from: &Url, to: &Url) -> Result<()> {
    let (home, host) = (start.host_str().unwrap_or_default(), to.host_str().unwrap_or_default());
    let secure = to.scheme() == "https";
    if !secure && (from.scheme() == "https" || start.scheme() == "https" || to.scheme() != "http") {
        return Err(refused(format!("{home} points to an unencrypted address. Correct the server's own base URL")));
    }
    let related = within(host, home) || PROVIDERS.iter().any(|site| within(home, site) && within(host, site));
    let upgrade = secure && start.scheme() == "http" && to.port().is_none();
    if related && (to.port() == start.port() || upgrade) && to.username().is_empty() {
        return Ok(());
    }
    let other = to.origin().ascii_serialization();
    Err(refused(format!(
        "{home} points to {other}, which was not given the password. If you trust it, use that address"
    )))
}
