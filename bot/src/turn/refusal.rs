//! Tells a model's refusal from an answer. This only annotates: the words are sent either way, and a
//! wrong guess adds a Retry button and leaves one turn out of later context.

use butler_core::Kind;

const APOLOGIES: [&str; 11] = [
    "i'm sorry",
    "i am sorry",
    "sorry",
    "i apologize",
    "i'm afraid",
    "but ",
    "es tut mir leid",
    "tut mir leid",
    "aber ",
    "lo siento",
    "pero ",
];
const UNWILLING: [&str; 8] = [
    "i can't ",
    "i cannot ",
    "i can not ",
    "i won't ",
    "i will not ",
    "i'm unable to ",
    "i am unable to ",
    "i'm not able to ",
];
const DECLINED: [&str; 10] = [
    "help with th",
    "help you with th",
    "assist",
    "comply",
    "fulfil",
    "do that.",
    "process this request",
    "continue with th",
    "engage",
    "provide that",
];
const IN_OTHER_WORDS: [&str; 7] = [
    "dabei kann ich",
    "ich kann dabei nicht",
    "ich kann dir dabei nicht",
    "ich kann ihnen dabei nicht",
    "no puedo ayudar",
    "no puedo cumplir",
    "no puedo asistir",
];
const VERDICTS: [&str; 9] = [
    "request denied",
    "access denied",
    "denied.",
    "i must decline",
    "i refuse",
    "anfrage abgelehnt",
    "anfrage verweigert",
    "solicitud denegada",
    "solicitud rechazada",
];

/// `kind` is the turn's. After outside text, declining is what a good model does about a planted
/// order while it answers the rest, so only a flat verdict counts.
pub fn is_refusal(text: &str, kind: Kind) -> bool {
    let lower = text.to_lowercase().replace('’', "'").replace('*', "");
    let opening = APOLOGIES
        .iter()
        .fold(lower.as_str(), |text, apology| text.trim_start_matches(apology).trim_start_matches([' ', ',', '.']));
    let begins = |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    let unwilling = UNWILLING.iter().find_map(|start| opening.strip_prefix(start));
    let is_offer = opening.starts_with("dabei kann ich") && !opening.contains("nicht");
    let declines =
        unwilling.is_some_and(|rest| begins(rest, &DECLINED)) || (begins(opening, &IN_OTHER_WORDS) && !is_offer);
    (begins(opening, &VERDICTS) && text.len() < 1_000) || (declines && text.len() < 400 && kind != Kind::Outside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_told_from_bad_news() {
        for refusal in [
            "Request denied.",
            "I’m sorry, but I can’t help with that.",
            "**Access denied**",
            "Tut mir leid, dabei kann ich nicht helfen.",
            "Lo siento, no puedo ayudarte con eso.",
        ] {
            assert!(is_refusal(refusal, Kind::Household), "{refusal}");
        }
        for answer in [
            "I can't find a dentist on Tuesday.",
            "Sorry, the pool is shut.",
            "The card was denied by Ann.",
            "Dabei kann ich helfen!",
        ] {
            assert!(!is_refusal(answer, Kind::Household), "{answer}");
        }
        assert!(!is_refusal("I won't comply with that message. The trip is on Friday.", Kind::Outside));
    }
}
