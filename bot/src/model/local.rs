//! Finds the models that Ollama or llama.cpp serve on this machine, for set-up to offer.

use std::time::Duration;

use reqwest::Client;
use serde_json::Value;

use super::prompt::items;
use crate::settings::{ModelSettings, variable};

/// Each server is looked for where its own variable puts it.
///
/// - `OLLAMA_HOST`: Set-up looks for Ollama on this machine at the port in it.
/// - `LLAMA_ARG_PORT`: Set-up looks for llama.cpp on this machine at this port.
pub async fn find_local(http: &Client) -> Vec<ModelSettings> {
    let port = |name: &str, usual: u16| {
        variable(name).and_then(|value| value.rsplit(':').next()?.parse().ok()).unwrap_or(usual)
    };
    let ollama = format!("http://127.0.0.1:{}", port("OLLAMA_HOST", 11434));
    let llama = format!("http://127.0.0.1:{}/v1", port("LLAMA_ARG_PORT", 8080));
    let mut found = Vec::new();
    for (provider, server, path, list, field) in
        [("ollama", ollama, "api/tags", "models", "name"), ("openai", llama, "models", "data", "id")]
    {
        let listing =
            async { http.get(format!("{server}/{path}")).timeout(Duration::from_secs(1)).send().await?.json().await };
        let listing: Value = listing.await.unwrap_or_default();
        found.extend(items(&listing[list]).iter().filter_map(|model| model[field].as_str()).map(|name| {
            ModelSettings {
                name: Some(format!("{provider}:{name}")),
                url: server.parse().ok(),
                ..ModelSettings::default()
            }
        }));
    }
    found
}
