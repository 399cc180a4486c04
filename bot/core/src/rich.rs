//! Styled text that remembers which parts code wrote, and the least trusted kind that went in.

use serde::{Deserialize, Serialize};

use crate::{Argument, Kind, Language, Text, wording};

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
struct Piece {
    style: Style,
    text: String,
    /// If present, `text` is the key of a phrase in the catalogue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    arguments: Option<Vec<(String, Argument)>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Rich {
    kind: Kind,
    pieces: Vec<Piece>,
}

impl Default for Rich {
    fn default() -> Self {
        Self { kind: Kind::Household, pieces: Vec::new() }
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

impl From<&Text> for Rich {
    fn from(text: &Text) -> Self {
        Self::default().text(text)
    }
}

impl Rich {
    /// The first line of a card, a receipt or a notice.
    pub fn marked(heading: impl Into<Self>) -> Self {
        Self::default().push(Style::Mark, format!("{MARK}\u{FE0F} ")).heading(heading)
    }

    /// Use [`crate::say!`].
    pub fn phrase(key: &str, arguments: Vec<(String, Argument)>) -> Self {
        let kinds = arguments
            .iter()
            .filter_map(|(_, argument)| if let Argument::Rich(rich) = argument { Some(rich.kind) } else { None });
        let kind = kinds.fold(Kind::Household, Kind::max);
        Self { kind, pieces: vec![Piece { style: Style::Own, text: key.to_owned(), arguments: Some(arguments) }] }
    }

    /// `text` in bold.
    pub fn named(text: &Text) -> Self {
        Self::default().name(text)
    }

    /// `text` in a code span.
    pub fn verbatim(text: &Text) -> Self {
        Self::default().styled(Style::Verbatim, text)
    }

    /// Punctuation and numbers that code wrote, or English for a model. A member's wording comes
    /// from [`crate::say!`], and anything else goes through [`Self::text`].
    pub fn own(self, words: impl Into<String>) -> Self {
        self.push(Style::Own, words.into())
    }

    /// Appends `words` in bold.
    pub fn heading(self, words: impl Into<Self>) -> Self {
        self.append(words.into().bold())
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
        self.pieces.extend(other.pieces);
        self.at_least(other.kind)
    }

    /// Appends `other` on a line of its own.
    pub fn line(self, other: impl Into<Self>) -> Self {
        self.after("\n", other.into())
    }

    /// Appends `other` after a blank line.
    pub fn paragraph(self, other: impl Into<Self>) -> Self {
        self.after("\n\n", other.into())
    }

    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("\n", lines)
    }

    pub fn joined(separator: &str, parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), |whole, part| whole.after(separator, part))
    }

    pub fn at_least(mut self, kind: Kind) -> Self {
        self.kind = self.kind.max(kind);
        self
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn spans(&self, language: Language) -> Vec<Span> {
        let spell = |Piece { style, text, arguments }: &Piece| match arguments {
            Some(arguments) => wording::spell(language, text, arguments, style),
            None => vec![Span { style: style.clone(), text: text.clone() }],
        };
        self.pieces.iter().flat_map(spell).collect()
    }

    /// With every phrase spelled out, so that it reads the same whatever language is asked for later.
    pub fn in_language(&self, language: Language) -> Self {
        let empty = Self { kind: self.kind, pieces: Vec::new() };
        self.spans(language).into_iter().fold(empty, |rich, span| rich.push(span.style, span.text))
    }

    /// In English, without styles or the mark, for a model or the log.
    pub fn plain(&self) -> Text {
        Text::stored(self.kind, self.words(Language::English))
    }

    /// Without styles or the mark, for a toast, a button or a picture.
    pub fn words(&self, language: Language) -> String {
        self.spans(language).into_iter().filter(|span| span.style != Style::Mark).map(|span| span.text).collect()
    }

    /// The first line alone.
    pub fn headline(&self) -> Self {
        let pieces = self.pieces.iter().take_while(|piece| !piece.text.contains('\n')).cloned().collect();
        Self { kind: self.kind, pieces }
    }

    /// The last few lines that code began with a warning sign.
    pub fn warnings(&self) -> Self {
        let lines = self.pieces.split(|piece| piece.style == Style::Own && piece.text.starts_with('\n'));
        let warnings = lines
            .filter(|line| line.first().is_some_and(|piece| piece.style == Style::Own && piece.text.starts_with('⚠')));
        let mut warnings: Vec<_> = warnings.map(|line| Self { kind: self.kind, pieces: line.to_vec() }).collect();
        warnings.drain(..warnings.len().saturating_sub(3));
        Self::lines(warnings)
    }

    fn bold(mut self) -> Self {
        for piece in &mut self.pieces {
            piece.style = match piece.style.clone() {
                Style::Own => Style::Heading,
                Style::Data => Style::Name,
                other => other,
            };
            for (_, argument) in piece.arguments.iter_mut().flatten() {
                if let Argument::Rich(rich) = argument {
                    *rich = std::mem::take(rich).bold();
                }
            }
        }
        self
    }

    fn after(self, separator: &str, other: Self) -> Self {
        if self.is_empty() || other.is_empty() { self } else { self.own(separator) }.append(other)
    }

    fn push(mut self, style: Style, text: String) -> Self {
        self.pieces.push(Piece { style, text, arguments: None });
        self
    }
}
