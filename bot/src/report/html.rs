//! Markup in which text stays text: tags and classes are the program's constants, and all else is escaped.

use butler_core::{Language, Rich, Style};

#[derive(Default)]
pub struct Html(String);

impl Html {
    pub fn text(raw: &str) -> Self {
        let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
        Self(escapes.iter().fold(raw.to_owned(), |text, (sign, escaped)| text.replace(*sign, escaped)))
    }

    /// What code did not write is isolated, so that a name from right to left cannot reorder its line.
    pub fn rich(rich: &Rich, language: Language) -> Self {
        let spans = rich.spans(language).into_iter().map(|span| match span.style {
            Style::Own | Style::Mark => Self::text(&span.text),
            Style::Heading => Self::text(&span.text).within("b", ""),
            Style::Name => Self::text(&span.text).within("bdi", "").within("b", ""),
            _ => Self::text(&span.text).within("bdi", ""),
        });
        spans.collect()
    }

    pub fn within(self, tag: &'static str, class: &'static str) -> Self {
        let class = if class.is_empty() { String::new() } else { format!(" class=\"{class}\"") };
        Self(format!("<{tag}{class}>{}</{tag}>", self.0))
    }

    pub fn and(self, more: Self) -> Self {
        Self(self.0 + &more.0)
    }

    /// A bar for each height, which is a share of 100, with its class.
    pub fn bars(bars: &[(usize, &'static str)]) -> Self {
        let bar = |(at, (height, class)): (usize, &(usize, &str))| {
            format!(r#"<rect class="{class}" x="{}" y="{}" width="8" height="{height}"/>"#, at * 10 + 1, 100 - height)
        };
        let (width, bars) = (bars.len() * 10, bars.iter().enumerate().map(bar).collect::<String>());
        Self(format!(r#"<svg viewBox="0 0 {width} 100" preserveAspectRatio="none" aria-hidden="true">{bars}</svg>"#))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}
