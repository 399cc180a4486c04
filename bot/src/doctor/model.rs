//! Whether a model calls tools, and whether its context holds a conversation.

use std::time::Duration;

use reqwest::Client;
use tokio::time::timeout;

use super::{Finding, Verdict};
use crate::model::{Model, Outage, Trial};
use crate::settings::ModelSettings;

const PATIENCE: Duration = Duration::from_secs(45);
const NEEDED_TOKENS: i64 = 8_000;
/// With the tool and an answer, this comes just short of what is needed.
const PADDING_TOKENS: usize = 7_400;
/// Tokenizers differ a little.
const LEAST_COUNT: i64 = 7_000;
const TOOLS_FIX: &str =
    "Choose a model that can call tools; llama.cpp also needs --jinja, and vLLM --enable-auto-tool-choice";
const CONTEXT_FIX: &str = "Give it at least 8000 tokens (llama.cpp: --ctx-size 16384 for each slot; Ollama: use \
                           BUTLER_MODEL=ollama:NAME), or choose a model with a larger context";

pub async fn check(settings: &ModelSettings, http: &Client) -> Vec<Finding> {
    let model = match Model::new(settings, http) {
        Ok(model) => model,
        Err(error) => return vec![Finding::of("Model", Err(error))],
    };
    let (subject, of_context) = (format!("Model {}", model.name), format!("Context of {}", model.name));
    let trial = timeout(PATIENCE, model.try_tool()).await.unwrap_or(Err(Outage::TooSlow));
    let context = match (&trial, model.stated_context().await) {
        (_, Some(tokens)) if tokens >= NEEDED_TOKENS => Some(Verdict::Good(format!("{tokens} tokens"))),
        (_, Some(tokens)) => Some(Verdict::Bad(format!("only {tokens} tokens, which is too small. {CONTEXT_FIX}"))),
        (Ok(short), None) => Some(measured_context(&model, short).await),
        (Err(_), None) => None,
    };
    let answers = trial.as_ref().map_or_else(|outage| Verdict::Bad(with_fix(*outage)), tool_call);
    [Finding::new(&subject, answers)].into_iter().chain(context.map(|found| Finding::new(&of_context, found))).collect()
}

pub fn tool_call(trial: &Trial) -> Verdict {
    match trial.called {
        true => Verdict::Good("it answers, and calls a tool".into()),
        false => Verdict::Bad(format!("it answers, but did not call the tool that it was asked to. {TOOLS_FIX}")),
    }
}

fn with_fix(outage: Outage) -> String {
    let fix = match outage {
        Outage::NoTools => return format!("it cannot call tools. {TOOLS_FIX}"),
        Outage::TooLong => return format!("its context is too small for the shortest prompt. {CONTEXT_FIX}"),
        Outage::Unreachable => {
            "Start its server, or correct BUTLER_MODEL_URL. In a container, 127.0.0.1 is the container"
        }
        Outage::TooSlow => "If it was still loading, run this again. Otherwise choose a smaller model",
        Outage::Status(429) => "Wait, or raise the account's limits at the provider",
        Outage::Status(500..) => "Read its server's log, or try again later",
        Outage::Garbled | Outage::Status(401..=404) => "",
        _ => "Check BUTLER_MODEL, and that this model can call tools",
    };
    format!("{outage} {fix}").trim_end().to_owned()
}

/// For a server that does not state its context. Some refuse a long prompt, and some silently cut it.
async fn measured_context(model: &Model, short: &Trial) -> Verdict {
    let long = match timeout(PATIENCE, model.trial(PADDING_TOKENS)).await.unwrap_or(Err(Outage::TooSlow)) {
        Ok(long) => long,
        Err(Outage::TooLong | Outage::Status(400 | 413 | 422)) => {
            return Verdict::Bad(format!("too small, since a prompt of 7500 tokens was refused. {CONTEXT_FIX}"));
        }
        Err(outage) => return Verdict::Doubt(format!("not known, since a long prompt got no answer. {outage}")),
    };
    // A count that does not grow with the prompt says nothing.
    match long.tokens.filter(|tokens| short.tokens.is_some_and(|before| *tokens > before + 50)) {
        Some(tokens) if tokens >= LEAST_COUNT => Verdict::Good(format!("it read a prompt of {tokens} tokens")),
        Some(tokens) => Verdict::Bad(format!(
            "too small, since a prompt of 7500 tokens was silently cut to {tokens}. {CONTEXT_FIX}"
        )),
        None if long.recalled => Verdict::Good("it recalled the start of a prompt of 7500 tokens".into()),
        None if short.recalled => {
            Verdict::Bad(format!("too small, since it lost the start of a prompt of 7500 tokens. {CONTEXT_FIX}"))
        }
        None => Verdict::Doubt("it took a long prompt, but gives no way to tell whether it read all of it".into()),
    }
}
