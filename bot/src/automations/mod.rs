//! Webhooks, Home Assistant and MCP servers, all behind the gate.

mod call;
mod home_assistant;
mod mcp;
mod reply;
mod trip;
mod webhook;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use butler_core::audit::Event;
use butler_core::gate::Errand;
use butler_core::{Chat, Feature, Kind, Rich, Text, say, shorten};
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use reqwest::Client;

use self::call::{Call, Target};
use self::home_assistant::HomeAssistant;
use self::mcp::Mcp;
pub use self::mcp::tables;
use self::reply::Reply;
use self::trip::{Trip, Trouble};
use self::webhook::Webhook;
use crate::alerts;
use crate::butler::Butler;
use crate::health::{self, Fault, Part};
use crate::settings::Settings;
use crate::turn::errands::HandIn;

/// The most that every model provider accepts.
const LONGEST_NAME: usize = 64;

pub struct Automations {
    webhooks: Vec<Webhook>,
    house: Option<HomeAssistant>,
    mcp: Option<Arc<Mcp>>,
}

impl Automations {
    pub fn new(settings: &Settings, http: &Client) -> Result<Self> {
        let declared = Self::declared(settings, http)?;
        Ok(Self {
            mcp: (!settings.mcp.is_empty()).then(|| Mcp::new(settings, http)).transpose()?.map(Arc::new),
            ..declared
        })
    }

    /// Without the MCP servers, whose tools come from the store.
    pub fn declared(settings: &Settings, http: &Client) -> Result<Self> {
        Ok(Self {
            webhooks: settings.webhook.iter().map(|table| Webhook::new(table, http)).collect::<Result<_>>()?,
            house: settings.home_assistant.as_ref().map(|table| HomeAssistant::new(table, http)).transpose()?,
            mcp: None,
        })
    }

    /// For each automation, a check that sets nothing off.
    pub fn checks<'a>(settings: &'a Settings, http: &'a Client) -> Vec<(Part, LocalBoxFuture<'a, Result<String>>)> {
        let webhooks = settings.webhook.iter().map(|table| {
            (Part::Webhook(table.name.clone()), async { Webhook::new(table, http)?.check().await }.boxed_local())
        });
        let house = settings
            .home_assistant
            .iter()
            .map(|table| (Part::HomeAssistant, async { HomeAssistant::new(table, http)?.check().await }.boxed_local()));
        let servers =
            settings.mcp.iter().map(|table| (Part::Mcp(table.name.clone()), mcp::check(table, http).boxed_local()));
        webhooks.chain(house).chain(servers).collect()
    }

    pub fn features(&self) -> Vec<Feature> {
        let tools = self.webhooks.iter().map(Webhook::tool).chain(self.house.iter().flat_map(HomeAssistant::tools));
        let declared = Feature { tools: tools.collect(), ..Feature::default() };
        [declared].into_iter().chain(self.mcp.as_ref().map(Mcp::feature)).collect()
    }

    pub async fn keep_up(&self, butler: &Butler) -> ! {
        match &self.mcp {
            Some(mcp) => mcp.watch(butler).await,
            None => std::future::pending().await,
        }
    }

    /// `audience` is the chat in which somebody is waiting for the receipt.
    pub async fn carry_out(&self, butler: &Butler, errand: &Errand, audience: Option<Chat>) -> Result<HandIn> {
        let (call, trip) = (errand.change::<Call>()?, Trip::new(butler, errand));
        let was_interrupted = trip.has_left();
        let outcome = match self.dispatch(&call, &trip).await {
            Ok(reply) => Ok(reply),
            Err(error) => Err(error.downcast::<Trouble>()?),
        };
        match &outcome {
            Ok(_) => health::works(&butler.store, &call.target.part()),
            Err(Trouble::Refusal(why) | Trouble::Silence(why)) if !was_interrupted => {
                health::fails(&butler.store, &call.target.part(), Fault::passing(why.clone()).seen_in(audience));
            }
            Err(_) => {}
        }
        let has_left = trip.has_left();
        Ok(Box::new(move |tx, errand, turn| {
            let id = turn.id;
            let log = |outcome: &str, remark: &Rich| {
                let event = Event::new("automation", format!("{}: {outcome}", errand.tool())).during(id);
                let event = event.with("tool", errand.tool()).with("outcome", outcome).with("id", errand.key());
                event.with("remark", remark.plain().as_str()).log(tx)
            };
            match &outcome {
                Ok(Reply { text, remark, findings }) => {
                    log("ran", remark)?;
                    let heading = if call.acts { say!("automation-ran") } else { say!("automation-read") };
                    errand.settle(tx, turn, heading, remark.clone(), text.clone())?;
                    alerts::raise(tx, turn, "butler", findings)
                }
                Err(Trouble::Silence(why)) if has_left => {
                    log("unknown", why)?;
                    errand.lose(tx, turn, why.clone())
                }
                Err(Trouble::Silence(why) | Trouble::Refusal(why) | Trouble::Declined(why)) => {
                    log("failed", why)?;
                    errand.settle(tx, turn, say!("automation-failed"), why.clone(), None)?;
                    alerts::raise(tx, turn, "butler", &reply::findings(why.plain().as_str()))
                }
            }
        }))
    }

    async fn dispatch(&self, call: &Call, trip: &Trip<'_>) -> Result<Reply> {
        ensure!(!trip.has_left(), Trouble::Silence(say!("errand-interrupted")));
        match &call.target {
            Target::Webhook { name, .. } => {
                let webhook = self.webhooks.iter().find(|webhook| webhook.name == *name);
                webhook.with_context(gone)?.send(trip, &call.arguments).await
            }
            Target::States { entity, details } => {
                self.house.as_ref().with_context(gone)?.read(entity.as_deref(), *details).await
            }
            Target::Service { entity, service } => {
                self.house.as_ref().with_context(gone)?.act(trip, entity, service, &call.arguments).await
            }
            Target::Mcp { .. } => self.mcp.as_ref().with_context(gone)?.call(trip, call).await,
        }
    }
}

/// The settings changed between the card and the call.
fn gone() -> Trouble {
    Trouble::Declined(say!("tool-gone"))
}

fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-".contains(letter)
}

/// `table` is what the settings call the thing that `name` names.
fn check_name(table: &str, name: &str) -> Result<()> {
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(is_name_part)
            && name.len() <= LONGEST_NAME,
        "{table} “{}”: a name begins with a letter, and has up to {LONGEST_NAME} letters, digits, _ and -",
        shorten(&name.escape_debug().to_string(), 80)
    );
    Ok(())
}

fn check_tool_name(table: &str, name: &str) -> Result<()> {
    ensure!(!name.starts_with("sheet_"), "{table} “{name}”: names that begin with sheet_ belong to the sheets");
    check_name(table, name)
}

/// What the owner wrote in the settings.
fn configured(words: &str) -> Text {
    Text::line(Kind::Household, words)
}
