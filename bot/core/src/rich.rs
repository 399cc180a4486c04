//! Styled text that remembers which parts code wrote, and the least trusted kind that went in.

use serde::{Deserialize, Serialize};

use crate::{Kind, Text};

/// Opens every card and receipt, and is removed from all text that code did not write.
pub const MARK: char = '🛎';

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// The program's own words. Only these may hold a live `/command`.
    Own,
    Heading,
    Mark,
    Data,
    /// Data in bold.
    Name,
    Struck,
    /// Data in a code span, wholly inert.
    Verbatim,
    Markdown,
    Link(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub style: Style,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Rich {
    kind: Kind,
    spans: Vec<Span>,
}

impl Default for Rich {
    fn default() -> Self {
        Self { kind: Kind::Household, spans: Vec::new() }
    }
}

impl From<&str> for Rich {
    fn from(own: &str) -> Self {
        Self::default().own(own)
    }
}

impl From<String> for Rich {
    fn from(own: String) -> Self {
        Self::default().own(own)
    }
}

impl Rich {
    /// The first line of a card, a receipt or a notice.
    pub fn marked(heading: impl Into<String>) -> Self {
        Self::default().push(Style::Mark, format!("{MARK}\u{FE0F} ")).heading(heading)
    }

    /// Words, dates and numbers that code wrote. Anything else goes through [`Self::text`].
    pub fn own(self, words: impl Into<String>) -> Self {
        self.push(Style::Own, words.into())
    }

    pub fn heading(self, words: impl Into<String>) -> Self {
        self.push(Style::Heading, words.into())
    }

    pub fn text(self, text: &Text) -> Self {
        self.styled(Style::Data, text)
    }

    pub fn name(self, text: &Text) -> Self {
        self.styled(Style::Name, text)
    }

    pub fn styled(self, style: Style, text: &Text) -> Self {
        self.at_least(text.kind()).push(style, text.as_str().to_owned())
    }

    pub fn append(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self.at_least(other.kind)
    }

    /// Appends `other` on a line of its own.
    pub fn line(self, other: impl Into<Self>) -> Self {
        if self.is_empty() { self } else { self.own("\n") }.append(other.into())
    }

    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        lines.into_iter().fold(Self::default(), Self::line)
    }

    pub fn at_least(mut self, kind: Kind) -> Self {
        self.kind = self.kind.max(kind);
        self
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Without styles or the mark, for a model or the log.
    pub fn plain(&self) -> Text {
        let shown = self.spans.iter().filter(|span| span.style != Style::Mark);
        Text::stored(self.kind, shown.map(|span| span.text.as_str()).collect())
    }

    /// The first line alone.
    pub fn headline(&self) -> Self {
        let spans = self.spans.iter().take_while(|span| !span.text.contains('\n')).cloned().collect();
        Self { kind: self.kind, spans }
    }

    fn push(mut self, style: Style, text: String) -> Self {
        self.spans.push(Span { style, text });
        self
    }
}
