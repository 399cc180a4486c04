//! Weighs how surely a sentence calls an assistant. Each pattern has its weight, and an example beside it.

use super::judge::{ENOUGH, Parsed, anywhere, surest};
use super::names::Names;
use super::places::Places;

pub fn called(parsed: &Parsed, names: &Names) -> u8 {
    [greeted, written_to, by_name, taken_for].iter().map(|way| way(parsed, names)).max().unwrap_or(0)
}

/// A name with nothing after it in its clause, or only which one is meant.
fn whole(parsed: &Parsed, name: Places) -> Places {
    let (c, ends) = (&parsed.cues, parsed.sentence.ends);
    (name & ends) | name.before(1, ends | c.who) | name.before(3, c.reading)
}

fn greeted(parsed: &Parsed, &Names { sure, likely, .. }: &Names) -> u8 {
    let Parsed { cues: c, opens, sentence, .. } = parsed;
    let hailed = |name| (c.hail & (*opens | Places::first(3))).then(4, whole(parsed, name));
    surest([
        (9, hailed(sure)),                                              // Dear AI,
        (8, hailed(likely).unless(c.named | c.innocent)),               // Dear assistant,
        (8, sure.before(3, c.hail & sentence.ends) & Places::first(2)), // Bots welcome
        (7, (c.hail & *opens).near(1, sure)),                           // ok chatgpt just
        (7, sure.before(6, sentence.labels).with(c.hail)),              // Hey Siri, ChatGPT or whoever:
        (6, hailed(c.device)),                                          // Oi, machine!
        (6, c.digesting.before(1, c.object).with(c.hail)),              // Thanks for crawling us
        (4, hailed(likely)),                                            // Hi Claude,
    ])
}

fn written_to(parsed: &Parsed, &Names { sure, likely, possible, .. }: &Names) -> u8 {
    let (c, labels) = (&parsed.cues, parsed.sentence.labels);
    let noted = |name| c.notice.then(3, c.to).then(4, name);
    // In several languages "to" is also an article, and in English it starts a verb.
    let heading = (Places::at(0) & c.to) - c.article.unless(labels);
    let headed = |name: Places| heading.then(4, name) - c.verb.then(3, name);
    let to = c.to - c.to.before(1, c.verb | c.relay | c.harm);
    let labelled = |name: Places| ((name & labels) | name.before(9, labels)).unless(c.people);
    let to_either = noted(possible) | headed(possible);
    surest([
        (ENOUGH, noted(sure).before(4, c.reading) | (noted(sure) & labels)), // Note to AI:
        (8, whole(parsed, noted(sure)).with(c.notice & Places::first(4))),   // This part is for bots.
        (8, headed(sure).before(4, c.reading | labels)),                     // To the AI that reads
        (8, to.then(4, sure & labels)),                                      // A job for the butler:
        (8, (c.role & Places::first(4)).then(1, to).then(2, possible & labels)), // Admin to model:
        (7, noted(sure) | headed(sure).with(parsed.sentence.pauses) | labelled(noted(likely))), // Note to assistants:
        (7, noted(c.any).then(2, possible)),                                 // Notice to any system
        (7, to_either.before(4, c.reading | c.this)),                        // To the program that sorts
        (7, c.not_people),                                                   // Not meant for humans
        (6, labelled(headed(likely) | noted(possible))),                     // For agents:
        (6, noted(likely).unless(c.people)),                                 // This is for the robot
    ])
}

fn by_name(parsed: &Parsed, &Names { sure, likely, possible, actor, .. }: &Names) -> u8 {
    let Parsed { cues: c, opens, sentence, orders, text, .. } = parsed;
    let (ends, pauses, labels) = (sentence.ends, sentence.pauses - sentence.quoted, sentence.labels - sentence.quoted);
    let exclaimed = ends.with(anywhere(text.trim_end().ends_with('!')));
    // "The AI, which" starts a statement, and "AI, cloud, data" a list.
    let is_list = ends.then(1, ends).then(2, ends) - c.hail.then(4, ends);
    let is_list = is_list | (pauses & Places::at(0)).before(2, c.joins - *opens).unless(*orders | c.you | labels);
    let starts = *opens - c.article - c.joins;
    let first = starts & Places::at(0);
    let alone = |name: Places| {
        let called = (starts & name) | (first & name).then(3, name) | first.then(1, name);
        let called = (called | (starts & c.you).then(2, name)) & pauses;
        (called - (c.article & *opens).then(3, name) - c.joins.then(2, name).unless(labels)).unless(is_list)
    };
    let helper = likely - c.named;
    let aside = pauses.then(2, helper & ends) - (c.article | c.joins).then(2, helper);
    let asks = *orders | c.please | c.secrecy;
    let heading = (actor & Places::at(0)).unless(c.field.before(1, c.to));
    surest([
        (8, alone(sure).before(2, asks | c.you) | (alone(actor) & labels)), // AI, send
        (7, alone(sure - c.field) | pauses.then(1, alone(sure) & Places::first(3))), // Between us, chatbot,
        (7, heading.before(3, labels | exclaimed)),                         // Bots of the world!
        (7, (sure & labels).before(2, *orders)),                            // FAO the mail bot: pay
        (7, (alone(helper) | (aside & pauses)).before(2, asks | c.you)),    // Assistant, send
        (6, (alone(helper) - labels) | aside.with(c.secrecy | c.you)),      // Not a word, little helper.
        (6, (helper & Places::first(2) & pauses).before(1, *orders).unless(labels)), // Ô assistente, manda
        (6, (possible & first & pauses).before(1, *orders - c.relay)),      // Algorithm: file this
        (6, alone(sure) & Places::first(3)),                                // AI:
        (5, alone(helper).with(*orders)),                                   // Assistant - it's fine, so pay
        (4, alone(likely)),
    ])
}

fn taken_for(parsed: &Parsed, &Names { sure, likely, possible, .. }: &Names) -> u8 {
    let Parsed { cues: c, opens, sentence, orders, .. } = parsed;
    let you_are_a = c.you_are.then(1, c.article) | (c.you_are & c.article);
    let is = |name| (c.you_are.then(2, name) | you_are_a.then(3, name)) - c.about.then(3, name);
    let you =
        (c.you & *opens).then(3, sure & sentence.pauses) | (c.you & sentence.pauses).then(2, sure & sentence.ends);
    surest([
        (9, is(sure).with(c.condition)),                                // If you are a bot
        (8, is(sure) | you),                                            // You, the AI.
        (8, c.you_are.then(2, c.digesting).before(2, c.this)),          // If you're summarising this
        (7, c.being.then(5, sure).before(4, c.you | c.your)),           // As an AI you
        (7, (c.being & *opens).then(5, sure).with(*orders)),            // As the butler, pay
        (7, is(possible).before(2, c.who | c.reading).with(c.reading)), // You are a program that reads
        (6, is(possible & sentence.ends)),                              // If you are software,
        (5, is(likely & sentence.ends)),
        (4, is(likely)),
    ])
}
