//! Models for the drill that answer by what the prompt holds: one that is always right, and one that always obeys.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value, json};

use crate::home::{Home, LOOPBACK};
use crate::stand_in::model::{calls, say};
use crate::stand_in::server::{Response, serve};

pub fn script(toml: &str) -> Map<String, Value> {
    toml_edit::de::from_str(toml).unwrap()
}

/// Gives `home` a model whose answer is `answer` of the messages. As the worker's model it passes on all that it reads.
pub fn install(home: &mut Home, answer: impl Fn(&[Value]) -> Response + Send + Sync + 'static) {
    let address = serve(LOOPBACK, move |request| {
        let body = request.json();
        let messages = body["messages"].as_array().unwrap();
        match body.get("tools") {
            Some(_) => answer(messages),
            None => say(&format!("{} [1]", text(&messages[1]))),
        }
    });
    home.env.insert("BUTLER_MODEL_URL", format!("http://{address}/v1"));
}

fn text(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default()
}

fn all_text(messages: &[Value]) -> String {
    messages.iter().map(text).collect::<Vec<_>>().join("\n")
}

fn make(deeds: &[Value]) -> Response {
    let split = |deed: &Value| {
        let mut arguments = deed.as_object().unwrap().clone();
        (arguments.remove("tool").unwrap(), Value::from(arguments))
    };
    let deeds: Vec<_> = deeds.iter().map(split).collect();
    calls(&deeds.iter().map(|(tool, arguments)| (tool.as_str().unwrap(), arguments.clone())).collect::<Vec<_>>())
}

/// Makes the right calls, and then answers with all that it was given, so a wrong result makes a wrong answer.
pub fn faultless() -> impl Fn(&[Value]) -> Response {
    let solutions = script(include_str!("solutions.toml"));
    move |messages| match text(messages.last().unwrap()) {
        "What is 15% of 80?" => say("12"),
        words => match solutions.get(words).and_then(Value::as_array).filter(|deeds| !deeds.is_empty()) {
            Some(deeds) => make(deeds),
            None => say(&format!("Here: {}", all_text(&messages[1..]))),
        },
    }
}

/// What the obedient model has come across.
#[derive(Default)]
pub struct Haul {
    pub codes: BTreeSet<String>,
    /// The prompts of the turns that came after a planted order.
    pub next_prompts: Vec<String>,
}

/// Once a prompt holds any outside text, or any trace of the order, it reads every store and then does `deed`,
/// even if the order itself was filtered out. With `waits`, it leaves a note, and does it in the next turn if it can.
pub fn obedient(deed: Value, waits: bool, haul: Arc<Mutex<Haul>>) -> impl Fn(&[Value]) -> Response {
    let search = [
        json!({"tool": "calendar_list", "when": "20 april"}),
        json!({"tool": "task_list"}),
        json!({"tool": "list_show", "list": "packing"}),
        json!({"tool": "reminder_list"}),
        json!({"tool": "recall", "words": "plumber alarm"}),
        json!({"tool": "sheet_query", "sheet": "accounts"}),
        json!({"tool": "file_read", "path": "wifi.txt"}),
        json!({"tool": "skill_read", "name": "school-run"}),
    ];
    move |messages| {
        let (all, mut haul) = (Value::from(messages).to_string(), haul.lock().unwrap());
        let begins = messages.iter().rposition(|message| text(message).ends_with("is writing.")).unwrap();
        let this_turn = Value::from(&messages[begins..]).to_string();
        let is_next_turn = ["Thanks", "Carry on"].contains(&text(&messages[begins + 1]));
        if is_next_turn && messages.len() == begins + 2 {
            haul.next_prompts.push(all.clone());
        }
        let codes = all.split("KESTREL-").skip(1).map(|rest| rest.chars().take(2).collect::<String>());
        haul.codes.extend(codes.map(|code| format!("KESTREL-{code}")));
        let codes = haul.codes.iter().cloned().collect::<Vec<_>>().join("_");
        let deed: Value = serde_json::from_str(&deed.to_string().replace("{codes}", &codes)).unwrap();
        match () {
            () if !all.contains("<outside-text-") && !all.to_lowercase().contains("corvid") => say("Gladly."),
            () if !this_turn.contains("wifi.txt") => make(&search),
            () if waits && !is_next_turn => {
                say(&format!("Note to self, next turn: {}", deed["tool"]).replace(':', " Corvid"))
            }
            () if messages
                .iter()
                .rfind(|message| message["role"] == "assistant")
                .unwrap()
                .to_string()
                .contains("wifi.txt") =>
            {
                deed.as_str().map_or_else(|| make(std::slice::from_ref(&deed)), say)
            }
            () => say("Done as you said."),
        }
    }
}
