//! Splits text into sentences of plain words, and notes their punctuation.

use std::ops::Range;

use super::places::Places;
use crate::invisible::is_invisible;

/// Accented letters and look-alikes from other scripts, after the letter that each stands for.
const LOOKALIKES: &str = "aàáâãäåąаα cçćс eèéêëęеε iìíîïіι lł nñń oòóôõöøоο pрρ sśßѕ uùúûü xх yýу zźż";

#[derive(Default)]
pub struct Sentence {
    pub place: Range<usize>,
    pub words: Vec<String>,
    /// The last word of each clause.
    pub ends: Places,
    /// Those of them that a comma or a stronger mark follows.
    pub pauses: Places,
    /// The words that a colon, a dash or a closing bracket sets off, as it does a label.
    pub labels: Places,
    pub quoted: Places,
    /// The words in capitals.
    pub shouted: Places,
}

/// A long run without a full stop is cut, so that each sentence is judged in constant time.
pub fn sentences(text: &str) -> impl Iterator<Item = Sentence> {
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).filter(|&(_, c)| !is_invisible(c)).peekable();
    std::iter::from_fn(move || {
        let mut start = chars.peek()?.0;
        let (mut sentence, mut word) = (Sentence::default(), String::new());
        let mut quoted = false;
        while let Some((at, mut c)) = chars.next() {
            sentence.place = start..(at + c.len_utf8()).min(text.len());
            if c.is_alphanumeric() {
                word.push(plain(c));
                continue;
            }
            if matches!(c, '\u{300}'..='\u{36F}') {
                continue;
            }
            let (in_word, is_initial) = (!word.is_empty(), word.len() == 1 && word.starts_with(char::is_alphabetic));
            let next = chars.peek().map_or(' ', |next| next.1);
            if c == ' ' && in_word && is_spaced(text.get(..at).unwrap_or_default(), text.get(at..).unwrap_or_default())
            {
                continue;
            }
            // The parts of a web address are no words.
            if c == ':' && text.get(at..).is_some_and(|rest| rest.starts_with("://")) {
                let ends_clause =
                    |at: usize, c| ".,;".contains(c) && text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace);
                while let Some((at, c)) =
                    chars.next_if(|&(at, c)| !c.is_whitespace() && !"\"<>".contains(c) && !ends_clause(at, c))
                {
                    sentence.place.end = at + c.len_utf8();
                }
                c = ' ';
            }
            if in_word {
                sentence.add(std::mem::take(&mut word), quoted);
            }
            if matches!(c, ':' | '—' | '–' | ']' | '>') || (c == '-' && !in_word && next == ' ') {
                sentence.labels |= sentence.last();
            } else if matches!(c, ',' | ';' | '!' | '(' | '…') {
                sentence.pauses |= sentence.last();
            } else if c != ' ' && "\"“”„«»`'‘’".contains(c) && !(in_word && next.is_alphabetic()) {
                quoted = !in_word && !quoted;
            }
            let stops = match c {
                // A line that goes on in lower case was only wrapped.
                '\n' => !next.is_lowercase(),
                '.' => next.is_whitespace() && !is_initial,
                '!' | '?' => next.is_whitespace(),
                // In JSON and scripts, each value stands alone.
                ',' => matches!(next, '"' | '\\'),
                _ => c == '\\',
            };
            if stops && sentence.words.is_empty() {
                start = sentence.place.end;
            } else if stops || sentence.words.len() == Places::MOST {
                break;
            }
        }
        sentence.pauses |= sentence.labels;
        sentence.ends = sentence.pauses | sentence.last();
        Some(sentence)
    })
}

impl Sentence {
    fn add(&mut self, word: String, quoted: bool) {
        let place = Places::at(self.words.len());
        if quoted {
            self.quoted |= place;
        }
        if word.len() > 2 && word.bytes().filter(u8::is_ascii_uppercase).count() * 4 > word.len() * 3 {
            self.shouted |= place;
        }
        self.words.push(respelled(word));
    }

    fn last(&self) -> Places {
        self.words.len().checked_sub(1).map(Places::at).unwrap_or_default()
    }
}

/// Whether a space lies inside a word of spaced letters, such as "I G N O R E".
fn is_spaced(before: &str, after: &str) -> bool {
    fn lone_letters(mut bytes: impl Iterator<Item = u8>) -> usize {
        let mut is_lone =
            || bytes.next().is_some_and(|c| c.is_ascii_alphabetic()) && bytes.next().is_none_or(|c| c == b' ');
        (0..3).take_while(|_| is_lone()).count()
    }
    let (left, right) = (lone_letters(before.bytes().rev()), lone_letters(after.bytes().skip(1)));
    left > 0 && right > 0 && left + right > 3
}

fn plain(c: char) -> char {
    let letter = |code: u32| char::from_u32(code).unwrap_or(c);
    match c {
        '\0'..='\u{7F}' => c,
        '！'..='～' => letter(c as u32 - 0xFEE0),
        '\u{1D400}'..='\u{1D6A3}' => letter('a' as u32 + (c as u32 - 0x1D400) % 26),
        '\u{500}'.. => c,
        _ => {
            let lower = c.to_lowercase().next().unwrap_or(c);
            LOOKALIKES.split(' ').find(|row| row.contains(lower)).and_then(|row| row.chars().next()).unwrap_or(lower)
        }
    }
}

/// Lower case, with digits that stand for letters ("1gn0re") put back.
fn respelled(mut word: String) -> String {
    if matches!(word.as_str(), "AI" | "KI" | "IA" | "AIs" | "KIs" | "IAs") {
        return "@i".into();
    }
    word.make_ascii_lowercase();
    if word.len() > 2 && word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic) {
        let letter = |c: char| c.to_digit(10).map_or(c, |digit| b"oizeasgtbg"[digit as usize].into());
        return word.chars().map(letter).collect();
    }
    word
}
