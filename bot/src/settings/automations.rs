//! The tables for webhooks, Home Assistant and MCP servers.

use std::collections::BTreeMap;

use secrecy::SecretString;
use serde::Deserialize;

use super::WebAddress;

/// `[[webhook]]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookSettings {
    pub name: String,
    pub description: String,
    pub url: WebAddress,
    pub secret: SecretString,
    /// Also signs, while the receiver is being moved to `secret`.
    pub old_secret: Option<SecretString>,
    /// Without this table, the model may pass any arguments.
    pub arguments: Option<BTreeMap<String, ArgumentSettings>>,
    pub timeout_seconds: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArgumentSettings {
    pub r#type: ArgumentType,
    pub description: String,
    pub choices: Vec<String>,
    pub optional: bool,
}

#[derive(Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArgumentType {
    #[default]
    String,
    Strings,
    Integer,
    Number,
    Boolean,
}

/// `[home_assistant]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HomeAssistantSettings {
    pub url: WebAddress,
    pub token: SecretString,
    pub entities: Vec<String>,
    pub timeout_seconds: Option<u64>,
}

/// `[[mcp]]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpSettings {
    pub name: String,
    pub url: WebAddress,
    pub token: Option<SecretString>,
    #[serde(default)]
    pub tools: Vec<String>,
    /// Tools that the owner knows to change nothing. They need not be in `tools` too.
    #[serde(default)]
    pub read_only: Vec<String>,
    pub timeout_seconds: Option<u64>,
}
