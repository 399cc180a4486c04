//! iCloud's quirks and a server's bad days, against a stand-in.

use butler_calendar_servers::{CalDav, Failure, Server};
use serde_json::json;

use crate::support::{PASSWORD, Running, USER};
use crate::{Mirror, client, swimming};

fn server(running: &Running) -> Server {
    let pem = std::fs::read(running.folder.path().join("certificate.pem")).expect("a certificate");
    let client = client(reqwest::Certificate::from_pem(&pem).ok());
    Server::CalDav(CalDav::new(client, &running.url, USER, PASSWORD.into()).expect("an address"))
}

async fn family() -> (Running, Mirror) {
    let running = Running::icloud();
    let calendars = server(&running).calendars().await.expect("calendars");
    let mirror = Mirror::new(server(&running), &calendars[0].id);
    (running, mirror)
}

#[tokio::test]
async fn discovery_follows_the_numbered_host_and_leaves_out_reminders() {
    let calendars = server(&Running::icloud()).calendars().await.unwrap();
    let found: Vec<_> = calendars.iter().map(|calendar| (calendar.name.as_str(), calendar.read_only)).collect();
    assert_eq!(found, [("Family & friends", false), ("Club", true)]);
    assert!(calendars[0].id.starts_with("https://p42-caldav.icloud.com:"));
    assert_eq!(calendars[0].organiser.as_deref(), Some("anna@example.org"));
}

#[tokio::test]
async fn writes_work_with_no_etag_after_put_and_a_collection_that_lists_itself() {
    let (_running, mut mirror) = family().await;
    mirror.edit_a_series().await;
    assert_eq!(mirror.sync().await.unwrap().skipped, []);
    mirror.delete_everything().await;
}

#[tokio::test]
async fn a_missing_or_damaged_item_does_not_stop_the_rest() {
    let (mut running, mut mirror) = family().await;
    running.ask("save", json!(["ghost.ics", ""]));
    running.ask("save", json!(["a b@c.ics", swimming().to_string().replace("Swim", "Sw\u{b}im")]));
    running.ask("save", json!(["good.ics", swimming().to_string()]));
    let changes = mirror.sync().await.unwrap();
    assert_eq!(changes.skipped, [("/123/calendars/family/ghost.ics".into(), Failure::NotFound)]);
    assert_eq!(changes.changed.len(), 2);
    assert_eq!(mirror.sync().await.unwrap().changed, []);
}

#[tokio::test]
async fn a_write_whose_answer_is_lost_happens_once() {
    let (mut running, mut mirror) = family().await;
    running.ask("quirk", json!(["after_write", 502]));
    assert!(matches!(mirror.create(&swimming()).await, Err(Failure::Unknown(_))));
    mirror.create(&swimming()).await.unwrap();
    assert_eq!(mirror.agenda().await.len(), 4);
}

#[tokio::test]
async fn a_reply_that_is_no_listing_never_empties_the_calendar() {
    let (mut running, mut mirror) = family().await;
    for (text, times, message) in
        [("<html>Hotel</html>", 1, "not a calendar server's"), ("x", 17 << 20, "more than 16 MB")]
    {
        running.ask("quirk", json!(["reply", [text, times]]));
        assert!(matches!(mirror.sync().await, Err(Failure::NotSent(why)) if why.contains(message)), "{message}");
    }
}

#[tokio::test]
async fn the_password_goes_to_no_other_site_and_never_unencrypted() {
    let mut running = Running::icloud();
    let stranger = running.url.replace("caldav.icloud.com", "icloud.com.example");
    running.ask("quirk", json!(["home", "icloud.com.example"]));
    for redirect in ["/".to_owned(), stranger] {
        running.ask("quirk", json!(["redirect", redirect]));
        let failure = server(&running).calendars().await.unwrap_err();
        assert!(failure.to_string().contains("was not given the password"), "{failure}");
    }
    assert_eq!(running.ask("visited", json!([])), json!(["caldav.icloud.com"]));
    let downgraded = server(&running).get(&running.url.replace("https", "http"), "a.ics").await;
    assert!(matches!(downgraded, Err(Failure::Refused(why)) if why.contains("unencrypted")));
}
