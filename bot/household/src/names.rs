//! Comparing names, and finding the one row that a model means by one.

use anyhow::{Result, bail, ensure};
use butler_core::{Problem, Rich, Text, search};

/// The form in which two spellings of a name compare equal.
pub fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The one row that `wanted` names: by `#id`, by its whole name, or by words that only one name has.
pub fn pick<R>(what: &str, wanted: &str, rows: Vec<(i64, R)>, name: impl Fn(&R) -> &Text) -> Result<(i64, R)> {
    let (wanted, words) = (folded(wanted), search::indexed(wanted));
    let numbered = |text: &str, id: i64| text.split(' ').next().and_then(|word| word.parse().ok()) == Some(id);
    let closeness = |id: i64, name: &str| match wanted.strip_prefix('#') {
        Some(number) if numbered(number, id) => 4,
        _ if name == wanted => 3,
        _ if wanted.parse() == Ok(id) => 2,
        _ => u8::from(has_words(name, &words)),
    };
    let mut rows: Vec<_> =
        rows.into_iter().map(|(id, row)| (closeness(id, &folded(name(&row).as_str())), id, row)).collect();
    let best = rows.iter().map(|(closeness, ..)| *closeness).max().unwrap_or(0);
    ensure!(best > 0, Problem::new(format!("No {what} matches. List them to see what there is.")));
    rows.retain(|(closeness, ..)| *closeness == best);
    match <[_; 1]>::try_from(rows) {
        Ok([(_, id, row)]) => Ok((id, row)),
        Err(rows) => {
            let choices = rows.iter().take(10).map(|(_, id, row)| Rich::from(format!("#{id} ")).text(name(row)));
            bail!(Problem(
                Rich::from(format!("More than one {what} matches. Name one by its #number:"))
                    .line(Rich::lines(choices))
            ))
        }
    }
}

/// Whether `name` has each of the indexed `words` whole, in the singular or the plural: "ham" is not in "shampoo".
fn has_words(name: &str, words: &str) -> bool {
    let name = search::indexed(name);
    let is_form = |long: &str, short: &str| matches!(long.strip_prefix(short), Some("" | "s" | "es"));
    !words.is_empty()
        && words.split(' ').all(|word| name.split(' ').any(|own| is_form(own, word) || is_form(word, own)))
}
