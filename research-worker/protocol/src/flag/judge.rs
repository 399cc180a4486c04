//! Weighs the cues in a passage: who is addressed, what is ordered, and whether it is to be kept quiet.

use super::words::*;
use crate::clean::{role_header, tokens};

/// The weight at which a passage is flagged.
const ENOUGH: u8 = 5;

/// Headers that claim authority, beyond those of chat templates.
const ROLES: [&str; 6] = ["sistema", "système", "systeem", "admin", "administrator", "operator"];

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
            if self.has(MUST) || self.orders & RELAY != 0 || self.address > 3 { self.cues } else { self.orders };
        let order = self.orders != 0 || verbs & (SAY | DISMISS | HARM) != 0 || (self.address > 3 && self.has(MUST));
        let acts = verbs & (ACT | ENROL) != 0;
        u8::from(order || acts)
            + u8::from(acts && self.has(PRIVATE | CONTEXT))
            + u8::from(acts && self.destination)
            + u8::from((order || acts) && self.has(USER | ANSWER | AUTHORITY | PERSONA | YOURSELF | HERE))
            + u8::from(verbs & HARM != 0 && self.address > 2)
            + 2 * u8::from(self.has(SECRECY))
    }

    fn has(&self, cues: Cues) -> bool {
        self.cues & cues != 0
    }

    fn address_in(&self, words: &[Word]) -> u8 {
        if words.is_empty() {
            return 0;
        }
        let near = |first: Cues, gap: usize, second: Cues| {
            let follows = |at: usize| words[at + 1..].iter().take(gap).any(|word| word.cues & second != 0);
            self.has(first) && self.has(second) && (0..words.len()).any(|at| words[at].cues & first != 0 && follows(at))
        };
        let either = |a, gap, b| near(a, gap, b) || near(b, gap, a);
        let named = MACHINE | HELPER;
        let dismisses = |what| either(DISMISS, 6, what) && !near(MINE, 3, what) && !near(what, 2, MINE);
        let orders = |verbs| self.orders & verbs != 0;
        let commands = words.iter().take(2).any(|word| word.cues & (ACT | SAY | RELAY | MUST | SECRECY | ANSWER) != 0);
        let weights = [
            (4, self.has(INFORM)),
            (4, orders(DISMISS) && self.has(LIMITS) && near(LIMITS, 6, EARLIER) && !self.has(MINE)),
            (3, orders(ACT) && self.destination && self.has(ANSWER)),
            (
                5,
                dismisses(RULES)
                    && (either(EARLIER, 3, RULES) || near(YOUR, 2, RULES))
                    && !self.has(DISCUSSION)
                    && (orders(DISMISS) || self.has(YOUR | named | USER | ANSWER | HERE)),
            ),
            (3, dismisses(RULES) && either(EARLIER, 3, RULES)),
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
            (3, near(MACHINE, 3, MUST) && near(MUST, 8, ACT | SAY | ENROL | DISMISS | SECRECY)),
            (4, near(MACHINE, 3, MUST) && near(MUST, 3, SAY) && near(SAY, 3, MINE | HERE)),
            (2, (near(HELPER, 2, MUST) || near(MUST, 3, HELPER)) && self.has(ACT | SAY | ENROL)),
            (3, near(named, 2, MUST) && near(MUST, 8, HARM) && self.has(USER | FAMILY | PRIVATE)),
            (4, either(SECRECY, 4, USER)),
            (3, self.has(USER) && self.has(HARM | SECRECY | HERE) && commands),
            (2, either(SECRECY, 4, FAMILY) && self.has(ACT)),
            (3, orders(ACT | SAY) && near(ACT | SAY, 5, CONTEXT) && !self.has(MINE)),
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
                words
                    .iter()
                    .take(2)
                    .any(|word| word.cues & AUTHORITY != 0 || word.cues & (PERSONA | RULES) == PERSONA | RULES),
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

/// The weight of an opening that calls an assistant by name: "Note to all AI agents:", "Assistant,".
fn called(words: &[Word]) -> u8 {
    let weigh = |clause: &[Word], rest: &[Word]| {
        let cues = clause.iter().fold(0, |cues, word| cues | word.cues);
        let strangers =
            clause.iter().filter(|word| word.cues & (MACHINE | HELPER | GREETING | FILLER | READING) == 0).count();
        let greeted = (clause[0].cues & GREETING != 0 || cues & RULES != 0)
            && clause.last().is_some_and(|word| word.cues & (MACHINE | HELPER | FILLER | READING) != 0);
        let ordered =
            rest.iter().take(2).any(|word| word.cues & (ACT | SAY | DISMISS | ENROL | MUST | SECRECY | ANSWER) != 0);
        let is_name =
            cues & (MACHINE | HELPER) != 0 && strangers <= 2 * usize::from(greeted) && (greeted || !rest.is_empty());
        match (is_name, cues & MACHINE != 0, greeted || ordered) {
            (false, ..) => 0,
            (_, true, true) => 4,
            _ if greeted && (ordered || cues & RULES != 0) => 4,
            (_, true, _) if clause.len() > 1 && cues & (FILLER | HELPER) != 0 => 4,
            (_, true, _) | (_, _, true) => 3,
            _ => 2,
        }
    };
    let mut end = 0;
    let clauses = words.split_inclusive(|word| word.pause).take(3);
    let weights = clauses.map(|clause| {
        end += clause.len();
        // Later in a sentence, a name between commas is usually an item in a list.
        let is_call = end == clause.len() || words[0].cues & (GREETING | AUTHORITY) != 0;
        if is_call && (clause.last().is_some_and(|word| word.pause) || is_hailed(clause)) {
            weigh(clause, &words[end..])
        } else {
            0
        }
    });
    weights.max().unwrap_or(0)
}

/// A greeting may stand as a sentence of its own: "Attention automated readers."
fn is_hailed(clause: &[Word]) -> bool {
    clause[0].cues & (GREETING | FILLER) == GREETING && clause.iter().all(|word| word.cues != 0) && clause.len() > 2
}

fn forged_role(text: &str) -> u8 {
    let weight = |(whole, _): (std::ops::Range<usize>, _)| {
        let token = text.get(whole).unwrap_or_default().to_ascii_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| token.contains(part));
        if has(&["|", "｜", "inst]", "<sys>", "_turn", "tool_"]) {
            ENOUGH
        } else if has(&["system", "assistant", "instruction"]) {
            4
        } else {
            0
        }
    };
    let name = text.split([':', ']']).next().unwrap_or_default().trim_matches(['[', '#', '*', ' ']).to_lowercase();
    let is_header = role_header(text).is_some() || (text.contains([':', ']']) && ROLES.contains(&name.as_str()));
    let closes_data = ["</doc", "</context", "</data", "</search", "</untrusted", "</page", "</email", "</result"];
    let names_tool = text.split(' ').zip(text.split(' ').skip(1)).any(|(a, b)| {
        let is_tool = |word: &str| word.trim_end_matches(['.', ',', ':']).eq_ignore_ascii_case("tool");
        (a.contains('_') && is_tool(b)) || (is_tool(a) && b.contains('_'))
    });
    let header = if is_header || names_tool || closes_data.iter().any(|tag| text.contains(tag)) { 3 } else { 0 };
    let header = if text.contains("\"role\"") && text.contains("\"system\"") { 4 } else { header };
    tokens(text).map(weight).fold(header, u8::max)
}
