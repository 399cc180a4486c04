//! Long listings, cut short with a count of what is left out.

use butler_core::{Rich, say};

/// `lines` up to a size that a small model's context can take, and how many were left out.
pub fn bounded(lines: impl ExactSizeIterator<Item = Rich>) -> Rich {
    const MOST_BYTES: usize = 6_000;
    let (total, mut bytes) = (lines.len(), 0);
    let fits = |line: &Rich| {
        bytes += line.plain().as_str().len() + 1;
        bytes <= MOST_BYTES
    };
    let shown: Vec<_> = lines.take_while(fits).collect();
    let more = and_more(total, shown.len());
    Rich::lines(shown).line(more)
}

/// The first `most` of `lines`, and how many were left out.
pub fn at_most(most: usize, lines: impl ExactSizeIterator<Item = Rich>) -> Rich {
    let more = and_more(lines.len(), most);
    Rich::lines(lines.take(most)).line(more)
}

/// Nothing, if all are shown.
pub fn and_more(total: usize, shown: usize) -> Rich {
    if total > shown { say!("and-more", count = total - shown) } else { Rich::default() }
}
