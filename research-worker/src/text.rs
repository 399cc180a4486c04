//! Cutting text into sentences and pieces, in any script.

use research_protocol::clean;

/// Cleans `text` and keeps its first `most` characters, on one line.
pub fn one_line(text: &str, most: usize) -> String {
    clean(text).split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(most).collect()
}

/// As much of the start of `text` as fits in `bytes`.
pub fn start(text: &str, bytes: usize) -> &str {
    text.split_at(text.floor_char_boundary(bytes)).0
}

/// Pieces of at most `bytes`, ending after white space where they can. Joined, they are `text`.
pub fn pieces(mut text: &str, bytes: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.floor_char_boundary(bytes);
        if end < text.len() {
            end = start(text, end).rfind([' ', '\n']).map_or(end, |space| space + 1);
        }
        let piece;
        (piece, text) = text.split_at(end);
        (end > 0).then_some(piece)
    })
}

/// Sentences, each with the space or line break that follows it. Joined, they are `text`.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split_inclusive(move |character| {
        let stop = matches!(std::mem::replace(&mut previous, character), '.' | '!' | '?' | '؟' | '।');
        matches!(character, '\n' | '。' | '！' | '？') || (stop && character.is_whitespace())
    })
}
