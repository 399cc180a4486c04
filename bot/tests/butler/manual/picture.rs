//! The README's picture: a conversation with the real program, drawn from what it sent to Telegram.

use std::fs;

use serde_json::{Value, json};

use super::{is_rewriting, path};
use crate::browser::Browser;
use crate::home::Home;
use crate::stand_in::model::{call, calls, say};
use crate::stand_in::telegram::Shown;

const LETTER: &str = "Sports day is on 18 January at 10. Please return the consent form by the 11th.";

/// The request that last drew a message, with its text, entities and buttons.
fn request(home: &Home, shown: &Shown) -> Value {
    let text = home.now(shown).text;
    home.telegram.state().calls.iter().rfind(|(.., body)| body["text"] == text).unwrap().2.clone()
}

/// What the member sent, and then the butler's messages as they now stand.
fn exchange(home: &Home, mut sent: Value, shown: &[Shown]) -> Vec<Value> {
    sent["own"] = true.into();
    [sent].into_iter().chain(shown.iter().map(|shown| request(home, shown))).collect()
}

fn conversation(home: &Home) -> [Vec<Value>; 2] {
    let (dentist, add) = ("Dentist Tuesday at 3", "/add milk, eggs");
    let booked =
        home.say(dentist, [call("calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"})), say("")]);
    home.tap(&booked[0], "Approve");
    let list = home.say(add, []);
    home.tap(&list[0], "☐ milk");
    let proposals = calls(&[
        ("calendar_add", json!({"title": "Sports day", "start": "18 january at 10"})),
        ("task_add", json!({"title": "Return the consent form", "due": "11 january"})),
    ]);
    let letter = home.forward(LETTER, [proposals, say("")]);
    assert!(letter[0].labels().contains(&"Approve"), "{letter:?}");
    [
        [exchange(home, json!({"text": dentist}), &booked), exchange(home, json!({"text": add}), &list)].concat(),
        exchange(home, json!({"text": LETTER, "forwarded": "the school"}), &letter),
    ]
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_the_picture_holds_all_that_the_butler_sent() {
    let home = Home::running();
    let columns = conversation(&home);
    fs::write(home.path("picture.html"), include_str!("picture.html")).unwrap();
    let mut browser = Browser::start(&home.path("chromium"));
    browser.open(&format!("file://{}", home.path("picture.html").display()), 800, "light");
    browser.ask(&format!("draw({})", json!(columns)));

    let shown = home.telegram.state().shown.clone();
    let mut drawn = |selector: &str| {
        browser.ask(&format!("[...document.querySelectorAll('{selector}')].map(it => it.textContent)"))
    };
    assert_eq!(drawn(".butler p"), json!(crate::home::texts(&shown)));
    assert_eq!(drawn(".keys span"), json!(shown.iter().flat_map(Shown::labels).collect::<Vec<_>>()));
    if is_rewriting() {
        fs::write(path("docs/conversation.png"), browser.picture(0.75)).unwrap();
    }
}
