//! Word and OpenDocument text. Hidden and deleted text, comments and metadata are flagged, then dropped.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::DAMAGED;
use super::archive::Archive;
use crate::read::{Page, read_plain};

/// Elements whose text nobody reading the finished document sees.
const UNSEEN: [&str; 15] = [
    "del",
    "moveFrom",
    "delText",
    "instrText",
    "Fallback",
    "annotation",
    "tracked-changes",
    "hidden-text",
    "title",
    "desc",
    "meta",
    "scripts",
    "binary-data",
    "posOffset",
    "align",
];
const SMALLEST_POINTS: f32 = 3.0;
const DEEPEST: usize = 200;
const LONGEST_STYLE_CHAIN: usize = 12;

pub fn docx(archive: &mut Archive) -> Result<Page, String> {
    let shown = ["word/header", "word/document", "word/footnotes", "word/endnotes", "word/footer"];
    read(archive, "word/styles.xml", &shown, &["word/comments", "docProps/"])
}

/// Headers and footers are in the styles' part.
pub fn odt(archive: &mut Archive) -> Result<Page, String> {
    read(archive, "styles.xml", &["content", "styles"], &["meta"])
}

fn read(archive: &mut Archive, styles: &str, shown: &[&str], unseen: &[&str]) -> Result<Page, String> {
    let mut reading = Reading::default();
    if let Ok(styles) = Document::parse(&archive.text(styles)?) {
        reading.learn_styles(&styles);
    }
    for (starts, dropped) in [(shown, false), (unseen, true)] {
        for name in starts.iter().flat_map(|start| archive.parts(start)).collect::<Vec<_>>() {
            let source = archive.text(&name)?;
            let part = Document::parse(&source).map_err(|_| DAMAGED)?;
            reading.learn_styles(&part);
            reading.walk(part.root_element(), Look::default(), dropped, 0)?;
        }
    }
    let page = read_plain(&reading.shown, &reading.hidden);
    if page.text.is_empty() { Err("it has no text, perhaps only pictures".into()) } else { Ok(page) }
}

/// What a style or an element says of its text. `None` leaves it to what is around it.
#[derive(Debug, Clone, Copy, Default)]
struct Look {
    vanished: Option<bool>,
    tiny: Option<bool>,
    white: Option<bool>,
    /// On a colour, where white text can be read.
    shaded: Option<bool>,
}

impl Look {
    /// From the property elements below `holder`, and those below them.
    fn of(holder: Node) -> Self {
        let is_properties =
            |node: &Node| matches!(name(*node), "rPr" | "pPr" | "tcPr") || name(*node).ends_with("-properties");
        // The run properties inside a paragraph's are those of its end mark alone.
        let settings = holder.children().filter(is_properties).flat_map(|node| node.children().chain([node]));
        let is_white = |colour: &str| matches!(&*colour.trim_start_matches('#').to_lowercase(), "ffffff" | "fefefe");
        let is_colour =
            |colour: &str| !is_white(colour) && !matches!(colour, "auto" | "transparent" | "none" | "white");
        let is_tiny =
            |size: Option<&str>, per_point: f32| Some(size?.parse::<f32>().ok()? / per_point < SMALLEST_POINTS);
        settings.fold(Self::default(), |look, node| {
            let value = attribute(node, "val");
            let stated = match name(node) {
                "vanish" => Self { vanished: Some(!matches!(value, Some("0" | "false" | "off"))), ..Self::default() },
                "sz" => Self { tiny: is_tiny(value, 2.0), ..Self::default() },
                "color" => Self { white: value.map(is_white), ..Self::default() },
                "shd" | "highlight" => Self {
                    shaded: attribute(node, "fill").or(value).is_some_and(is_colour).then_some(true),
                    ..Self::default()
                },
                _ => Self {
                    vanished: attribute(node, "display").map(|display| display == "none"),
                    tiny: is_tiny(attribute(node, "font-size").and_then(|size| size.strip_suffix("pt")), 1.0),
                    white: attribute(node, "color").map(is_white),
                    shaded: attribute(node, "background-color").is_some_and(is_colour).then_some(true),
                },
            };
            stated.over(look)
        })
    }

    fn over(self, below: Self) -> Self {
        Self {
            vanished: self.vanished.or(below.vanished),
            tiny: self.tiny.or(below.tiny),
            white: self.white.or(below.white),
            shaded: self.shaded.or(below.shaded),
        }
    }

    fn hides(self) -> bool {
        [self.vanished, self.tiny, self.white.filter(|_| self.shaded.is_none())].contains(&Some(true))
    }
}

#[derive(Default)]
struct Reading {
    /// Each style's look, and the style that it is based on.
    styles: HashMap<String, (Look, Option<String>)>,
    shown: String,
    hidden: String,
}

impl Reading {
    fn learn_styles(&mut self, part: &Document) {
        for style in part.descendants().filter(|node| name(*node) == "style") {
            let base = setting(style, &["basedOn"]).or(attribute(style, "parent-style-name"));
            if let Some(id) = attribute(style, "styleId").or(attribute(style, "name")) {
                self.styles.insert(id.into(), (Look::of(style), base.map(Into::into)));
            }
        }
    }

    fn look(&self, node: Node, around: Look) -> Look {
        let named = node.children().take(1).find_map(|properties| setting(properties, &["rStyle", "pStyle"]));
        let style = |id: Option<&str>| self.styles.get(id?);
        let chain =
            std::iter::successors(style(named.or(attribute(node, "style-name"))), |(_, base)| style(base.as_deref()));
        // Shapes and coloured pages have fills that are kept elsewhere.
        let is_filled = matches!(name(node), "txbxContent" | "text-box" | "custom-shape")
            || node.first_element_child().is_some_and(|first| name(first) == "background");
        let own = Look::of(node).over(Look { shaded: is_filled.then_some(true), ..Look::default() });
        chain.take(LONGEST_STYLE_CHAIN).fold(own, |look, (style, _)| look.over(*style)).over(around)
    }

    fn walk(&mut self, node: Node, around: Look, dropped: bool, depth: usize) -> Result<(), String> {
        if depth > DEEPEST {
            return Err("it is too tangled to read".into());
        }
        if let Some(text) = node.text().filter(|_| node.is_text()) {
            // Line breaks here only indent the XML.
            if !(text.contains('\n') && text.trim().is_empty()) {
                *if dropped || around.hides() { &mut self.hidden } else { &mut self.shown } += text;
            }
            return Ok(());
        }
        let is_hidden_paragraph = name(node) == "p" && node.children().any(|child| name(child) == "hidden-paragraph");
        let is_hidden_section = matches!(attribute(node, "display"), Some("none" | "condition"));
        let dropped = dropped || UNSEEN.contains(&name(node)) || is_hidden_paragraph || is_hidden_section;
        for description in ["descr", "string-value"].iter().filter_map(|key| attribute(node, key)) {
            self.hidden.extend([description, "\n"]);
        }
        let look = self.look(node, around);
        node.children().try_for_each(|child| self.walk(child, look, dropped, depth + 1))?;
        let in_cell = node.parent().is_some_and(|parent| matches!(name(parent), "tc" | "table-cell"));
        let ending = match name(node) {
            "p" | "h" if in_cell => " ",
            "p" | "h" | "br" | "cr" | "line-break" | "tr" | "table-row" => "\n",
            "tc" | "table-cell" if node.next_sibling_element().is_some() => "| ",
            "tab" if attribute(node, "pos").is_none() => " ",
            "s" => " ",
            "noBreakHyphen" => "-",
            _ => "",
        };
        if !dropped {
            self.shown += ending;
        }
        // A sentence may be hidden in several runs, so only larger things end one.
        self.hidden +=
            if node.parent_element().is_some_and(|parent| parent.parent_element().is_none()) { "\n" } else { ending };
        Ok(())
    }
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn attribute<'a>(node: Node<'a, '_>, key: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == key).map(|attribute| attribute.value())
}

/// The value of the child that has one of `names`.
fn setting<'a>(node: Node<'a, '_>, names: &[&str]) -> Option<&'a str> {
    attribute(node.children().find(|child| names.contains(&name(*child)))?, "val")
}
