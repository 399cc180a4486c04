//! A call to a service, as a card shows it and the store keeps it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use butler_core::{Applied, Ask, Change, Effect, Kind, Permit, Problem, Rich, Text, say};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{configured, home_assistant};
use crate::health::Part;

const MOST_ARGUMENT_BYTES: usize = 20_000;

pub type Arguments = Map<String, Value>;

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Target {
    Webhook { name: String, description: String },
    States { entity: Option<String>, details: bool },
    Service { entity: String, service: String },
    Mcp { server: String, tool: String, read_only: bool },
}

impl Target {
    pub fn part(&self) -> Part {
        match self {
            Self::Webhook { name, .. } => Part::Webhook(name.clone()),
            Self::States { .. } | Self::Service { .. } => Part::HomeAssistant,
            Self::Mcp { server, .. } => Part::Mcp(server.clone()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// Whether it may change something, and so must never be made twice.
    pub acts: bool,
    pub target: Target,
    /// Cleaned, so that nothing is sent that the card cannot show.
    pub arguments: Arguments,
    kind: Kind,
}

impl Call {
    pub fn propose(ask: &Ask, target: Target, arguments: Arguments) -> Result<Vec<Self>> {
        ensure!(
            serde_json::to_vec(&arguments)?.len() <= MOST_ARGUMENT_BYTES,
            Problem(say!("too-long", most = MOST_ARGUMENT_BYTES))
        );
        let acts = !matches!(target, Target::States { .. } | Target::Mcp { read_only: true, .. });
        Ok(vec![Self { acts, target, arguments: cleaned(arguments), kind: ask.kind }])
    }

    fn argument(&self, name: &str, value: &Value) -> Rich {
        let value = match value {
            // The bar keeps a further line from passing for a further argument.
            Value::String(text) if !text.trim().is_empty() => text.replace(['\n', '\u{2028}', '\u{2029}'], "\n│ "),
            other => other.to_string(),
        };
        let value = Rich::verbatim(&Text::stored(self.kind, value));
        Rich::from("• ").text(&Text::line(self.kind, name)).own(": ").append(value)
    }
}

impl Change for Call {
    fn effect(&self) -> Effect {
        match &self.target {
            Target::States { .. } => Effect::Fetch,
            Target::Service { entity, .. } => home_assistant::effect(entity),
            Target::Mcp { read_only: true, .. } => Effect::Send,
            Target::Mcp { .. } | Target::Webhook { .. } => Effect::Grave,
        }
    }

    fn describe(&self) -> Rich {
        let (bold, code) = (|name| Rich::named(&configured(name)), |name| Rich::verbatim(&configured(name)));
        let what = match &self.target {
            Target::Webhook { name, description } => {
                say!("webhook-call", name = bold(name), description = &configured(description))
            }
            Target::States { entity: None, .. } => say!("home-read-all"),
            Target::States { entity: Some(entity), .. } => say!("home-read", entity = code(entity)),
            Target::Service { entity, service } => say!("home-call", service = bold(service), entity = code(entity)),
            Target::Mcp { server, tool, .. } => say!("mcp-call", tool = bold(tool), server = bold(server)),
        };
        self.arguments.iter().fold(what, |shown, (name, value)| shown.line(self.argument(name, value)))
    }

    fn apply(&self, _: &Permit) -> Result<Applied<Self>> {
        Ok(Applied::Errand)
    }

    /// A webhook or an MCP tool with other arguments may be a further request, such as a second mail.
    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        let [names, earlier_names] = [self, earlier].map(|call| call.arguments.keys().collect::<BTreeSet<_>>());
        let has_new_values = matches!(self.target, Target::Service { .. }) && names == earlier_names;
        self.target == earlier.target && (has_new_values || self.arguments == earlier.arguments)
    }
}

/// `object` with every name and string in it cleaned.
pub fn cleaned(object: Arguments) -> Arguments {
    fn text(raw: &str) -> String {
        Text::new(Kind::Outside, raw).as_str().to_owned()
    }
    fn value(raw: Value) -> Value {
        match raw {
            Value::String(raw) => text(&raw).into(),
            Value::Array(values) => values.into_iter().map(value).collect(),
            Value::Object(object) => cleaned(object).into(),
            plain => plain,
        }
    }
    object.into_iter().map(|(name, raw)| (text(&name), value(raw))).collect()
}
