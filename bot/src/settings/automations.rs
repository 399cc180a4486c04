//! The tables for webhooks, Home Assistant and MCP servers.

use std::collections::BTreeMap;

use secrecy::SecretString;
use serde::Deserialize;

use super::WebAddress;

/// A [webhook](automations.md#webhooks), which the model gets as a tool.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookSettings {
    /// The tool's name.
    pub name: String,
    /// What it does, for the model.
    pub description: String,
    /// Where the request goes. The model never sees it.
    pub url: WebAddress,
    /// What signs the request: `whsec_`, and then base64.
    pub secret: SecretString,
    /// Also signs, while the receiver is being moved to `secret`.
    pub old_secret: Option<SecretString>,
    /// All that the model can pass, so an empty table allows nothing. Default: any arguments.
    pub arguments: Option<BTreeMap<String, ArgumentSettings>>,
    /// Seconds that it has to answer, up to {trip::MOST_SECONDS}. Default: {trip::USUAL_SECONDS}.
    pub timeout_seconds: Option<u64>,
}

/// One argument of a webhook.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArgumentSettings {
    /// `string`, `strings`, `integer`, `number` or `boolean`. Default: `string`.
    pub r#type: ArgumentType,
    /// What it means, for the model.
    pub description: String,
    /// The only values that it may have.
    pub choices: Vec<String>,
    /// The model may leave it out.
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

/// The [Home Assistant](automations.md#home-assistant) that the model may read and work.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HomeAssistantSettings {
    /// Its address.
    pub url: WebAddress,
    /// A long-lived access token.
    pub token: SecretString,
    /// The only entities that can be reached, such as `light.kitchen`.
    pub entities: Vec<String>,
    /// Seconds that it has to answer, up to {trip::MOST_SECONDS}. Default: {trip::USUAL_SECONDS}.
    pub timeout_seconds: Option<u64>,
}

/// An [MCP server](automations.md#mcp), with at least one tool in `tools` or `read_only`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpSettings {
    /// The model knows each of its tools as `NAME_TOOL`.
    pub name: String,
    /// Its streamable HTTP address.
    pub url: WebAddress,
    /// A bearer token.
    pub token: Option<SecretString>,
    /// Tools whose every call needs a card.
    #[serde(default)]
    pub tools: Vec<String>,
    /// Tools that you know to change nothing, whatever the server claims. They need not be in `tools` too.
    #[serde(default)]
    pub read_only: Vec<String>,
    /// Seconds that it has to answer, up to {trip::MOST_SECONDS}. Default: {trip::USUAL_SECONDS}.
    pub timeout_seconds: Option<u64>,
}
