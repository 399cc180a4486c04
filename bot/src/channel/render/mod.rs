//! Turns a post into styled characters in which nothing that code did not write can become a link.

mod inert;
mod markdown;

use std::rc::Rc;

use butler_core::{Language, MARK, Rich, Style};

pub use self::inert::disarm;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Form {
    #[default]
    Text,
    Code,
    /// A block of code, with its language if it has one.
    Block(Rc<str>),
    Link(Rc<str>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Look {
    pub form: Form,
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub quoted: bool,
}

#[derive(Debug, Clone)]
pub struct Glyph {
    pub char: char,
    pub look: Look,
    /// Whether code wrote it.
    pub own: bool,
}

pub fn glyphs(rich: &Rich) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    // A post was put in its chat's language when it was stored.
    for span in rich.spans(Language::default()) {
        let look = match &span.style {
            Style::Markdown => {
                markdown::render(&span.text, &mut glyphs);
                continue;
            }
            Style::Mark => {
                glyphs.extend(span.text.chars().map(|char| Glyph { char, look: Look::default(), own: true }));
                continue;
            }
            Style::Own | Style::Data => Look::default(),
            Style::Heading | Style::Name => Look { bold: true, ..Look::default() },
            Style::Struck => Look { struck: true, ..Look::default() },
            Style::Verbatim => Look { form: Form::Code, ..Look::default() },
            Style::Link(url) => Look { form: Form::Link(url.as_str().into()), ..Look::default() },
        };
        push(&mut glyphs, &span.text, &look, matches!(span.style, Style::Own | Style::Heading));
    }
    glyphs
}

pub fn plain(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.char).collect()
}

pub fn trimmed(glyphs: &[Glyph]) -> &[Glyph] {
    let visible = |glyph: &Glyph| !glyph.char.is_whitespace();
    match (glyphs.iter().position(visible), glyphs.iter().rposition(visible)) {
        (Some(first), Some(last)) => &glyphs[first..=last],
        _ => &[],
    }
}

/// Markdown's `&#…;` can spell any character, so this filters last, after all decoding. It also
/// drops what Telegram would, since that could join two harmless halves into a link.
fn push(glyphs: &mut Vec<Glyph>, text: &str, look: &Look, own: bool) {
    let shown = text.chars().filter_map(|char| match char {
        '\n' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        MARK | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}' => None,
        _ => Some(char).filter(|char| !char.is_control()),
    });
    glyphs.extend(shown.map(|char| Glyph { char, look: look.clone(), own }));
}
