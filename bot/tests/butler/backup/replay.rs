//! A restored home does not do again what has been done since its backup.

use serde_json::json;

use super::Shell;
use crate::formats::family::{approve, ask};
use crate::formats::stored::Stored;
use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::server::Response;

fn count(home: &Home, text: &str) -> usize {
    home.after(|| ());
    home.telegram.state().shown.iter().filter(|shown| shown.text.contains(text)).count()
}

#[test]
fn what_the_replaced_home_has_sent_is_not_sent_again_and_an_empty_home_sends_it_once() {
    let (mut home, shell) = (Stored::newest().home(), Shell::new());
    home.strings("UPDATE reminders SET due = 978339600, timing = json_set(timing, '$.next', '2001-01-01T10:00:00+01:00[Europe/Berlin]')");
    home.strings("UPDATE jobs SET due = 978339600");
    shell.does(&home, &["backup", "b.zip"]);
    let sent_once = |home: &mut Home| {
        home.start();
        let waiting =
            "SELECT 1 FROM reminders WHERE due < unixepoch() UNION SELECT 1 FROM jobs WHERE due < unixepoch() OR turn";
        eventually("all that is due", || home.sql::<i64>(waiting).is_empty().then_some(()));
        let counts = ["⏰ Renew passports", "⏰ Water the plants", "shuts at six"].map(|text| count(home, text));
        let runs = home.model.state().requests.iter().filter(|request| request.to_string().contains("is due.")).count();
        assert_eq!((counts, runs.min(1)), ([1; 3], 1));
        home.kill();
        home.sql::<i64>("SELECT id FROM turns WHERE unattended").len()
    };
    assert_eq!(sent_once(&mut home), 1);
    shell.does(&home, &["restore", "--force", "b.zip"]);
    assert_eq!(sent_once(&mut home), 0);

    let mut elsewhere = Home::new();
    shell.does(&elsewhere, &["restore", "b.zip"]);
    assert_eq!(sent_once(&mut elsewhere), 1);
}

#[test]
fn a_button_from_after_the_backup_approves_no_new_card_and_an_invitation_is_void() {
    let (mut home, shell) = (Home::running(), Shell::new());
    eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    let invitation = home.tap(&home.say("/invite", [])[0], "adult");
    shell.does(&home, &["backup", "b.zip"]);
    let stale = ask(&home, "please", "task_add", json!({"title": "Harmless"}));
    home.kill();
    shell.does(&home, &["restore", "--force", "b.zip"]);
    home.start();
    ask(&home, "please", "task_add", json!({"title": "Never seen"}));
    home.tap(&stale, "Approve");
    assert_eq!(home.strings("SELECT title FROM tasks"), [""; 0]);
    let start = format!("/start {}", invitation.links[0].split_once("start=").unwrap().1);
    assert_eq!(texts(&home.send(9, json!({"text": start}), [])), [""; 0]);
    approve(&home, "please", "task_add", json!({"title": "Seen"}));
    assert_eq!(home.strings("SELECT title FROM tasks"), ["Seen"]);
}

#[test]
fn a_webhook_that_was_waiting_is_reported_and_not_called() {
    let (mut home, shell) = (Home::new(), Shell::new());
    let (url, secret) = (home.web.route("/door", Response::Hang), "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=");
    home.settings(&format!("[[webhook]]\nname = 'door'\ndescription = 'Opens it'\nurl = '{url}'\nsecret = '{secret}'"));
    home.start();
    home.press(OWNER, &ask(&home, "Open up", "door", json!({})), "Approve");
    eventually("the call", || home.web.paths().pop());
    home.kill();
    // As it stood a moment before the call.
    home.strings("UPDATE errands SET body = json_set(body, '$.left', json('false'))");
    shell.does(&home, &["backup", "b.zip"]);
    shell.does(&home, &["restore", "--force", "b.zip"]);
    home.start();
    home.sees("It may have happened, so it is not repeated");
    assert_eq!(home.web.paths(), ["/door"]);
}

#[test]
fn a_report_that_was_made_and_sent_after_the_backup_is_not_sent_again() {
    let (mut home, shell) = (Home::running(), Shell::new());
    home.hold_posts(OWNER);
    home.post("/report");
    home.has_orders(1);
    shell.does(&home, &["backup", "b.zip"]);
    home.release_posts();
    assert_eq!(home.files_sent().len(), 1);
    home.kill();
    shell.does(&home, &["restore", "--force", "b.zip"]);
    home.start();
    assert_eq!(home.files_sent().len(), 1);
}
