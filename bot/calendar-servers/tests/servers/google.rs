//! Google's sign-in, Calendar and Tasks, against a stand-in that follows the discovery documents.

use butler_calendar_servers::{Credentials, Endpoints, Failure, Google, Guests, Server, ServiceAccount, SignIn};
use butler_ical::{Change, NewTask, Object, Person, Scope, TaskChange};
use jiff::civil::date;
use secrecy::SecretString;
use serde_json::{Value, json};

use crate::support::{CLIENT_ID, CLIENT_SECRET, GOOGLE_CALENDAR, GOOGLE_TASKS, REFRESH_TOKEN, Running};
use crate::{Mirror, client, edited, now, parsed, swimming, titled};

fn endpoints(running: &Running) -> Endpoints {
    Endpoints::at(&running.url.parse().expect("an address"))
}

fn google(running: &Running, credentials: Credentials) -> Google {
    Google::new(client(None), endpoints(running), credentials, now().time_zone().clone())
}

fn person(refresh_token: SecretString) -> Credentials {
    Credentials::Person { client_id: CLIENT_ID.into(), client_secret: CLIENT_SECRET.into(), refresh_token }
}

fn start(calendar: &str) -> (Running, Mirror) {
    let running = Running::google();
    let server = Server::Google(google(&running, person(REFRESH_TOKEN.into())));
    (running, Mirror::new(server, calendar))
}

fn choir() -> Value {
    let at = |time| json!({"dateTime": format!("2027-03-08T{time}:00-05:00"), "timeZone": "America/New_York"});
    json!({
        "id": "choir", "summary": "Choir", "start": at("12:00"), "end": at("13:00"), "colorId": "5",
        "recurrence": ["RRULE:FREQ=WEEKLY;COUNT=3"],
        "attendees": [{"email": "ben@example.org", "responseStatus": "accepted", "comment": "late"}],
        "reminders": {"useDefault": false, "overrides": [{"method": "email", "minutes": 5}, {"method": "popup", "minutes": 9}]},
    })
}

#[tokio::test]
async fn a_series_is_edited_deleted_and_put_back() {
    let (_running, mut mirror) = start(GOOGLE_CALENDAR);
    mirror.edit_a_series().await;
    mirror.delete_everything().await;
    mirror.create(&swimming()).await.unwrap();
    assert_eq!(mirror.agenda().await.len(), 4);
}

#[tokio::test]
async fn changes_arrive_across_pages_cancelled_instances_and_an_expired_token() {
    let (mut running, mut mirror) = start(GOOGLE_CALENDAR);
    running.ask("app", json!(["events_insert", {}, choir()]));
    for day in 1..=4 {
        let [start, end] = [day, day + 1].map(|day| json!({"date": date(2027, 6, day)}));
        running.ask(
            "app",
            json!(["events_insert", {}, {"id": format!("camp{day}"), "summary": "Camp", "start": start, "end": end}]),
        );
    }
    assert_eq!(mirror.agenda().await.len(), 7);
    running.ask("app", json!(["events_delete", {"eventId": "choir_20270315T160000Z"}, null]));
    running.ask("app", json!(["events_delete", {"eventId": "camp1"}, null]));
    let expected = ["2027-03-08T18:00:00+01:00 Choir", "2027-03-22T17:00:00+01:00 Choir", "2027-06-02 Camp"];
    assert_eq!(mirror.agenda().await[..3], expected);
    running.ask("app", json!(["events_delete", {"eventId": "camp2"}, null]));
    running.ask("expire", json!(["sync"]));
    let changes = mirror.sync().await.unwrap();
    assert_eq!((changes.changed, changes.removed), (vec![], vec!["camp2".to_owned()]));
}

#[tokio::test]
async fn a_patch_keeps_what_it_does_not_name_and_mails_only_when_told_to() {
    let (mut running, mut mirror) = start(GOOGLE_CALENDAR);
    running.ask("app", json!(["events_insert", {}, choir()]));
    let item = mirror.sync().await.unwrap().changed.remove(0);
    let item = mirror.update(&item, &edited(&item, "", Scope::All, &titled("Singing"))).await.unwrap();
    assert_eq!(running.ask("mails", json!([])), json!([]));
    let guests = Some(vec![Person::new("ben@example.org"), Person::new("gran@example.org")]);
    let invited = edited(&item, "", Scope::All, &Change { guests, ..Change::default() });
    mirror.server.update(GOOGLE_CALENDAR, &item.href, &item.etag, &invited, Guests::Tell).await.unwrap();
    assert_eq!(running.ask("mails", json!([])), json!(["ben@example.org", "gran@example.org"]));
    let held = running.ask("app", json!(["events_get", {"eventId": "choir"}, null]));
    assert_eq!(held["summary"], "Singing");
    for kept in ["/colorId", "/reminders", "/start", "/recurrence", "/attendees/0"] {
        assert_eq!(held.pointer(kept), choir().pointer(kept));
    }
}

#[tokio::test]
async fn storing_the_earlier_object_undoes_a_change() {
    let (_running, mut mirror) = start(GOOGLE_CALENDAR);
    let mut item = mirror.create(&swimming()).await.unwrap();
    let before = mirror.agenda().await;
    let all_day = Change { start: Some(date(2027, 3, 18).into()), ..Change::default() };
    for scope in [Scope::One, Scope::All] {
        item = mirror.update(&item, &edited(&item, "2027-03-16T16:00", scope, &all_day)).await.unwrap();
        assert_eq!(mirror.agenda().await[0], "2027-03-18 Swim");
        item = mirror.update(&item, &swimming()).await.unwrap();
        assert_eq!(mirror.agenda().await, before);
    }
}

#[tokio::test]
async fn a_write_whose_answer_is_lost_happens_once() {
    let bins =
        Object::new_task(&NewTask { uid: "bins".into(), title: "Bins".into(), ..NewTask::default() }, &now()).unwrap();
    for (calendar, object) in [(GOOGLE_CALENDAR, swimming()), (GOOGLE_TASKS, bins)] {
        let (mut running, mut mirror) = start(calendar);
        running.ask("fail_after_write", json!([503, "backendError"]));
        assert!(matches!(mirror.create(&object).await, Err(Failure::Unknown(_))));
        mirror.create(&object).await.unwrap();
        assert_eq!(mirror.sync().await.unwrap().changed.len(), 1);
    }
}

#[tokio::test]
async fn a_proxys_404_does_not_mean_that_a_task_is_gone() {
    let (mut running, mirror) = start(GOOGLE_TASKS);
    let new = NewTask { uid: "bins".into(), title: "Bins".into(), ..NewTask::default() };
    let item = mirror.create(&Object::new_task(&new, &now()).unwrap()).await.unwrap();
    let tasks = running.ask("stranded_proxy", json!([])).as_str().unwrap().parse().unwrap();
    let endpoints = Endpoints { tasks, ..endpoints(&running) };
    let google = Google::new(client(None), endpoints, person(REFRESH_TOKEN.into()), now().time_zone().clone());
    let failure = Mirror::new(Server::Google(google), GOOGLE_TASKS).update(&item, &parsed(&item)).await.unwrap_err();
    assert!(failure.is_temporary(), "{failure}");
}

#[tokio::test]
async fn tasks_keep_their_day_and_stay_visible_when_ticked_in_the_app() {
    let (mut running, mut mirror) = start(GOOGLE_TASKS);
    let new = NewTask { uid: "tax".into(), title: "Tax".into(), due: Some(crate::berlin("2027-05-31T00:30").into()) };
    let first = mirror.create(&Object::new_task(&new, &now()).unwrap()).await.unwrap();
    running.ask("app", json!(["tasks_patch", {"task": first.href}, {"status": "completed", "hidden": true}]));
    let item = mirror.sync().await.unwrap().changed.remove(0);
    let task = parsed(&item).task(now().time_zone()).unwrap();
    assert_eq!((task.done, task.due, task.notes.as_str()), (true, Some(date(2027, 5, 31).into()), "Due at 00:30"));
    let reopened = TaskChange { done: Some(false), due: Some(None), ..TaskChange::default() };
    let reopened = parsed(&item).change_task(&reopened, &now()).unwrap();
    assert_eq!(mirror.update(&first, &reopened).await, Err(Failure::Conflict(item.clone().into())));
    let task = parsed(&mirror.update(&item, &reopened).await.unwrap()).task(now().time_zone()).unwrap();
    assert_eq!((task.done, task.due), (false, None));
    mirror.delete_everything().await;
}

#[tokio::test]
async fn a_pasted_address_signs_in_until_access_is_revoked() {
    let mut running = Running::google();
    let [sign_in, other] =
        [(); 2].map(|()| SignIn::start(endpoints(&running), CLIENT_ID, CLIENT_SECRET.into()).unwrap());
    let pasted = running.ask("consent", json!([sign_in.url()])).as_str().unwrap().to_owned();
    let denied = pasted.replace("code=", "error=");
    for (wrong, message) in [("4/abc", "whole address"), (&denied, "not allowed"), (&pasted, "another sign-in")] {
        assert!(other.finish(&client(None), wrong).await.unwrap_err().to_string().contains(message));
    }
    let token = sign_in.finish(&client(None), &format!(" {pasted}\n")).await.unwrap();
    let server = Server::Google(google(&running, person(token)));
    let calendars = server.calendars().await.unwrap();
    let found: Vec<_> = calendars.iter().map(|found| (found.name.as_str(), found.tasks, found.read_only)).collect();
    assert_eq!(found, [("Family", false, false), ("Holidays", false, true), ("Chores", true, false)]);

    running.ask("expire", json!(["access"]));
    assert_eq!(server.calendars().await, Ok(calendars));
    running.ask("expire", json!(["access"]));
    running.ask("expire", json!(["refresh"]));
    let failure = server.calendars().await.unwrap_err();
    assert!(matches!(&failure, Failure::Credentials(fix) if fix.contains("sign in again")));
    assert!(!format!("{failure:?} {server:?} {sign_in:?}").contains(CLIENT_SECRET));
}

#[tokio::test]
async fn a_service_account_reaches_a_calendar_that_is_shared_with_it() {
    let mut running = Running::google();
    let account = ServiceAccount::from_json(&running.ask("service_account", json!([])).to_string()).unwrap();
    assert!(!format!("{account:?}").contains("PRIVATE"));
    let google = google(&running, Credentials::Service(account));
    assert_eq!(google.calendar(GOOGLE_CALENDAR).await.unwrap().name, "Family");
    assert!(google.calendar("other").await.unwrap_err().to_string().contains("share it with butler@service.example"));
    assert!(matches!(ServiceAccount::from_json(r#"{"installed": {}}"#), Err(Failure::Credentials(_))));
}
