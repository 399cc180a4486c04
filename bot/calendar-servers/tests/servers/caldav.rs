//! Real Radicale and Xandikos, checked by an independent client.

use butler_calendar_servers::{CalDav, Failure, Server};
use butler_ical::{NewTask, Object, Scope, TaskChange};
use jiff::civil::date;
use serde_json::json;

use crate::support::{PASSWORD, Running, USER};
use crate::{Mirror, client, edited, now, parsed, swimming, titled};

const FROM_A_PHONE: &str = "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:phone\nBEGIN:VEVENT\nUID:dentist+1@phone\n\
    DTSTAMP:20270101T000000Z\nDTSTART;VALUE=DATE:20270201\nDTEND;VALUE=DATE:20270202\nSUMMARY:Dentist\n\
    X-COLOUR:teal\nEND:VEVENT\nEND:VCALENDAR\n";

fn server(address: &str, password: &str) -> Result<Server, Failure> {
    CalDav::new(client(None), address, USER, password.into()).map(Server::CalDav)
}

async fn check(running: &mut Running) -> Result<Mirror, Box<dyn std::error::Error>> {
    let server = server(&running.url, PASSWORD)?;
    let family =
        server.calendars().await?.into_iter().find(|calendar| calendar.name == "Family").ok_or("no calendar")?;
    assert_eq!((family.events, family.tasks, family.read_only), (true, true, false));
    let mut mirror = Mirror::new(server, &family.id);

    let agenda = mirror.edit_a_series().await;
    assert_eq!(running.ask("agenda", json!(["2027-01-01", "2028-01-01"])), json!(agenda));

    running.ask("save", json!([FROM_A_PHONE]));
    let dentist = mirror.sync().await?.changed.remove(0);
    let dentist = mirror.update(&dentist, &edited(&dentist, "", Scope::All, &titled("Dentist, Ben"))).await?;
    assert_eq!(running.ask("field", json!(["dentist+1@phone", "X-COLOUR"])), "teal");
    running.ask("retitle", json!(["dentist+1@phone", "Doctor"]));
    let late = mirror.update(&dentist, &edited(&dentist, "", Scope::All, &titled("Vet"))).await;
    assert!(matches!(late, Err(Failure::Conflict(current)) if parsed(&current).title() == "Doctor"));
    assert_eq!(mirror.agenda().await[0], "2027-02-01 Doctor");
    let twin = mirror.create(&parsed(&dentist)).await;
    assert_eq!(twin, Err(Failure::Refused("this account already holds an entry with the same UID".into())));
    running.ask("delete", json!(["dentist+1@phone"]));
    assert_eq!(mirror.sync().await?.removed, std::slice::from_ref(&dentist.href));
    assert_eq!(mirror.update(&dentist, &parsed(&dentist)).await, Err(Failure::NotFound));

    let tax = NewTask { uid: "tax".into(), title: "Tax".into(), due: Some(date(2027, 5, 31).into()) };
    let tax = mirror.create(&Object::new_task(&tax, &now())?).await?;
    mirror
        .update(&tax, &parsed(&tax).change_task(&TaskChange { done: Some(true), ..TaskChange::default() }, &now())?)
        .await?;
    assert_eq!(running.ask("field", json!(["tax", "STATUS"])), "COMPLETED");

    mirror.delete_everything().await;
    Ok(mirror)
}

#[tokio::test]
async fn xandikos_holds_what_we_write() {
    check(&mut Running::xandikos()).await.unwrap();
}

#[tokio::test]
async fn radicale_holds_what_we_write_and_its_refusals_are_told_apart() {
    let mut running = Running::radicale();
    let mirror = check(&mut running).await.unwrap();

    let from_calendar_url = server(&mirror.calendar, PASSWORD).unwrap().calendars().await.unwrap();
    assert_eq!(from_calendar_url[0].id, mirror.calendar);
    let wrong = server(&running.url, "not-the-secret").unwrap();
    let failure = wrong.calendars().await.unwrap_err();
    assert!(matches!(&failure, Failure::Credentials(fix) if fix.contains("app password")));
    assert!(!format!("{failure:?} {wrong:?}").contains("not-the-secret"));

    drop(running);
    assert!(matches!(mirror.create(&swimming()).await, Err(Failure::NotSent(_))));
}

#[test]
fn an_address_that_would_expose_the_password_is_refused() {
    for (address, accepted) in [
        (" dav.example.org/dav ", true),
        ("http://192.168.1.4:5232", true),
        ("http://nas.local", true),
        ("http://100.100.1.1", true),
        ("http://dav.example.org", false),
        ("http://203.0.113.9", false),
        ("https://anna:secret@dav.example.org", false),
        ("ftp://dav.example.org", false),
        ("", false),
    ] {
        assert_eq!(server(address, PASSWORD).is_ok(), accepted, "{address}");
    }
}
