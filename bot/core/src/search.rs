//! Text as SQLite's full-text index should see it, whatever its script, and the search of such an index.

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

use crate::Reader;

const MOST_TERMS: usize = 48;
/// A term that is in one of every `DENSE` rows, over at least `SAMPLE` matches, tells too little to read on.
const DENSE: i64 = 4;
const SAMPLE: usize = 64;

/// What goes into an index.
pub fn indexed(text: &str) -> String {
    let mut all = String::with_capacity(text.len() + 1);
    let mut add = |term: &str| all.extend([term, " "]);
    for word in text.split_ascii_whitespace() {
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            add(word);
        } else {
            terms(word).iter().for_each(|term| add(term));
        }
    }
    all.pop();
    all.make_ascii_lowercase();
    all
}

/// A full-text index with a column `words`.
pub struct Index {
    pub name: &'static str,
    /// The table whose ids it holds.
    pub table: &'static str,
    /// How many of a term's matches are read, newest first.
    pub depth: usize,
}

impl Index {
    /// The rows that share a term with `words`: those with the rarest terms first, and then the newest.
    /// `scope` is empty, or the start of a query, such as `chat: chat1 AND`. Rows that are not `is_visible` are
    /// returned too, for the caller to drop, but never end a search before it has reached those that are.
    ///
    /// SQLite's own ranking scores every row that has "the", so that its cost grows with the household's age.
    /// Here a common term counts only in its newest rows, and in any row that has all the other terms too.
    pub fn best(
        &self,
        db: &Reader,
        scope: &str,
        words: &str,
        is_visible: impl Fn(i64) -> Result<bool>,
    ) -> Result<Vec<i64>> {
        let Some(newest) = db.value::<i64>(&format!("SELECT max(id) FROM {}", self.table), ())? else {
            return Ok(Vec::new());
        };
        let (terms, mut points, mut has_each, mut is_cut) = (quoted_terms(words), Vec::new(), true, false);
        for term in &terms {
            let (rows, span) = self.rows_with(db, &format!("{scope} words: {term}"), newest, &is_visible)?;
            let weight = (span as f32 / rows.len() as f32).ln_1p().powi(2);
            (has_each, is_cut) = (has_each && !rows.is_empty(), is_cut || span < newest);
            points.extend(rows.into_iter().map(|row| (row, weight)));
        }
        if has_each && is_cut && terms.len() > 1 {
            let every = format!("{scope} words: ({})", terms.join(" AND "));
            let (rows, _) = self.rows_with(db, &every, newest, &is_visible)?;
            points.extend(rows.into_iter().map(|row| (row, f32::INFINITY)));
        }
        points.sort_by_key(|(row, _)| -row);
        let total = |same: &[(i64, f32)]| (same[0].0, same.iter().map(|(_, weight)| weight).sum::<f32>());
        let mut scores: Vec<_> = points.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(scores.into_iter().map(|(row, _)| row).collect())
    }

    /// The newest matches, and how many ids were looked through for them.
    fn rows_with(
        &self,
        db: &Reader,
        query: &str,
        newest: i64,
        is_visible: impl Fn(i64) -> Result<bool>,
    ) -> Result<(Vec<i64>, i64)> {
        let sql = format!("SELECT rowid FROM {0} WHERE {0} MATCH ? ORDER BY rowid DESC", self.name);
        let (mut rows, mut span, mut visible) = (Vec::new(), newest, 0);
        db.each_while(&sql, [query], |row| {
            let id = row.get(0)?;
            rows.push(id);
            visible += usize::from(visible < SAMPLE && is_visible(id)?);
            let is_dense = rows.len() as i64 * DENSE > newest - id;
            let is_enough = visible == SAMPLE && (is_dense || rows.len() >= self.depth);
            span = if is_enough { newest - id + 1 } else { newest };
            Ok(!is_enough)
        })?;
        Ok((rows, span))
    }
}

/// Each once. Quoted, a term cannot be an operator.
fn quoted_terms(words: &str) -> Vec<String> {
    let mut quoted = Vec::new();
    for term in indexed(words).split(' ').filter(|term| term.len() > 1).map(|term| format!("\"{term}\"")) {
        if quoted.len() < MOST_TERMS && !quoted.contains(&term) {
            quoted.push(term);
        }
    }
    quoted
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Feature, Store};

    const SCHEMA: &str =
        "CREATE TABLE notes (id INTEGER PRIMARY KEY); CREATE VIRTUAL TABLE note_words USING fts5(words)";

    /// The results for each query, in `old` followed by 3,000 rows of common words.
    fn search<const N: usize>(old: &[&str], queries: [&str; N]) -> [Vec<i64>; N] {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path(), &[Feature { name: "notes", migrations: &[SCHEMA], ..Feature::default() }]);
        let common =
            ["the ann", "the tom", "the ben", "the shoes", "the eve", "the dov"].into_iter().cycle().take(3_000);
        let found = store.unwrap().write(|tx| {
            for words in old.iter().copied().chain(common) {
                let id = tx.insert("INSERT INTO notes DEFAULT VALUES", ())?;
                tx.execute("INSERT INTO note_words (rowid, words) VALUES (?, ?)", (id, words))?;
            }
            let index = Index { name: "note_words", table: "notes", depth: 100 };
            Ok(queries.map(|words| index.best(tx, "", words, |_| Ok(true)).unwrap()))
        });
        found.unwrap()
    }

    #[test]
    fn the_oldest_row_is_found_by_a_rare_word_or_by_having_every_word() {
        let old = ["tom shoes the", "passport", "passport expires"];
        let [rare, rarer, every] =
            search(&old, ["is the passport with Tom?", "passport expires soon", "the Tom shoes"]);
        assert_eq!((&rare[..2], &rarer[..], every[0]), (&[3, 2][..], &[3, 2][..], 1));
    }

    #[test]
    fn a_common_word_is_read_only_so_far() {
        let [everywhere, common, none] = search(&[], ["the", "tom", "a ?"]);
        assert_eq!((everywhere.len(), everywhere[0], common.len(), none.len()), (SAMPLE, 3_000, 100, 0));
    }

    #[test]
    fn plain_words_are_indexed_as_any_others() {
        let text = " Zoë's  2nd SHOE-size:\t36½ ΟΔΟΣ 牙医是王 Straße\n(ok) ";
        assert_eq!(indexed(text), terms(text).join(" "));
    }
}
