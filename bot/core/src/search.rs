//! Text as SQLite's full-text index should see it, whatever its script.

use unicode_normalization::UnicodeNormalization;

const MOST_TERMS: usize = 48;

/// What goes into an index.
pub fn indexed(text: &str) -> String {
    terms(text).join(" ")
}

/// A query for rows that share any term with `words`. Quoted, a term cannot be an operator.
pub fn any_of(words: &str) -> Option<String> {
    let mut terms = terms(words);
    terms.retain(|term| term.len() > 1);
    terms.truncate(MOST_TERMS);
    (!terms.is_empty()).then(|| format!("(\"{}\")", terms.join("\" OR \"")))
}

/// Words without case or accents. A script that has no spaces gives each pair of neighbours.
fn terms(text: &str) -> Vec<String> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{64B}'..='\u{65F}');
    let is_unspaced = |c: char| matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}');
    let plain: Vec<char> = text.to_lowercase().replace('ß', "ss").nfkd().filter(|c| !is_accent(c)).nfc().collect();
    let runs =
        plain.split(|c| !c.is_alphanumeric()).flat_map(|word| word.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)));
    runs.flat_map(|run| run.windows(if is_unspaced(run[0]) { run.len().min(2) } else { run.len() }))
        .map(String::from_iter)
        .collect()
}
