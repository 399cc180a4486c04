//! The clients against real CalDAV servers and strict stand-ins.

mod caldav;
mod google;
mod icloud;
mod support;

use std::collections::BTreeMap;
use std::sync::Arc;

use butler_calendar_servers::{Changes, Failure, Guests, Item, Server};
use butler_ical::{Change, NewEvent, Object, Scope, When, Window, expand};
use jiff::ZonedDateTime;
use jiff::civil::date;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// Whatever name a test uses, it reaches only its own server.
struct Loopback;

impl Resolve for Loopback {
    fn resolve(&self, _: Name) -> Resolving {
        Box::pin(async { Ok(Box::new(std::iter::once(std::net::SocketAddr::from(([127, 0, 0, 1], 0)))) as Addrs) })
    }
}

fn client(trusted: Option<reqwest::Certificate>) -> reqwest::Client {
    #[allow(deprecated, reason = "the bot itself uses ring, which builds without cmake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder().no_proxy().dns_resolver(Arc::new(Loopback)).tls_certs_only(trusted);
    builder.redirect(reqwest::redirect::Policy::none()).build().expect("a client")
}

fn berlin(time: &str) -> ZonedDateTime {
    format!("{time}[Europe/Berlin]").parse().expect("a time")
}

fn now() -> ZonedDateTime {
    berlin("2027-01-04T09:00")
}

/// Four Tuesdays, across the clock change of 28 March.
fn swimming() -> Object {
    let start = berlin("2027-03-16T16:00").into();
    let new =
        NewEvent { rule: "weekly 4 times".parse().ok(), alarm: Some(60), ..NewEvent::new("swim@home", "Swim", start) };
    Object::new_event(&new, &now()).expect("an event")
}

fn titled(title: &str) -> Change {
    Change { title: Some(title.into()), ..Change::default() }
}

fn parsed(item: &Item) -> Object {
    Object::parse(&item.text).expect("a valid object")
}

fn edited(item: &Item, id: &str, scope: Scope, change: &Change) -> Object {
    parsed(item).change(id.parse().ok(), scope, change, &now()).expect("a valid change").object
}

/// What a sync loop keeps for one calendar.
struct Mirror {
    server: Server,
    calendar: String,
    token: Option<String>,
    items: BTreeMap<String, Item>,
}

impl Mirror {
    fn new(server: Server, calendar: &str) -> Self {
        Self { server, calendar: calendar.into(), token: None, items: BTreeMap::new() }
    }

    async fn sync(&mut self) -> Result<Changes, Failure> {
        let known = self.items.values().map(|item| (item.href.clone(), item.etag.clone())).collect();
        let changes = self.server.changes(&self.calendar, self.token.as_deref(), &known).await?;
        self.items.retain(|href, _| !changes.removed.contains(href));
        self.items.extend(changes.changed.iter().map(|item| (item.href.clone(), item.clone())));
        self.token.clone_from(&changes.token);
        Ok(changes)
    }

    async fn agenda(&mut self) -> Vec<String> {
        self.sync().await.expect("a sync");
        let objects: Vec<_> = self.items.values().map(parsed).collect();
        let year = Window::days(date(2027, 1, 1), date(2028, 1, 1), now().time_zone()).expect("a window");
        expand(&objects, &year).occurrences.iter().map(|found| format!("{} {}", found.start, found.title)).collect()
    }

    async fn create(&self, object: &Object) -> Result<Item, Failure> {
        self.server.create(&self.calendar, object, Guests::Quiet).await
    }

    async fn update(&self, item: &Item, object: &Object) -> Result<Item, Failure> {
        self.server.update(&self.calendar, &item.href, &item.etag, object, Guests::Quiet).await
    }

    async fn delete(&self, item: &Item) -> Result<(), Failure> {
        self.server.delete(&self.calendar, &item.href, &item.etag, Guests::Quiet).await
    }

    /// The life of a series, which must go the same way on every server. Each write is sent twice.
    async fn edit_a_series(&mut self) -> Vec<String> {
        let mut item = self.create(&swimming()).await.expect("a new event");
        assert_eq!(self.create(&swimming()).await.as_ref(), Ok(&item));
        assert_eq!(self.sync().await.expect("a sync").changed.len(), 1);
        assert_eq!(self.items[&item.href].etag, item.etag);
        assert_eq!(parsed(&item).uid(), "swim@home");
        let first = item.clone();
        let at = |time| Change { start: Some(When::Time(berlin(time))), ..Change::default() };
        type Step<'a> = &'a dyn Fn(&Item) -> Option<Object>;
        let steps: [Step; 3] = [
            &|item| Some(edited(item, "2027-03-23T16:00", Scope::One, &titled("Gala; <b>ü</b>, & more"))),
            &|item| parsed(item).cancel("2027-03-30T16:00".parse().ok(), Scope::One, &now()).ok()?,
            &|item| Some(edited(item, "2027-03-16T16:00", Scope::All, &at("2027-03-17T17:00"))),
        ];
        for step in steps {
            let object = step(&item).expect("a valid change");
            let saved = self.update(&item, &object).await.expect("a saved change");
            assert_eq!(self.update(&item, &object).await.as_ref(), Ok(&saved));
            item = saved;
        }
        let lost_race = Failure::Conflict(item.clone().into());
        assert_eq!(self.update(&first, &edited(&first, "", Scope::All, &titled("Late"))).await, Err(lost_race.clone()));
        assert_eq!(self.delete(&first).await, Err(lost_race));
        let agenda = self.agenda().await;
        let expected = [
            "2027-03-17T17:00:00+01:00 Swim",
            "2027-03-24T17:00:00+01:00 Gala; <b>ü</b>, & more",
            "2027-04-07T17:00:00+02:00 Swim",
        ];
        assert_eq!(agenda, expected);
        assert_eq!(self.sync().await.expect("a sync").changed, []);
        agenda
    }

    async fn delete_everything(&mut self) {
        self.sync().await.expect("a sync");
        for item in self.items.values() {
            assert_eq!((self.delete(item).await, self.delete(item).await), (Ok(()), Ok(())));
            assert_eq!(self.server.get(&self.calendar, &item.href).await, Err(Failure::NotFound));
        }
        self.sync().await.expect("a sync");
        assert_eq!(self.items.len(), 0);
    }
}
