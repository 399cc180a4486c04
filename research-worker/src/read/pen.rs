//! Writes a page's text into lines, rows and list items, element by element.

use scraper::node::Element;
use scraper::{ElementRef, Node};

use super::Link;
use super::curtain::{Curtains, is_control};
use super::layout::{Layout, Line, Part, attribute, push_words};
use super::look::Look;

#[rustfmt::skip]
const INLINE: [&str; 38] = [
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img", "ins", "kbd",
    "label", "mark", "meta", "nobr", "picture", "q", "s", "samp", "small", "source", "span", "strike", "strong", "sub",
    "sup", "svg", "time", "tt", "u", "var", "wbr",
];
const MAX_LINKS: usize = 2_000;
const MAX_LABEL_CHARS: usize = 200;
/// Longer scripts and style sheets are programs, and are not searched for prose.
const MAX_SCRIPT_BYTES: usize = 2_000;

/// What holds inside one open element.
#[derive(Clone, Copy)]
pub struct Inside {
    pub look: Look,
    part: usize,
    block: usize,
    link: Option<usize>,
    fact: Option<usize>,
    pub row: bool,
    preformatted: bool,
}

impl Inside {
    pub const PAGE: Self =
        Self { look: Look::PAGE, part: 0, block: 0, link: None, fact: None, row: false, preformatted: false };
}

#[derive(Default)]
pub struct Pen<'a> {
    pub layout: Layout<'a>,
    pub curtains: Curtains<'a>,
    /// The controls that are open and have shown no words yet, innermost last.
    wordless: Vec<&'a Element>,
    line: Line,
    /// A list item has begun, and has no text yet.
    bullet: bool,
    /// An element has just ended. Style sheets often put space there that the text lacks.
    seam: bool,
}

impl<'a> Pen<'a> {
    pub fn open(&mut self, element: ElementRef<'a>, mut inside: Inside) -> Inside {
        let (tag, name) = (element.value(), element.value().name());
        let is_block = !INLINE.contains(&name);
        if is_block {
            self.end_hidden_line();
        }
        if inside.look.gone && !self.layout.parts.is_empty() {
            return inside;
        }
        self.layout.parts.push(Part { element: tag, parent: inside.part, label: String::new() });
        inside.part = self.layout.parts.len() - 1;
        if is_block {
            self.end_block(inside);
            inside.block = if inside.row || name == "br" { inside.block } else { inside.part };
        }
        inside.fact = attribute(tag, "itemprop").map(|_| inside.part).or(inside.fact);
        self.wordless.extend(is_control(tag).then_some(tag));
        match (name, attribute(tag, "href")) {
            ("a", Some(href)) => {
                if self.layout.links.len() < MAX_LINKS {
                    self.layout.links.push(Link { href: href.trim().into(), text: String::new() });
                    inside.link = Some(self.layout.links.len() - 1);
                } else {
                    inside.link = Some(MAX_LINKS);
                }
            }
            ("li", _) => self.bullet = !inside.row,
            ("pre", _) => inside.preformatted = true,
            ("tr", _) => inside.row = inside.row || is_row_of_data(element),
            _ => {}
        }
        inside
    }

    pub fn close(&mut self, element: &Element, inside: Inside, in_row: bool) {
        self.seam = true;
        self.wordless.pop_if(|control| std::ptr::eq(*control, element));
        if INLINE.contains(&element.name()) {
            return;
        }
        self.end_hidden_line();
        if inside.look.gone {
            return;
        }
        self.end_block(Inside { row: in_row, ..inside });
        self.bullet &= element.name() != "li";
        if in_row && matches!(element.name(), "td" | "th") {
            // Empty and spanned cells keep their bars, so that a value stays under its heading.
            let columns = attribute(element, "colspan").and_then(|span| span.parse().ok()).unwrap_or(1_usize);
            self.line.text.push_str(&"| ".repeat(columns.clamp(1, 20)));
        }
    }

    pub fn write(&mut self, text: &'a str, parent: Option<&Element>, inside: Inside) {
        if let Some(code) = parent.filter(|parent| matches!(parent.name(), "script" | "style")) {
            let kind = attribute(code, "type").unwrap_or_default().to_ascii_lowercase();
            if kind.contains("ld+json") {
                self.layout.json_ld.push(text);
            } else if text.len() < MAX_SCRIPT_BYTES || kind.contains("txt") || kind.contains("plain") {
                self.layout.hidden.push_str(text);
            }
        } else if !inside.look.shows_text() {
            push_words(&mut self.layout.hidden, text);
            if text.trim().is_empty() && !inside.look.gone {
                push_words(&mut self.line.text, text);
            }
        } else if inside.preformatted && !inside.row {
            for piece in text.split_inclusive('\n') {
                self.line.part = inside.block;
                self.line.preformatted = true;
                self.line.text.push_str(piece);
                if piece.ends_with('\n') {
                    self.end_block(inside);
                }
            }
        } else {
            self.show(text, inside);
        }
    }

    fn show(&mut self, text: &str, inside: Inside) {
        let line = &mut self.line;
        if !text.trim().is_empty() {
            if text.contains(char::is_alphanumeric) {
                self.wordless.drain(..).for_each(|control| self.curtains.note_control(control));
            }
            if std::mem::take(&mut self.bullet) {
                line.text.push_str("- ");
            }
            if !self.layout.hidden.ends_with(['\n', ' ']) {
                self.layout.hidden.push(' ');
            }
        }
        if std::mem::take(&mut self.seam) && starts_new_word(&line.text, text) {
            line.text.push(' ');
        }
        let before = line.text.len();
        push_words(&mut line.text, text);
        line.part = inside.block;
        line.linked_bytes += inside.link.map_or(0, |_| line.text.len() - before);
        let link = inside.link.and_then(|link| self.layout.links.get_mut(link)).map(|link| &mut link.text);
        let fact = inside.fact.map(|part| &mut self.layout.parts[part].label);
        for label in link.into_iter().chain(fact).filter(|label| label.len() < MAX_LABEL_CHARS) {
            let added = line.text.get(before..).unwrap_or_default();
            if before == 0 {
                push_words(label, " ");
            }
            push_words(label, &added.chars().take(MAX_LABEL_CHARS).collect::<String>());
        }
    }

    fn end_block(&mut self, inside: Inside) {
        if inside.row {
            return push_words(&mut self.line.text, " ");
        }
        let mut line = std::mem::take(&mut self.line);
        line.text.truncate(line.text.trim_end_matches(|c: char| c == '|' || c.is_whitespace()).len());
        if !line.text.is_empty() {
            self.layout.lines.push(line);
        }
    }

    fn end_hidden_line(&mut self) {
        if !self.layout.hidden.ends_with('\n') {
            self.layout.hidden.push('\n');
        }
    }
}

/// A row of a table that lays out a whole page is no row to a reader.
fn is_row_of_data(row: ElementRef) -> bool {
    let is_small = |cell: ElementRef| {
        let mut size = 0;
        cell.descendants().all(|node| {
            size += match node.value() {
                Node::Text(text) => 1 + text.trim().len(),
                Node::Element(element) if matches!(element.name(), "table" | "h1" | "pre") => 1_000,
                _ => 4,
            };
            size < 600
        })
    };
    row.child_elements().nth(1).is_some() && row.child_elements().all(is_small)
}

fn starts_new_word(before: &str, text: &str) -> bool {
    before.chars().next_back().zip(text.chars().next()).is_some_and(|(last, next)| {
        (last.is_lowercase() && (next.is_uppercase() || next.is_numeric() || "$€£".contains(next)))
            || (last.is_numeric() && (next.is_uppercase() || "$£".contains(next)))
    })
}
