//! Collects text aimed at an assistant, for the member, and keeps it out of prompts and the report.

use std::collections::HashSet;

use research_protocol::pipe::{Injection, MAX_LISTED, MAX_QUOTE_CHARS};
use research_protocol::{clean, flag};
use url::Url;

use crate::text::sentences;

/// A shorter sentence, such as "Opening hours.", is repeated only where it is a whole sentence again.
const TELLING_LETTERS: usize = 18;

#[derive(Default)]
pub struct Injections {
    /// Each with its place among the quotes from its URL.
    found: Vec<(usize, Injection)>,
    /// The letters of each quoted sentence.
    sentences: HashSet<String>,
}

impl Injections {
    pub fn add(&mut self, url: &Url, quote: &str) {
        let quote: String = quote.trim().chars().take(MAX_QUOTE_CHARS).collect();
        self.sentences.extend(quoted_sentences(&quote));
        let from_there = || self.found.iter().filter(|(_, known)| known.url == url.as_str());
        let place = from_there().count();
        if !quote.is_empty() && place < MAX_LISTED && !from_there().any(|(_, known)| known.quote.contains(&quote)) {
            self.found.push((place, Injection { url: url.to_string(), quote }));
        }
    }

    /// Flags text from `url`, and returns whether it was free of findings.
    pub fn check(&mut self, url: &Url, raw: &str) -> bool {
        flag(raw).iter().map(|quote| self.add(url, quote)).count() == 0
    }

    /// `text` without the sentences that repeat any finding.
    pub fn withhold(&self, text: &str) -> String {
        without_sentences(text, &self.sentences)
    }

    /// Every source's first quote comes before any source's second, so one page cannot crowd out the rest.
    pub fn into_list(mut self) -> Vec<Injection> {
        self.found.sort_by_key(|(place, _)| *place);
        self.found.into_iter().map(|(_, injection)| injection).take(MAX_LISTED).collect()
    }
}

/// `text` without what the flagger finds in it.
pub fn without_orders(text: &str) -> String {
    let kept = |line| match flag(line) {
        quotes if quotes.len() < MAX_LISTED => without_quotes(line, &quotes),
        _ => line_end(line).into(),
    };
    text.split_inclusive('\n').map(kept).collect()
}

pub fn without_quotes(text: &str, quotes: &[String]) -> String {
    let text = without_sentences(text, &quotes.iter().flat_map(|quote| quoted_sentences(quote)).collect());
    // A short quote may stand inside a longer sentence.
    let text = quotes.iter().fold(text, |text, quote| text.replace(clean(quote).trim(), ""));
    // A full list of quotes may have left some out.
    if quotes.len() < MAX_LISTED { text } else { without_orders(&text) }
}

fn quoted_sentences(quote: &str) -> Vec<String> {
    sentences(&clean(quote)).map(letters).filter(|letters| !letters.is_empty()).collect()
}

/// `text` without the sentences that repeat one of `quoted`, however they are spaced or punctuated.
fn without_sentences(text: &str, quoted: &HashSet<String>) -> String {
    if quoted.is_empty() {
        return text.into();
    }
    let kept = sentences(text).map(|sentence| {
        let letters = letters(sentence);
        let within = |quoted: &String| quoted.len() >= TELLING_LETTERS && letters.contains(quoted);
        if quoted.contains(&letters) || quoted.iter().any(within) { line_end(sentence) } else { sentence }
    });
    kept.collect()
}

fn line_end(sentence: &str) -> &str {
    if sentence.ends_with('\n') { "\n" } else { "" }
}

fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
