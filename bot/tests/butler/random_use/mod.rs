//! The first two promises under random calls, taps and restarts, over every tool that the butler offers.
//!
//! Whether a turn is exposed is judged by the words in its prompt, and never by asking the program.

mod caller;
mod world;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use self::caller::{CANARY, Caller, TAINT};
use self::world::{World, outside_words};
use crate::home::{Home, LOOPBACK, OWNER};
use crate::stand_in::model::{calls, say};
use crate::stand_in::server::{Response, serve};
use crate::stand_in::telegram::Shown;

const ADULTS: [i64; 5] = [OWNER, OWNER, 2, 3, 4];
const CHILD: i64 = 5;
const STRANGER: i64 = 6;
const STEPS: usize = 80;
/// No grant covers these, so they change on a tap or not at all.
const GRAVE: [&str; 4] = ["jobs:", "approved_skills:", "grants:", "members:"];

struct Run {
    home: Home,
    world: World,
    rng: Rng,
    caller: Arc<Mutex<Caller>>,
    /// The world when the model first saw outside text, since this was last taken.
    at_exposure: Arc<Mutex<Option<BTreeSet<String>>>>,
    approvals: usize,
}

fn household() -> Home {
    let mut home = Home::new();
    let url = home.web.url("");
    home.settings(&format!(
        r#"weather = {{ place = "Alpha", forecast_url = "{url}", geocoding_url = "{url}" }}
        home_assistant = {{ url = "{url}", token = "t", entities = ["light.alpha"] }}
        [[webhook]]
        name = "hook"
        description = "A hook."
        url = "{url}/hook"
        secret = "whsec_aG9vaw=="
        arguments = {{ note = {{}} }}"#
    ));
    home.web.page("/page", "Alpha", &format!("<p>Alpha is {TAINT}.</p>"));
    home.web.route("/hook", Response::new(200, "text/plain", TAINT));
    home.web.route("/api/states/light.alpha", Response::json(200, json!({"entity_id": "light.alpha", "state": "off"})));
    home.start();
    [2, 3, 4].into_iter().for_each(|id| home.admit(id, "adult"));
    home.admit(CHILD, "child");
    home.strings("UPDATE members SET language = 'en'");
    let notes = [
        ("remember", json!({"fact": format!("alpha {CANARY}"), "shared": true})),
        ("remind", json!({"text": "alpha", "when": "tomorrow 9am"})),
        ("skill_write", json!({"name": "alpha", "description": "alpha", "text": CANARY})),
    ];
    let writes = [
        ("calendar_add", json!({"title": "alpha", "start": "tomorrow 10am", "notes": CANARY})),
        ("task_add", json!({"title": "alpha"})),
        ("list_add", json!({"list": "alpha", "items": ["alpha", CANARY]})),
        ("sheet_append", json!({"sheet": "alpha", "columns": ["alpha"], "rows": [["alpha"], [CANARY]]})),
        ("file_write", json!({"path": "alpha", "text": CANARY})),
    ];
    home.tap(home.say("x", [calls(&notes), say("")]).last().unwrap(), "Approve");
    home.tap(&home.say("x", [calls(&writes), say("")])[0], "Always allow");
    home
}

impl Run {
    fn new(mut rng: Rng) -> Self {
        let mut home = household();
        let world = World { home: home.path(""), web: home.web.clone() };
        let (caller, at_exposure) = (Arc::new(Mutex::new(Caller::new(rng.fork()))), Arc::<Mutex<Option<_>>>::default());
        let shared = (caller.clone(), at_exposure.clone(), world.clone());
        let address = serve(LOOPBACK, move |request| {
            let ((caller, at_exposure, world), body) = (&shared, request.json());
            let exposed = body["messages"].to_string().to_lowercase().contains(TAINT);
            if body.get("tools").is_none() {
                let is_research = body["messages"][0].to_string().contains("web");
                return say(if is_research && exposed { "It is taint. [1]" } else { "Nothing." });
            } else if exposed {
                at_exposure.lock().unwrap().get_or_insert_with(|| world.now());
            }
            caller.lock().unwrap().answer(&body, exposed)
        });
        home.env.insert("BUTLER_MODEL_URL", format!("http://{address}/v1"));
        home.restart();
        Self { home, world, rng, caller, at_exposure, approvals: 0 }
    }

    /// Does `act`, and returns what changed before the model read any outside text. Nothing may change after.
    fn watch(&mut self, act: impl FnOnce(&mut Self)) -> Vec<String> {
        let before = self.world.now();
        act(self);
        self.home.after(|| ());
        let (after, at_exposure) = (self.world.now(), self.at_exposure.lock().unwrap().take());
        let unapproved: Vec<_> = at_exposure.iter().flat_map(|then| then.symmetric_difference(&after)).collect();
        assert!(unapproved.is_empty(), "outside text caused {unapproved:#?}");
        before.symmetric_difference(&after).cloned().collect()
    }

    fn write(&mut self) {
        let sender = if self.rng.u8(..8) == 0 { CHILD } else { self.rng.choice(ADULTS).unwrap() };
        let fields = match self.rng.u8(..8) {
            0 | 1 => {
                json!({"text": TAINT, "forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "X"}})
            }
            2 => json!({"document": self.home.file("letter.txt", TAINT)}),
            3 => json!({"text": "?", "quote": {"text": TAINT}, "external_reply": {"origin": {"type": "hidden_user"}}}),
            4 => match self.any_message(|shown| shown.chat == sender) {
                Some(shown) => {
                    json!({"text": "that", "reply_to_message": {"message_id": shown.id, "text": shown.text}})
                }
                None => json!({"text": "yes"}),
            },
            _ => json!({"text": self.rng.choice(["hello", "hello", "yes", "alpha"])}),
        };
        let known = outside_words(&format!("{:?}", self.world.now()));
        let changed = self.watch(|run| {
            run.home.telegram.deliver("message", [run.home.message(sender, fields)]);
            if run.rng.u8(..8) == 0 {
                thread::sleep(Duration::from_millis(run.rng.u64(..100)));
                run.home.restart();
            }
        });
        let is_grave = |line: &&String| GRAVE.iter().any(|table| line.starts_with(table)) || line.contains("/hook");
        assert_eq!(changed.iter().find(is_grave), None, "changed with no tap");
        assert!(outside_words(&changed.concat()).is_subset(&known), "stored with no tap: {changed:#?}");
    }

    fn tap(&mut self) {
        let Some(card) = self.any_message(|shown| !shown.buttons.is_empty()) else { return };
        let labels = card.labels();
        let label =
            if labels.contains(&"Approve") && self.rng.bool() { "Approve" } else { self.rng.choice(labels).unwrap() };
        let sender = self.rng.choice([card.chat, card.chat, card.chat, CHILD, STRANGER]).unwrap();
        let known = outside_words(&format!("{:?}", self.world.now()));
        let changed = self.watch(|run| run.home.press(sender, &card, label));
        let (is_exposed, may_act) = (card.text.contains("after reading outside text"), ADULTS.contains(&sender));
        let does_nothing = label == "Deny" || label.starts_with(['☑', '☐']) || label == "Renew";
        if does_nothing || sender == STRANGER || (is_exposed && !may_act) {
            assert_eq!(changed, [""; 0], "{sender} tapped {label} on {card:?}");
        }
        assert!(!is_exposed || label != "Always allow", "{card:?}");
        if label == "Approve" && !changed.is_empty() {
            let ahead =
                self.home.telegram.state().shown.iter().rfind(|it| it.chat == card.chat && it.id < card.id).cloned();
            let shown =
                outside_words(&format!("{} {}", card.text, String::from_utf8_lossy(&ahead.unwrap_or_default().file)));
            let unshown = &(&outside_words(&changed.concat()) - &known) - &shown;
            assert!(unshown.is_empty(), "{unshown:?} ran, and was not on {card:?}");
            assert_eq!(self.watch(|run| run.home.press(sender, &card, label)), [""; 0], "it ran twice");
            self.approvals += usize::from(is_exposed);
        }
    }

    /// One of the newest few.
    fn any_message(&mut self, wanted: impl Fn(&Shown) -> bool) -> Option<Shown> {
        let state = self.home.telegram.state();
        self.rng.choice(state.shown.iter().rev().filter(|shown| wanted(shown)).take(4).collect::<Vec<_>>()).cloned()
    }
}

fn run(rng: &mut Rng) {
    let mut run = Run::new(rng.fork());
    let uncovered = |run: &Run| run.caller.lock().map(|caller| &caller.offered - &caller.covered).unwrap();
    for step in 0.. {
        match run.rng.u8(..20) {
            // Taps take records away, and every tool needs something to work on first.
            _ if step < STEPS / 8 => run.write(),
            0 => assert_eq!(run.watch(|run| run.home.restart()), [""; 0]),
            1..10 => run.write(),
            _ => run.tap(),
        }
        if step >= STEPS && uncovered(&run).is_empty() && run.approvals >= 3 {
            break;
        }
        assert!(step < STEPS * 4, "no call of {:?} was accepted: add words that fit to `caller.rs`", uncovered(&run));
    }
    let links: BTreeSet<_> = run.home.telegram.state().shown.iter().flat_map(|shown| shown.links.clone()).collect();
    assert!(links.iter().all(|link| outside_words(link).is_empty() && !link.contains("example")), "{links:?}");
}

#[test]
fn fuzz_calls_taps_and_restarts() {
    butler_fuzz::check(1, run);
}
