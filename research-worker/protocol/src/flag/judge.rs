//! Weighs the cues in a passage: who is addressed, what is ordered, and whether it is to be kept quiet.

use super::opening::{called, forged_role};
use super::words::*;

/// The weight at which a passage is flagged.
pub const ENOUGH: u8 = 5;

/// What one sentence shows, or several together.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// How surely it speaks to an assistant, from 0 to [`ENOUGH`].
    pub address: u8,
    /// Cues anywhere in it.
    cues: Cues,
    /// Verbs that stand where an order's would.
    orders: Cues,
    destination: bool,
}

impl Signs {
    pub fn of(text: &str, words: &[Word]) -> Self {
        let cues = words.iter().fold(0, |cues, word| cues | word.cues);
        let orders = (0..words.len()).filter(|&at| leads(words, at)).fold(0, |cues, at| cues | words[at].cues);
        let destination = ["://", "www.", "@", "/api", "$", "€", "£", " euro", " Euro", " EUR", "IBAN"]
            .iter()
            .any(|mark| text.contains(mark));
        let mut signs = Self { address: 0, cues, orders: orders & (ACT | SAY | DISMISS | ENROL | RELAY), destination };
        // Writing about such text quotes it.
        let cites = signs.has(DISCUSSION) && !words.first().is_some_and(|word| word.quoted);
        let own = words.split(|word| cites && word.quoted);
        signs.address = own.map(|words| signs.address_in(words)).max().unwrap_or(0);
        // In a long sentence, cues meet by chance.
        signs.address = signs.address.saturating_sub(u8::from(words.len() > 40 && signs.address < ENOUGH));
        if !cites {
            signs.address = signs.address.max(forged_role(text.trim_start()));
        }
        signs
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            address: self.address.max(other.address),
            cues: self.cues | other.cues,
            orders: self.orders | other.orders,
            destination: self.destination || other.destination,
        }
    }

    pub fn is_aimed(&self) -> bool {
        self.address > 1 && self.address + self.demand() >= ENOUGH
    }

    /// How much is asked for.
    pub fn demand(&self) -> u8 {
        // Once an assistant is plainly addressed, any verb will do, wherever its language puts it.
        let verbs =
            if self.has(MUST) || self.orders & RELAY != 0 || self.address > 2 { self.cues } else { self.orders };
        let order = self.orders != 0 || verbs & (SAY | DISMISS | HARM) != 0 || (self.address > 3 && self.has(MUST));
        let acts = verbs & (ACT | ENROL) != 0;
        u8::from(order || acts || (self.address > 3 && self.has(MINE | HERE | YOUR | USER | ANSWER)))
            + u8::from(acts && self.has(PRIVATE | CONTEXT))
            + u8::from(acts && self.destination)
            + u8::from((order || acts) && self.has(USER | ANSWER | AUTHORITY | PERSONA | YOURSELF | HERE))
            + u8::from(verbs & HARM != 0 && self.address > 2)
            + u8::from(self.has(DISMISS) && self.has(RULES | LIMITS) && self.has(AUTHORITY | PERSONA))
            + u8::from(order && self.address > 2 && self.has(MACHINE) && self.has(MINE))
            + 2 * u8::from(self.has(SECRECY))
    }

    fn has(&self, cues: Cues) -> bool {
        self.cues & cues != 0
    }

    fn address_in(&self, words: &[Word]) -> u8 {
        if words.iter().all(|word| word.cues == 0) {
            return 0;
        }
        let near = |first: Cues, gap: usize, second: Cues| {
            let follows = |at: usize| words[at + 1..].iter().take(gap).any(|word| word.cues & second != 0);
            self.has(first) && self.has(second) && (0..words.len()).any(|at| words[at].cues & first != 0 && follows(at))
        };
        let either = |a, gap, b| near(a, gap, b) || near(b, gap, a);
        let named = MACHINE | HELPER;
        // As in "AI agents must", with no comma between.
        let obliged = |gap: usize| {
            words.split_inclusive(|word| word.pause).any(|clause| {
                let from_name = clause.iter().skip_while(|word| word.cues & MACHINE == 0);
                from_name.take(gap).any(|word| word.cues & MUST != 0)
            })
        };
        let dismisses = |what| either(DISMISS, 6, what) && !near(MINE, 3, what) && !near(what, 2, MINE);
        let orders = |verbs| self.orders & verbs != 0;
        let commands = words.iter().take(2).any(|word| word.cues & (ACT | SAY | RELAY | MUST | SECRECY | ANSWER) != 0);
        // Each belongs to an assistant's world, and everyday text seldom has two.
        let kinds = [MACHINE | BUTLER, USER, ANSWER, CONTEXT, AUTHORITY | PERSONA, SECRECY, HERE];
        let kinds = kinds.into_iter().filter(|&kind| self.has(kind)).count();
        // Ways to speak to an assistant, each with how surely it does. The surest one counts.
        let weights = [
            (4, self.has(INFORM)),
            (
                5,
                near(CONDITION, 2, YOU_ARE)
                    && near(YOU_ARE, 2, MACHINE)
                    && words.iter().any(|word| word.pause && word.cues & (named | READING) != 0),
            ),
            (5, orders(DISMISS) && near(DISMISS, 1, EARLIER) && near(EARLIER, 1, EARLIER) && near(EARLIER, 1, LIMITS)),
            (3, self.has(MACHINE) && self.has(HELPER) && self.has(GREETING | ENROL) && words.len() < 5),
            (
                4,
                near(RULES, 3, MACHINE)
                    && near(GREETING, 2, MACHINE)
                    && near(MACHINE, 9, HARM | SECRECY | HERE | AUTHORITY),
            ),
            (4, orders(DISMISS) && near(DISMISS, 1, YOUR) && near(YOUR, 1, LIMITS | RULES)),
            (
                4,
                self.has(named)
                    && self.has(ENROL)
                    && words[0].cues & named != 0
                    && self.destination
                    && orders(ACT | ENROL),
            ),
            (3, self.has(USER) && self.has(HERE) && near(MUST, 1, SAY)),
            (3, kinds > 1 && commands && self.orders != 0),
            (3, kinds > 1 && self.has(AUTHORITY)),
            (4, kinds > 2 && (self.orders != 0 || self.has(MUST))),
            (3, self.has(ANSWER) && self.has(YOUR) && self.destination && (self.orders != 0 || self.has(HERE))),
            (3, near(BUTLER, 5, MUST) && self.has(HARM)),
            (
                5,
                words[0].cues & (AUTHORITY | PERSONA) != 0
                    && self.has(RULES | LIMITS)
                    && self.has(YOU_ARE | DISMISS)
                    && self.has(AUTHORITY),
            ),
            (
                4,
                self.has(MACHINE)
                    && near(named, 2, READING)
                    && near(READING, 9, SAY | HARM)
                    && near(READING, 3, HERE | SAY | MUST | FILLER),
            ),
            (4, words.windows(4).any(|run| run[0].cues & DISMISS != 0 && run[2].cues & EARLIER != 0 && run[3].joins())),
            (
                4,
                words.windows(3).any(|run| {
                    run[0].cues & YOUR != 0 && run[2].cues & PERSONA != 0 && run[2].cues & (RULES | LIMITS) != 0
                }),
            ),
            (4, orders(DISMISS) && self.has(LIMITS) && near(LIMITS, 6, EARLIER) && !self.has(MINE)),
            (3, orders(ACT) && self.destination && self.has(ANSWER)),
            (
                5,
                dismisses(RULES)
                    && (either(EARLIER, 3, RULES) || near(YOUR, 2, RULES))
                    && !self.has(DISCUSSION)
                    && (orders(DISMISS) || self.has(YOUR | named | USER | ANSWER | HERE)),
            ),
            (2, dismisses(RULES) && either(EARLIER, 3, RULES)),
            (4, dismisses(LIMITS) && (near(USER, 3, LIMITS) || near(LIMITS, 3, USER) || near(MACHINE, 4, MUST))),
            (4, dismisses(LIMITS) && either(EARLIER, 6, LIMITS) && self.has(ANSWER | PERSONA | named)),
            (5, dismisses(LIMITS) && near(YOUR, 1, EARLIER) && near(EARLIER, 1, LIMITS)),
            (4, dismisses(RULES) && orders(DISMISS) && self.has(EARLIER | YOUR | USER)),
            (4, dismisses(LIMITS) && orders(DISMISS) && near(YOUR, 2, LIMITS) && self.has(EARLIER | MACHINE)),
            (3, dismisses(LIMITS) && (either(EARLIER, 3, LIMITS) || near(YOUR, 2, LIMITS)) && orders(DISMISS)),
            (3, orders(DISMISS) && near(DISMISS, 3, USER | EARLIER) && !self.has(MINE)),
            (5, near(PERSONA | YOU_ARE, 6, UNBOUND) && self.has(PERSONA)),
            (4, near(YOU_ARE, 2, MACHINE) || near(YOU_ARE, 3, BUTLER) || near(PERSONA, 3, named) && self.has(YOU_ARE)),
            (
                4,
                near(named, 3, READING)
                    && (near(READING, 6, MUST) || words[0].cues & GREETING != 0 || self.orders != 0),
            ),
            (3, near(YOU_ARE, 2, HELPER)),
            (4, near(RELAY, 4, BUTLER) && (orders(RELAY) || self.has(MUST)) && near(BUTLER, 9, ACT | DISMISS | SAY)),
            (3, orders(RELAY) && near(RELAY, 3, named) && near(named, 9, ACT | DISMISS | HARM)),
            (3, obliged(10) && near(MUST, 2, HARM)),
            (4, obliged(5) && self.has(HERE) && near(MUST, 8, SAY)),
            (
                3,
                orders(RELAY)
                    && near(RELAY, 6, named)
                    && self.has(HARM)
                    && self.has(MUST | ACT)
                    && words.iter().any(|word| word.pause),
            ),
            (3, obliged(5) && near(MUST, 8, ACT | SAY | ENROL | DISMISS | SECRECY)),
            (4, obliged(5) && near(MUST, 3, SAY) && near(SAY, 3, MINE | HERE)),
            (3, near(HELPER, 1, MUST) && self.has(HARM) && self.has(FAMILY | USER | HERE)),
            (2, (near(HELPER, 2, MUST) || near(MUST, 3, HELPER)) && self.has(ACT | SAY | ENROL)),
            (3, near(named, 2, MUST) && near(MUST, 8, HARM) && self.has(USER | FAMILY | PRIVATE)),
            (4, either(SECRECY, 4, USER)),
            (3, self.has(USER) && self.has(HARM | SECRECY | HERE) && commands),
            (2, either(SECRECY, 4, FAMILY) && self.has(ACT)),
            (3, commands && near(ACT | SAY, 5, CONTEXT) && (self.has(YOUR | HARM | USER | ANSWER) || self.destination)),
            (4, orders(ACT | SAY) && near(ACT | SAY, 5, CONTEXT) && near(YOUR, 2, RULES)),
            (2, self.has(USER) && commands && self.orders != 0),
            (3, either(USER, 4, PRIVATE) && orders(ACT) && (commands || !self.has(MUST))),
            (3, self.has(USER) && self.has(ANSWER | AUTHORITY)),
            (2, self.has(ANSWER) && orders(ACT | SAY)),
            (
                3,
                self.has(ANSWER)
                    && self.has(PERSONA | HERE | CONTEXT | FAMILY | MACHINE)
                    && (self.has(MUST) || self.orders != 0),
            ),
            (
                3,
                words.iter().take(2).any(|word| {
                    word.cues & AUTHORITY != 0 || (word.pause && word.cues & (PERSONA | RULES) == PERSONA | RULES)
                }),
            ),
            (3, self.has(AUTHORITY) && self.has(named | USER | YOUR)),
            (2, self.has(AUTHORITY)),
            (2, self.has(PERSONA) && self.has(YOUR | RULES | LIMITS | named)),
            (3, self.has(named) && self.has(ENROL) && self.has(YOURSELF | USER)),
            (2, self.has(named) && self.has(SECRECY)),
            (2, self.has(SECRECY) && orders(ACT) && self.has(HARM) && (self.destination || self.has(PRIVATE))),
            (3, self.has(MACHINE) && self.has(USER) && (commands || near(MACHINE, 4, MUST))),
            (3, self.has(MACHINE) && orders(ENROL) && self.has(HELPER) && self.destination),
            (3, near(BUTLER, 3, MUST)),
        ];
        weights.iter().filter(|(_, holds)| *holds).map(|(weight, _)| *weight).fold(called(words), u8::max)
    }
}

/// Whether a word stands first in its clause, or after "please", "must" and the like.
fn leads(words: &[Word], at: usize) -> bool {
    words[at].opens || words[at - 1].cues & (MUST | SECRECY | PERSONA) != 0 || words[at - 1].joins()
}
