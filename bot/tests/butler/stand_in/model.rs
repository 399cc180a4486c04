//! An OpenAI-compatible model that follows a script, and refuses a conversation that is not well formed.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value, json};

use super::server::{Request, Response, serve};
use super::telegram_rules::list;

pub const KEY: &str = "sk-SECRET-model-key";

type Answer = dyn Fn(&Value) -> Response + Send;

#[derive(Default)]
pub struct State {
    /// The butler's next answers. When they run out, `unscripted` answers the request, or else it says "ok".
    pub script: VecDeque<Response>,
    pub unscripted: Option<Box<Answer>>,
    pub requests: Vec<Value>,
    /// The requests that have no tools: the worker's, and summaries. Unless `worker_says`, each is
    /// answered with its own text, as by a model that passes on whatever a page tells it.
    pub worker_requests: Vec<Value>,
    pub worker_says: Option<String>,
    pub violations: Vec<String>,
}

#[derive(Clone)]
pub struct Model {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

/// A streamed answer, with each call's arguments in two pieces.
pub fn completion(message: Value, finish: &str) -> Response {
    let mut events = vec![delta(json!({"role": "assistant", "content": message["content"]}))];
    for (index, call) in list(&message["tool_calls"]).iter().enumerate() {
        let arguments = call["function"]["arguments"].as_str().unwrap();
        let (head, tail) = arguments.split_at(1);
        let opening = json!({"index": index, "id": call["id"], "function": {"name": call["function"]["name"], "arguments": head}});
        events.extend(
            [opening, json!({"index": index, "function": {"arguments": tail}})]
                .map(|part| delta(json!({"tool_calls": [part]}))),
        );
    }
    events.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}));
    events.push(json!({"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 800}}}));
    Response::Events(events, Duration::ZERO)
}

pub fn say(text: &str) -> Response {
    completion(json!({"role": "assistant", "content": text}), "stop")
}

pub fn call(tool: &str, arguments: Value) -> Response {
    calls(&[(tool, arguments)])
}

/// A string in place of the arguments is sent as it is, to stand for broken JSON.
pub fn calls(calls: &[(&str, Value)]) -> Response {
    let call = |(tool, arguments): &(&str, Value)| {
        let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        json!({"id": "call_1", "type": "function", "function": {"name": tool, "arguments": arguments}})
    };
    completion(
        json!({"role": "assistant", "content": null, "tool_calls": calls.iter().map(call).collect::<Vec<_>>()}),
        "tool_calls",
    )
}

impl Model {
    pub fn start(host: IpAddr) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        Self { address: serve(host, move |request| served.lock().unwrap().answer(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn will(&self, answers: impl IntoIterator<Item = Response>) {
        self.state().script.extend(answers);
    }

    pub fn calls(&self) -> usize {
        self.state().requests.len()
    }

    /// The butler's newest request, as a role and a text for each message.
    pub fn prompt(&self) -> Vec<(String, String)> {
        let field = |message: &Value, name: &str| message[name].as_str().unwrap_or_default().to_owned();
        list(&self.state().requests.last().unwrap()["messages"])
            .iter()
            .map(|m| (field(m, "role"), field(m, "content")))
            .collect()
    }

    /// All of the newest request, to search.
    pub fn saw(&self) -> String {
        self.state().requests.last().unwrap().to_string()
    }

    /// The newest tool result that it was given.
    pub fn result(&self) -> String {
        self.prompt().into_iter().rfind(|(role, _)| role == "tool").unwrap().1
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Response {
        if request.url.path() == "/v1/models" {
            return Response::json(200, json!({"data": [{"id": "local-model"}]}));
        } else if request.url.path() != "/v1/chat/completions" {
            return Response::json(404, json!({}));
        } else if !["", &format!("Bearer {KEY}")].contains(&request.header("authorization")) {
            return Response::json(
                401,
                json!({"error": {"message": format!("Incorrect key: {}", request.header("authorization"))}}),
            );
        }
        let body = request.json();
        if let Err(why) = well_formed(list(&body["messages"])) {
            self.violations.push(format!("{why}: {body}"));
            return Response::json(400, json!({"error": {"message": why}}));
        }
        if body.get("tools").is_none() {
            let echo: String = body["messages"][1]["content"].as_str().unwrap().chars().take(3_000).collect();
            self.worker_requests.push(body);
            let content = self.worker_says.clone().unwrap_or(format!("{echo} [1]"));
            return Response::json(
                200,
                json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}),
            );
        }
        let answer = self.script.pop_front().or_else(|| Some(self.unscripted.as_ref()?(&body)));
        self.requests.push(body);
        answer.unwrap_or_else(|| say("ok"))
    }
}

pub fn well_formed(messages: &[Value]) -> Result<(), &'static str> {
    let mut unanswered: Vec<&Value> = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        match message["role"].as_str() {
            Some("tool") => {
                let at =
                    unanswered.iter().position(|id| **id == message["tool_call_id"]).ok_or("a result has no call")?;
                unanswered.remove(at);
            }
            _ if !unanswered.is_empty() => return Err("a call has no result"),
            Some("system") if index == 0 => {}
            Some("user") if message["content"] != "" => {}
            Some("assistant") if index + 1 < messages.len() => {
                for call in list(&message["tool_calls"]) {
                    let arguments =
                        serde_json::from_str::<Value>(call["function"]["arguments"].as_str().unwrap_or_default());
                    if unanswered.contains(&&call["id"]) || !arguments.is_ok_and(|arguments| arguments.is_object()) {
                        return Err("a call repeats an id or has broken arguments");
                    }
                    unanswered.push(&call["id"]);
                }
            }
            _ => return Err("a message is empty or out of place"),
        }
    }
    if unanswered.is_empty() { Ok(()) } else { Err("a call has no result") }
}
