//! One butler: its store, gate, model and researcher, put together from the settings.

use std::rc::Rc;

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Chat, Feature, Gate, Store, outbox};
use butler_household::{lists, memory, tasks};
use reqwest::Client;

use crate::channel::Channel;
use crate::model::{Model, ToolSpec};
use crate::research::{self, Researcher};
use crate::settings::Settings;
use crate::turn::{self, Identity};
use crate::{alerts, lanes};

pub struct Butler {
    pub store: Store,
    pub gate: Gate,
    pub identity: Identity,
    pub model: Model,
    pub tools: Vec<ToolSpec>,
    pub researcher: Researcher,
}

/// Everything that the butler can do. The order is that of the prompt and the command menu.
pub fn features() -> Vec<Feature> {
    vec![
        tasks::feature(),
        lists::feature(),
        memory::feature(),
        research::feature(),
        alerts::feature(),
        turn::controls(),
    ]
}

impl Butler {
    pub fn new(settings: &Settings, http: &Client) -> Result<Rc<Self>> {
        let (zone, model) = (settings.zone()?, Model::new(&settings.model, http)?);
        let researcher = Researcher::new(&settings.research, &model, http)?;
        let identity = Identity::open(&settings.home)?;
        let features = features();
        let store = Store::open(settings.home.path(), &features)?;
        let gate = Gate::new(features, zone);
        let tools = gate.tools().iter().map(ToolSpec::from).collect();
        Ok(Rc::new(Self { store, gate, identity, model, tools, researcher }))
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
