//! The turn: from a member's message to the reply, one stored step at a time.

mod context;
mod controls;
mod ending;
pub mod errands;
mod identity;
mod reading;

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use butler_core::conversation::{Entry, State, Turn};
use butler_core::gate::Errand;
use butler_core::{Chat, Member, Store, Tx, say};
use tokio::task::spawn_local;
use tokio::time::sleep;

use self::context::Setting;
pub use self::controls::{controls, stop_all};
pub use self::identity::Identity;
use self::reading::Reading;
use crate::butler::Butler;
use crate::channel::Channel;
use crate::model::{Answer, Outage};

const MOST_STEPS: usize = 8;
/// Telegram shows "typing" for five seconds.
const TYPING_EVERY: Duration = Duration::from_millis(4_500);

/// Takes the chat's oldest open turn to its end. A fault of our own ends that turn and no other.
pub async fn take_next(butler: Rc<Butler>, channel: Rc<impl Channel>, chat: Chat) -> Result<()> {
    let Some(turn) = butler.store.read(|db| Turn::next(db, chat))? else { return Ok(()) };
    let typing = async {
        loop {
            let channel = channel.clone();
            spawn_local(async move { channel.show_typing(chat).await });
            sleep(TYPING_EVERY).await;
        }
    };
    let outcome = tokio::select! {
        outcome = spawn_local(run(butler.clone(), turn.id)) => outcome.context("the turn panicked").flatten(),
        never = typing => never,
    };
    match outcome {
        Err(error) if !Store::is_outage(&error) => {
            tracing::error!("turn {} failed: {error:#}", turn.id);
            butler.store.write(|tx| ending::fail(tx, &mut Turn::load(tx, turn.id)?, say!("own-fault")))
        }
        outcome => outcome,
    }
}

async fn run(butler: Rc<Butler>, id: i64) -> Result<()> {
    let (store, mut setting) = (&butler.store, None);
    loop {
        let mut turn = store.read(|db| Turn::load(db, id))?;
        if turn.state != State::Open {
            return Ok(());
        }
        let Some(member) = store.read(|db| turn.member.map_or(Ok(None), |id| Member::find(db, id)))? else {
            return store.write(|tx| ending::stop(tx, &mut turn));
        };
        if let Ok(wait) = Duration::try_from(turn.not_before.duration_since(store.now())) {
            unless_changed(store, &turn, sleep(wait)).await?;
        } else if let Some(errand) = store.read(|db| Errand::next(db, id))? {
            let trip = errands::run(&butler, &errand, &turn, &member);
            let Some(hand_in) = unless_changed(store, &turn, trip).await?.transpose()? else { continue };
            store.write(|tx| hand_in(tx, &errand, &mut turn))?;
        } else if turn.unjudged_step().is_some() {
            store.write(|tx| butler.gate.judge(tx, &mut turn, &member))?;
        } else if turn.steps().count() >= MOST_STEPS {
            return store.write(|tx| ending::give_up(tx, &mut turn));
        } else {
            let setting = match &setting {
                Some(setting) => setting,
                None => setting.insert(store.read(|db| Setting::gather(db, &butler.identity, &turn, &member))?),
            };
            let prompt = setting.prompt(&turn, &butler.tools);
            let Some(answer) = unless_changed(store, &turn, butler.model.ask(&prompt)).await? else { continue };
            store.write(|tx| record(&butler, tx, &mut turn, answer))?;
        }
    }
}

/// The result of `work`, or `None` as soon as the turn is stopped or has something added.
async fn unless_changed<T>(store: &Store, turn: &Turn, work: impl Future<Output = T>) -> Result<Option<T>> {
    let mut commits = store.watch();
    tokio::pin!(work);
    loop {
        let done = tokio::select! { done = &mut work => Some(done), _ = commits.changed() => None };
        if !store.read(|db| turn.is_current(db))? {
            return Ok(None);
        } else if done.is_some() {
            return Ok(done);
        }
    }
}

/// Stores what the model said before any of it is acted on.
fn record(butler: &Butler, tx: &Tx, turn: &mut Turn, answer: Result<Answer, Outage>) -> Result<()> {
    match answer.map(|answer| Reading::of(answer, turn, &butler.tools)) {
        Err(outage) => ending::fail(tx, turn, outage.say()),
        Ok(Reading::Calls(step)) => turn.add(tx, Entry::Step(step)),
        Ok(Reading::Reply { text, cut }) => ending::reply(tx, turn, &text, cut),
        Ok(Reading::Refusal(text)) => ending::refuse(tx, turn, &butler.model.name, &text),
        Ok(Reading::Slip(correction)) => turn.add(tx, Entry::Note(correction.into())),
        Ok(Reading::Hopeless) => ending::fail(tx, turn, say!("model-hopeless")),
    }
}
