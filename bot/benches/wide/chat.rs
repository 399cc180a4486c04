//! What members do in Telegram, timed from the update to the request that shows its result.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::household::{Brief, Household, RIGHT};
use crate::meter::wait_for;
use crate::stand_in::telegram::Shown;

/// The butler's own pace: it sends this many requests at once, and then one a second to a chat.
const BURST: u32 = 4;
/// Making a post takes a place in the pace too, which the stand-in cannot see.
const MADE_TO_ORDER: u32 = 1;
const IN_A_CHAT: Duration = Duration::from_secs(1);
const IN_ALL: Duration = Duration::from_millis(40);
/// Long enough for the look at whether a summary is due, which is part of what a message costs.
const AFTERMATH: Duration = Duration::from_millis(70);
const SENDS: [&str; 4] = ["sendMessage", "editMessageText", "sendPhoto", "sendDocument"];

/// When each chat of each butler has its whole allowance again.
static RESTED: Mutex<BTreeMap<(u32, i64), Instant>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub enum Input {
    Message(Value),
    /// A button, by its label, on the chat's newest message that has it.
    Tap(String),
}

#[derive(Clone)]
pub struct Deed {
    pub input: Input,
    pub brief: Brief,
    /// What the member must then be shown, in a message or in its file.
    pub shows: Vec<String>,
}

impl Deed {
    pub fn command(text: &str, shows: &str) -> Self {
        Self { input: Input::Message(json!({"text": text})), brief: Brief::default(), shows: vec![shows.into()] }
    }

    pub fn tap(label: &str, shows: &str) -> Self {
        Self { input: Input::Tap(label.into()), ..Self::command("", shows) }
    }

    /// A message that the model answers at once, if its prompt holds `needs`.
    pub fn say(text: &str, needs: &str) -> Self {
        Self { brief: Brief { call: None, needs: needs.into() }, ..Self::command(text, RIGHT) }
    }

    /// A message that the model answers with a call, whose result must hold `needs`.
    pub fn ask(tool: &'static str, arguments: Value, needs: &str) -> Self {
        let brief = Brief { call: Some((tool, arguments)), needs: needs.into() };
        Self { brief, ..Self::command("Would you see to this for me, please?", RIGHT) }
    }

    pub fn showing(mut self, also: &str) -> Self {
        self.shows.push(also.into());
        self
    }

    /// Returns how long it took until all was shown, which none of the butler's pacing is part of.
    pub fn time(&self, household: &Household, member: i64) -> Duration {
        let (began, took) = self.run(household, member);
        assert!(sends(household, member, began).len() as u32 <= self.most_sends(), "it may have been paced");
        took
    }

    /// Returns when it began, and how long it took.
    pub fn run(&self, household: &Household, member: i64) -> (Instant, Duration) {
        let key = (household.home.pid(), member);
        let rested = RESTED.lock().unwrap().get(&key).copied().unwrap_or_else(Instant::now);
        sleep(rested.duration_since(Instant::now() + IN_A_CHAT * (BURST - MADE_TO_ORDER - self.most_sends())));
        let began = self.begin(household, &[member]);
        let ended = self.end(household, member, began);
        sleep(AFTERMATH);
        household.home.after(|| ());
        let count = sends(household, member, began).len() as u32 + MADE_TO_ORDER;
        RESTED.lock().unwrap().insert(key, rested.max(ended) + IN_A_CHAT * count);
        sleep((ended + IN_ALL * count).duration_since(Instant::now()));
        (began, ended - began)
    }

    fn most_sends(&self) -> u32 {
        // A picture's long caption follows it as a message.
        if matches!(self.input, Input::Tap(_)) { 2 } else { BURST - MADE_TO_ORDER }
    }

    /// Has all of `members` do it in one batch. The time is until the last answer is safe in the
    /// outbox, from where they leave at Telegram's pace.
    pub fn time_at_once(&self, household: &Household, members: &[i64]) -> Duration {
        let home = &household.home;
        let logged = home.sql::<i64>("SELECT max(seq) FROM audit")[0];
        let (clock, began) = (Timestamp::now(), self.begin(household, members));
        members.iter().for_each(|member| _ = self.end(household, *member, began));
        home.after(|| ());
        let ends = home
            .strings(&format!("SELECT line ->> 'ts' FROM audit WHERE seq > {logged} AND line ->> 'event' = 'turn'"));
        let ends = ends.iter().map(|end| end.parse::<Timestamp>().unwrap().duration_since(clock).unsigned_abs());
        // What needs no turn is all done once the next poll confirms the batch.
        let confirmed = home.telegram.calls("getUpdates").into_iter().find(|(at, _)| *at > began).unwrap().0;
        ends.fold(confirmed - began, Duration::max)
    }

    fn begin(&self, household: &Household, members: &[i64]) -> Instant {
        let home = &household.home;
        household.brief(self.brief.clone());
        home.model.state().requests.clear();
        let update = |member: &i64| match &self.input {
            Input::Message(fields) => home.message(*member, fields.clone()),
            Input::Tap(label) => {
                let has_it = |shown: &&Shown| shown.chat == *member && shown.labels().contains(&label.as_str());
                home.pressing(*member, home.telegram.state().shown.iter().rfind(has_it).expect(label), label)
            }
        };
        let updates: Vec<_> = members.iter().map(update).collect();
        let began = Instant::now();
        home.telegram.deliver(if matches!(self.input, Input::Tap(_)) { "callback_query" } else { "message" }, updates);
        began
    }

    fn end(&self, household: &Household, member: i64, began: Instant) -> Instant {
        let seen = |wanted: &String| {
            wait_for(wanted, || {
                let sends = sends(household, member, began);
                sends.iter().for_each(|(_, text)| assert!(!text.starts_with("Wrong"), "{}: {text}", self.brief.needs));
                sends.into_iter().find(|(_, text)| text.contains(wanted)).map(|(at, _)| at)
            })
        };
        self.shows.iter().map(seen).max().unwrap()
    }
}

/// What `member` has been sent since `began`: each text, then the start of its file.
fn sends(household: &Household, member: i64, began: Instant) -> Vec<(Instant, String)> {
    let state = household.home.telegram.state();
    let file = state.shown.iter().rfind(|shown| shown.chat == member && !shown.file.is_empty());
    let text = |body: &Value| match body["text"].as_str() {
        Some(text) => text.to_owned(),
        None => {
            let start = file.map(|shown| String::from_utf8_lossy(&shown.file[..shown.file.len().min(8_000)]));
            format!("{}{}", body["caption"].as_str().unwrap_or_default(), start.unwrap_or_default())
        }
    };
    let since = state.calls.iter().rev().take_while(|(at, ..)| *at > began);
    let sends = since.filter(|(_, method, body)| SENDS.contains(&method.as_str()) && body["chat_id"] == member);
    sends.map(|(at, _, body)| (*at, text(body))).collect()
}
