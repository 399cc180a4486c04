//! A card as it is stored. A receipt is a card that has run.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Gate, Permit};
use crate::audit::Event;
use crate::conversation::Turn;
use crate::tool::AnyChange;
use crate::{Applied, Chat, Json, Kind, Member, Post, Problem, Reader, Rich, Role, Text, Tx, outbox, say};

const GOOD_FOR_SECONDS: i64 = 24 * 3600;
/// Every proposal is compared with the pending cards, so a heap of untapped ones must not slow it down.
const MOST_CORRECTABLE: i64 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Pending,
    Expired,
    Replaced,
    Denied,
    Ran,
    Undone,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Item {
    pub tool: String,
    pub change: Value,
    pub ticked: bool,
    pub undo: Option<Value>,
    /// Whether running it only began an errand, whose own message says how that went.
    pub began_errand: bool,
    /// Why it could not be run, or could not be undone.
    pub trouble: Option<Rich>,
}

impl Item {
    pub fn new(tool: &str, change: &dyn AnyChange) -> Result<Self> {
        Ok(Self {
            tool: tool.to_owned(),
            change: change.encode()?,
            ticked: true,
            undo: None,
            began_errand: false,
            trouble: None,
        })
    }

    pub fn decode(&self, gate: &Gate) -> Result<Box<dyn AnyChange>> {
        (gate.tool(&self.tool)?.decode)(&self.change)
    }

    /// Runs the stored change, wholly or not at all, and says whether an errand is to follow.
    pub fn run(&mut self, gate: &Gate, permit: &Permit, turn: i64, allowed_by: Value) -> Result<bool> {
        let change = self.decode(gate)?;
        let summary = change.describe().plain().as_str().to_owned();
        let outcome = Problem::sift(permit.attempt(|| change.apply(permit)))?;
        let event = if outcome.is_ok() { "ran" } else { "not_run" };
        let event = Event::new(event, summary).during(turn).with("tool", self.tool.as_str());
        event.with("proposedBy", permit.member()).with("approvedBy", allowed_by).log(permit)?;
        match outcome {
            Ok(Applied::Errand) => self.began_errand = true,
            Ok(Applied::Undoable(undo)) => self.undo = Some(undo),
            Ok(Applied::Final) => {}
            Err(reason) => self.trouble = Some(reason),
        }
        Ok(self.began_errand)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Card {
    pub post: i64,
    pub turn: i64,
    /// How many entries the turn had by then.
    #[serde(default)]
    pub entries: usize,
    pub proposer: i64,
    /// The proposer's name, if the card went to someone else's chat because they may not decide it.
    pub referred_by: Option<Text>,
    /// Whether an owner asked, and so is offered Always allow.
    pub for_owner: bool,
    /// The kind of the model step that proposed it.
    pub kind: Kind,
    pub state: State,
    pub expires: i64,
    pub items: Vec<Item>,
    /// Who approved, denied or undid it.
    pub decided_by: Option<Text>,
    /// The grants that were made on it.
    pub granted: Vec<String>,
}

impl Card {
    /// Stores a new card or receipt, and posts it.
    pub fn show(
        gate: &Gate,
        tx: &Tx,
        turn: &Turn,
        proposer: &Member,
        kind: Kind,
        state: State,
        items: Vec<Item>,
    ) -> Result<Self> {
        let needs = approver(gate, kind, &items)?;
        let is_alone = !turn.chat.is_group() && state == State::Pending;
        let referee = if is_alone && proposer.role < needs { turn.chat.with_someone(tx, needs)? } else { None };
        let mut card = Self {
            post: Post::default().send(tx, referee.as_ref().map_or(turn.chat, |(_, chat)| *chat))?,
            referred_by: referee.as_ref().map(|_| proposer.name.clone()),
            turn: turn.id,
            entries: turn.entries.len(),
            proposer: proposer.id,
            for_owner: proposer.role == Role::Owner && !turn.unattended,
            kind,
            state,
            expires: 0,
            items,
            decided_by: None,
            granted: Vec::new(),
        };
        card.start_clock(tx);
        card.save(gate, tx)?;
        if let Some((referee, _)) = referee {
            let notice = Rich::marked(say!("card-referred", name = &referee.name)).line(card.listing(gate)?);
            Post::plain(notice).send(tx, turn.chat)?;
            outbox::if_refused(tx, card.post, turn.chat, &say!("card-not-delivered", name = &referee.name))?;
        }
        if state == State::Pending {
            let event =
                Event::new("proposed", card.listing(gate)?.plain().as_str()).during(turn.id).with("card", card.post);
            event.with("proposedBy", proposer.id).with("exposed", kind == Kind::Outside).log(tx)?;
        }
        Ok(card)
    }

    pub fn load(db: &Reader, post: i64) -> Result<Option<Self>> {
        Ok(db.value::<Json<Self>>("SELECT body FROM cards WHERE post = ?", [post])?.map(|json| json.0))
    }

    /// The latest cards proposed in the chat that can still be approved.
    pub fn pending(db: &Reader, chat: Chat) -> Result<Vec<Self>> {
        let sql =
            "SELECT body FROM cards WHERE chat = ? AND state = 'pending' AND expires > ? ORDER BY expires DESC LIMIT ?";
        db.rows(sql, (chat.id, db.now().as_second(), MOST_CORRECTABLE), |row| Ok(row.get::<_, Json<Self>>(0)?.0))
    }

    /// The newest card shown in the chat that can still be approved.
    pub fn newest_shown(db: &Reader, chat: Chat) -> Result<Option<Self>> {
        let sql = "SELECT max(post) FROM cards INDEXED BY pending_cards JOIN posts ON posts.id = post
                   WHERE state = 'pending' AND expires > ? AND posts.chat = ?";
        db.value(sql, (db.now().as_second(), chat.id))?.map_or(Ok(None), |post| Self::load(db, post))
    }

    pub fn start_clock(&mut self, db: &Reader) {
        self.expires = db.now().as_second() + GOOD_FOR_SECONDS;
    }

    /// Stores the card and redraws its post, so that the two cannot differ.
    pub fn save(&self, gate: &Gate, tx: &Tx) -> Result<()> {
        let sql =
            "INSERT OR REPLACE INTO cards SELECT ?1, chat, ?2, ?3, ?4 ->> 'state', ?5, ?4 FROM turns WHERE id = ?2";
        tx.execute(sql, (self.post, self.turn, self.kind, Json(self), self.expires))?;
        self.draw(gate)?.revise(tx, self.post)
    }

    pub fn ticked(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.ticked)
    }
}

/// The least that one must be to approve the ticked `items`, which a step of `kind` proposed.
pub(super) fn approver(gate: &Gate, kind: Kind, items: &[Item]) -> Result<Role> {
    let floor = if kind == Kind::Outside { Role::Adult } else { Role::Child };
    items.iter().filter(|item| item.ticked).try_fold(floor, |least, item| Ok(least.max(item.decode(gate)?.approver())))
}
