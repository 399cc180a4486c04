//! Lays a page out as lines of text, keeping what a person sees apart from what is hidden.

use ego_tree::iter::Edge;
use scraper::node::Element;
use scraper::{ElementRef, Html, Node};

use super::Link;
use super::css::{Sheet, applies, without_comments};
use super::curtain::Curtains;
use super::pen::{Inside, Pen};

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
    pub preformatted: bool,
}

impl Line {
    /// How much of it is running text.
    pub fn prose(&self) -> f32 {
        let size = self.text.len() as f32 - 0.4 * self.linked_bytes as f32;
        (size - 10.0).max(size * 0.1)
    }
}

impl Layout<'_> {
    /// For each part, the sum over the lines inside it.
    pub fn totals(&self, measure: impl Fn(&Line) -> f32) -> Vec<f32> {
        let mut totals = vec![0.0; self.parts.len()];
        self.lines.iter().for_each(|line| totals[line.part] += measure(line));
        self.add_up(totals)
    }

    /// For each part, the sum of its own amount and those of the parts inside it.
    pub fn add_up(&self, mut amounts: Vec<f32>) -> Vec<f32> {
        for (number, part) in self.parts.iter().enumerate().skip(1).rev() {
            amounts[part.parent] += amounts[number];
        }
        amounts
    }
}

/// Whether to believe that a page's scripts will show what its markup promises, such as a tab's panel.
#[derive(Clone, Copy, PartialEq)]
pub enum Scripts {
    Trusted,
    Doubted,
}

/// `Element::attr` interns the name on every call, which costs more than this search.
pub fn attribute<'a>(element: &'a Element, wanted: &str) -> Option<&'a str> {
    element.attrs().find(|(name, _)| *name == wanted).map(|(_, value)| value)
}

pub fn lay_out(html: &Html, scripts: Scripts) -> Result<Layout<'_>, String> {
    let named = |name| html.root_element().descendent_elements().filter(move |element| element.value().name() == name);
    let on_screen = |style: &ElementRef| style.attr("media").is_none_or(|media| applies(&format!("@media {media}")));
    let outside_noscript = |style: &ElementRef| !is_child_of(style, "noscript");
    let styles = named("style").filter(on_screen).filter(outside_noscript);
    let styles: Vec<_> = styles.flat_map(|style| style.text()).map(|css| without_comments(css, false)).collect();
    let mut sheet = Sheet::default();
    styles.iter().for_each(|css| sheet.add(css));

    let walk = |noscript, curtains| walk(html, &sheet, scripts, noscript, curtains);
    let mut layout = walk(false, Curtains::default())?;
    // A blank page may still show a link that skips to its content.
    if layout.lines.len() < 4 && layout.lines.iter().all(|line| line.linked_bytes >= line.text.len()) {
        layout = walk(false, Curtains::around_page(html))?;
    }
    // Some forums and shops send an empty page, with all its content in the part for readers without scripts.
    let size = |layout: &Layout| layout.lines.iter().map(|line| line.text.len()).sum::<usize>();
    if size(&layout) < 250 && named("noscript").next().is_some() {
        layout = Some(walk(true, Curtains::default())?).filter(|whole| size(whole) > 1_500).unwrap_or(layout);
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

fn walk<'a>(
    html: &'a Html,
    sheet: &Sheet,
    scripts: Scripts,
    noscript: bool,
    curtains: Curtains<'a>,
) -> Result<Layout<'a>, String> {
    let mut pen = Pen::default();
    pen.curtains = curtains;
    let mut open = Vec::new();
    for edge in html.root_element().traverse() {
        let outer = open.last().copied().unwrap_or(Inside::PAGE);
        match edge {
            Edge::Open(node) => match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => {
                    pen.write(text, node.parent().and_then(|parent| parent.value().as_element()), outer)
                }
                (_, Some(element)) => {
                    let mut inside = outer;
                    if !outer.look.gone {
                        let inline = without_comments(attribute(element.value(), "style").unwrap_or_default(), true);
                        let opened = scripts == Scripts::Trusted && pen.curtains.opens(element);
                        inside.look =
                            outer.look.within(element.value(), sheet.cascade(element, open.len(), &inline)?, opened);
                        if outer.look.shows_text() {
                            pen.curtains.note_place(element.value());
                        }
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

/// Appends text with its white space collapsed, as a browser does.
pub fn push_words(line: &mut String, text: &str) {
    for (number, word) in text.split(char::is_whitespace).enumerate() {
        if number > 0 && !line.is_empty() && !line.ends_with([' ', '\n']) {
            line.push(' ');
        }
        line.push_str(word);
    }
}
