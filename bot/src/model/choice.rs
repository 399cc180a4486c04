//! Which model a chat uses, which take over from it, and `/model`.

use anyhow::Result;
use butler_core::conversation::Turn;
use butler_core::{Ask, Button, Chat, Command, Feature, Kind, Post, Press, Reader, Rich, Role, Store, Text, say};
use reqwest::Body;

use super::{Answer, Model, Outage, Prompt};
use crate::refusals;

/// A butler's own model, then the household's further ones.
pub struct Models(pub Vec<Model>);

/// The models that may answer one chat, in the order that they are tried.
pub struct Chain<'a>(Vec<&'a Model>);

impl Models {
    pub fn chain(&self, db: &Reader, chat: Chat) -> Result<Chain<'_>> {
        let chosen = chosen(db, chat)?;
        let first = self.0.iter().position(|model| Some(&model.name) == chosen.as_ref()).unwrap_or(0);
        let fallbacks = self.0.iter().enumerate().filter(|(at, model)| model.is_fallback && *at != first);
        Ok(Chain(self.0.get(first).into_iter().chain(fallbacks.map(|(_, model)| model)).collect()))
    }

    /// The chat's chain, but after a refusal it begins behind the model that refused, which goes last.
    pub fn chain_for(&self, db: &Reader, turn: &Turn) -> Result<Chain<'_>> {
        let (Chain(mut models), refuser) = (self.chain(db, turn.chat)?, refusals::refuser(db, turn)?);
        let passed = models.iter().position(|model| Some(&model.name) == refuser.as_ref()).map_or(0, |at| at + 1);
        models.rotate_left(passed);
        Ok(Chain(models))
    }
}

impl<'a> Chain<'a> {
    pub fn first(&self) -> &'a Model {
        self.0[0]
    }

    /// The body of the request that the first model would get. Keys travel in headers, so it has none.
    pub fn request_body(&self, prompt: &Prompt) -> Result<Vec<u8>> {
        let request = (self.first().provider.request)(self.first(), prompt).build()?;
        Ok(request.body().and_then(Body::as_bytes).unwrap_or_default().to_vec())
    }

    /// One answer, from the first model that gives one. If none does, the first one's reason,
    /// which `audience` is then to be told.
    pub async fn ask(
        &self,
        store: &Store,
        audience: Option<Chat>,
        prompt: &Prompt<'_>,
        hear: &dyn Fn(&str),
    ) -> Result<(&'a Model, Answer), Outage> {
        let (mut outages, mut answered) = (Vec::new(), None);
        for model in &self.0 {
            match model.ask(prompt, hear).await {
                Ok(answer) => {
                    model.note(store, None, None);
                    answered = Some((*model, answer));
                    break;
                }
                Err(outage) => outages.push(outage),
            }
        }
        let mut seen_in = audience.filter(|_| answered.is_none());
        self.0.iter().zip(&outages).for_each(|(model, outage)| model.note(store, Some(*outage), seen_in.take()));
        answered.ok_or(outages.first().copied().unwrap_or(Outage::Unreachable))
    }
}

fn chosen(db: &Reader, chat: Chat) -> Result<Option<String>> {
    db.value("SELECT model FROM chat_models WHERE chat = ?", [chat.id])
}

/// `further` names the models besides each butler's own. A switch adds nothing to the conversation,
/// since models have taken such notes for an attack.
pub fn feature(further: Vec<String>) -> Feature {
    let for_listing = further.clone();
    let command = Command::new("model", move |permit, ask, words| {
        if let Some(name) =
            for_listing.iter().find(|name| *name == words || name.split_once(':').is_some_and(|(_, id)| id == words))
        {
            choose(permit, ask, name)?;
        }
        listing(ask, &for_listing)?.send(permit, ask.chat).map(drop)
    });
    let press = Press::new("model", move |permit, ask, pressed| {
        choose(permit, ask, pressed.argument)?;
        listing(ask, &further)?.revise(permit, pressed.post).map(|()| say!("card-done"))
    });
    Feature {
        name: "models",
        migrations: &[
            "CREATE TABLE chat_models (chat INTEGER PRIMARY KEY REFERENCES chats, model TEXT NOT NULL) STRICT",
        ],
        commands: vec![command],
        presses: vec![press],
        ..Feature::default()
    }
}

fn choose(permit: &butler_core::Permit, ask: &Ask, name: &str) -> Result<()> {
    ask.member.must_be(Role::Adult)?;
    permit.execute("INSERT OR REPLACE INTO chat_models VALUES (?, ?)", (ask.chat.id, name)).map(drop)
}

fn listing(ask: &Ask, further: &[String]) -> Result<Post> {
    let current = chosen(ask.db, ask.chat)?.filter(|name| further.contains(name)).unwrap_or_default();
    let show =
        |name: &str| if name.is_empty() { say!("model-usual") } else { Rich::from(&Text::line(Kind::Household, name)) };
    let others = [""].into_iter().chain(further.iter().map(String::as_str)).filter(|name| *name != current);
    let body = Rich::marked(say!("model-here", model = show(&current))).line(if further.is_empty() {
        say!("model-only-one")
    } else {
        say!("model-choose")
    });
    Ok(Post::live(body, others.map(|name| vec![Button::new(show(name), "model", name)]).collect()))
}
