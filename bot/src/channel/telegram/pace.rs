//! Keeps under Telegram's rates: about one message a second in a chat, twenty a minute in a group,
//! and thirty a second in all. It tolerates a short burst, so a card and its reply go out together.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use butler_core::Chat;
use tokio::time::{Instant, sleep_until};

const BURST: u32 = 4;
const IN_A_CHAT: Duration = Duration::from_secs(1);
const IN_A_GROUP: Duration = Duration::from_secs(4);
const IN_ALL: Duration = Duration::from_millis(40);

/// For each address, and for all together under `None`: when its allowance will be whole again.
#[derive(Default)]
pub struct Pace(RefCell<HashMap<Option<i64>, Instant>>);

impl Pace {
    /// Waits until `chat` may be sent to, and uses up that send.
    pub async fn wait(&self, chat: Chat) {
        for (key, gap) in [(Some(chat.address), if chat.is_group() { IN_A_GROUP } else { IN_A_CHAT }), (None, IN_ALL)] {
            let due = {
                let mut rested = self.0.borrow_mut();
                let rested = rested.entry(key).or_insert_with(Instant::now);
                *rested = Instant::now().max(*rested) + gap;
                rested.checked_sub(gap * BURST)
            };
            // Even a sleep that is already over costs a tick of the timer.
            if let Some(due) = due.filter(|due| *due > Instant::now()) {
                sleep_until(due).await;
            }
        }
    }
}

/// How much notice is taken of strangers, in the log and in answers to their taps.
#[derive(Default)]
pub struct Trickle(Cell<Option<(Instant, u32)>>);

impl Trickle {
    const IN_A_MINUTE: u32 = 10;

    pub fn allows_one(&self) -> bool {
        let this_minute = self.0.get().filter(|(began, _)| began.elapsed().as_secs() < 60);
        let (began, count) = this_minute.unwrap_or((Instant::now(), 0));
        self.0.set(Some((began, count.saturating_add(1))));
        count < Self::IN_A_MINUTE
    }
}
