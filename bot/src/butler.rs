//! One butler: its store, gate, model and researcher, put together from the settings.

use std::rc::Rc;

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Chat, Gate, Store, outbox};
use butler_household::memory;
use reqwest::Client;

use crate::calendars::Calendars;
use crate::channel::Channel;
use crate::model::{Model, ToolSpec};
use crate::research::{self, Researcher};
use crate::schedule::Schedule;
use crate::settings::Settings;
use crate::turn::{self, Identity};
use crate::{alerts, lanes};

pub struct Butler {
    /// The number by which its chats refer to it.
    pub id: i64,
    pub store: Store,
    pub gate: Gate,
    pub identity: Identity,
    pub model: Model,
    pub tools: Vec<ToolSpec>,
    pub researcher: Researcher,
    pub calendars: Calendars,
    pub schedule: Schedule,
}

impl Butler {
    pub fn new(settings: &Settings, http: &Client) -> Result<Rc<Self>> {
        let (zone, model) = (settings.zone()?, Model::new(&settings.model, http)?);
        let researcher = Researcher::new(&settings.research, &model, http)?;
        let identity = Identity::open(&settings.home)?;
        let (calendars, schedule) = (Calendars::new(settings, http)?, Schedule::new(settings, http)?);
        // The order is that of the prompt and the command menu.
        let others = vec![memory::feature(), research::feature(), alerts::feature(), turn::controls()];
        let features: Vec<_> = [calendars.features(), schedule.features(), others].into_iter().flatten().collect();
        let store = Store::open(settings.home.path(), &features)?;
        let id = store.write(|tx| Chat::butler_named(tx, "butler"))?;
        let gate = Gate::new(features, zone);
        let tools = gate.tools().map(ToolSpec::from).collect();
        Ok(Rc::new(Self { id, store, gate, identity, model, tools, researcher, calendars, schedule }))
    }

    /// Works through the turns and the outbox of the chats that `channel` serves.
    pub async fn serve<C: Channel>(self: &Rc<Self>, channel: &Rc<C>) -> ! {
        let ours = |chats: Vec<Chat>| chats.into_iter().filter(|chat| C::serves(*chat)).collect();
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
