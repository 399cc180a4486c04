//! Makes text safe to place in a prompt or a chat, without changing what a person reads in it.

/// Drops control, tag and direction-override characters.
pub fn clean(raw: &str) -> String {
    let hidden = |c: char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}');
    raw.chars().filter(|&c| matches!(c, '\n' | '\t') || !(c.is_control() || hidden(c))).collect()
}
