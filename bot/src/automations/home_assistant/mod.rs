//! Home Assistant, through its REST API, for the entities that the owner lists.

mod services;
mod state;

use anyhow::{Context, Result, anyhow, bail, ensure};
use butler_core::{Kind, Param, Problem, Text, Tool, say, shorten};
use reqwest::{Client, Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

pub use self::services::effect;
use self::state::State;
use super::call::{Arguments, Call, Target};
use super::gone;
use super::reply::Reply;
use super::trip::{self, Line, Trip, Trouble, success};
use crate::http;
use crate::settings::automations::HomeAssistantSettings;

#[derive(Deserialize)]
struct Look {
    entity: Option<String>,
    #[serde(default)]
    details: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Deed {
    /// Models know it by Home Assistant's own name.
    #[serde(alias = "entity_id")]
    entity: String,
    service: String,
    data: Option<Arguments>,
}

pub struct HomeAssistant {
    url: Url,
    entities: Vec<String>,
    line: Line,
}

impl HomeAssistant {
    pub fn new(settings: &HomeAssistantSettings, http: &Client) -> Result<Self> {
        ensure!(!settings.entities.is_empty(), "[home_assistant]: `entities` must list at least one entity");
        let is_slug =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        for entity in &settings.entities {
            ensure!(
                entity.split_once('.').is_some_and(|(domain, name)| is_slug(domain) && is_slug(name)),
                "[home_assistant]: “{}” is not an entity id, such as light.kitchen",
                shorten(&entity.escape_debug().to_string(), 80)
            );
        }
        let line = Line::new(http, Some(&settings.token), settings.timeout_seconds).context("[home_assistant]")?;
        Ok(Self { url: settings.url.0.clone(), entities: settings.entities.clone(), line })
    }

    pub fn tools(&self) -> Vec<Tool> {
        let entities = self.entities.clone();
        let about = format!("Read Home Assistant. Entities: {}.", entities.join(", "));
        let params = [Param::text("entity", "Omit for all"), Param::flag("details", "Names and all attributes")];
        let read = Tool::changing("home_state", &about, params, move |ask, Look { entity, details }| {
            entity.iter().try_for_each(|entity| must_be_listed(&entities, entity))?;
            Call::propose(ask, Target::States { entity, details }, Arguments::new())
        });
        if !self.entities.iter().any(|entity| services::has_any(entity)) {
            return vec![read];
        }
        let entities = self.entities.clone();
        let about = "Call a Home Assistant service, such as turn_on, on one entity.";
        let act = Tool::changing("home_call", about, [], move |ask, Deed { entity, service, data }| {
            must_be_listed(&entities, &entity)?;
            let mut data = data.unwrap_or_default();
            data.retain(|name, value| !(value.is_null() || (name == "entity_id" && *value == entity)));
            let service = services::check(&entity, &service, &data)?;
            Call::propose(ask, Target::Service { entity, service }, data)
        });
        let properties =
            json!({"entity": {"type": "string"}, "service": {"type": "string"}, "data": {"type": "object"}});
        vec![
            read,
            act.with_schema(json!({"type": "object", "properties": properties, "required": ["entity", "service"]})),
        ]
    }

    pub async fn read(&self, only: Option<&str>, details: bool) -> Result<Reply> {
        let (mut lines, mut kind) = (Vec::new(), Kind::Household);
        let reading = async {
            for entity in self.entities.iter().filter(|entity| only.is_none_or(|only| only == *entity)) {
                let state = self.state(entity).await?.map(|state| State::of(&state, details));
                kind = state.iter().fold(kind, |kind, state| kind.max(state.kind));
                let raw = state.map_or_else(|| "not known to Home Assistant".into(), |state| state.raw);
                lines.push(format!("{entity}: {}", raw.replace('\n', " ")));
            }
            Ok(())
        };
        self.line.in_time(reading).await?;
        ensure!(!lines.is_empty(), gone());
        let reply = Reply::answer(&lines.join("\n"));
        Ok(Reply { text: reply.text.map(|text| Text::stored(kind, text.as_str().to_owned())), ..reply })
    }

    pub async fn act(&self, trip: &Trip<'_>, entity: &str, service: &str, data: &Arguments) -> Result<Reply> {
        ensure!(self.entities.iter().any(|listed| listed == entity), gone());
        // Home Assistant reports success for an entity that is missing or offline.
        match self.state(entity).await? {
            None => bail!(Trouble::Declined(say!("home-no-entity"))),
            Some(state) if state["state"] == "unavailable" => bail!(Trouble::Declined(say!("home-unavailable"))),
            Some(_) => {}
        }
        let mut body = data.clone();
        body.insert("entity_id".into(), entity.into());
        let url = http::under(&self.url, &format!("api/services/{}/{service}", services::domain(entity)));
        let response = success(trip.send_once(|| self.line.request(Method::POST, &url).json(&body)).await?)?;
        // It lists every state that changed, listed entity or not, so it goes no further.
        ensure!(trip::json(response).await?.is_array(), Trouble::garbage());
        Ok(Reply::default())
    }

    pub async fn check(&self) -> Result<String> {
        let mut unknown = Vec::new();
        for entity in &self.entities {
            let state = self.state(entity).await.map_err(|why| anyhow!("{why} Check its `url` and `token`"))?;
            unknown.extend(state.is_none().then_some(entity.as_str()));
        }
        ensure!(unknown.is_empty(), "it does not know {}. Correct `entities`", unknown.join(", "));
        Ok("it accepts the token, and knows each entity".into())
    }

    async fn state(&self, entity: &str) -> Result<Option<Value>> {
        let url = http::under(&self.url, &format!("api/states/{entity}"));
        let response = trip::send(self.line.request(Method::GET, &url)).await?;
        if response.status() == StatusCode::NOT_FOUND {
            // Its own answer is JSON. Any other means that the URL is wrong.
            return trip::json(response)
                .await
                .map(|_| None)
                .or(Err(Trouble::from_status(StatusCode::NOT_FOUND).into()));
        }
        let state = trip::json(success(response)?).await?;
        ensure!(state["entity_id"] == entity && state["state"].is_string(), Trouble::garbage());
        Ok(Some(state))
    }
}

fn must_be_listed(entities: &[String], entity: &str) -> Result<()> {
    let unlisted = || Problem::new(format!("The only entities are: {}.", entities.join(", ")));
    entities.iter().find(|listed| *listed == entity).map(drop).with_context(unlisted)
}
