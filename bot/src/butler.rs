//! One butler: its own identity, models and tools, over what the household shares.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use butler_core::conversation::Turn;
use butler_core::{Chat, Gate, Store, outbox};
use butler_household::{files, members, memory};
use reqwest::Client;
use secrecy::{ExposeSecret, SecretString};

use crate::attachments::Scribe;
use crate::automations::Automations;
use crate::calendars::Calendars;
use crate::channel::Channel;
use crate::model::choice::{self, Models};
use crate::model::{Meter, Model, ToolSpec};
use crate::research::{self, Researcher};
use crate::schedule::Schedule;
use crate::settings::{ButlerSettings, Settings};
use crate::sheets::Sheets;
use crate::turn::{self, Identity, Summariser};
use crate::{alerts, database, health, lanes, refusals, report, skills};

pub const FIRST: &str = "butler";

pub struct Butler {
    /// The number by which its chats refer to it.
    pub id: i64,
    pub name: String,
    pub identity: Identity,
    pub models: Models,
    pub tools: Vec<ToolSpec>,
    pub summariser: Summariser,
    pub store: Store,
    pub gate: Arc<Gate>,
    pub meter: Meter,
    pub scribe: Option<Scribe>,
    pub researcher: Rc<Researcher>,
    pub calendars: Rc<Calendars>,
    pub schedule: Rc<Schedule>,
    pub automations: Rc<Automations>,
    pub sheets: Rc<Sheets>,
}

/// All of the first butler that can be made, and so checked, without writing in the home.
struct Makings {
    models: Models,
    tools: Vec<ToolSpec>,
    gate: Arc<Gate>,
    meter: Meter,
    researcher: Rc<Researcher>,
    calendars: Rc<Calendars>,
    schedule: Rc<Schedule>,
    automations: Rc<Automations>,
    sheets: Rc<Sheets>,
}

impl Makings {
    fn new(settings: &Settings, http: &Client, automations: impl FnOnce() -> Result<Automations>) -> Result<Self> {
        let (zone, model) = (settings.zone()?, Model::new(&settings.model, http)?);
        let meter = Meter::new(settings.daily_tokens, zone.clone());
        let researcher = Rc::new(Researcher::new(&settings.research, &model, &meter, http)?);
        let further = settings.models.iter().map(|model| Model::new(model, http)).collect::<Result<Vec<_>>>()?;
        let (calendars, schedule) = (Rc::new(Calendars::new(settings, http)?), Rc::new(Schedule::new(settings, http)?));
        let (sheets, automations) = (Rc::new(Sheets::new(settings, http)?), Rc::new(automations()?));
        // The order is that of the prompt and the command menu.
        let others = vec![
            files::feature(),
            memory::feature(),
            research::feature(),
            turn::controls(),
            skills::feature(),
            members::feature(),
            choice::feature(further.iter().map(|model| model.name.clone()).collect()),
            meter.feature(),
            alerts::feature(),
            refusals::feature(),
            report::feature(),
            health::feature(settings),
        ];
        let features: Vec<_> =
            [calendars.features(), schedule.features(), sheets.features(), others, automations.features()]
                .into_iter()
                .flatten()
                .collect();
        debug_assert!(features.iter().all(database::knows), "a feature with tables belongs in `database::features`");
        let gate = Arc::new(Gate::new(features, zone));
        if let Some(name) = gate.shared_name() {
            bail!("two tools are named “{name}”: give the [[webhook]] or [[mcp]] another name");
        }
        let (models, tools) =
            (Models([vec![model], further].concat()), offered(&gate, settings.tools.as_deref(), settings)?);
        Ok(Self { models, tools, gate, meter, researcher, calendars, schedule, automations, sheets })
    }
}

/// Refuses the settings that making the butlers would refuse, and writes nothing.
pub fn rehearse(settings: &Settings, http: &Client) -> Result<()> {
    let Makings { gate, .. } = Makings::new(settings, http, || Automations::declared(settings, http))?;
    settings.butler.iter().try_for_each(|own| {
        stands_apart(own, settings)?;
        offered(&gate, own.tools.as_deref(), settings).map(drop)
    })
}

fn stands_apart(own: &ButlerSettings, settings: &Settings) -> Result<()> {
    let is_plain =
        !own.name.is_empty() && own.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    let is_unique = own.name != FIRST && settings.butler.iter().filter(|other| other.name == own.name).count() == 1;
    ensure!(
        is_plain && is_unique,
        "each [[butler]] needs its own name, in small letters, digits and hyphens, other than “{FIRST}”"
    );
    let bot = |token: &SecretString| token.expose_secret().split(':').next().map(str::to_owned);
    let tokens = settings.telegram.token.iter().chain(settings.butler.iter().map(|other| &other.token));
    let sharers = tokens.filter(|token| bot(token) == bot(&own.token));
    ensure!(sharers.count() == 1, "the butler “{}” needs a bot token of its own", own.name);
    Ok(())
}

impl Butler {
    /// The household's first butler.
    pub fn new(settings: &Settings, http: &Client) -> Result<Rc<Self>> {
        let Makings { models, tools, gate, meter, researcher, calendars, schedule, automations, sheets } =
            Makings::new(settings, http, || Automations::new(settings, http))?;
        let identity = Identity::open(&settings.home, FIRST)?;
        ["skills", "files"].iter().try_for_each(|name| settings.home.folder(name).map(drop))?;
        let store = database::open(&settings.home)?;
        sheets.declare(&store)?;
        Ok(Rc::new(Self {
            id: store.write(|tx| Chat::butler_named(tx, FIRST))?,
            name: FIRST.into(),
            identity,
            models,
            tools,
            summariser: Summariser::default(),
            store,
            gate,
            meter,
            scribe: Scribe::new(settings, http),
            researcher,
            calendars,
            schedule,
            automations,
            sheets,
        }))
    }

    /// A further butler of the same household.
    pub fn sibling(&self, own: &ButlerSettings, settings: &Settings, http: &Client) -> Result<Rc<Self>> {
        stands_apart(own, settings)?;
        let mut models = self.models.0.clone();
        if let Some(model) = &own.model {
            models[0] = Model::new(model, http)?;
        }
        Ok(Rc::new(Self {
            id: self.store.write(|tx| Chat::butler_named(tx, &own.name))?,
            name: own.name.clone(),
            identity: Identity::open(&settings.home, &own.name)?,
            models: Models(models),
            tools: offered(&self.gate, own.tools.as_deref(), settings)?,
            summariser: Summariser::default(),
            store: self.store.clone(),
            gate: self.gate.clone(),
            meter: self.meter.clone(),
            scribe: self.scribe.clone(),
            researcher: self.researcher.clone(),
            calendars: self.calendars.clone(),
            schedule: self.schedule.clone(),
            automations: self.automations.clone(),
            sheets: self.sheets.clone(),
        }))
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools.iter().any(|tool| tool.name == name)
    }

    /// Works through the turns and the outbox of this butler's chats on `channel`.
    pub async fn serve<C: Channel>(self: &Rc<Self>, channel: &Rc<C>) -> ! {
        let ours =
            |chats: Vec<Chat>| chats.into_iter().filter(|chat| chat.butler == self.id && C::serves(*chat)).collect();
        let turns = lanes::run(
            &self.store,
            || self.store.read(Turn::open_chats).map(ours),
            |chat| turn::take_next(self.clone(), channel.clone(), chat),
        );
        let posts = lanes::run(
            &self.store,
            || self.store.read(outbox::waiting_chats).map(ours),
            |chat| {
                let (store, channel) = (self.store.clone(), channel.clone());
                async move { channel.deliver_next(&store, chat).await }
            },
        );
        tokio::select! {
            never = posts => never,
            never = turns => never,
        }
    }
}

/// The tools that `wanted` names, each by its whole name or by what comes before the underscore.
fn offered(gate: &Gate, wanted: Option<&[String]>, settings: &Settings) -> Result<Vec<ToolSpec>> {
    let names = |name: &str, tool: &str| tool == name || tool.split('_').next() == Some(name);
    // An MCP tool is absent until an owner approves it, which takes a running butler.
    let may_come =
        |name: &str| settings.mcp.iter().any(|server| name.split('_').next() == server.name.split('_').next());
    for name in wanted.unwrap_or_default().iter().filter(|name| !may_come(name)) {
        let known = || gate.tools().map(|tool| tool.name.as_str());
        ensure!(
            known().any(|tool| names(name, tool)),
            "`tools` lists “{name}”, but the tools are {}",
            known().collect::<Vec<_>>().join(", ")
        );
    }
    // Stubs tell every butler to use `reopen`.
    let is_wanted =
        |tool: &str| tool == "reopen" || wanted.is_none_or(|wanted| wanted.iter().any(|name| names(name, tool)));
    Ok(gate.tools().filter(|tool| is_wanted(&tool.name)).map(ToolSpec::from).collect())
}
