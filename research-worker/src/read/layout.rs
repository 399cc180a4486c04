//! Lays a page out as lines of text, keeping what a person sees apart from what is hidden.

use ego_tree::iter::Edge;
use scraper::node::Element;
use scraper::{ElementRef, Html, Node};

use super::Link;
use super::css::{Sheet, applies, without_comments};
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

#[derive(Default)]
pub struct Layout<'a> {
    pub title: String,
    /// Every element that is not hidden, in page order, so a parent comes before its children.
    pub parts: Vec<Part<'a>>,
    pub lines: Vec<Line>,
    pub links: Vec<Link>,
    pub hidden: String,
    pub json_ld: Vec<&'a str>,
}

pub struct Part<'a> {
    pub element: &'a Element,
    pub parent: usize,
    /// The visible text inside, for an element that microdata marks as a fact.
    pub label: String,
}

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// The block that holds it, in `parts`.
    pub part: usize,
    pub linked_bytes: usize,
}

/// What holds inside one open element.
#[derive(Clone, Copy)]
struct Inside {
    look: Look,
    part: usize,
    block: usize,
    link: Option<usize>,
    fact: Option<usize>,
    row: bool,
    preformatted: bool,
}

/// `Element::attr` interns the name on every call, which costs more than this search.
pub fn attribute<'a>(element: &'a Element, wanted: &str) -> Option<&'a str> {
    element.attrs().find(|(name, _)| *name == wanted).map(|(_, value)| value)
}

pub fn lay_out(html: &Html) -> Result<Layout<'_>, String> {
    let named = |name| html.root_element().descendent_elements().filter(move |element| element.value().name() == name);
    let on_screen = |style: &ElementRef| style.attr("media").is_none_or(|media| applies(&format!("@media {media}")));
    let outside_noscript = |style: &ElementRef| !is_child_of(style, "noscript");
    let styles = named("style").filter(on_screen).filter(outside_noscript);
    let styles: Vec<_> = styles.flat_map(|style| style.text()).map(|css| without_comments(css, false)).collect();
    let mut sheet = Sheet::default();
    styles.iter().for_each(|css| sheet.add(css));

    let mut layout = walk(html, &sheet, false)?;
    // Some forums and shops send an empty page, with all its content in the part for readers without scripts.
    let size = |layout: &Layout| layout.lines.iter().map(|line| line.text.len()).sum::<usize>();
    if size(&layout) < 250 && named("noscript").next().is_some() {
        layout = Some(walk(html, &sheet, true)?).filter(|whole| size(whole) > 1_500).unwrap_or(layout);
    }
    let title = named("title").find(|title| is_child_of(title, "head") || is_child_of(title, "body"));
    let heading = layout.lines.iter().find(|line| layout.parts[line.part].element.name() == "h1");
    let title = title.and_then(|title| title.text().next()).or(heading.map(|line| line.text.as_str()));
    push_words(&mut layout.title, title.unwrap_or_default());
    Ok(layout)
}

fn is_child_of(element: &ElementRef, name: &str) -> bool {
    element.parent().and_then(|parent| parent.value().as_element()).is_some_and(|parent| parent.name() == name)
}

fn walk<'a>(html: &'a Html, sheet: &Sheet, noscript: bool) -> Result<Layout<'a>, String> {
    let page = Inside { look: Look::PAGE, part: 0, block: 0, link: None, fact: None, row: false, preformatted: false };
    let mut pen = Pen::default();
    let mut open = Vec::new();
    for edge in html.root_element().traverse() {
        let outer = open.last().copied().unwrap_or(page);
        match edge {
            Edge::Open(node) => match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => {
                    pen.write(text, node.parent().and_then(|parent| parent.value().as_element()), outer)
                }
                (_, Some(element)) => {
                    let mut inside = outer;
                    if !outer.look.gone {
                        let inline = without_comments(attribute(element.value(), "style").unwrap_or_default(), true);
                        inside.look = outer.look.within(element.value(), &sheet.cascade(element, open.len(), &inline)?);
                        inside.look.gone |= !noscript && element.value().name() == "noscript";
                    }
                    open.push(pen.open(element, inside));
                }
                _ => {}
            },
            Edge::Close(node) => {
                if let Node::Element(element) = node.value() {
                    open.pop();
                    pen.close(element, outer, open.last().is_some_and(|parent| parent.row));
                }
            }
        }
    }
    pen.layout.links.retain_mut(|link| {
        link.text.truncate(link.text.trim_end().len());
        !link.text.is_empty()
    });
    Ok(pen.layout)
}

#[derive(Default)]
struct Pen<'a> {
    layout: Layout<'a>,
    line: Line,
    /// A list item has begun, and has no text yet.
    bullet: bool,
    /// An element has just ended. Style sheets often put space there that the text lacks.
    seam: bool,
}

impl<'a> Pen<'a> {
    fn open(&mut self, element: ElementRef<'a>, mut inside: Inside) -> Inside {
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

    fn close(&mut self, element: &Element, inside: Inside, in_row: bool) {
        self.seam = true;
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

    fn write(&mut self, text: &'a str, parent: Option<&Element>, inside: Inside) {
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

/// Appends text with its white space collapsed, as a browser does.
pub fn push_words(line: &mut String, text: &str) {
    for (number, word) in text.split(char::is_whitespace).enumerate() {
        if number > 0 && !line.is_empty() && !line.ends_with([' ', '\n']) {
            line.push(' ');
        }
        line.push_str(word);
    }
}
