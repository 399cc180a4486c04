use serde_json::json;

use super::home;
use crate::automations::webhook;
use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;
use crate::stand_in::telegram::error;

const ADULT: i64 = 77;

fn with_adult(mut home: Home) -> Home {
    home.start();
    home.admit(ADULT, "adult");
    home
}

/// The first line of each notice that the owner has had, without its mark.
fn notices(home: &Home) -> Vec<String> {
    home.after(|| ());
    let shown = home.telegram.state().shown.clone();
    let headings =
        shown.iter().filter(|shown| shown.chat == OWNER).filter_map(|shown| shown.text.lines().next()?.split_once(' '));
    let is_notice = |heading: &&str| heading.ends_with("has a problem") || heading.ends_with("works again");
    headings.map(|(_, heading)| heading).filter(is_notice).map(Into::into).collect()
}

fn broken() -> Response {
    Response::json(404, json!({}))
}

#[test]
fn a_model_is_told_of_once_when_it_keeps_failing_and_once_when_it_recovers() {
    let mut home = with_adult(Home::new());
    let ask = |home: &Home, answer| home.send(ADULT, json!({"text": "hello"}), [answer]);
    for blip in [broken(), say("Hello."), broken()] {
        ask(&home, blip);
    }
    assert_eq!(notices(&home), [""; 0]);
    ask(&home, broken());
    assert!(home.sees("has a problem").text.contains("check BUTLER_MODEL"));
    home.restart();
    for answer in [broken(), broken(), say("Hello."), say("Hello.")] {
        ask(&home, answer);
    }
    assert_eq!(notices(&home), ["Model openai:scripted has a problem", "Model openai:scripted works again"]);
    assert_eq!((home.audit("broken").len(), home.audit("recovered").len()), (1, 1));
}

#[test]
fn an_owner_who_saw_the_failure_is_not_told_twice_but_one_whom_a_fallback_answered_is_told() {
    let home = Home::running();
    for _ in 0..3 {
        assert_eq!(home.say("hello", [broken()]).len(), 1);
    }
    home.say("hello", []);
    assert_eq!(notices(&home), ["Model openai:scripted works again"]);

    let mut home = Home::new();
    home.settings(&format!(
        "[[models]]\nname = 'openai:spare'\nurl = '{}'\nfallback = true",
        home.env["BUTLER_MODEL_URL"]
    ));
    home.start();
    assert!(texts(&home.say("hello", [Response::json(401, json!({})), say("Hello.")])).contains(&"Hello."));
    assert_eq!(notices(&home), ["Model openai:scripted has a problem"]);
}

#[test]
fn search_and_a_webhook_are_told_of_from_their_real_use() {
    let home = Home::new();
    home.settings(&webhook("water", &home.web.url("/hook")));
    let home = with_adult(home);
    let use_both = |answer: Response| {
        for path in ["/search", "/hook"] {
            home.web.route(path, answer.clone());
        }
        home.send(ADULT, json!({"text": "pool?"}), [call("research", json!({"question": "Pool hours?"}))]);
        let card = home.send(ADULT, json!({"text": "water"}), [call("water", json!({})), say("")]).remove(0);
        home.tap_as(ADULT, &card, "Approve");
    };
    use_both(Response::new(503, "text/plain", "down"));
    assert_eq!(notices(&home), [""; 0]);
    use_both(Response::new(503, "text/plain", "down"));
    use_both(Response::json(200, json!({"results": []})));
    assert_eq!(
        notices(&home),
        [
            "Web search has a problem",
            "Webhook water has a problem",
            "Web search works again",
            "Webhook water works again"
        ]
    );
}

#[test]
fn a_calendar_that_stays_out_of_reach_is_told_of_and_forgotten_once_it_is_removed() {
    let mut home = Home::new();
    home.settings(&format!("[[calendar]]\nname = 'School'\nfeed = '{}'\nrefresh_seconds = 1", home.web.url("/a.ics")));
    home.start();
    home.sees("Calendar School has a problem");
    assert!(home.web.paths().len() >= 6);
    home.after(|| ());
    home.settings("");
    home.restart();
    eventually("its trouble to be dropped", || home.strings("SELECT part FROM troubles").is_empty().then_some(()));
    assert_eq!(notices(&home).len(), 1);
}

#[test]
fn a_long_gap_in_telegram_is_told_afterwards_and_a_short_one_not_at_all() {
    let mut home = home();
    home.start();
    for seconds in [0, 7_300] {
        home.telegram.state().down = Some(Response::new(502, "text/html", "Bad Gateway"));
        eventually("the outage", || home.strings("SELECT part FROM troubles").pop());
        home.strings(&format!("UPDATE troubles SET since = unixepoch() - {seconds}"));
        home.telegram.state().down = None;
        eventually("its end", || home.strings("SELECT part FROM troubles").is_empty().then_some(()));
    }
    assert_eq!(notices(&home), ["Telegram works again"]);
    assert!(home.sees("lasted 2 hours").text.contains("error 502"));
}

#[test]
fn a_rival_poller_is_told_of_while_it_lasts() {
    let mut home = home();
    let conflict = error(409, "Conflict: terminated by other getUpdates request");
    home.telegram.state().mishaps.extend(vec![("getUpdates", conflict); 4]);
    home.start();
    assert!(home.sees("has a problem").text.contains("stop the other copy"));
    home.sees("Telegram works again");
    assert_eq!(notices(&home).len(), 2);
}

#[test]
fn status_asks_nothing_and_calls_nothing_healthy_that_has_not_been_tried() {
    let home = with_adult(Home::new());
    let status = |member| home.send(member, json!({"text": "/status"}), []).remove(0).text;
    let fresh = status(OWNER);
    for line in [
        "No known problems",
        "✓ Telegram: worked",
        "– Model openai:scripted: not used",
        "– Web search: not used",
        "MB free",
    ] {
        assert!(fresh.contains(line), "{fresh}");
    }
    assert_eq!((home.model.calls(), home.web.paths().len()), (0, 0));
    home.say("hello", [broken()]);
    let (owners, adults) = (status(OWNER), status(ADULT));
    assert!(owners.contains("One problem") && owners.contains("check BUTLER_MODEL"), "{owners}");
    assert!(adults.contains("Model openai:scripted: failing") && !adults.contains("BUTLER_MODEL"), "{adults}");
    home.say("hello", []);
    assert!(status(OWNER).contains("✓ Model openai:scripted: worked"));
}
