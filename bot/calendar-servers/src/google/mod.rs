//! Google Calendar and Google Tasks over REST.

mod convert;
mod events;
mod sheets;
mod sign_in;
mod tasks;
mod write;

use butler_ical::Object;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reqwest::{Client, Method};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

pub use sheets::Spreadsheet;
pub use sign_in::{Credentials, ServiceAccount, SignIn};

use crate::failure::refused;
use crate::http::{Effect, Reply, exchange};
use crate::{Calendar, Changes, Failure, Guests, Item, Known, Result};

const TASK_LIST: &str = "tasks/";
const MAX_PAGES: usize = 400;

/// Where Google is. The default is the real service.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoints {
    pub consent: Url,
    pub token: Url,
    pub calendar: Url,
    pub tasks: Url,
    pub sheets: Url,
}

impl Endpoints {
    /// Google's own paths, all on one other server.
    pub fn at(base: &Url) -> Self {
        let [consent, token, calendar, tasks, sheets] = ["o/oauth2/v2/auth", "token", "calendar/v3", "tasks/v1", "v4"]
            .map(|path| under(base, &path.split('/').collect::<Vec<_>>(), &[]));
        Self { consent, token, calendar, tasks, sheets }
    }
}

impl Default for Endpoints {
    fn default() -> Self {
        let at = |host| Self::at(&Url::parse(host).expect("a fixed address"));
        Self {
            consent: at("https://accounts.google.com").consent,
            token: at("https://oauth2.googleapis.com").token,
            calendar: at("https://www.googleapis.com").calendar,
            tasks: at("https://tasks.googleapis.com").tasks,
            sheets: at("https://sheets.googleapis.com").sheets,
        }
    }
}

fn under(base: &Url, path: &[&str], query: &[(&str, &str)]) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(path);
    }
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    url
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

#[derive(Debug)]
pub struct Google {
    client: Client,
    endpoints: Endpoints,
    credentials: Credentials,
    scope: &'static str,
    zone: TimeZone,
    /// The access token, and the second at which to renew it.
    access: Mutex<Option<(SecretString, i64)>>,
}

impl Google {
    /// `zone` is the household's, for times that name none.
    pub fn new(client: Client, endpoints: Endpoints, credentials: Credentials, zone: TimeZone) -> Self {
        Self { client, endpoints, credentials, scope: sign_in::EVENTS, zone, access: Mutex::default() }
    }

    async fn token(&self, renew: bool) -> Result<SecretString> {
        let (mut access, now) = (self.access.lock().await, Timestamp::now().as_second());
        if let Some((token, _)) = access.as_ref().filter(|(_, until)| !renew && now < *until) {
            return Ok(token.clone());
        }
        let grant = self.credentials.grant(&self.client, &self.endpoints, self.scope).await?;
        Ok(access.insert((grant.access_token, now.saturating_add(grant.expires_in) - 60)).0.clone())
    }

    async fn send(&self, method: Method, url: Url, etag: Option<&str>, body: Option<&Value>) -> Result<Reply> {
        let effect = if method == Method::GET { Effect::Read } else { Effect::Write };
        for renew in [false, true] {
            let request =
                self.client.request(method.clone(), url.clone()).bearer_auth(self.token(renew).await?.expose_secret());
            let request = etag.iter().fold(request, |request, etag| request.header("if-match", *etag));
            let reply = exchange(body.iter().fold(request, |request, body| request.json(body)), effect).await?;
            if reply.status != 401 {
                return Ok(reply);
            }
        }
        Err(Failure::Credentials("Google refused the sign-in. Run `butler calendar add` to sign in again".into()))
    }

    async fn read(&self, url: Url) -> Result<Value> {
        answer(&self.send(Method::GET, url, None, None).await?)
    }

    /// Hands every item of every page to `take`, and returns the rest of the last page. An empty page is not the end.
    async fn pages(&self, url: Url, mut take: impl FnMut(Value)) -> Result<Value> {
        let mut next = url.clone();
        for _ in 0..MAX_PAGES {
            let mut page = self.read(next).await?;
            if let Value::Array(items) = page["items"].take() {
                items.into_iter().filter(Value::is_object).for_each(&mut take);
            }
            let Some(token) = page["nextPageToken"].as_str() else { return Ok(page) };
            next = under(&url, &[], &[("pageToken", token)]);
        }
        Err(refused(format!("Google's list goes on for more than {MAX_PAGES} pages")))
    }

    /// Looks up one calendar by its id, which is the only way for a service account.
    pub async fn calendar(&self, id: &str) -> Result<Calendar> {
        match self.read(self.events_url(id.trim(), &[], &[("maxResults", "1")])).await {
            Ok(about) => Ok(calendar(id.trim(), &about)),
            Err(Failure::NotFound) => Err(refused(match &self.credentials {
                Credentials::Service(account) => {
                    format!("check the calendar's id, and share it with {}", account.client_email)
                }
                Credentials::Person { .. } => "this account has no calendar with that id".into(),
            })),
            Err(other) => Err(other),
        }
    }

    pub(crate) async fn calendars(&self) -> Result<Vec<Calendar>> {
        let mut calendars = Vec::new();
        if matches!(self.credentials, Credentials::Service(_)) {
            return Ok(calendars);
        }
        let url = under(&self.endpoints.calendar, &["users", "me", "calendarList"], &[("minAccessRole", "reader")]);
        let events = self.pages(url, |entry| calendars.push(calendar(text(&entry, "id"), &entry))).await;
        let task_list = |entry: Value| {
            let (id, name) = (format!("{TASK_LIST}{}", text(&entry, "id")), text(&entry, "title").to_owned());
            calendars.push(Calendar { id, name, events: false, tasks: true, read_only: false, organiser: None });
        };
        let tasks = self.pages(under(&self.endpoints.tasks, &["users", "@me", "lists"], &[]), task_list).await;
        // A person may allow, or turn on, only one of the two services.
        match (events, tasks) {
            (Ok(_), Ok(_) | Err(Failure::Credentials(_))) | (Err(Failure::Credentials(_)), Ok(_)) => Ok(calendars),
            (Err(failure), _) | (_, Err(failure)) => Err(failure),
        }
    }

    pub(crate) async fn check(&self, calendar: &str) -> Result<()> {
        let one = [("maxResults", "1")];
        let url = match calendar.strip_prefix(TASK_LIST) {
            Some(list) => self.tasks_url(list, &[], &one),
            None => self.events_url(calendar, &[], &one),
        };
        self.read(url).await.map(drop)
    }

    pub(crate) async fn changes(&self, calendar: &str, token: Option<&str>, known: &Known) -> Result<Changes> {
        match calendar.strip_prefix(TASK_LIST) {
            Some(list) => self.task_changes(list, known).await,
            None => self.event_changes(calendar, token, known).await,
        }
    }

    pub(crate) async fn get(&self, calendar: &str, href: &str) -> Result<Item> {
        match calendar.strip_prefix(TASK_LIST) {
            Some(list) => tasks::item(&self.task(list, href).await?),
            None => self.series(calendar, href).await?.item(&self.zone),
        }
    }

    pub(crate) async fn create(&self, calendar: &str, object: &Object, guests: Guests) -> Result<Item> {
        match calendar.strip_prefix(TASK_LIST) {
            Some(list) => self.create_task(list, object).await,
            None => self.create_event(calendar, object, guests).await,
        }
    }

    pub(crate) async fn update(
        &self,
        calendar: &str,
        href: &str,
        etag: &str,
        object: &Object,
        guests: Guests,
    ) -> Result<Item> {
        match calendar.strip_prefix(TASK_LIST) {
            Some(list) => self.update_task(list, href, etag, object).await,
            None => self.update_event(calendar, href, etag, object, guests).await,
        }
    }

    pub(crate) async fn delete(&self, calendar: &str, href: &str, etag: &str, guests: Guests) -> Result<()> {
        match calendar.strip_prefix(TASK_LIST) {
            Some(list) => self.delete_task(list, href, etag).await,
            None => self.delete_event(calendar, href, etag, guests).await,
        }
    }

    /// Changes the resource `held` of the item `href`, or deletes it if there is no body, unless it has moved on.
    async fn write(
        &self,
        (calendar, href): (&str, &str),
        url: Url,
        held: &Value,
        body: Option<&Value>,
    ) -> Result<Value> {
        let method = if body.is_some() { Method::PATCH } else { Method::DELETE };
        let reply = self.send(method, url, held["etag"].as_str(), body).await?;
        if reply.status == 412 {
            return Err(Failure::Conflict(self.get(calendar, href).await?.into()));
        }
        answer(&reply)
    }
}

fn calendar(id: &str, about: &Value) -> Calendar {
    let name = about["summaryOverride"].as_str().unwrap_or(text(about, "summary")).to_owned();
    let read_only = !(text(about, "accessRole") == "owner" || text(about, "accessRole").starts_with("writer"));
    Calendar { id: id.to_owned(), name, events: true, tasks: false, read_only, organiser: None }
}

fn answer(reply: &Reply) -> Result<Value> {
    let body = serde_json::from_str(&reply.body).ok().filter(Value::is_object);
    if reply.status.is_success() {
        return body.or((reply.status == 204).then_some(Value::Null)).ok_or_else(|| reply.garbled());
    }
    // Google's own errors are JSON. Any other 404 is a proxy's, and says nothing of the item.
    if body.is_none() && matches!(reply.status.as_u16(), 404 | 410) {
        return Err(reply.garbled());
    }
    let body = body.unwrap_or_default();
    Err(match body["error"]["errors"][0]["reason"].as_str() {
        Some("rateLimitExceeded" | "userRateLimitExceeded" | "quotaExceeded" | "dailyLimitExceeded") => {
            Failure::NotSent("Google is limiting requests for now".into())
        }
        Some("accessNotConfigured") => {
            Failure::Credentials("turn on the Google Calendar API and the Tasks API in Google's console".into())
        }
        Some("insufficientPermissions") => {
            Failure::Credentials("the sign-in does not cover this. Run `butler calendar add` and tick every box".into())
        }
        Some("forbiddenForServiceAccounts") => refused("a service account cannot invite guests. Sign in as a person"),
        reason => reply.failure(reason),
    })
}
