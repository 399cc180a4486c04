//! The tables for webhooks, Home Assistant and MCP servers.

use serde::Deserialize;

/// `[[webhook]]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookSettings {}

/// `[home_assistant]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HomeAssistantSettings {}

/// `[[mcp]]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpSettings {}
