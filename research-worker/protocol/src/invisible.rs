//! Drops the characters that a person cannot see, except where an emoji or a script needs one.

/// England, Scotland and Wales: the only emoji that are spelled with tag characters.
const TAGGED_FLAGS: [&str; 3] = [
    "🏴\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];

/// The text as it shows, with every kind of line end as `\n`.
pub(crate) fn visible(raw: &str) -> String {
    let mut kept = String::with_capacity(raw.len());
    let mut rest = raw.chars();
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        match c {
            ' '..='~' | '\n' | '\t' => kept.push(c),
            '\r' if after.starts_with('\n') => {}
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => kept.push('\n'),
            '🏴' => {
                let mut tails = TAGGED_FLAGS.iter().map(|flag| flag.trim_start_matches(c));
                kept.push(c);
                kept.push_str(tails.find(|tail| after.starts_with(tail)).unwrap_or_default());
            }
            _ if !is_invisible(c) || is_needed(kept.chars().next_back(), c, after.chars().next()) => kept.push(c),
            _ => {}
        }
    }
    kept
}

/// Control characters other than white space, and Unicode's default-ignorable characters.
pub(crate) fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
            | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}'
            | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}'
            | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// Each is needed only next to a character that it changes, so a run of them cannot carry a message.
fn is_needed(before: Option<char>, c: char, after: Option<char>) -> bool {
    let before = before.unwrap_or(' ');
    let right_to_left = |c: char| matches!(c, '\u{590}'..='\u{8FF}') && !is_invisible(c);
    let pictograph = matches!(before, '©' | '®' | '‼' | '⁉' | '\u{2100}'..='\u{32FF}' | '\u{1F000}'..='\u{1FAFF}');
    match c {
        '\u{200D}' if pictograph || before == '\u{FE0F}' => true,
        '\u{200C}' | '\u{200D}' => matches!(before, '\u{590}'..='\u{1CFF}') && !is_invisible(before),
        '\u{200E}' | '\u{200F}' | '\u{61C}' => right_to_left(before) || after.is_some_and(right_to_left),
        // Thai, Lao, Burmese and Khmer mark the ends of words with it.
        '\u{200B}' => matches!(before, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17B3}' | '\u{17B6}'..='\u{17FF}'),
        '\u{FE0E}' | '\u{FE0F}' => pictograph || matches!(before, '0'..='9' | '#' | '*'),
        '\u{FE00}'..='\u{FE02}' | '\u{E0100}'..='\u{E01EF}' => {
            matches!(before, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
        }
        '\u{180B}'..='\u{180F}' => matches!(before, '\u{1820}'..='\u{18AA}'),
        _ => false,
    }
}
