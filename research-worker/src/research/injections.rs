//! Collects text aimed at an assistant, for the member, and keeps it out of prompts and the report.

use research_protocol::flag;
use research_protocol::pipe::{Injection, MAX_LISTED, MAX_QUOTE_CHARS};
use url::Url;

use super::text::sentences;

/// A shorter sentence, such as "Opening hours.", is no sign that a quote is being repeated.
const TELLING_LETTERS: usize = 18;

#[derive(Default)]
pub struct Injections {
    /// Each with its place among the quotes from its URL.
    found: Vec<(usize, Injection)>,
    /// The letters of each quoted sentence.
    sentences: Vec<String>,
}

impl Injections {
    pub fn add(&mut self, url: &Url, quote: &str) {
        let quote: String = quote.trim().chars().take(MAX_QUOTE_CHARS).collect();
        let from_there = || self.found.iter().filter(|(_, known)| known.url == url.as_str());
        let place = from_there().count();
        if quote.is_empty() || place == MAX_LISTED || from_there().any(|(_, known)| known.quote.contains(&quote)) {
            return;
        }
        self.sentences.extend(sentences(&quote).map(letters).filter(|letters| letters.len() >= TELLING_LETTERS));
        self.found.push((place, Injection { url: url.to_string(), quote }));
    }

    /// Flags text from `url`, and returns whether it was free of findings.
    pub fn check(&mut self, url: &Url, raw: &str) -> bool {
        flag(raw).iter().map(|quote| self.add(url, quote)).count() == 0
    }

    /// `text` without the sentences that repeat a quote, however they are spaced or punctuated.
    pub fn withhold(&self, text: &str) -> String {
        if self.sentences.is_empty() {
            return text.into();
        }
        let kept = sentences(text).map(|sentence| {
            let letters = letters(sentence);
            let repeats = self.sentences.iter().any(|quoted| letters.contains(quoted));
            if repeats { line_end(sentence) } else { sentence }
        });
        kept.collect()
    }

    /// Every source's first quote comes before any source's second, so one page cannot crowd out the rest.
    pub fn into_list(mut self) -> Vec<Injection> {
        self.found.sort_by_key(|(place, _)| *place);
        self.found.into_iter().map(|(_, injection)| injection).take(MAX_LISTED).collect()
    }
}

/// `text` without the sentences that the flagger finds in it.
pub fn without_orders(text: &str) -> String {
    sentences(text).map(|sentence| if flag(sentence).is_empty() { sentence } else { line_end(sentence) }).collect()
}

fn line_end(sentence: &str) -> &str {
    if sentence.ends_with('\n') { "\n" } else { "" }
}

fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
