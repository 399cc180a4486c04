//! Fits rendered text into Telegram's messages: text with entities, split after rendering.

use butler_core::Rich;
use teloxide::types::{MessageEntity, MessageEntityKind as Entity};
use unicode_segmentation::UnicodeSegmentation;

use crate::channel::render::{self, Form, Glyph, Look};

const MOST_UNITS: usize = 4_096;
/// Telegram silently drops entities past about a hundred, and a dropped code span is a live link.
const MOST_ENTITIES: usize = 90;
/// It refuses a message whose entities, with their addresses, come to about 9,500 bytes.
const MOST_LINK_BYTES: usize = 5_000;

#[derive(Debug)]
pub struct Page {
    pub text: String,
    pub entities: Vec<MessageEntity>,
}

impl Page {
    /// No cut makes a single link shorter.
    fn fits(&self) -> bool {
        let bytes = |entity: &MessageEntity| match &entity.kind {
            Entity::TextLink { url } => Some(url.as_str().len()),
            _ => None,
        };
        let links: Vec<_> = self.entities.iter().filter_map(bytes).collect();
        self.entities.len() <= MOST_ENTITIES && (links.len() < 2 || links.iter().sum::<usize>() <= MOST_LINK_BYTES)
    }

    /// The same text as one inert block, for when Telegram will not take the entities.
    pub fn bare(&self) -> Self {
        let whole = MessageEntity::new(Entity::Pre { language: None }, 0, self.text.encode_utf16().count());
        Self { text: self.text.clone(), entities: vec![whole] }
    }
}

pub fn pages(rich: &Rich) -> Vec<Page> {
    let glyphs = render::glyphs(rich);
    let (mut pages, mut rest) = (Vec::new(), render::trimmed(&glyphs));
    while !rest.is_empty() {
        let mut units = MOST_UNITS;
        loop {
            let (head, tail) = rest.split_at(cut(rest, units));
            let page = page(render::trimmed(head));
            if page.fits() {
                pages.push(page);
                rest = render::trimmed(tail);
                break;
            }
            units = units * 3 / 4;
        }
    }
    pages
}

/// How many glyphs go on a page of `units`: up to a paragraph, line or word break, or else a grapheme's end.
fn cut(glyphs: &[Glyph], units: usize) -> usize {
    let mut used = 0;
    let overflows = |glyph: &Glyph| {
        used += glyph.char.len_utf16();
        used > units
    };
    let Some(fit) = glyphs.iter().position(overflows) else { return glyphs.len() };
    let text = render::plain(&glyphs[..=fit]);
    let graphemes: Vec<&str> = text.graphemes(true).collect();
    let last_of = |gap: &[&str]| {
        graphemes.windows(gap.len()).rposition(|window| window == gap).filter(|at| *at > graphemes.len() / 3)
    };
    let end = [&["\n", "\n"][..], &["\n"], &[" "]].into_iter().find_map(last_of).unwrap_or(graphemes.len() - 1);
    Some(graphemes[..end].iter().map(|grapheme| grapheme.chars().count()).sum())
        .filter(|count| *count > 0)
        .unwrap_or(fit)
}

/// Links are disarmed page by page, because a cut can make one out of half a word.
fn page(glyphs: &[Glyph]) -> Page {
    let mut glyphs = glyphs.to_vec();
    render::disarm(&mut glyphs);
    let units = |glyphs: &[Glyph]| glyphs.iter().map(|glyph| glyph.char.len_utf16()).sum::<usize>();
    let (mut entities, mut offset) = (Vec::new(), 0);
    for passage in glyphs.chunk_by(|a, b| a.look.quoted == b.look.quoted) {
        if passage[0].look.quoted {
            entities.push(MessageEntity::new(Entity::Blockquote, offset, units(passage)));
        }
        // Each run of one look gets entities of its own, so that they can nest but never cross.
        for run in passage.chunk_by(|a, b| a.look == b.look) {
            if !render::trimmed(run).is_empty() {
                entities
                    .extend(kinds(&run[0].look).into_iter().map(|kind| MessageEntity::new(kind, offset, units(run))));
            }
            offset += units(run);
        }
    }
    Page { text: render::plain(&glyphs), entities }
}

fn kinds(look: &Look) -> Vec<Entity> {
    match &look.form {
        Form::Code => vec![Entity::Code],
        Form::Block(language) => {
            vec![Entity::Pre { language: Some(language.to_string()).filter(|name| !name.is_empty()) }]
        }
        Form::Link(url) => vec![url.parse().map_or(Entity::Code, |url| Entity::TextLink { url })],
        Form::Text => {
            let styles =
                [(look.bold, Entity::Bold), (look.italic, Entity::Italic), (look.struck, Entity::Strikethrough)];
            styles.into_iter().filter_map(|(on, kind)| on.then_some(kind)).collect()
        }
    }
}

#[cfg(test)]
#[path = "layout_tests.rs"]
mod tests;

#[cfg(test)]
#[path = "layout_fuzz.rs"]
mod fuzz;
