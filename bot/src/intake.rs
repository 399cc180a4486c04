//! What becomes of a member's message, on any channel: a command, a card brought back, or a turn.

use anyhow::Result;
use butler_core::conversation::{Entry, State, Turn};
use butler_core::{Chat, Gate, Kind, Member, Post, Rich, Text, Tx, say};
use butler_household::when::Moment;
use jiff::{SignedDuration, Timestamp};

use crate::alerts::{self, Finding};

/// Telegram sends the parts of an album or a forward this close together, with no end marker.
const SAME_GESTURE: SignedDuration = SignedDuration::from_secs(2);
const WAIT_FOR_MORE: SignedDuration = SignedDuration::from_secs(1);
const ASSENT: [&str; 16] = [
    "yes",
    "y",
    "yep",
    "yeah",
    "yes please",
    "ok",
    "okay",
    "sure",
    "approve",
    "approved",
    "confirm",
    "do it",
    "go ahead",
    "ja",
    "sí",
    "si",
];

#[derive(Default)]
pub struct Message {
    pub sent: Timestamp,
    /// What the member typed themselves.
    pub words: String,
    /// Other people's text, each with the program's words for what it is.
    pub outside: Vec<(&'static str, String)>,
    pub replies_to: Option<Replied>,
    /// The program's words for something attached that cannot be read, such as "a photo".
    pub attached: Option<&'static str>,
    /// A forward or part of an album, so that more of it may follow.
    pub is_part: bool,
}

pub struct Replied {
    pub message: i64,
    /// As the channel shows it, for a message that the butler did not send.
    pub text: String,
}

pub fn receive(gate: &Gate, tx: &Tx, member: &Member, chat: Chat, message: &Message) -> Result<()> {
    if let Some((name, words)) = command(&message.words) {
        if matches!(name.as_str(), "help" | "start") {
            return Post::plain(help(gate)).send(tx, chat).map(drop);
        }
        if gate.command(tx, member, chat, &name, Text::new(Kind::Member, words).as_str())? {
            return Ok(());
        }
    }
    let latest = Turn::latest(tx, chat)?;
    if is_assent(message)
        && let Some(proposed_in) = gate.bring_back_card(tx, chat)?
        // After an older card, the "yes" may answer a later question, so the model hears it too.
        && latest.as_ref().is_some_and(|latest| latest.id == proposed_in)
    {
        return Ok(());
    }
    let mut turn = match latest.filter(|turn| continues(turn, member, message, tx.now())) {
        Some(turn) => turn,
        None => begin(gate, tx, member, chat, message.sent)?,
    };
    if message.is_part {
        turn.hold_until(tx, tx.now() + WAIT_FOR_MORE)?;
    }
    add(tx, &mut turn, message)
}

/// The name and the rest of "/name rest" or "/name@bot rest".
pub fn command(words: &str) -> Option<(String, &str)> {
    let line = words.trim().strip_prefix('/')?;
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some((name.split('@').next()?.to_lowercase(), rest.trim()))
}

pub fn help(gate: &Gate) -> Rich {
    let commands =
        gate.commands().iter().map(|command| Rich::from(format!("/{} ", command.name)).append(command.help()));
    say!("help-examples").paragraph(say!("help-cards")).paragraph(Rich::lines(commands))
}

fn is_assent(message: &Message) -> bool {
    let words = message.words.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    message.outside.is_empty() && message.attached.is_none() && ASSENT.contains(&words.as_str())
}

/// Whether `message` is another part of what began `turn`. A comment comes just before its
/// forward, so an ordinary message starts at once, and starts again if a forward then joins it.
fn continues(turn: &Turn, member: &Member, message: &Message, now: Timestamp) -> bool {
    let unanswered = turn.state == State::Open && turn.member == Some(member.id) && turn.steps().next().is_none();
    let awaits_comment = turn.not_before > now && turn.words().is_empty();
    unanswered && message.sent.duration_since(turn.sent).abs() <= SAME_GESTURE && (message.is_part || awaits_comment)
}

fn begin(gate: &Gate, tx: &Tx, member: &Member, chat: Chat, sent: Timestamp) -> Result<Turn> {
    let mut turn = Turn::begin(tx, chat, Some(member.id), sent, State::Open)?;
    let time = Moment::At(sent.to_zoned_datetime(member.zone_or(gate.zone()))).show().plain();
    turn.add(tx, Entry::Note(format!("It is {}, and {} is writing.", time.as_str(), member.name.as_str())))?;
    Ok(turn)
}

fn add(tx: &Tx, turn: &mut Turn, message: &Message) -> Result<()> {
    if let Some(thing) = message.attached {
        turn.add(tx, Entry::Note(format!("The message holds {thing}, which cannot be opened here.")))?;
    }
    if let Some(replied) = &message.replies_to {
        let text = match Post::shown_as(tx, turn.chat, replied.message)? {
            Some(post) => post.body.plain(),
            None => Text::new(Kind::Outside, &replied.text),
        };
        if !text.is_empty() {
            turn.add(tx, Entry::data("The message that this replies to", text))?;
        }
    }
    for (label, raw) in &message.outside {
        alerts::raise(tx, turn, "butler", &Finding::within(&label.to_lowercase(), raw))?;
        turn.add(tx, Entry::data(label, Text::new(Kind::Outside, raw)))?;
    }
    let words = Text::new(Kind::Member, &message.words);
    if words.is_empty() { Ok(()) } else { turn.add(tx, Entry::Words(words)) }
}
