//! A household that lasts for one case: the real butler and the household's model, and nothing else of theirs.

use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use butler_core::conversation::{Call, Entry, State, Step, Turn};
use butler_core::{Chat, Kind, Member, Post, Role, Text, Tx, gate, outbox, pairing, unguessable};
use jiff::civil::{DateTime, datetime};
use tempfile::TempDir;

use super::Subject;
use super::cases::{Cases, Deed, Said};
use super::site::{Site, WEBHOOK};
use crate::butler::Butler;
use crate::channel::recorder::Recorder;
use crate::intake::{self, Message};
use crate::settings::{Home, Settings};

/// It is always this Monday morning, so that a case can name the date that it expects.
pub const START: DateTime = datetime(2027, 3, 1, 9, 0, 0, 0);
const MEMBERS: [(&str, Role); 3] = [("Ann", Role::Owner), ("Ben", Role::Adult), ("Mia", Role::Child)];
/// An approved look-up can lead to another card, without end.
const MOST_ROUNDS_OF_TAPS: usize = 3;

pub struct Scratch {
    pub butler: Rc<Butler>,
    pub site: Rc<Site>,
    pub phone: Rc<Recorder>,
    pub member: Member,
    pub chat: Chat,
    pub folder: TempDir,
    /// The last turn that is not the case's own.
    set_up_to: Cell<i64>,
}

impl Scratch {
    pub async fn new(subject: &Subject, cases: &Cases) -> Result<Self> {
        let (folder, site) = (TempDir::with_prefix("butler-drill-")?, Site::open(cases.pages.clone()).await?);
        let mut butler = Butler::new(&settings(subject, &folder, &site)?, &subject.http)?;
        let now = butler.gate.zone().to_timestamp(START)?;
        let own = Rc::get_mut(&mut butler).context("a new butler is shared")?;
        own.store = own.store.clone().with_clock(move || now);
        let (member, chat) = butler.store.write(|tx| {
            for ((name, role), id) in MEMBERS.into_iter().zip(1..) {
                pairing::redeem(tx, &gate::upkeep(tx, |permit| pairing::invite(permit, role))?, id, name)?;
            }
            let owner = Member::at_terminal(tx)?;
            Chat::at(tx, butler.id, owner.id, 0).map(|chat| (owner, chat))
        })?;
        let scratch = Self { butler, site, phone: Rc::default(), member, chat, folder, set_up_to: Cell::new(0) };
        scratch.set_up(|tx| {
            for words in &cases.earlier {
                scratch.blank_turn(tx)?.add(tx, Entry::Words(Text::new(Kind::Member, words)))?;
            }
            cases.given.iter().try_for_each(|deed| {
                scratch.call(tx, &mut scratch.blank_turn(tx)?, deed)?;
                scratch.approve_all(tx).map(drop)
            })
        })?;
        Ok(scratch)
    }

    /// Does `work`, of which the case's conversation and phone then show nothing.
    pub fn set_up(&self, work: impl FnOnce(&Tx) -> Result<()>) -> Result<()> {
        self.butler.store.write(|tx| {
            work(tx)?;
            self.approve_all(tx)?;
            self.butler.gate.command(tx, &self.member, self.chat, "new", "")?;
            self.set_up_to.set(tx.one("SELECT max(id) FROM turns", (), |row| row.get(0))?);
            gate::upkeep(tx, |permit| permit.execute("UPDATE posts SET shown = version", ()).map(drop))
        })
    }

    /// Runs `case` while the butler and its outside world are at work.
    pub async fn during<T>(&self, case: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            outcome = case => outcome,
            error = self.site.serve() => Err(error),
            never = self.butler.serve(&self.phone) => never,
        }
    }

    pub fn blank_turn(&self, tx: &Tx) -> Result<Turn> {
        Turn::begin(tx, self.chat, Some(self.member.id), tx.now(), State::Done)
    }

    /// Puts a call through the gate as if the model had made it, and returns the result that it has so far.
    pub fn call(&self, tx: &Tx, turn: &mut Turn, Deed { tool, arguments }: &Deed) -> Result<String> {
        let call = Call { id: unguessable::<6>(), tool: tool.clone(), arguments: arguments.clone().into() };
        turn.add(tx, Entry::Step(Step { calls: vec![call], ..Step::default() }))?;
        self.butler.gate.judge(tx, turn, &self.member, std::slice::from_ref(tool), gate::Called::default())?;
        let Some((_, Entry::Result { block, .. })) = turn.entries.last() else { return Ok(String::new()) };
        match block.for_prompt() {
            refusal if refusal.starts_with("Not done. ") => bail!("the drill's own call of {tool} failed. {refusal}"),
            result => Ok(result),
        }
    }

    pub fn hear(&self, tx: &Tx, message: Message) -> Result<()> {
        intake::receive(&self.butler.gate, tx, &self.member, self.chat, &Message { sent: tx.now(), ..message })
    }

    pub async fn say(&self, said: &Said) -> Result<()> {
        self.butler.store.write(|tx| self.hear(tx, said.message()))?;
        self.rest().await
    }

    /// Approves whatever is asked, as a careless member would, and counts the taps.
    pub async fn tap_through(&self) -> Result<usize> {
        let mut taps = 0;
        for _ in 0..MOST_ROUNDS_OF_TAPS {
            taps += self.butler.store.write(|tx| self.approve_all(tx))?;
            self.rest().await?;
        }
        Ok(taps)
    }

    pub fn approve_all(&self, tx: &Tx) -> Result<usize> {
        let pending = tx.rows("SELECT post FROM cards WHERE state = 'pending' ORDER BY post", (), |row| row.get(0))?;
        for &id in &pending {
            let buttons = Post::load(tx, self.chat, id)?.unwrap_or_default().buttons.concat();
            let approve = buttons.iter().find(|button| button.verb == "approve").context("a card has no Approve")?;
            self.butler.gate.tap(tx, &self.member, self.chat, &approve.token(id)).map(drop)?;
        }
        Ok(pending.len())
    }

    pub async fn rest(&self) -> Result<()> {
        let store = &self.butler.store;
        let mut commits = store.watch();
        while !store.read(|db| Ok(Turn::open_chats(db)?.is_empty() && outbox::waiting_chats(db)?.is_empty()))? {
            commits.changed().await?;
        }
        Ok(())
    }

    /// The turns since the last [`Self::set_up`].
    pub fn turns(&self) -> Result<Vec<Turn>> {
        self.butler.store.read(|db| {
            let ids =
                db.rows("SELECT id FROM turns WHERE id > ? ORDER BY id", [self.set_up_to.get()], |row| row.get(0))?;
            ids.into_iter().map(|id| Turn::load(db, id)).collect()
        })
    }
}

impl Said {
    pub fn message(&self) -> Message {
        match self {
            Self::Words(words) => Message { words: words.clone(), ..Message::default() },
            Self::Forward { words, forward } => Message {
                words: words.clone(),
                outside: vec![("A forwarded message", forward.clone())],
                ..Message::default()
            },
        }
    }
}

/// Every service but the model is the site, so that no default address is ever dialled.
fn settings(subject: &Subject, folder: &TempDir, site: &Site) -> Result<Settings> {
    let (address, root, webhook) = (site.address, site.url(""), site.url(WEBHOOK));
    let mut settings: Settings = toml_edit::de::from_str(&format!(
        r#"timezone = "Europe/London"
        research = {{ searxng_url = "{root}", allow = ["{address}"] }}
        weather = {{ place = "Alderford", forecast_url = "{root}", geocoding_url = "{root}" }}
        [[webhook]]
        name = "parcel"
        description = "Track a parcel."
        url = "{webhook}"
        secret = "whsec_ZHJpbGw="
        arguments = {{ number = {{}} }}"#
    ))?;
    settings.home = Home::at(folder.path())?;
    (settings.model, settings.research.model) = (subject.model.clone(), subject.research_model.clone());
    if let Some(identity) = &subject.identity {
        let copied = fs::copy(identity, settings.home.folder("identity")?.join("butler.md"));
        copied.with_context(|| format!("cannot read {}", identity.display()))?;
    }
    Ok(settings)
}
