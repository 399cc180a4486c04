//! What becomes of a member's message, on any channel: a command, a card brought back, or a turn.

use anyhow::Result;
use butler_core::conversation::{Entry, Heard, State, Turn};
use butler_core::{Chat, Gate, Kind, Member, Post, Rich, Text, Tx, gate, say};
use butler_household::files::{Attachment, Sort, Upload};
use butler_household::when::Moment;
use jiff::{SignedDuration, Timestamp};

use crate::alerts::{self, Finding};
use crate::refusals;

/// Telegram sends the parts of an album or a forward this close together, with no end marker.
const SAME_GESTURE: SignedDuration = SignedDuration::from_secs(2);
pub const WAIT_FOR_MORE: SignedDuration = SignedDuration::from_secs(1);
/// Room for the hundred messages that Telegram forwards at once. What comes after begins a turn of its own.
const MOST_PARTS: usize = 200;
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
/// How people begin to take back what they have just said.
const SECOND_THOUGHTS: [&str; 17] = [
    "no",
    "actually",
    "wait",
    "sorry",
    "oops",
    "i meant",
    "i mean",
    "make that",
    "make it",
    "correction",
    "nein",
    "doch",
    "moment",
    "ich meinte",
    "perdón",
    "mejor",
    "quise decir",
];
const IS_WRITING: &str = " is writing.";

#[derive(Default)]
pub struct Message {
    /// The channel's id for it.
    pub id: Option<i64>,
    pub sent: Timestamp,
    /// What the member typed themselves.
    pub words: String,
    /// Other people's text, each with the program's words for what it is.
    pub outside: Vec<(&'static str, String)>,
    pub replies_to: Option<Replied>,
    pub attachment: Option<Attachment>,
    /// The program's words for something attached that cannot be read, such as "a video".
    pub unreadable: Option<&'static str>,
    /// A forward or part of an album, so that more of it may follow.
    pub is_part: bool,
}

impl Message {
    pub fn holds_more_than_words(&self) -> bool {
        !self.outside.is_empty() || self.attachment.is_some() || self.unreadable.is_some()
    }
}

pub struct Replied {
    pub message: i64,
    /// As the channel shows it, for a message that the store does not know.
    pub text: String,
}

pub fn receive(gate: &Gate, tx: &Tx, member: &Member, chat: Chat, message: &Message) -> Result<()> {
    if let Some((name, words)) = command(&message.words) {
        if matches!(name.as_str(), "help" | "start") {
            return Post::plain(help(gate)).send(tx, chat).map(drop);
        }
        // What /refused is about is the message that it replies to.
        let replied = message.replies_to.as_ref().map(|replied| replied.message.to_string()).unwrap_or_default();
        let words = if name == "refused" { &replied } else { words };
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
    let mut turn = match latest {
        Some(turn) if has_room(tx, &turn)? && continues(&turn, member, message, tx.now()) => turn,
        _ => begin(gate, tx, member, chat, message.sent)?,
    };
    if message.is_part {
        turn.hold_until(tx, tx.now() + WAIT_FOR_MORE)?;
    }
    add(tx, &mut turn, message)
}

/// An edit to the newest message, or to one not yet answered, is answered. One to an older message is only noted for later.
pub fn receive_edit(gate: &Gate, tx: &Tx, member: &Member, chat: Chat, message: &Message) -> Result<()> {
    let words = Text::new(Kind::Member, &message.words);
    let before = message.id.map_or(Ok(None), |id| Heard::find(tx, chat, id))?;
    let Some(before) =
        before.filter(|before| before.text.kind() == Kind::Member && before.text != words && !words.is_empty())
    else {
        return Ok(());
    };
    let mut turn = match Turn::load(tx, before.turn)? {
        turn if has_room(tx, &turn)? => turn,
        turn if turn.state == State::Open || Turn::latest(tx, chat)?.is_some_and(|latest| latest.id == turn.id) => {
            begin(gate, tx, member, chat, tx.now())?
        }
        _ => Turn::begin(tx, chat, None, tx.now(), State::Done)?,
    };
    let label = format!("{} has edited a message. What follows takes the place of this", member.name.as_str());
    turn.add(tx, Entry::data(&label, before.text))?;
    turn.hear(tx, Entry::Words(words), message.id)
}

/// Who is named in the sentence that goes beside a message, if `note` is such a sentence.
pub fn speaker(note: &str) -> Option<&str> {
    Some(note.strip_prefix("It is ")?.strip_suffix(IS_WRITING)?.split_once(", and ")?.1)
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

fn has_room(tx: &Tx, turn: &Turn) -> Result<bool> {
    Ok(turn.entries.len() < MOST_PARTS && turn.can_take_more(tx)?)
}

/// Without the mention that opens a message in a group.
fn unaddressed(words: &str) -> &str {
    words.strip_prefix('@').and_then(|rest| rest.split_once(' ')).map_or(words, |(_, rest)| rest.trim_start())
}

fn is_assent(message: &Message) -> bool {
    let words = unaddressed(&message.words).trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    !message.holds_more_than_words() && ASSENT.contains(&words.as_str())
}

/// Whether `message` is another part of what began `turn`, or corrects it. A comment comes just before its
/// forward, so an ordinary message starts at once, and starts again if a forward then joins it.
fn continues(turn: &Turn, member: &Member, message: &Message, now: Timestamp) -> bool {
    let awaits_comment = turn.not_before > now && turn.words().is_empty();
    let same_gesture = turn.steps().next().is_none() && message.sent.duration_since(turn.sent).abs() <= SAME_GESTURE;
    turn.member == Some(member.id)
        && ((same_gesture && (message.is_part || awaits_comment)) || is_second_thought(&message.words))
}

/// Any other message waits for a turn of its own, which sees this one and can replace its card.
fn is_second_thought(words: &str) -> bool {
    let words = unaddressed(words).to_lowercase();
    let begins_with =
        |start: &&str| words.strip_prefix(start).is_some_and(|rest| rest.starts_with([' ', ',', ':', '!', '.']));
    SECOND_THOUGHTS.iter().any(begins_with)
}

fn begin(gate: &Gate, tx: &Tx, member: &Member, chat: Chat, sent: Timestamp) -> Result<Turn> {
    let mut turn = Turn::begin(tx, chat, Some(member.id), sent, State::Open)?;
    let time = Moment::At(sent.to_zoned_datetime(member.zone_or(gate.zone()))).show().plain();
    turn.add(tx, Entry::Note(format!("It is {}, and {}{IS_WRITING}", time.as_str(), member.name.as_str())))?;
    Ok(turn)
}

fn add(tx: &Tx, turn: &mut Turn, message: &Message) -> Result<()> {
    if let Some(thing) = message.unreadable {
        turn.add(
            tx,
            Entry::data("The message holds something that cannot be opened here", Text::line(Kind::Household, thing)),
        )?;
    }
    if let Some(attachment) = &message.attachment {
        let thing = if attachment.sort == Sort::OwnVoice { "a voice note" } else { "a file" };
        turn.add(tx, Entry::Note(format!("The message holds {thing}.")))?;
        gate::upkeep(tx, |permit| Upload::announce(permit, turn, attachment))?;
    }
    if let Some(replied) = &message.replies_to
        && !refusals::is_shown_as(tx, turn.chat, replied.message)?
    {
        let text = match (Post::shown_as(tx, turn.chat, replied.message)?, Heard::find(tx, turn.chat, replied.message)?)
        {
            (Some(post), _) => post.body.plain(),
            (_, Some(heard)) => heard.text,
            _ => {
                alerts::raise(tx, turn, "butler", &Finding::within("a quoted message", &replied.text))?;
                Text::new(Kind::Outside, &replied.text)
            }
        };
        if !text.is_empty() {
            turn.add(tx, Entry::data("The message that this replies to", text))?;
        }
    }
    for (label, raw) in &message.outside {
        alerts::raise(tx, turn, "butler", &Finding::within(&label.to_lowercase(), raw))?;
        turn.hear(tx, Entry::data(label, Text::new(Kind::Outside, raw)), message.id)?;
    }
    let words = Text::new(Kind::Member, &message.words);
    if words.is_empty() { Ok(()) } else { turn.hear(tx, Entry::Words(words), message.id) }
}
