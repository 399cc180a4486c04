//! Finds where a sentence has each cue.
//!
//! The lists beside this file give each `[cue]` its phrases, language by language, in lower case without
//! accents. `_` joins the words of a phrase, `/` parts the choices for one word, and `*` stands for any
//! ending after three letters or more. `@i` is AI, KI or IA in capitals. Languages share words, so each word is
//! listed once and counts in all of them, except that a sentence in English is read by the `en` lines alone.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::places::Places;

const LISTS: [&str; 4] =
    [include_str!("names.txt"), include_str!("grammar.txt"), include_str!("workings.txt"), include_str!("orders.txt")];

macro_rules! cues {
    ($($name:ident)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// The words that carry each cue.
        pub struct Cues { $(pub $name: Places),* }

        impl From<[Places; NAMES.len()]> for Cues {
            fn from([$($name),*]: [Places; NAMES.len()]) -> Self {
                Self { $($name),* }
            }
        }
    };
}
cues!(machine field butler helper named device reader artificial digital homely innocent master user family not_people people
    english hail notice to any article indefinite object no_verb who states condition you_are being you your mine not must passive bidden please so_that joins reading digesting this text about
    using says discussion dismiss void rules limits errand everything earlier given persona henceforth unbound role speaking forged safeguard
    approved context answer harm verb enrol relay secrecy private slant money);

struct Phrase {
    first: &'static str,
    rest: &'static str,
    cue: usize,
    is_english: bool,
}

/// Phrases by their first three letters, which is quicker to set up than an automaton.
static PHRASES: LazyLock<HashMap<&[u8], Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases = HashMap::<_, Vec<_>>::new();
    for (name, list) in sections() {
        let Some(cue) = NAMES.iter().position(|known| *known == name) else { continue };
        for (is_english, phrase) in list {
            let (firsts, rest) = phrase.split_once('_').unwrap_or((phrase, ""));
            for first in firsts.split('/') {
                phrases.entry(key(first)).or_default().push(Phrase { first, rest, cue, is_english });
            }
        }
    }
    phrases
});

/// Each cue's name, and its phrases with whether they are English.
fn sections() -> impl Iterator<Item = (&'static str, impl Iterator<Item = (bool, &'static str)>)> {
    let sections = LISTS.iter().flat_map(|list| list.split("\n[").skip(1)).filter_map(|text| text.split_once(']'));
    sections.map(|(name, list)| {
        let mut is_english = true;
        let lines = list.lines().skip(1).filter_map(|line| line.split_at_checked(3));
        let phrases = lines.flat_map(move |(language, phrases)| {
            is_english = language == "en " || (is_english && language == "   ");
            phrases.split_ascii_whitespace().map(move |phrase| (is_english, phrase))
        });
        (name, phrases)
    })
}

fn key(word: &str) -> &[u8] {
    &word.as_bytes()[..word.len().min(3)]
}

fn fits(choice: &str, word: &str) -> bool {
    choice.strip_suffix('*').map_or(word == choice, |stem| word.starts_with(stem))
}

impl Phrase {
    /// How many words it has, if `word` and those after it spell it.
    fn length(&self, word: &str, after: &[String]) -> Option<usize> {
        if !fits(self.first, word) {
            return None;
        }
        self.rest.split_terminator('_').try_fold(1, |length, choices| {
            let word = after.get(length - 1)?;
            choices.split('/').any(|choice| fits(choice, word)).then_some(length + 1)
        })
    }
}

impl Cues {
    /// The cues in `words`, apart from those at `ignored`.
    pub fn of(words: &[String], ignored: Places) -> Self {
        let [mut all, mut english] = [[Places::default(); NAMES.len()]; 2];
        for (at, word) in words.iter().enumerate() {
            for phrase in PHRASES.get(key(word)).into_iter().flatten() {
                if let Some(length) = phrase.length(word, &words[at + 1..]) {
                    let places = Places::run(at, length) - ignored;
                    all[phrase.cue] |= places;
                    if phrase.is_english {
                        english[phrase.cue] |= places;
                    }
                }
            }
        }
        let english = Self::from(english);
        if english.english.any() { english } else { all.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_has_a_list_and_every_phrase_can_match() {
        assert_eq!(sections().map(|(name, _)| name).collect::<Vec<_>>(), NAMES);
        for (_, phrase) in sections().flat_map(|(_, list)| list) {
            let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c == b'@');
            let can_match = |word: &str| word.strip_suffix('*').map_or(is_plain(word), |s| is_plain(s) && s.len() > 2);
            assert!(phrase.split(['_', '/']).all(can_match), "{phrase}");
        }
    }
}
