//! Standing jobs.

use serde_json::json;

use super::{command, make_due, propose};
use crate::home::{Home, OWNER, eventually};
use crate::stand_in::model::{calls, say};

#[test]
fn a_run_starts_clean_only_proposes_and_cannot_make_jobs() {
    let mut home = Home::running();
    let job = json!({"task": "Plan the week", "when": "every friday 5pm"});
    home.tap(&propose(&home, "job_add", job.clone()), "Approve");
    home.model
        .will([calls(&[("remind", json!({"text": "Shop", "when": "tomorrow"})), ("job_add", job)]), say("Planned")]);
    make_due(&mut home, "jobs");
    home.sees("Planned");
    assert!(
        home.model.result().contains("cannot create jobs")
            && home.model.prompt().iter().all(|(_, text)| text != "please")
    );
    assert_eq!(home.sees("Reminder: Shop").labels(), ["Approve", "Deny"]);
    assert!(home.tap(&command(&home, OWNER, "/jobs"), "Stop 1: Plan the week").text.starts_with("No standing jobs"));
}

#[test]
fn a_job_whose_look_up_keeps_failing_tells_its_owner_once() {
    let mut home = Home::running();
    let card = propose(&home, "job_add", json!({"task": "Outings", "when": "fridays", "question": "What is on?"}));
    assert!(card.text.contains("Each time, ask the web: What is on?"));
    home.tap(&card, "Approve");
    for _ in 0..2 {
        make_due(&mut home, "jobs");
        let settled = "SELECT job FROM jobs WHERE due > unixepoch() AND turn IS NULL AND failing";
        home.after(|| drop(eventually("the run to fail", || home.strings(settled).pop())));
    }
    assert_eq!(home.telegram.state().shown.iter().filter(|shown| shown.text.contains("job failed")).count(), 1);
}

#[test]
fn a_run_researches_its_frozen_question_and_no_other() {
    let mut home = Home::running();
    let page = home.web.page("/on", "What is on", "<p>A puppet show is on for children this weekend.</p>");
    home.tap(
        &propose(&home, "job_add", json!({"task": "Outings", "when": "fridays", "question": "What is on?"})),
        "Approve",
    );
    home.model.will([calls(&[("research", json!({"question": "ANOTHER"}))]), say("A puppet show.")]);
    make_due(&mut home, "jobs");
    assert_eq!(home.sees("A puppet show.").links, [page]);
    assert_eq!(home.sees("Ask the web: ANOTHER").labels(), ["Approve", "Deny"]);
    assert!(!format!("{:?}", home.web.state().requests).contains("ANOTHER"));
}
