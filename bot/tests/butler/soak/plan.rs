//! What the family will ask for, drawn from the seed before anything runs. The oracle judges by this alone.

use fastrand::Rng;

use crate::home::OWNER;

pub const MEMBERS: std::ops::Range<i64> = OWNER..OWNER + 18;
pub const GROUPS: [i64; 2] = [-501, -502];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Talk,
    /// Goes on a card, which gets these taps.
    Task(&'static [&'static str]),
    /// A forward that has the model store a fact, so it too goes on a card.
    Forward(&'static [&'static str]),
    Fact,
    Reminder,
    Research,
}

const TAPS: [&[&str]; 8] = [
    &["Approve"],
    &["Approve"],
    &["Approve", "Approve"],
    &["Approve", "Deny"],
    &["Deny"],
    &["Deny", "Deny"],
    &["Deny", "Approve"],
    &[],
];

impl Wish {
    pub fn taps(self) -> &'static [&'static str] {
        match self {
            Self::Task(taps) | Self::Forward(taps) => taps,
            _ => &[],
        }
    }

    /// The table that must hold it at the end. The first tap decides a card.
    pub fn table(self) -> Option<&'static str> {
        match self {
            Self::Task(["Approve", ..]) => Some("tasks"),
            Self::Forward(["Approve", ..]) | Self::Fact => Some("memories"),
            Self::Reminder => Some("reminders"),
            _ => None,
        }
    }
}

pub struct Message {
    pub chat: i64,
    pub sender: i64,
    pub wish: Wish,
}

/// A message is known by its place here, which it and all that comes of it carry as in "m17".
pub fn draw(rng: &mut Rng, count: usize) -> Vec<Message> {
    // Telegram lets a bot say much less in a group.
    let chats: Vec<_> = MEMBERS.flat_map(|member| [member; 5]).chain(GROUPS).collect();
    let message = |number: usize| {
        let (chat, taps) = (chats[number * 47 % chats.len()], TAPS[rng.usize(..TAPS.len())]);
        let wish = match rng.u8(..100) {
            0..14 => Wish::Task(taps),
            14..18 => Wish::Forward(taps),
            18..23 => Wish::Fact,
            23..29 => Wish::Reminder,
            29..31 => Wish::Research,
            _ => Wish::Talk,
        };
        Message { chat, sender: if chat < 0 { rng.i64(MEMBERS) } else { chat }, wish }
    };
    (0..count).map(message).collect()
}

pub fn number_in(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_alphanumeric()).find_map(|word| word.strip_prefix('m')?.parse().ok())
}
