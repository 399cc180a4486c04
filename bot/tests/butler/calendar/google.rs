//! Google Calendar and Tasks, against the stand-in.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::servers::{CLIENT_ID, CLIENT_SECRET, GOOGLE_CALENDAR, GOOGLE_TASKS, REFRESH_TOKEN, Running};
use super::{approve, comes_to, hurry, propose, settle};
use crate::home::{Home, eventually};

fn home_for(google: &Running) -> Home {
    let mut home = Home::new();
    home.env.insert("BUTLER_GOOGLE_URL", google.url.clone());
    home
}

fn serve(mut home: Home) -> Home {
    hurry(&home);
    home.start();
    settle(&home);
    home
}

fn serving(google: &Running, id: &str) -> Home {
    let home = home_for(google);
    home.settings(&format!(
        "[[calendar]]\nname = 'Family'\ngoogle = '{id}'\nhousehold = true\ntasks = {}\nclient_id = '{CLIENT_ID}'\n\
         client_secret = '{CLIENT_SECRET}'\nrefresh_token = '{REFRESH_TOKEN}'",
        id == GOOGLE_TASKS
    ));
    serve(home)
}

#[test]
fn a_pasted_address_signs_in_and_the_owner_hears_when_that_is_revoked() {
    let mut google = Running::google();
    let home = home_for(&google);
    let mut command = Command::new(&home.program);
    command.args(["calendar", "add"]).env_clear().envs(&home.env).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut typing, mut printed) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    writeln!(typing, "4\n{CLIENT_ID}\n{CLIENT_SECRET}").unwrap();
    let link = printed.by_ref().flatten().find(|line| line.starts_with("http")).unwrap();
    writeln!(typing, "{}\n\n\n\n", google.ask("consent", json!([link])).as_str().unwrap()).unwrap();
    drop(typing);
    assert!(child.wait().unwrap().success());

    let home = serve(home);
    let fair =
        json!({"id": "fair1", "summary": "Fair", "start": {"date": "2030-01-08"}, "end": {"date": "2030-01-09"}});
    google.ask("app", json!(["events_insert", {}, fair]));
    comes_to(&home, &["08 Fair"]);
    for tokens in ["refresh", "access"] {
        google.ask("expire", json!([tokens]));
    }
    assert!(home.sees("has a problem").text.contains("Run `butler calendar add` to sign in again"));
}

#[test]
fn guests_are_named_on_a_card_that_no_grant_covers() {
    let mut google = Running::google();
    let home = serving(&google, GOOGLE_CALENDAR);
    home.tap(&propose(&home, "tea", "calendar_add", json!({"title": "Tea", "start": "monday 3pm"})), "Always allow");
    let card = propose(
        &home,
        "party",
        "calendar_add",
        json!({"title": "Party", "start": "friday 7pm", "guests": ["gran@example.org"]}),
    );
    assert!(card.text.contains("Guests: gran@example.org") && card.labels() == ["Approve", "Deny"]);
    settle(&home);
    assert_eq!(google.ask("mails", json!([])), json!([]));
    google.ask("fail_after_write", json!([500, "backendError"]));
    assert_eq!(home.tap(&card, "Approve").labels(), [""; 0]);
    settle(&home);
    assert_eq!(google.ask("mails", json!([])).as_array().unwrap().len(), 1);
    let card = propose(&home, "cancel", "calendar_change", json!({"event": "party", "remove": true}));
    assert!(card.text.contains("gran@example.org") && card.labels() == ["Approve", "Deny"]);
}

#[test]
fn an_invitation_that_a_service_account_cannot_send_is_kept_and_reported() {
    let mut google = Running::google();
    let home = home_for(&google);
    std::fs::write(home.path("key.json"), google.ask("service_account", json!([])).to_string()).unwrap();
    let (succeeded, printed) =
        home.run(&["calendar", "add"], &format!("5\n{}\n{GOOGLE_CALENDAR}\n\n\n\n\n", home.path("key.json").display()));
    assert!(succeeded, "{printed}");
    let home = serve(home);
    approve(&home, "calendar_add", json!({"title": "Party", "start": "friday 7pm", "guests": ["gran@example.org"]}));
    assert!(home.sees("cannot invite guests").text.ends_with("The event is kept in the built-in calendar."));
    comes_to(&home, &["11 19:00 Party"]);
}

#[test]
fn tasks_follow_google_both_ways_and_a_chore_comes_round_again() {
    let mut google = Running::google();
    google.ask("app", json!(["tasks_insert", {}, {"title": "Post the parcel"}]));
    let home = serving(&google, GOOGLE_TASKS);
    google.ask("fail_after_write", json!([500, "backendError"]));
    approve(&home, "task_add", json!({"title": "Bins", "due": "monday 19:00", "repeat": "weekly"}));
    approve(&home, "task_change", json!({"task": "parcel", "remove": true}));
    let only_task_due = |google: &mut Running, day: &str| {
        eventually(day, || {
            let listed = google.ask("app", json!(["tasks_list", {"showHidden": "true", "pageToken": "1"}, null]));
            let tasks: Vec<&Value> =
                listed["items"].as_array()?.iter().filter(|task| task["deleted"] != true).collect();
            let fits =
                tasks.len() == 1 && tasks[0]["due"].as_str()?.starts_with(day) && tasks[0]["status"] == "needsAction";
            fits.then(|| tasks[0].clone())
        })
    };
    let bins = only_task_due(&mut google, "2030-01-07");
    eventually("the link", || {
        home.strings("SELECT href FROM task_links WHERE href NOT NULL")
            .contains(&bins["id"].as_str()?.to_owned())
            .then_some(())
    });
    google.ask("app", json!(["tasks_patch", {"task": bins["id"]}, {"status": "completed", "title": "Green bin"}]));
    only_task_due(&mut google, "2030-01-14");
    let tasks = home.strings("SELECT title || due FROM tasks");
    assert!(matches!(&tasks[..], [task] if task.starts_with("Green bin\"2030-01-14T19:00")), "{tasks:?}");
}
