//! Puts whatever Telegram might link into a code span, where it links nothing.
//!
//! This looks at the finished characters, so no markup can hide a link from it, and it errs towards
//! the code span: the worst that a false alarm does is change a word's typeface.

use super::{Form, Glyph, Look};

pub fn disarm(glyphs: &mut [Glyph]) {
    let separates = |glyph: &Glyph| glyph.char.is_whitespace() || "，。、！？；：（）「」".contains(glyph.char);
    for word in glyphs.split_mut(separates) {
        // A link that code added is safe as a link, and Telegram detects nothing inside one.
        for word in word.split_mut(|glyph| matches!(glyph.look.form, Form::Link(_))) {
            let word = without_punctuation(word);
            if word.iter().any(|glyph| !glyph.own) && is_link_like(word) {
                for glyph in word.iter_mut().filter(|glyph| glyph.look.form == Form::Text) {
                    glyph.look = Look { form: Form::Code, quoted: glyph.look.quoted, ..Look::default() };
                }
            }
        }
    }
}

fn without_punctuation(word: &mut [Glyph]) -> &mut [Glyph] {
    let start = word.iter().position(|glyph| !"([<\"'“‘".contains(glyph.char)).unwrap_or(0);
    let end = word.iter().rposition(|glyph| !".,;:!?)]>\"'”’".contains(glyph.char)).map_or(0, |last| last + 1);
    word.get_mut(start..end).unwrap_or_default()
}

fn is_link_like(word: &[Glyph]) -> bool {
    let is_word = |char: char| char.is_alphanumeric() || char == '_';
    let chars = || word.iter().map(|glyph| glyph.char);
    let has_command =
        chars().zip(chars().skip(1)).zip([' '].into_iter().chain(chars())).any(|((char, next), before)| {
            char == '/' && !before.is_ascii_alphanumeric() && (is_word(next) || !next.is_ascii())
        });
    // Telegram ignores some invisible and combining characters, so judge the rest without any.
    let word: Vec<char> = chars().filter(|char| char.is_ascii() || char.is_alphanumeric()).collect();
    let dots_in_numbers = word.windows(3).filter(|w| w[0].is_ascii_digit() && w[1] == '.' && w[2].is_ascii_digit());
    has_command
        || dots_in_numbers.count() >= 3
        || word.starts_with(&['t', 'g', ':'])
        || word.iter().enumerate().any(|(at, char)| {
            let mut rest = word.iter().skip(at + 1).take(256).copied();
            match char {
                '.' => rest.take(2).filter(|char| char.is_alphabetic()).count() == 2,
                ':' => rest.next() == Some('/'),
                '@' => rest.next().is_some_and(is_word),
                '#' => rest.take_while(|char| is_word(*char)).any(|char| !char.is_ascii_digit()),
                '$' => rest.next().is_some_and(|char| char.is_ascii_uppercase()),
                _ => false,
            }
        })
}
