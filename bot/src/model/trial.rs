//! Puts a model to the test, for `butler setup` and `butler doctor`.

use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::prompt::items;
use super::{Message, Model, Outage, Prompt, ToolSpec, ollama, openai};
use crate::http;

const TOOL: &str = "confirm";
const PASSWORD: &str = "lantern";
/// Each is one token to every common tokenizer.
const PADDING: [&str; 7] = [" the", " old", " dog", " ran", " for", " his", " hat"];
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Trial {
    pub called: bool,
    /// Whether the answer holds the word with which the prompt began.
    pub recalled: bool,
    /// The size of the prompt, if the server counted it.
    pub tokens: Option<i64>,
}

impl Model {
    /// Asks for a tool call. A small model misses one now and then, so it gets a second try.
    pub async fn try_tool(&self) -> Result<Trial, Outage> {
        let first = self.trial(0).await?;
        if first.called { Ok(first) } else { self.trial(0).await }
    }

    /// A request of the shape that a turn has, with `padding` tokens between its start and its end.
    pub async fn trial(&self, padding: usize) -> Result<Trial, Outage> {
        let tools = [ToolSpec {
            name: TOOL.into(),
            description: "Confirm the word of the day.".into(),
            parameters: json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}),
        }];
        let padding: String = PADDING.into_iter().cycle().take(padding).collect();
        let texts = [
            format!("The word of the day is \"{PASSWORD}\".{padding}"),
            format!("Call the tool {TOOL} with the word of the day."),
        ];
        let messages = texts.map(Message::User).into();
        let prompt = Prompt { system: "Call a tool whenever one fits.".into(), tools: &tools, messages, settled: 0 };
        let answer = self.ask_uncounted(&prompt, &|_| ()).await?;
        let calls = &answer.step.calls;
        let mut said = calls.iter().map(|call| call.arguments.to_string()).chain([answer.said().to_owned()]);
        Ok(Trial {
            called: calls.iter().any(|call| call.tool == TOOL && call.arguments.is_object()),
            recalled: said.any(|words| words.to_lowercase().contains(PASSWORD)),
            tokens: Some(answer.usage.input).filter(|tokens| *tokens > 0),
        })
    }

    /// The context that a local server says that it has, in tokens.
    pub async fn stated_context(&self) -> Option<i64> {
        let fetch = async |request: RequestBuilder| -> Option<Value> {
            let response = self.with_key(request, "authorization", "Bearer ").timeout(PATIENCE).send().await.ok()?;
            serde_json::from_slice(&http::body(response.error_for_status().ok()?).await.ok()??).ok()
        };
        let (server, size) = (ollama::server(self), |value: &Value| value.as_i64().filter(|tokens| *tokens > 0));
        if self.provider.name == ollama::PROVIDER.name {
            // Ollama gives what we ask for, up to what the model was trained with.
            let about = fetch(self.http.post(format!("{server}/api/show")).json(&json!({"model": self.id}))).await?;
            let facts = about["model_info"].as_object()?;
            let (_, trained) = facts
                .iter()
                .find(|(name, _)| name.split_once('.').is_some_and(|(_, fact)| fact == "context_length"))?;
            return Some(size(trained)?.min(ollama::CONTEXT_TOKENS.into()));
        } else if self.provider.name != openai::PROVIDER.name {
            return None;
        }
        let get = async |path: &str| fetch(self.http.get(format!("{server}/{path}"))).await.unwrap_or_default();
        let (llama, ollama, listed) = tokio::join!(get("props"), get("api/ps"), get("v1/models"));
        let ours = |list: &Value, field: &str| {
            let is_ours = |name: &str| name == self.id || name.strip_suffix(":latest") == Some(&self.id);
            items(list).iter().find(|model| model[field].as_str().is_some_and(is_ours)).cloned().unwrap_or_default()
        };
        size(&llama["default_generation_settings"]["n_ctx"])
            .or(size(&ours(&ollama["models"], "name")["context_length"]))
            .or(size(&ours(&listed["data"], "id")["max_model_len"]))
    }
}
