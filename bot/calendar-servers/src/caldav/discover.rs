//! From an address to the account's calendars: well-known, principal, home set, listing (RFC 6764).

use url::Url;

use super::xml::Resource;
use super::{CalDav, wrong_password};
use crate::failure::refused;
use crate::{Calendar, Failure, Result};

const ABOUT: [&str; 4] =
    ["d:resourcetype", "d:displayname", "c:supported-calendar-component-set", "d:current-user-privilege-set"];

fn links(resources: &[Resource], name: &str) -> Vec<Url> {
    let each =
        resources.iter().flat_map(|found| found.values(name).iter().filter_map(|href| found.url.join(href).ok()));
    each.take(8).collect()
}

impl CalDav {
    async fn principal(&self) -> Result<Url> {
        let host = self.start.host_str().unwrap_or_default();
        let mut failure = refused(format!("no calendar server answers at {host}. Check the address"));
        let mut paths = ["", "/.well-known/caldav", "remote.php/dav/"];
        if self.start.path() == "/" {
            paths.swap(0, 1);
        }
        for url in paths.iter().filter_map(|path| self.start.join(path).ok()) {
            match self.propfind(&url, "0", &["d:current-user-principal"]).await {
                Ok(found) if found.iter().any(|found| found.has("current-user-principal", "unauthenticated")) => {
                    return Err(wrong_password(host));
                }
                Ok(found) if let Some(principal) = links(&found, "current-user-principal").pop() => {
                    return Ok(principal);
                }
                Err(wrong @ Failure::Credentials(_)) => return Err(wrong),
                Err(other) if other != Failure::NotFound && url.path().contains(".well-known") => failure = other,
                Ok(_) | Err(_) => {}
            }
        }
        Err(failure)
    }

    pub(crate) async fn calendars(&self) -> Result<Vec<Calendar>> {
        let wanted = ["c:calendar-home-set", "c:calendar-user-address-set"];
        let account = self.propfind(&self.principal().await?, "0", &wanted).await?;
        let mut addresses = account.iter().flat_map(|found| found.values("calendar-user-address-set"));
        let organiser = addresses.find_map(|address| address.strip_prefix("mailto:"));
        let mut calendars = Vec::new();
        for home in links(&account, "calendar-home-set") {
            let listed = self.propfind(&home, "1", &ABOUT).await?;
            calendars.extend(listed.iter().filter_map(|found| calendar(found, organiser)));
        }
        Ok(calendars)
    }
}

fn calendar(found: &Resource, organiser: Option<&str>) -> Option<Calendar> {
    // A server that does not list components or privileges sets no limit on them.
    let allows =
        |name, values: &[&str]| found.values(name).is_empty() || values.iter().any(|value| found.has(name, value));
    let [events, tasks] = ["VEVENT", "VTODO"].map(|kind| allows("supported-calendar-component-set", &[kind]));
    // Since iOS 13, iCloud's lists hold only placeholders: what is written there never reaches Reminders.
    let tasks = tasks && !found.url.host_str()?.ends_with(".icloud.com");
    let path = found.url.as_str().trim_end_matches('/');
    let usable = found.has("resourcetype", "calendar") && !found.has("resourcetype", "deleted-calendar");
    (usable && (events || tasks)).then(|| Calendar {
        id: format!("{path}/"),
        name: found.value("displayname").or(path.rsplit('/').next()).unwrap_or_default().to_owned(),
        events,
        tasks,
        read_only: !allows("current-user-privilege-set", &["all", "write", "write-content", "bind"]),
        organiser: organiser.map(str::to_owned),
    })
}
