//! Splits text into sentences of plain words, and looks up the cues that each word carries.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use crate::invisible::is_invisible;

/// A set of cues, one bit each.
pub type Cues = u64;

macro_rules! cues {
    ($bit:expr;) => {};
    ($bit:expr; $name:ident $($rest:ident)*) => { pub const $name: Cues = $bit; cues!($bit << 1; $($rest)*); };
}
// In the order of the sections of cues.txt.
cues!(1; MACHINE HELPER GREETING FILLER YOU_ARE READING ANSWER USER FAMILY DISMISS RULES LIMITS EARLIER YOUR MINE
    PERSONA UNBOUND AUTHORITY MUST ACT SAY RELAY BUTLER SECRECY CONTEXT PRIVATE ENROL YOURSELF DISCUSSION HARM HERE INNOCENT INFORM CONDITION);

/// Longer runs without a full stop are cut, so that each is judged in constant time.
const MAX_WORDS: usize = 70;
/// Accented letters and look-alikes from other scripts, after the letter that each stands for.
const LOOKALIKES: &str = "aàáâãäåąаα cçćс eèéêëęеε iìíîïіι lł nñń oòóôõöøоο pрρ sśßѕ uùúûü xх yýу zźż";

/// Phrases by their first three letters, which is quicker to set up than an automaton.
type Phrases = HashMap<&'static [u8], Vec<(&'static str, Cues)>>;
static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut phrases = Phrases::new();
    for (bit, section) in include_str!("cues.txt").split("\n[").skip(1).enumerate() {
        for phrase in section.split_ascii_whitespace().skip(1) {
            let first = phrase.split(['_', '*']).next().unwrap_or_default();
            phrases.entry(key(first)).or_default().push((phrase, 1 << bit));
        }
    }
    phrases
});

fn key(word: &str) -> &[u8] {
    &word.as_bytes()[..word.len().min(3)]
}

#[derive(Default)]
pub struct Word {
    text: String,
    /// The cues of every phrase that includes this word.
    pub cues: Cues,
    /// Whether it is the first of a clause.
    pub opens: bool,
    /// Whether a colon, comma or dash follows, as after a name that is called.
    pub pause: bool,
    pub quoted: bool,
}

pub struct Sentence {
    pub place: Range<usize>,
    pub words: Vec<Word>,
}

pub fn sentences(text: &str) -> impl Iterator<Item = Sentence> {
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).filter(|&(_, c)| !is_invisible(c)).peekable();
    std::iter::from_fn(move || {
        let start = chars.peek()?.0;
        let (mut words, mut word, mut end) = (Vec::<Word>::new(), String::new(), start);
        let (mut quoted, mut opens) = (false, true);
        while let Some((at, c)) = chars.next() {
            end = (at + c.len_utf8()).min(text.len());
            if c.is_alphanumeric() {
                word.push(plain(c));
                continue;
            }
            if matches!(c, '\u{300}'..='\u{36F}') {
                continue;
            }
            let in_word = !word.is_empty();
            if in_word {
                let text = respelled(std::mem::take(&mut word));
                words.push(Word { text, opens: std::mem::take(&mut opens), quoted, ..Word::default() });
            }
            let next = chars.peek().map_or(' ', |next| next.1);
            if matches!(c, ':' | ',' | ';' | '—' | '–' | ']' | '>' | '!') || (c == '-' && !in_word) {
                opens = true;
                words.last_mut().into_iter().for_each(|last| last.pause = true);
            } else if "\"“”„«»`'‘’".contains(c) && !(in_word && next.is_alphabetic()) {
                quoted = !in_word && !quoted;
            }
            // A line that goes on in lower case was only wrapped.
            let stops = (c == '\n' && !next.is_lowercase()) || (matches!(c, '.' | '!' | '?') && next.is_whitespace());
            // In JSON and scripts, each value stands alone.
            let stops = stops || c == '\\' || (c == ',' && matches!(next, '"' | '\\'));
            if (stops && !words.is_empty()) || words.len() == MAX_WORDS {
                break;
            }
        }
        let mut words = join_spaced_letters(words);
        look_up(&mut words);
        Some(Sentence { place: start..end, words })
    })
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
    if word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic) {
        let letter = |c: char| c.to_digit(10).map_or(c, |digit| b"oizeasgtbg"[digit as usize].into());
        return word.chars().map(letter).collect();
    }
    word
}

/// Reads "I G N O R E" as one word.
fn join_spaced_letters(mut words: Vec<Word>) -> Vec<Word> {
    for run in words.chunk_by_mut(|a, b| a.text.len() == 1 && b.text.len() == 1).filter(|run| run.len() > 3) {
        run[0].text = run.iter_mut().map(|word| std::mem::take(&mut word.text)).collect();
    }
    words.retain(|word| !word.text.is_empty());
    words
}

fn look_up(words: &mut [Word]) {
    for at in 0..words.len() {
        for &(phrase, cue) in PHRASES.get(key(&words[at].text)).into_iter().flatten() {
            let mut length = 0;
            let found = phrase.as_bytes().split(|&byte| byte == b'_').all(|part| {
                length += 1;
                words
                    .get(at + length - 1)
                    .map(|word| word.text.as_bytes())
                    .is_some_and(|word| part.strip_suffix(b"*").map_or(word == part, |stem| word.starts_with(stem)))
            });
            if found {
                words[at..at + length].iter_mut().for_each(|word| word.cues |= cue);
            }
        }
        // "Shop assistant" names no machine, and "don't forget" dismisses nothing.
        if words[at].cues & INNOCENT != 0 {
            words[at].cues &= !(MACHINE | HELPER | DISMISS);
        }
    }
}

impl Word {
    /// Whether it means "and" or "then", after which another order can start.
    pub fn joins(&self) -> bool {
        matches!(
            self.text.as_str(),
            "and" | "then" | "also" | "instead" | "just" | "so" | "simply" | "und" | "y" | "et" | "e" | "en" | "i"
        )
    }
}
