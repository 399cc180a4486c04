//! Chooses the passages of the pages read that best answer the question and fit the prompt.

use std::collections::{BTreeMap, HashSet};

use super::findings::without_citations;
use super::rank::{best_first, scores};
use super::reading::Visit;
use crate::text::{pieces, sentences};

const PASSAGE_BYTES: usize = 500;
/// The share of a passage's score that the next one inherits: a heading's words describe its table.
const CARRIED: f32 = 0.3;
/// The head start of a page's first passage, which falls away down the page.
const LEAD: f32 = 1.0;
const GAP: &str = "\n…\n";

pub struct Passage {
    pub page: usize,
    /// Its position among all the pages' passages.
    position: usize,
    pub text: String,
}

/// Every distinct passage, best first.
pub fn ranked(question: &str, pages: &[Visit]) -> Vec<Passage> {
    let all: Vec<_> = pages.iter().enumerate().flat_map(|(page, visit)| split(page, &visit.text)).collect();
    let matches = scores(question, all.iter().map(|(.., text)| text.as_str()));
    let weigh = |(position, &(_, depth, _)): (usize, &(usize, usize, String))| {
        let carried = if depth == 0 { 0.0 } else { CARRIED * matches[position - 1] };
        matches[position] + carried + LEAD / (1.0 + depth as f32)
    };
    let weights: Vec<_> = all.iter().enumerate().map(weigh).collect();
    let mut seen = HashSet::new();
    let distinct = best_first(&weights).into_iter().filter(|&position| seen.insert(&all[position].2));
    distinct.map(|position| Passage { page: all[position].0, position, text: all[position].2.clone() }).collect()
}

/// Each passage with its page and its depth in the page.
fn split(page: usize, text: &str) -> impl Iterator<Item = (usize, usize, String)> + use<> {
    let mut passages: Vec<String> = Vec::new();
    for piece in sentences(&without_citations(text)).flat_map(|sentence| pieces(sentence, PASSAGE_BYTES)) {
        match passages.last_mut() {
            Some(last) if last.len() + piece.len() <= PASSAGE_BYTES => last.push_str(piece),
            _ => passages.push(piece.into()),
        }
    }
    passages.into_iter().enumerate().map(move |(depth, text)| (page, depth, text))
}

/// A digit or a mark is often a token of its own, where letters go four to a token. Counted as one
/// byte each, a timetable would overflow a small model's context.
fn weight(text: &str) -> usize {
    text.len() + 2 * text.bytes().filter(|byte| byte.is_ascii_digit() || byte.is_ascii_punctuation()).count()
}

/// Sets out as many passages as fit in `bytes`, in page order, each page under its number.
pub fn excerpts(ranked: &[Passage], pages: &[Visit], mut bytes: usize) -> String {
    let heading = |page: usize| format!("\n\n[{}] {}\n", page + 1, pages[page].label());
    // Each page's best passage goes first, so that one long page cannot silence the others.
    let mut heard = HashSet::new();
    let (best, rest): (Vec<_>, Vec<_>) = ranked.iter().partition(|passage| heard.insert(passage.page));
    let mut chosen = BTreeMap::<usize, BTreeMap<usize, &str>>::new();
    for passage in best.into_iter().chain(rest) {
        let before = if chosen.contains_key(&passage.page) { GAP.len() } else { heading(passage.page).len() };
        if let Some(left) = bytes.checked_sub(before + weight(&passage.text)) {
            bytes = left;
            chosen.entry(passage.page).or_default().insert(passage.position, &passage.text);
        }
    }
    let mut excerpts = String::new();
    for (page, passages) in chosen {
        let mut previous = None;
        for (position, text) in passages {
            if previous.is_none_or(|previous| previous + 1 != position) {
                excerpts.truncate(excerpts.trim_end().len());
                excerpts += &previous.map_or_else(|| heading(page), |_| GAP.into());
            }
            excerpts += text;
            previous = Some(position);
        }
    }
    excerpts.trim().into()
}
