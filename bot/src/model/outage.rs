//! Why a model gave no answer, and what a server's error amounts to.

use std::fmt;
use std::time::Duration;

use butler_core::conversation::Step;
use butler_core::{Chat, Rich, Store, say, shorten};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::prompt::items;
use super::{Answer, Ending, Message, Model, Prompt, Usage};
use crate::health::{self, Fault, Part};

/// How llama.cpp, OpenAI and vLLM, Anthropic and Gemini say that a prompt does not fit.
const TOO_LONG: [&str; 5] =
    ["context size", "context length", "context window", "prompt is too long", "exceeds the maximum number of tokens"];
/// OpenAI's codes, which come with 429, and Anthropic's words, which come with 400. No wait cures these.
const NO_CREDIT: [&str; 5] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_",
    "usage_limit_exceeded",
    "credit balance is too low",
];
const NO_TOOLS: [&str; 4] = ["not support tools", "--jinja", "tool-call-parser", "tools with reasoning_effort"];

/// It reads as one line for a member, and holds nothing that the server sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outage {
    Unreachable,
    TooSlow,
    Garbled,
    Blind,
    NoTools,
    /// The prompt does not fit the model's context.
    TooLong,
    Status(u16),
}

impl Outage {
    pub fn say(self) -> Rich {
        match self {
            Self::Unreachable => say!("model-unreachable"),
            Self::TooSlow => say!("model-too-slow"),
            Self::Garbled => say!("model-garbled"),
            Self::NoTools => say!("model-no-tools"),
            Self::TooLong => say!("model-too-long"),
            Self::Blind => say!("model-blind"),
            Self::Status(401 | 403) => say!("model-wrong-key"),
            Self::Status(402) => say!("model-no-credit"),
            Self::Status(404) => say!("model-not-found"),
            Self::Status(429) => say!("model-over-limit"),
            Self::Status(code @ 500..) => say!("model-unavailable", code = code),
            Self::Status(code) => say!("model-bad-request", code = code),
        }
    }

    pub(super) fn is_passing(self) -> bool {
        matches!(self, Self::Unreachable | Self::Status(408 | 409 | 429 | 500..))
    }
}

impl fmt::Display for Outage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.say().plain().as_str())
    }
}

/// The body of a reply that holds no answer.
pub(super) struct Complaint(Value);

impl Complaint {
    pub fn new(mut body: Value) -> Self {
        // Gemini's OpenAI-compatible endpoint puts its error in a list.
        Self(body.get_mut(0).map(Value::take).unwrap_or(body))
    }

    /// All of it in lower case, since servers differ in where they name a field.
    pub fn whole(&self) -> String {
        self.0.to_string().to_lowercase()
    }

    /// For what a server reports as an error, though it is the model's own doing.
    pub fn as_answer(&self) -> Option<Answer> {
        let ending = match self.0["error"]["code"].as_str() {
            Some("invalid_prompt" | "content_filter" | "content_policy_violation") => Ending::Refused,
            // Ollama's words go on to quote the call, so they must not reach the log.
            _ if self.words().starts_with("error parsing tool call") => Ending::BrokenCall,
            _ => return None,
        };
        Some(Answer { step: Step::default(), ending, usage: Usage { calls: 1, ..Usage::default() } })
    }

    /// Gemini asks for a pause here, and not in a header.
    pub fn pause(&self) -> Option<Duration> {
        let delay = items(&self.0["error"]["details"]).iter().find_map(|detail| detail["retryDelay"].as_str())?;
        seconds(delay.trim_end_matches('s'))
    }

    fn words(&self) -> &str {
        let places = [&self.0["error"]["message"], &self.0["error"], &self.0["message"]];
        places.into_iter().find_map(Value::as_str).unwrap_or("no reason given")
    }
}

pub(super) fn seconds(number: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse().ok()?).ok()
}

impl Model {
    /// The server's own words go to the log only.
    pub(super) fn outage(&self, code: u16, complaint: &Complaint, prompt: &Prompt) -> Outage {
        let (said, error) = (complaint.words(), &complaint.0["error"]);
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.to_lowercase().contains(phrase));
        // Gemini answers a wrong key with 400. A server that refuses a key may repeat part of it.
        if code == 401 || says(&["api key not valid", "api key expired", "pass a valid api key"]) {
            return Outage::Status(401);
        }
        let shown = self.key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key.expose_secret(), "[key]"));
        tracing::warn!("{} answered {code}: {}", self.name, shorten(&shown, 300).escape_debug());
        let has_picture = prompt.messages.iter().any(|message| matches!(message, Message::Picture { .. }));
        match code {
            _ if NO_CREDIT.iter().any(|sign| complaint.whole().contains(sign)) => Outage::Status(402),
            429 => Outage::Status(429),
            _ if says(&TOO_LONG) => Outage::TooLong,
            200..300 if error.is_null() => Outage::Garbled,
            // The answer broke off, as when the server is overloaded.
            200..300 => Outage::Unreachable,
            _ if says(&NO_TOOLS) => Outage::NoTools,
            _ if has_picture && (says(&["image", "vision", "multimodal"]) || matches!(code, 400 | 415 | 422)) => {
                Outage::Blind
            }
            _ => Outage::Status(code),
        }
    }

    /// Reports how asking went. `seen_in` is the chat that is about to be told of the outage.
    pub fn note(&self, store: &Store, outage: Option<Outage>, seen_in: Option<Chat>) {
        let part = Part::Model(self.name.clone());
        let fault = match outage {
            None => return health::works(store, &part),
            // It would still answer words.
            Some(Outage::Blind) => return,
            Some(outage @ (Outage::NoTools | Outage::Status(401 | 402))) => Fault::lasting(outage.say()),
            Some(outage) => Fault::passing(outage.say()),
        };
        health::fails(store, &part, fault.seen_in(seen_in));
    }
}
