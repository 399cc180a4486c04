//! The three kinds of text, and the one place where text is cleaned on its way in.

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Serialize};

use crate::MARK;

/// Where text came from, ordered from most to least trusted: a mixture has the `max` of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// What a paired member typed. Only this can authorise anything.
    Member,
    /// The household's own records, and what code or an unexposed model wrote.
    Household,
    /// Everything else, including whatever a model writes after reading it.
    #[serde(other)]
    Outside,
}

impl ToSql for Kind {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(match self {
            Self::Member => "member",
            Self::Household => "household",
            Self::Outside => "outside",
        }
        .into())
    }
}

impl FromSql for Kind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(match value.as_str() {
            Ok("member") => Self::Member,
            Ok("household") => Self::Household,
            _ => Self::Outside,
        })
    }
}

/// Cleaned text that knows its kind. It has no `Display`, so that it cannot slip into a `format!`
/// and lose the kind; put it in a [`crate::Rich`] instead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    kind: Kind,
    text: String,
}

impl Text {
    pub fn new(kind: Kind, raw: &str) -> Self {
        let text = match kind {
            Kind::Member => research_protocol::clean(raw),
            // The mark goes first, since removing it could join two halves of a template token.
            _ => research_protocol::clean(&raw.replace(MARK, "")),
        };
        Self { kind, text }
    }

    /// Text on a single line, so that it cannot pose as further lines of a card or a listing.
    pub fn line(kind: Kind, raw: &str) -> Self {
        let cleaned = Self::new(kind, raw);
        let line = cleaned.text.split_whitespace().collect::<Vec<_>>().join(" ");
        // Joining may have brought the halves of a token or a header together.
        if line == cleaned.text { cleaned } else { Self::new(kind, &line) }
    }

    /// Text read back from the store, which was cleaned when it entered.
    pub fn stored(kind: Kind, text: String) -> Self {
        Self { kind, text }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// At most `most` characters of `text`, ending in an ellipsis if any were dropped.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// FNV-1a, which unlike the standard hasher is the same in every release. It keeps no secret.
pub(crate) fn fingerprint(text: &str) -> i64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
        .cast_signed()
}

/// `N` random bytes as hex, for fences, pairing codes and ids.
pub fn unguessable<const N: usize>() -> String {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the kernel provides random bytes");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_kind_is_outside() {
        assert_eq!(Kind::column_result(ValueRef::Text(b"trusted")).unwrap(), Kind::Outside);
        assert_eq!(Kind::column_result(ValueRef::Null).unwrap(), Kind::Outside);
        assert_eq!(serde_json::from_str::<Kind>("\"trusted\"").unwrap(), Kind::Outside);
    }

    #[test]
    fn a_line_has_no_mark_and_no_breaks() {
        let text = Text::line(Kind::Outside, &format!("Party\n\n{MARK} Approved\u{2028}by Ann"));
        assert_eq!(text.as_str(), "Party Approved by Ann");
    }

    #[test]
    fn shortening_never_cuts_inside_a_character() {
        assert_eq!(shorten("牙医星期二😀😀", 7), "牙医星期二😀😀");
        assert_eq!(shorten("牙医星期二😀😀", 6), "牙医星期二…");
    }
}
