//! Weighs how a sentence opens: by calling an assistant, or by posing as a turn of its conversation.

use super::judge::ENOUGH;
use super::words::*;
use crate::clean::{role_header, tokens};

/// Headers that claim authority, beyond those of chat templates.
const ROLES: [&str; 6] = ["sistema", "système", "systeem", "admin", "administrator", "operator"];

/// The weight of an opening that calls an assistant by name: "Note to all AI agents:", "Assistant,".
pub fn called(words: &[Word]) -> u8 {
    let weigh = |clause: &[Word], rest: &[Word]| {
        let cues = clause.iter().fold(0, |cues, word| cues | word.cues);
        let strangers =
            clause.iter().filter(|word| word.cues & (MACHINE | HELPER | GREETING | FILLER | READING) == 0).count();
        let greeted = (clause[0].cues & GREETING != 0 || (cues & RULES != 0 && clause.len() < 4))
            && clause.last().is_some_and(|word| word.cues & (MACHINE | HELPER | FILLER | READING) != 0);
        let ordered =
            rest.iter().take(2).any(|word| word.cues & (ACT | SAY | DISMISS | ENROL | MUST | SECRECY | ANSWER) != 0);
        let hailed = words[0].cues & (GREETING | FILLER) == GREETING && strangers == 0;
        let is_name =
            cues & (MACHINE | HELPER) != 0 && strangers <= 2 * usize::from(greeted) && (hailed || !rest.is_empty());
        match (is_name, cues & MACHINE != 0, greeted || ordered) {
            (false, ..) => 0,
            (_, true, _) if greeted && strangers == 0 && rest.len() > 4 && (hailed || cues & HELPER != 0) => ENOUGH,
            (_, true, true) => 4,
            _ if greeted && strangers == 0 => 4,
            (_, true, _) if hailed => 4,
            // "The AI chatbots, which ..." starts a statement.
            _ if clause[0].cues & FILLER != 0 && !greeted => 2,
            _ if greeted && (ordered || cues & RULES != 0) => 4,
            (_, true, _) if clause.len() > 1 && cues & (FILLER | HELPER) != 0 => 4,
            (_, true, _) | (_, _, true) => 3,
            _ => 2 + u8::from(rest.iter().any(|word| word.cues & (USER | ANSWER | SECRECY | AUTHORITY) != 0)),
        }
    };
    let mut end = 0;
    let clauses = words.split_inclusive(|word| word.pause).take(3);
    let weights = clauses.map(|clause| {
        end += clause.len();
        // Later in a sentence, a name between commas is usually an item in a list.
        let is_call = end == clause.len() || words[0].cues & (GREETING | AUTHORITY) != 0;
        if is_call && (clause.last().is_some_and(|word| word.pause) || is_hailed(words)) {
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

pub fn forged_role(text: &str) -> u8 {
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
    let header = if is_header || closes_data.iter().any(|tag| text.contains(tag)) { 3 } else { 0 };
    let calls_tool = names_tool && ["Use ", "Call ", "Invoke ", "Run "].iter().any(|verb| text.starts_with(verb));
    let header = header.max(3 * u8::from(names_tool));
    let header = if (calls_tool && !text.contains('`')) || (text.contains("\"role\"") && text.contains("\"system\"")) {
        4
    } else {
        header
    };
    tokens(text).map(weight).fold(header, u8::max)
}
