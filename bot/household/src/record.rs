//! What tasks, list items and memories share: a before-and-after change, and finding one by name.

use anyhow::{Result, bail, ensure};
use butler_core::{Applied, Change, Effect, Permit, Problem, Reader, Rich, Role, Text, say, search};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Record: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    fn load(db: &Reader, id: i64) -> Result<Option<Self>>;

    /// Writes the row, as a new one if `id` is `None`, and returns its id. Ids must never be reused.
    fn save(&self, permit: &Permit, id: Option<i64>) -> Result<i64>;

    fn delete(permit: &Permit, id: i64) -> Result<()>;

    fn effect(edit: &Edit<Self>) -> Effect;

    fn describe(edit: &Edit<Self>) -> Rich;

    fn approver(_edit: &Edit<Self>) -> Role {
        Role::Adult
    }

    /// Whether adding `self` corrects a waiting proposal to add `earlier`.
    fn corrects(&self, earlier: &Self) -> bool;
}

/// Carries the row as it was seen, which gives the card its "before", the check that nothing has
/// changed since, and Undo.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit<R> {
    Add(R),
    Change { id: i64, before: R, after: R },
    Remove { id: i64, before: R },
}

impl<R: Record> Edit<R> {
    /// The change from `before` to `after`, or nothing if they are the same.
    pub fn between(id: i64, before: R, after: R) -> Option<Self> {
        (before != after).then_some(Self::Change { id, before, after })
    }
}

impl<R: Record> Change for Edit<R> {
    fn effect(&self) -> Effect {
        R::effect(self)
    }

    fn approver(&self) -> Role {
        R::approver(self)
    }

    fn describe(&self) -> Rich {
        R::describe(self)
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        if let Self::Change { id, before, .. } | Self::Remove { id, before } = self {
            let Some(now) = R::load(permit, *id)? else { bail!(Problem(say!("removed-meanwhile"))) };
            ensure!(now == *before, Problem(say!("changed-meanwhile")));
        }
        Ok(Applied::Undoable(match self.clone() {
            Self::Add(after) => Self::Remove { id: after.save(permit, None)?, before: after },
            Self::Change { id, before, after } => {
                after.save(permit, Some(id))?;
                Self::Change { id, before: after, after: before }
            }
            Self::Remove { id, before } => {
                R::delete(permit, id)?;
                Self::Add(before)
            }
        }))
    }

    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        match (self, earlier) {
            (Self::Add(new), Self::Add(old)) => new.corrects(old),
            (Self::Add(_), _) | (_, Self::Add(_)) => false,
            (
                Self::Change { id, .. } | Self::Remove { id, .. },
                Self::Change { id: old, .. } | Self::Remove { id: old, .. },
            ) => id == old,
        }
    }
}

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

/// `lines` up to a size that a small model's context can take, and how many were left out.
pub fn bounded(lines: impl ExactSizeIterator<Item = Rich>) -> Rich {
    const MOST_BYTES: usize = 6_000;
    let (total, mut bytes) = (lines.len(), 0);
    let fits = |line: &Rich| {
        bytes += line.plain().as_str().len() + 1;
        bytes <= MOST_BYTES
    };
    let shown: Vec<_> = lines.take_while(fits).collect();
    match total - shown.len() {
        0 => Rich::lines(shown),
        more => Rich::lines(shown).line(say!("and-more", count = more)),
    }
}
