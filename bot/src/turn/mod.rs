//! The turn: from a member's message to the reply, one stored step at a time.

mod context;
mod controls;
mod ending;
pub mod errands;
mod history;
mod identity;
mod queue;
mod reading;
mod refusal;
mod summary;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use butler_core::conversation::{Entry, State, Turn};
use butler_core::gate::{Called, Errand};
use butler_core::{Chat, Kind, Member, Store, Text, Tx, say};
use butler_household::files::Upload;
use tokio::task::spawn_local;
use tokio::time::sleep;

use self::context::Setting;
pub use self::context::prompt_for;
pub use self::controls::{controls, stop_all};
pub use self::identity::Identity;
use self::reading::Reading;
pub use self::summary::Summariser;
use crate::butler::Butler;
use crate::channel::Channel;
use crate::model::{Answer, Model, Outage};
use crate::{aside, attachments, intake, lanes};

const MOST_STEPS: usize = 8;
/// Telegram shows "typing" for five seconds.
const TYPING_EVERY: Duration = Duration::from_millis(4_500);
/// Drafts meet flood control too. An answer that takes less than this has none.
const DRAFT_EVERY: Duration = Duration::from_secs(1);
/// So that the reply goes first.
const SUMMARY_WAITS: Duration = Duration::from_millis(50);

/// Takes the chat's oldest open turn to its end. A fault of our own ends that turn and no other.
pub async fn take_next(butler: Rc<Butler>, channel: Rc<impl Channel>, chat: Chat) -> Result<()> {
    let Some(turn) = butler.store.read(|db| Turn::next(db, chat))? else { return Ok(()) };
    let _place = queue::wait(&butler.store, &turn).await?;
    let typing = async {
        loop {
            let channel = channel.clone();
            spawn_local(async move { channel.show_typing(chat).await });
            sleep(TYPING_EVERY).await;
        }
    };
    let outcome = tokio::select! {
        outcome = spawn_local(run(butler.clone(), channel.clone(), turn.id)) => outcome.context("the turn panicked").flatten(),
        never = typing => never,
    };
    match outcome {
        Err(error) if !Store::is_outage(&error) => {
            tracing::error!("turn {} failed: {error:#}", turn.id);
            butler.store.write(|tx| ending::fail(tx, &mut Turn::load(tx, turn.id)?, None, say!("own-fault")))
        }
        Err(outage) => Err(outage),
        Ok(()) => {
            spawn_local(async move {
                sleep(SUMMARY_WAITS).await;
                summary::keep_up(&butler, &turn)
                    .await
                    .inspect_err(|error| tracing::warn!("no summary was made: {error:#}"))
            });
            Ok(())
        }
    }
}

async fn run(butler: Rc<Butler>, channel: Rc<impl Channel>, id: i64) -> Result<()> {
    let (store, mut setting) = (&butler.store, None);
    loop {
        let mut turn = store.read(|db| Turn::load(db, id))?;
        if turn.state != State::Open {
            return Ok(());
        }
        let Some(member) = store.read(|db| turn.member.map_or(Ok(None), |id| Member::find(db, id)))? else {
            return store.write(|tx| ending::stop(tx, &mut turn));
        };
        // A longer wait than was ever set means that the clock has been put back.
        let wait = Some(turn.not_before.duration_since(store.now())).filter(|wait| *wait <= intake::WAIT_FOR_MORE);
        if let Some(Ok(wait)) = wait.map(Duration::try_from) {
            unless_changed(store, &turn, sleep(wait)).await?;
        } else if let Some(upload) = store.read(|db| Upload::unopened(db, id))? {
            let opening = attachments::open(&butler, &*channel, &upload);
            let Some(opened) = unless_changed(store, &turn, opening).await? else { continue };
            keep(store, &turn, |tx, turn| opened.hand_in(tx, &butler.gate, &upload, turn, &member)).await?;
        } else if let Some(errand) = store.read(|db| Errand::next(db, id))? {
            let trip = errands::run(&butler, &errand, &turn, &member);
            let Some(hand_in) = unless_changed(store, &turn, trip).await?.transpose()? else { continue };
            keep(store, &turn, |tx, turn| hand_in(tx, &errand, turn)).await?;
        } else if turn.unjudged_step().is_some() {
            judge(&butler, turn, member).await?;
        } else if !turn.has_something_to_answer() {
            return store.write(|tx| ending::reply(tx, &mut turn, None, &Text::new(Kind::Household, ""), false));
        } else if turn.steps().count() >= MOST_STEPS {
            let model = store.read(|db| butler.models.chain_for(db, &turn))?.first();
            return store.write(|tx| ending::give_up(tx, &mut turn, &model.name));
        } else if store.read(|db| butler.meter.is_spent(db))? {
            return store.write(|tx| ending::fail(tx, &mut turn, None, say!("usage-spent")));
        } else {
            let setting = match &setting {
                Some(setting) => setting,
                None => setting.insert(store.read(|db| Setting::gather(db, &butler, &turn, &member))?),
            };
            let asking = ask(&butler, &*channel, &turn, setting);
            let Some(answer) = unless_changed(store, &turn, asking).await?.transpose()? else { continue };
            keep(store, &turn, |tx, turn| record(&butler, tx, turn, answer.clone())).await?;
        }
    }
}

async fn judge(butler: &Butler, mut turn: Turn, member: Member) -> Result<()> {
    let offered: Vec<_> = butler.tools.iter().map(|tool| tool.name.clone()).collect();
    let ahead = if butler.gate.begins_slowly(&turn) {
        let (gate, turn, member, offered) = (butler.gate.clone(), turn.clone(), member.clone(), offered.clone());
        aside::read(&butler.store, move |db| gate.call_ahead(db, &turn, &member, &offered)).await?
    } else {
        Called::default()
    };
    // If the turn or the member's rights have changed meanwhile, the loop reads both again.
    butler.store.write(|tx| match turn.is_current(tx)? && Member::find(tx, member.id)?.as_ref() == Some(&member) {
        true => butler.gate.judge(tx, &mut turn, &member, &offered, ahead),
        false => Ok(()),
    })
}

/// Stores what was paid or waited for. On a full disk it is the write that is tried again, and not the work.
async fn keep(store: &Store, turn: &Turn, write: impl Fn(&Tx, &mut Turn) -> Result<()>) -> Result<()> {
    lanes::write_patiently(store, |tx| if turn.is_current(tx)? { write(tx, &mut turn.clone()) } else { Ok(()) }).await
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

/// Asks the chat's model, and shows its answer as a draft while that grows.
async fn ask<'a>(butler: &'a Butler, channel: &impl Channel, turn: &Turn, setting: &Setting) -> Result<Answered<'a>> {
    let chain = butler.store.read(|db| butler.models.chain_for(db, turn))?;
    let prompt = butler.store.read(|db| setting.prompt(db, turn, &butler.tools))?;
    let unshown = Cell::new(None);
    let hear = |so_far: &str| unshown.set(Some(so_far.to_owned()));
    let drafts = async {
        loop {
            sleep(DRAFT_EVERY).await;
            if let Some(text) = unshown.take().and_then(|so_far| reading::draft(&so_far, turn.kind(), &butler.tools)) {
                channel.show_draft(turn, &text).await;
            }
        }
    };
    tokio::select! {
        answered = chain.ask(&butler.store, audience(turn), &prompt, &hear) => Ok(answered),
        never = drafts => never,
    }
}

/// The chat that is told if the turn fails. A job's run says nothing of that itself.
fn audience(turn: &Turn) -> Option<Chat> {
    (!turn.unattended).then_some(turn.chat)
}

type Answered<'a> = Result<(&'a Model, Answer), Outage>;

/// Stores what the model said before any of it is acted on.
fn record(butler: &Butler, tx: &Tx, turn: &mut Turn, answered: Answered) -> Result<()> {
    let (model, answer) = match answered {
        Ok(answered) => answered,
        Err(outage) => return ending::fail(tx, turn, None, outage.say()),
    };
    butler.meter.record(tx, &model.name, answer.usage)?;
    match Reading::of(answer, turn, &butler.tools) {
        Reading::Calls(step) => turn.add(tx, Entry::Step(step)),
        Reading::Reply { text, cut } => ending::reply(tx, turn, Some(&model.name), &text, cut),
        Reading::Refusal(text) => ending::refuse(tx, turn, &model.name, &text),
        Reading::Slip(correction) => turn.add(tx, Entry::Note(correction.into())),
        Reading::Hopeless => ending::fail(tx, turn, Some(&model.name), say!("model-hopeless")),
    }
}
