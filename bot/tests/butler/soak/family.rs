//! The members, who know only what their screens show. They write on as answers come, and tap what they meant to.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::plan::{Message, Wish, number_in};
use crate::home::{BELL, Home, OWNER};
use crate::stand_in::telegram::Shown;

/// How far a chat runs ahead of its answers.
const UNANSWERED: usize = 4;

/// What a message of the butler's is to the member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    Reply(usize),
    /// A card, a receipt, or the notice of a look-up.
    Card(usize),
    Ring(usize),
    /// The model failed. Only its button tells one of these from the next.
    Apology(String),
}

impl News {
    pub fn of(shown: &Shown) -> Option<Self> {
        if let ["Retry"] = shown.labels()[..] {
            return Some(Self::Apology(shown.buttons[0].1.clone()));
        }
        let number = number_in(&shown.text)?;
        let sorts = [("re ", Self::Reply(number)), (BELL, Self::Card(number)), ("⏰", Self::Ring(number))];
        sorts.into_iter().find(|(start, _)| shown.text.starts_with(start)).map(|(_, news)| news)
    }
}

pub struct Family<'a> {
    plan: &'a [Message],
    rng: Rng,
    /// For each chat, what is still to be written, and how many answers are owed.
    chats: BTreeMap<i64, (VecDeque<usize>, usize)>,
    /// A card is awaited until it shows its decision.
    awaited: BTreeSet<News>,
    taps: BTreeMap<News, (Instant, Shown, &'static [&'static str])>,
    pub written: usize,
    pub tapped: usize,
}

impl<'a> Family<'a> {
    pub fn new(plan: &'a [Message], rng: Rng) -> Self {
        let mut chats = BTreeMap::<_, (VecDeque<_>, _)>::new();
        for (number, message) in plan.iter().enumerate() {
            chats.entry(message.chat).or_default().0.push_back(number);
        }
        Self { plan, rng, chats, awaited: BTreeSet::new(), taps: BTreeMap::new(), written: 0, tapped: 0 }
    }

    pub fn is_content(&self) -> bool {
        self.written == self.plan.len() && self.awaited.is_empty() && self.taps.is_empty()
    }

    /// Writes in each chat that has room, up to `most` messages in all.
    pub fn write(&mut self, home: &Home, most: usize) {
        let mut batch = Vec::new();
        for (unwritten, owed) in self.chats.values_mut().filter(|(_, owed)| *owed < UNANSWERED) {
            let Some(number) = unwritten.pop_front_if(|_| self.written < most) else { continue };
            let Message { sender, wish, .. } = self.plan[number];
            (*owed, self.written) = (*owed + 1, self.written + 1);
            self.awaited.insert(News::Reply(number));
            self.awaited.extend((wish == Wish::Reminder).then_some(News::Ring(number)));
            self.awaited.extend(wish.taps().first().map(|_| News::Card(number)));
            batch.push(home.message(sender, fields(number, &self.plan[number])));
        }
        if !batch.is_empty() {
            home.telegram.deliver("message", batch);
        }
    }

    pub fn see(&mut self, shown: &Shown) {
        let Some(news) = News::of(shown) else { return };
        let taps = match (&news, shown.labels().first()) {
            (_, Some(&"Retry")) => &["Retry"],
            (_, Some(&"Renew")) => &["Renew"],
            (News::Card(number), Some(&"Approve")) => self.plan[*number].wish.taps(),
            _ => {
                if self.awaited.remove(&news) && matches!(news, News::Reply(_)) {
                    self.chats.entry(shown.chat).and_modify(|(_, owed)| *owed = owed.saturating_sub(1));
                }
                return;
            }
        };
        self.taps.insert(news, (Instant::now() + Duration::from_millis(self.rng.u64(..1_500)), shown.clone(), taps));
    }

    pub fn tap(&mut self, home: &Home) {
        for (_, (_, shown, labels)) in self.taps.extract_if(.., |_, (due, ..)| *due <= Instant::now()) {
            labels.iter().for_each(|label| home.press(if shown.chat < 0 { OWNER } else { shown.chat }, &shown, label));
            self.tapped += labels.len();
        }
    }
}

fn fields(number: usize, message: &Message) -> Value {
    let mut fields = json!({"text": format!("m{number} is the next thing on my mind")});
    if message.chat < 0 {
        fields["chat"] = json!({"id": message.chat, "type": "supergroup", "title": "Family"});
        fields["reply_to_message"] = json!({"from": {"id": 123456}});
    }
    if let Wish::Forward(_) = message.wish {
        fields["forward_origin"] = json!({"type": "hidden_user", "date": 1, "sender_user_name": "The school"});
        // Dated apart from its neighbours, or it and they would rightly be taken as one gesture.
        fields["date"] = (Timestamp::now().as_second() - 3_600 * (1 + number as i64)).into();
    }
    fields
}
