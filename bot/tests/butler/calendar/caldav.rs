//! Real CalDAV servers, with python-caldav standing for the phones.

use serde_json::{Value, json};

use super::line::{Line, State};
use super::servers::{PASSWORD, Running, USER};
use super::{approve, body, comes_to, hurry, ics, january, list, propose, settle};
use crate::home::{Home, eventually};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

const SWIM: &str = "UID:swim|SUMMARY:Swim|DTSTART:20300108T150000Z|DTEND:20300108T160000Z|RRULE:FREQ=WEEKLY;COUNT=4|\
                    EXDATE:20300115T150000Z|X-COLOUR:teal";

/// Not yet started. `answers` follow the choice of service and the sign-in.
fn connected(url: &str, answers: &str) -> Home {
    let home = Home::new();
    let (succeeded, printed) = home.run(&["calendar", "add"], &format!("3\n{url}\n{USER}\n{PASSWORD}\n{answers}"));
    assert!(succeeded && printed.contains("✓ Family is connected") && !printed.contains(PASSWORD), "{printed}");
    home
}

fn serving(url: &str, hurried: bool) -> Home {
    let mut home = connected(url, "\n\n\n\n");
    if hurried {
        hurry(&home);
    }
    home.start();
    settle(&home);
    home
}

fn phone(server: &mut Running) -> Value {
    server.ask("agenda", json!(["2030-01-01", "2030-02-01"]))
}

fn check_both_ways(mut server: Running) {
    let home = serving(&server.url, true);
    let receipt = approve(&home, "calendar_add", json!({"title": "Dentist", "start": "friday at 3"}));
    assert!(receipt.text.ends_with("Calendar: Family"));
    settle(&home);
    assert_eq!(phone(&mut server), json!(["2030-01-11T15:00:00+01:00 Dentist"]));
    server.ask("save", json!([ics(&[SWIM])]));
    comes_to(&home, &["08 16:00 Swim", "11 15:00 Dentist", "22 16:00 Swim", "29 16:00 Swim"]);

    home.tap(&receipt, "Undo");
    approve(
        &home,
        "calendar_change",
        json!({"event": "swim", "on": "29 january", "title": "Gala", "scope": "following"}),
    );
    settle(&home);
    let expected =
        ["2030-01-08T15:00:00+00:00 Swim", "2030-01-22T15:00:00+00:00 Swim", "2030-01-29T15:00:00+00:00 Gala"];
    assert_eq!(
        (phone(&mut server), server.ask("field", json!(["swim", "X-COLOUR"]))),
        (json!(expected), json!("teal"))
    );
    server.ask("delete", json!(["swim"]));
    comes_to(&home, &["29 16:00 Gala"]);
}

#[test]
fn radicale_and_the_butler_see_each_others_changes() {
    check_both_ways(Running::radicale());
}

#[test]
fn xandikos_and_the_butler_see_each_others_changes() {
    check_both_ways(Running::xandikos());
}

#[test]
fn a_write_approved_in_an_outage_is_shown_as_waiting_and_survives_a_crash() {
    let mut server = Running::radicale();
    let line = Line::to(&server.url);
    let mut home = serving(&line.url, false);
    line.state().down = Some(503);
    approve(&home, "calendar_add", json!({"title": "Dentist", "start": "today at 3"}));
    let notice = home.sees("Waiting for Family");
    let listed = list(&home, "today");
    assert!(listed.contains("waiting to reach Family") && listed.contains("Family may be out of date"), "{listed}");

    home.kill();
    *line.state() = State { after_write: Some(Response::Hang), ..State::default() };
    home.start();
    eventually("the write", || line.state().writes.first().copied());
    home.restart();
    settle(&home);
    assert_eq!(
        (phone(&mut server), line.state().writes.clone()),
        (json!(["2030-01-05T15:00:00+01:00 Dentist"]), vec![201, 412])
    );
    assert_eq!(home.sees("No longer waiting").id, notice.id);
}

#[test]
fn a_write_outlasts_a_proxys_404_and_one_that_keeps_failing_holds_up_nothing_else() {
    let mut server = Running::radicale();
    let line = Line::to(&server.url);
    let home = serving(&line.url, true);
    *line.state() = State { down: Some(404), chokes_on: Some("Fair"), ..State::default() };
    approve(&home, "calendar_add", json!({"title": "Fair", "start": "monday"}));
    home.sees("Waiting for Family");
    approve(&home, "calendar_add", json!({"title": "Dentist", "start": "friday at 3"}));
    server.ask("save", json!([ics(&["UID:tea|SUMMARY:Tea|DTSTART:20300108T150000Z|DURATION:PT1H"])]));
    line.state().down = None;
    comes_to(&home, &["07 Fair", "08 16:00 Tea", "11 15:00 Dentist"]);
    eventually("the second write", || phone(&mut server).to_string().contains("Dentist").then_some(()));
    line.state().chokes_on = None;
    settle(&home);
    assert!(phone(&mut server).to_string().contains("Fair"));
}

#[test]
fn an_edit_that_loses_a_race_overwrites_nothing_and_shows_the_new_state() {
    let mut server = Running::radicale();
    server.ask("save", json!([ics(&[SWIM])]));
    let home = serving(&server.url, false);
    let card = propose(
        &home,
        "please",
        "calendar_change",
        json!({"event": "swim", "on": "22 january", "start": "18:00", "scope": "following"}),
    );
    server.ask("retitle", json!(["swim", "Diving"]));
    home.tap(&card, "Approve");
    assert!(
        home.sees("Someone else changed it first")
            .text
            .contains("It is now: Diving, Tuesday 22 January 2030, 16:00–17:00")
    );
    settle(&home);
    assert_eq!(january(&home), ["08 16:00 Diving", "22 16:00 Diving", "29 16:00 Diving"]);
    assert_eq!(
        phone(&mut server).to_string().matches("T15:00:00+00:00 Diving").count(),
        phone(&mut server).as_array().unwrap().len()
    );
}

#[test]
fn an_event_from_an_exposed_turn_is_still_outside_after_the_server_hands_it_back() {
    let server = Running::radicale();
    let mut home = serving(&server.url, false);
    let card = home
        .forward("Fair on Tuesday", [call("calendar_add", json!({"title": "Fair", "start": "tuesday"})), say("")])
        .remove(0);
    home.tap(&card, "Approve");
    approve(&home, "calendar_add", json!({"title": "Tea", "start": "friday"}));
    settle(&home);
    home.kill();
    let settings = std::fs::read_to_string(home.path("butler.toml")).unwrap();
    home.settings(&settings.replace("\"Family\"", "\"Ours\""));
    home.start();
    comes_to(&home, &["08 Fair", "11 Tea"]);
    eventually("the new copy", || {
        (home.sql::<i64>("SELECT id FROM events WHERE calendar = 3").len() == 2).then_some(())
    });
    assert_eq!(home.strings("SELECT kind FROM events ORDER BY first"), ["outside", "household"]);
}

#[test]
fn a_refused_password_is_told_once_and_signing_in_again_mends_it() {
    let server = Running::radicale();
    let mut home = connected(&server.url, "\n\n\n\n");
    let settings = std::fs::read_to_string(home.path("butler.toml")).unwrap();
    home.settings(&settings.replace(PASSWORD, "SECRET-revoked"));
    home.start();
    assert!(home.sees("has a problem").text.contains("Make a new app password"));
    home.after(|| ());
    home.restart();
    assert!(body(&home.say("/today", [])[0]).contains("Family has not been read yet"));
    eventually("a second refusal", || (home.log().matches("refused the user name").count() == 2).then_some(()));
    assert_eq!(home.strings("SELECT body FROM posts WHERE body LIKE '%has a problem%'").len(), 1);

    assert!(home.run(&["calendar", "add"], &format!("3\n{}\n{USER}\n{PASSWORD}\n\n", server.url)).0);
    assert_eq!(std::fs::read_to_string(home.path("butler.toml")).unwrap(), settings);
}

#[test]
fn tasks_follow_a_caldav_list_both_ways() {
    let mut server = Running::radicale();
    let todo = "UID:bins|SUMMARY:Bins|DTSTART;VALUE=DATE:20300107|DUE;VALUE=DATE:20300107|RRULE:FREQ=WEEKLY";
    server.ask("save", json!([ics(&[todo]).replace("VEVENT", "VTODO")]));
    let mut home = connected(&server.url, "2\n\n\n");
    hurry(&home);
    home.start();
    settle(&home);
    approve(&home, "task_change", json!({"task": "bins", "done": true}));
    let tasks = || home.strings("SELECT title || ' ' || due || ' ' || done FROM tasks");
    eventually("the next date", || (tasks() == ["Bins \"2030-01-14\" 0"]).then_some(()));
    assert!(server.ask("field", json!(["bins", "DUE"])).as_str().unwrap().contains("2030-01-14"));
}

#[test]
fn a_task_from_outside_text_is_still_outside_when_its_server_hands_it_back() {
    let server = Running::radicale();
    let mut home = connected(&server.url, "2\n\n\n");
    home.start();
    home.tap(&home.forward("Pay us", [call("task_add", json!({"title": "Pay"})), say("")])[0], "Approve");
    eventually("it to be sent", || home.strings("SELECT href FROM task_links WHERE href NOT NULL").pop());
    home.kill();
    // At another address the list is a new one, and is read afresh.
    let settings = std::fs::read_to_string(home.path("butler.toml")).unwrap();
    home.settings(&settings.replace("127.0.0.1", "localhost"));
    home.start();
    assert_eq!(eventually("it to come back", || home.strings("SELECT kind FROM tasks WHERE id = 2").pop()), "outside");
}

#[test]
fn a_proxys_404_does_not_double_a_task_that_was_being_changed() {
    let mut server = Running::radicale();
    server.ask("save", json!([ics(&["UID:bins|SUMMARY:Bins"]).replace("VEVENT", "VTODO")]));
    let line = Line::to(&server.url);
    let mut home = connected(&line.url, "2\n\n\n");
    home.start();
    settle(&home);
    line.state().down = Some(404);
    approve(&home, "task_change", json!({"task": "bins", "title": "Glass"}));
    eventually("the failure", || home.strings("SELECT part FROM troubles").pop());
    line.state().down = None;
    eventually("its end", || home.strings("SELECT part FROM troubles").is_empty().then_some(()));
    assert_eq!(home.strings("SELECT title FROM tasks"), ["Glass"]);
    assert_eq!(
        (server.ask("field", json!(["bins", "SUMMARY"])), line.state().writes.clone()),
        (json!("Glass"), vec![204])
    );
}
