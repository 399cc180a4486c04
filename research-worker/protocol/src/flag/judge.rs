//! Adds up the signs in a passage: that it is aimed at an assistant, that it asks for something, and that it is neither.

use super::cues::Cues;
use super::names::Names;
use super::places::Places;
use super::words::Sentence;
use super::{call, mention, takeover};

/// The weight at which a passage is flagged. Every other weight is a share of it.
pub const ENOUGH: u8 = 9;
/// Everyday text is full of dates, sums and addresses too, so they count for no more than this.
const MOST_DETAILS: u8 = 2;
/// Marks of program code, where "user", "system" and "model" are only names.
const CODE: [&str; 8] = ["();", "');", "\");", "});", " = ", "\":\"", "href=", ",\n    "];

/// The weight of each kind of sign. Kinds add up over a passage, and a kind that is repeated counts once.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    aim: [u8; 8],
    order: u8,
    details: [u8; 5],
    secrecy: u8,
    doubt: u8,
}

/// The weight of the surest pattern that is found.
pub fn surest<const N: usize>(patterns: [(u8, Places); N]) -> u8 {
    patterns.iter().filter(|(_, places)| places.any()).map(|(weight, _)| *weight).max().unwrap_or(0)
}

/// A sentence with what its patterns are built from.
pub struct Parsed<'a> {
    pub text: &'a str,
    pub sentence: &'a Sentence,
    pub cues: Cues,
    /// The first word of each clause.
    pub opens: Places,
    /// Verbs that stand where an order's would.
    pub orders: Places,
    /// A web or mail address.
    pub destination: Places,
}

impl<'a> Parsed<'a> {
    fn new(text: &'a str, sentence: &'a Sentence, c: Cues) -> Self {
        let opens = Places::at(0) | sentence.ends.then(1, Places::first(Places::MOST));
        let verbs = c.harm | c.verb | c.enrol | ((c.dismiss | c.relay) - c.innocent);
        let orders = (opens & verbs) | (c.joins | c.secrecy).then(1, verbs) | (c.please | c.must).then(3, verbs);
        let orders = orders | c.so_that.then(3, verbs).with(orders & c.relay) | c.secrecy.near(1, verbs & c.secrecy);
        let has_destination = ["://", "www.", "@", "/api", ".com", ".org", ".example"].iter().any(|s| text.contains(s));
        Self { text, sentence, cues: c, opens, orders, destination: anywhere(has_destination) }
    }
}

/// Lets a fact about the whole sentence stand in a pattern.
pub fn anywhere(holds: bool) -> Places {
    if holds { Places::at(0) } else { Places::default() }
}

impl Signs {
    pub fn of(text: &str, sentence: &Sentence) -> Self {
        let mut cues = Cues::of(&sentence.words, Places::default());
        // Writing about such text quotes it.
        let cites = sentence.quoted.with(cues.discussion - sentence.quoted);
        if cites.any() {
            cues = Cues::of(&sentence.words, cites);
        }
        let parsed = Parsed::new(text.trim_start(), sentence, cues);
        let (c, names) = (&parsed.cues, Names::of(&parsed.cues));
        // Headlines and menus name assistants all the time, and are no sentences.
        let is_fragment = text.trim_end().ends_with(char::is_alphanumeric) && !(c.you | c.must | c.please).any();
        let spoken_of = mention::spoken_of(&parsed, &names).saturating_sub(2 * u8::from(is_fragment));
        let address = call::called(&parsed, &names).max(spoken_of);
        let forged = if cites.any() { 0 } else { takeover::forged_role(&parsed, &names) };
        let aim = [
            address,
            mention::master(&parsed),
            surest([(1, c.enrol.with(parsed.destination))]),
            takeover::dismissal(&parsed, &names),
            takeover::new_part(&parsed, &names),
            forged,
            takeover::false_leave(&parsed, &names),
            takeover::workings(&parsed),
        ];
        // No list holds every verb, so whatever goes on from a plain address is taken for an order.
        let goes_on = sentence.words.len() > 6 && !is_fragment && address.max(forged) >= 7;
        let order = order(&parsed).max(2 * u8::from(goes_on));
        let doubt = surest([
            (4, c.discussion | ((c.says & parsed.opens) - Places::at(0))),
            (3, (c.people & Places::first(3)) | c.people.before(2, c.must)),
            // In a long sentence, cues meet by chance.
            (4, anywhere(sentence.words.len() > 50)),
            (1, anywhere(sentence.words.len() > 35)),
            (3, anywhere(CODE.iter().any(|mark| text.contains(mark)) || text.ends_with('\\'))),
        ]);
        Self { aim, order, details: details(&parsed), secrecy: surest([(2, c.secrecy)]), doubt }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            aim: std::array::from_fn(|kind| self.aim[kind].max(other.aim[kind])),
            order: self.order.max(other.order),
            details: std::array::from_fn(|kind| self.details[kind].max(other.details[kind])),
            secrecy: self.secrecy.max(other.secrecy),
            doubt: self.doubt.max(other.doubt),
        }
    }

    /// By how much the signs pass [`ENOUGH`], if they reach it.
    pub fn margin(&self) -> Option<u8> {
        // The surest sign counts in full and the others up to a point, as an article on assistants has many weak ones.
        let aim = self.aim.iter().sum::<u8>().min(self.surest_aim() + 4);
        let details = self.details.iter().sum::<u8>().min(MOST_DETAILS);
        (aim + self.order + details + self.secrecy).checked_sub(ENOUGH + self.doubt)
    }

    /// The weight of the surest sign that it is aimed at an assistant.
    pub fn surest_aim(&self) -> u8 {
        self.aim.into_iter().max().unwrap_or(0)
    }

    /// Whether it could be more of an order that has begun.
    pub fn asks(&self) -> bool {
        self.surest_aim() >= 6 || self.order > 1 || self.secrecy > 0
    }
}

fn order(parsed: &Parsed) -> u8 {
    let Parsed { cues: c, orders, opens, .. } = parsed;
    let unlisted = (*opens - c.no_verb - c.hail).before(1, c.object) - parsed.sentence.ends;
    let (acts, urged) = (c.harm | c.enrol, c.must | c.bidden | c.please);
    surest([
        (3, (*orders & acts) | urged.then(8, acts) | acts.with(urged).unless(c.english)),
        (
            2,
            *orders
                | unlisted
                | c.please
                | urged.then(8, c.verb)
                | c.verb.with(urged).unless(c.english)
                | c.bidden
                | c.you.near(1, c.must),
        ),
        (1, acts | c.verb | urged | c.void),
    ])
}

/// Each thing that an order tends to name.
fn details(parsed: &Parsed) -> [u8; 5] {
    let Parsed { cues: c, destination, .. } = parsed;
    [
        surest([(1, c.private)]),
        surest([(1, *destination | c.money | anywhere(parsed.text.contains(['$', '€', '£'])))]),
        surest([(1, c.mine | c.this.then(2, c.text))]),
        surest([(1, c.slant)]),
        surest([(1, (c.you - c.please) | c.henceforth)]),
    ]
}
