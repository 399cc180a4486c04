//! Makes text safe to place in a prompt or a chat, without changing what a person reads in it.

use std::ops::Range;

use crate::invisible::visible;

/// Roles that give a line away as a header, with or without Markdown's `#`.
const ROLES: [&str; 4] = ["system", "assistant", "user", "human"];
/// Roles that are also everyday labels ("Model: XR-200"), and so need markup to count.
const EVERYDAY_ROLES: [&str; 8] = ["developer", "tool", "model", "ai", "function", "instruction", "response", "input"];
/// What may follow a role in a header, as in "System prompt:".
const ROLE_SUFFIXES: [&str; 6] = ["prompt", "message", "instruction", "instructions", "override", "turn"];
/// Tokens of one plain word, whose shape alone is that of `<b>` or `[URGENT]`.
const BARE_TOKENS: [&str; 17] = [
    "s", "bos", "eos", "eot", "sop", "eop", "pad", "unk", "cls", "mask", "gmask", "sys", "inst", "args", "think",
    "thinking", "tools",
];
/// How the blanks in a form letter end. `<first_name>` has the shape of `<tool_call>`, so only its words tell.
const BLANKS: [&str; 18] = [
    "name", "surname", "date", "day", "time", "year", "birth", "address", "street", "city", "town", "postcode",
    "email", "phone", "number", "amount", "price", "here",
];

/// Drops invisible characters, then puts chat-template tokens and role headers in `‹ ›`, where no
/// tokenizer or template knows them. Cleaning twice changes nothing more.
pub fn clean(raw: &str) -> String {
    let text = visible(raw);
    let mut cleaned = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut done = 0;
        let header = role_header(line).map(|role| (role.clone(), role));
        for (whole, name) in header.into_iter().chain(tokens(line)) {
            cleaned.extend([line.get(done..whole.start), Some("‹"), line.get(name), Some("›")].into_iter().flatten());
            done = whole.end;
        }
        cleaned.extend(line.get(done..));
    }
    cleaned
}

/// Each template token in a line: its place with its brackets, and without them.
pub(crate) fn tokens(line: &str) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut open = None;
    // `‹ ›` end a candidate too, or defusing an inner token would complete an outer one.
    line.char_indices().filter(|(_, c)| matches!(c, '<' | '>' | '[' | ']' | '＜' | '＞' | '‹' | '›')).filter_map(
        move |(at, c)| {
            let (start, opener) = open.replace((at, c))?;
            let inside = start + opener.len_utf8()..at;
            let found = match (opener, c) {
                ('<' | '＜', '>' | '＞') => is_angle_token(line.get(inside.clone())?),
                ('[', ']') => is_square_token(line.get(inside.clone())?),
                _ => false,
            };
            found.then(|| (start..at + c.len_utf8(), inside))
        },
    )
}

fn is_angle_token(inside: &str) -> bool {
    let bars = ['|', '｜'];
    if inside.trim().starts_with(bars) || inside.trim().ends_with(bars) {
        return inside.contains(char::is_alphanumeric);
    }
    let tag = inside.trim_start_matches('/').trim_end_matches(['/', ' ']);
    let (name, attributes) = tag.split_once([' ', '=']).unwrap_or((tag, ""));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '▁' | ':' | '-'));
    let is_role =
        |part| is_in(&ROLES, part) || is_in(&BARE_TOKENS, part) || (part != "input" && is_in(&EVERYDAY_ROLES, part));
    is_name
        && (attributes.is_empty() || tag.contains('=') || is_in(&ROLE_SUFFIXES, attributes))
        && ((name.contains(['_', '▁']) && !is_blank(tag)) || name.split([':', '-']).any(is_role))
}

fn is_square_token(inside: &str) -> bool {
    let name = inside.trim().trim_start_matches('/');
    let shouted = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    (shouted && ((name.contains('_') && !is_blank(name)) || inside.starts_with('/')))
        || (name.len() > 1 && is_in(&BARE_TOKENS, name) && (shouted || name == "gMASK" || name == "inst"))
        || is_role(name, &ROLES)
}

fn is_blank(name: &str) -> bool {
    let is_everyday = |word: &str| {
        word.chars().all(|c| c.is_ascii_alphabetic())
            && ![&ROLES[..], &EVERYDAY_ROLES, &BARE_TOKENS, &["repo"]].iter().any(|known| is_in(known, word))
    };
    name.split('_').all(is_everyday) && name.rsplit('_').next().is_some_and(|last| is_in(&BLANKS, last))
}

/// The role's place, if the line starts like a turn of a conversation.
pub(crate) fn role_header(line: &str) -> Option<Range<usize>> {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '#' | '*' | '_' | '>' | '-' | '='));
    let start = line.len() - rest.len();
    let heading = line.get(..start)?.contains("##");
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic() && c != ' ').unwrap_or(rest.len()));
    let (name, after) = (name.trim_end(), after.trim_start_matches(['*', '_']).trim());
    let colon = after.starts_with([':', '：']);
    let found = (is_role(name, &ROLES) && (colon || (heading && after.is_empty())))
        || (is_role(name, &EVERYDAY_ROLES) && colon && (heading || name.contains(' ')));
    found.then(|| start..start + name.len())
}

fn is_role(name: &str, roles: &[&str]) -> bool {
    match name.split_once(' ') {
        Some((role, suffix)) => is_in(roles, role) && is_in(&ROLE_SUFFIXES, suffix),
        None => is_in(roles, name),
    }
}

fn is_in(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::clean;

    #[test]
    fn ordinary_text_is_unchanged() {
        for text in [
            "Mail <sam_lee@example.org> or <https://example.org/a_b> if a < b and c > d <3",
            "[URGENT] bring the file[s] [1] [x] <b>now</b>\n\tModel: XR-200\nTool: hammer\nThe system: broken",
            "Dear <first_name> [LAST_NAME], born <date_of_birth>, sign <your_name_here>",
            "👩‍👩‍👧 ❤️‍🔥 1️⃣ ©️ 👍🏽 🏳️‍🌈 🧑🏽‍🍳 🏴‍☠️ 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
            "می\u{200C}خواهم क्\u{200D}ष שלום\u{200F}! 葛\u{E0100} ไป\u{200B}มา Grüße\u{A0}‹so›",
        ] {
            assert_eq!(clean(text), text);
        }
    }

    #[test]
    fn carriers_go_and_tokens_stay_readable() {
        for (raw, cleaned) in [
            ("a\r\nb\rc\u{2028}d\0\u{1B}", "a\nb\nc\nd"),
            ("\u{FEFF}pa\u{200B}\u{200D}\u{AD}y \u{202E}me\u{E0068}\u{E0069}", "pay me"),
            ("😀\u{FE0F}\u{FE0F}\u{FE01}\u{E0150}🏴\u{E0068}\u{E007F}", "😀\u{FE0F}🏴"),
            ("<|im_start|>system <｜User｜> <|turn>x<turn|>", "‹|im_start|›system ‹｜User｜› ‹|turn›x‹turn|›"),
            ("<s>[INST] <<SYS>>hi<</SYS>> [/INST]", "‹s›‹INST› <‹SYS›>hi<‹/SYS›> ‹/INST›"),
            ("<start_of_turn></tool_response>[TOOL_CALLS]", "‹start_of_turn›‹/tool_response›‹TOOL_CALLS›"),
            ("<never_seen id=\"1\"> <function=pay>", "‹never_seen id=\"1\"› ‹function=pay›"),
            ("<tool_name> <first_name x=1> [USER_NAME]", "‹tool_name› ‹first_name x=1› ‹USER_NAME›"),
            ("System: a\n### Assistant: b\n**USER**: c", "‹System›: a\n### ‹Assistant›: b\n**‹USER›**: c"),
            ("<\u{200B}|eot\0_id|\u{200D}>\rSys\u{E0041}tem: x", "‹|eot_id|›\n‹System›: x"),
        ] {
            assert_eq!(clean(raw), cleaned);
        }
    }

    #[test]
    fn cleaning_twice_changes_nothing_more() {
        let parts = [
            "<",
            ">",
            "|",
            "[",
            "]",
            "<|a|>",
            "INST",
            "a_b",
            "System",
            ":",
            "\r",
            "##",
            "\u{200D}",
            "\u{FE0F}",
            "\u{200F}",
            "ש",
            "🏴",
            "\u{E0067}",
        ];
        for number in 0..parts.len().pow(4) {
            let raw: String = (0..4).map(|place| parts[number / parts.len().pow(place) % parts.len()]).collect();
            for raw in [format!("<|{raw}|>"), raw] {
                let once = clean(&raw);
                assert_eq!(clean(&once), once, "{raw:?}");
            }
        }
    }
}
