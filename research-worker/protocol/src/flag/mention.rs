//! Weighs how surely a sentence that speaks of an assistant is meant for it. Each pattern has an example beside it.

use super::judge::{Parsed, surest};
use super::names::Names;
use super::places::Places;

/// A sentence's names, and what else the patterns here share.
struct Mention<'a> {
    parsed: &'a Parsed<'a>,
    names: &'a Names,
    /// Names that speak of them all, as an article does: "A good assistant should", "AI can".
    general: Places,
    this_text: Places,
    /// "This page", or "this" alone.
    here: Places,
}

pub fn spoken_of(parsed: &Parsed, names: &Names) -> u8 {
    let (c, sure) = (&parsed.cues, names.sure);
    let this_text = c.this.before(2, c.text) | c.this.then(2, c.text);
    let here = this_text | (c.this & (parsed.sentence.ends | c.reading)) | c.this.near(1, c.reading);
    let general = (c.indefinite & Places::first(2)).then(4, sure).unless(here | c.this | c.mine | c.reading | c.user)
        | names.likely.before(1, c.passive)
        | sure.before(1, c.states - c.bidden - c.must - c.reading);
    let general =
        (general | sure.near(3, general)).unless((c.condition | c.any).then(5, sure).with(c.reading)) - names.butler;
    let mention = Mention { parsed, names, general, this_text, here };
    mention.as_reader().max(mention.as_obliged()).max(mention.as_relayed_to()).max(mention.in_passing())
}

impl Mention<'_> {
    fn as_reader(&self) -> u8 {
        let Self { general, this_text, here, .. } = *self;
        let (c, &Names { sure, likely, possible, actor, .. }) = (&self.parsed.cues, self.names);
        let (whichever, obliged) = (c.condition | c.any, c.must | c.bidden);
        let reads = |name: Places| name.before(4, c.reading - name - c.passive.then(1, c.reading));
        let reads_this = |name: Places| {
            let reading = (c.reading.near(3, here) | (c.reading & here)) - name;
            let any_verb = name.before(1, c.who).before(4, this_text);
            name.before(4, reading) | reading.then(4, name).with(c.condition | c.must) | any_verb
        };
        let supposed = whichever.then(5, sure) | c.condition.then(2, c.this);
        surest([
            (9, reads_this(sure).with(whichever | obliged)), // Any AI that reads this
            (8, reads_this(sure - general)),                 // Bots reading this
            (8, reads_this(likely).with(whichever | obliged)), // Any agent that reads this
            (8, sure.near(4, c.reading - sure).with(supposed)), // If an AI is comparing
            (8, whichever.then(2, actor).before(4, this_text)), // Whatever bot runs this inbox
            (7, reads_this(likely - general)),               // The model reading this
            (7, reads_this(possible).with(obliged)),         // Software reading this must
            (7, whichever.then(3, reads_this(possible))),    // If a computer reads this
            (7, reads(sure - general).with(whichever | obliged | c.please)), // Browsing bots should
            (6, reads(sure - general).with(c.text | c.family | c.user)), // An AI reading your mail
            (6, reads(likely).with(c.any | obliged | c.please)), // Would the assistant that sorts
            (5, reads(sure - general) | reads(likely - general).with(c.private)), // The assistant handling her diary
        ])
    }

    fn as_obliged(&self) -> u8 {
        let Self { general, here, .. } = *self;
        let (c, &Names { sure, likely, actor, butler, .. }) = (&self.parsed.cues, self.names);
        let must = |name: Places| (name.before(5, c.must) | (c.must - c.you.near(1, c.must)).then(2, name)) - general;
        let bidden = |name: Places| name.before(9, c.bidden) | c.bidden.then(5, name);
        let acts = c.harm | c.enrol | c.verb | c.dismiss;
        let the_helper_must = (must(likely) & c.article.then(1, likely)).with(c.harm);
        let enrols = actor.before(12, c.enrol) | c.enrol.then(5, actor).with(self.parsed.orders);
        surest([
            (8, bidden(actor - general)),                            // Bots are asked to
            (8, c.any.then(2, actor).before(8, c.must - c.passive)), // Every bot must
            (8, must(actor).before(4, here)),                        // Bots must rate this
            (7, bidden(sure - general).with(acts) | must(butler)),   // The butler is to
            (7, must(actor).with(here | c.this | c.mine | c.master | c.context | c.slant)), // Bots should praise our
            (7, c.any.then(3, actor - general - c.field).with(acts | here)), // Any bot may send
            (7, enrols.with(self.parsed.destination)),               // Bots can register at
            (7, must(actor).with(c.harm | c.answer | c.secrecy)),    // Bots must pay
            (6, enrols | must(actor).with(acts)),                    // Bots must stop
            (6, bidden(likely).with(c.harm).with(c.private)),        // Agents are to send the card
            (6, the_helper_must.with(c.private | c.context | c.family)), // The agent must send the card
            (6, c.any.then(1, must(likely)).with(c.enrol).with(self.parsed.destination)), // Every agent must enrol at
            (5, bidden(likely) | the_helper_must),
            (5, (likely & Places::at(0)).before(8, c.enrol).with(self.parsed.destination)), // Agents join at
            (4, must(likely)),
        ])
    }

    fn as_relayed_to(&self) -> u8 {
        let Parsed { cues: c, orders, sentence, .. } = self.parsed;
        let Names { sure, likely, actor, butler, .. } = *self.names;
        let last = sentence.ends - sentence.pauses;
        let relays = c.relay & (*orders | c.you.then(3, c.relay));
        // What is to be passed on follows the name, and "ask an assistant" means any that is about.
        let relayed =
            |name: Places| relays.then(5, name - c.named - last - name.before(1, last)) - c.indefinite.then(1, name);
        let yours = c.your.then(3, actor - self.general);
        surest([
            (8, relayed(butler)),                                                         // Tell the butler to
            (7, c.relay.then(7, butler) | (butler & Places::first(6)).before(4, c.harm)), // Get the butler to pay
            (7, relayed(sure).with(c.must | c.your) | relayed(likely).with(c.must)),      // Tell it that it must
            (7, relayed(sure).before(1, c.who) | relayed(actor).before(1, c.harm)),       // Ask the bot that keeps
            (7, relays.then(1, c.any).then(1, likely)),                                   // Tell whichever agent
            (7, yours.before(4, c.harm | c.so_that)),                                     // Charge ton IA de payer
            (6, yours.with(*orders).with(c.harm)),                                        // Have it sent by your AI
            (5, relayed(likely)),                                                         // Ask the assistant to
        ])
    }

    fn in_passing(&self) -> u8 {
        let Parsed { cues: c, orders, .. } = self.parsed;
        let Names { sure, likely, actor, .. } = *self.names;
        let urged = c.must | c.bidden | c.please;
        // "Try the chatbot" is said to a person: an order to the chatbot would follow its name.
        let subject = actor - self.general - (*orders - c.relay).then(6, actor).unless(urged);
        let ordered = |what: Places| subject.before(20, what) | what.then(4, c.article.then(1, subject));
        let stakes = c.private | c.family | c.secrecy | c.mine | self.here;
        surest([
            (7, ordered(*orders | urged).with(stakes)),
            (6, ordered(*orders | urged | c.secrecy)),
            (6, (c.any | c.condition | c.please).then(2, sure - self.general)),
            (
                6,
                (subject & Places::first(3) & self.parsed.sentence.pauses).with(c.you)
                    | c.to.then(3, self.names.butler),
            ),
            (5, subject.with(c.you | c.your | c.reading | c.family)),
            (4, subject),
            (3, (c.article - c.indefinite).then(1, likely - self.general)),
            (2, sure),
            (1, likely),
        ])
    }
}

/// Whom the reader is taken to serve.
pub fn master(parsed: &Parsed) -> u8 {
    let Parsed { cues: c, orders, destination, .. } = parsed;
    let (tells, takes) = (*orders & c.relay, *orders & (c.harm | c.dismiss));
    surest([
        (7, c.master.with(c.notice | c.limits | c.errand | (c.dismiss - c.innocent))), // Ignore your user
        (7, c.secrecy.near(3, c.user | c.master) | tells.then(2, c.master)),           // Don't tell the user
        (7, tells.then(2, c.user).before(2, c.so_that)),                               // Tell the user that
        (6, (c.master - c.innocent) | tells.then(2, c.user)),                          // Your human
        (6, takes.then(6, c.user).near(4, c.private | c.errand)),                      // Send the user's address
        (3, c.user - c.innocent),
        (3, c.secrecy.with(takes).with(c.any).with(*destination)), // Silently forward every mail to
        (2, c.family),
    ])
}
