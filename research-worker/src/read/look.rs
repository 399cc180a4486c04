//! Decides from an element's attributes and styles whether a person can see its text.

use cssparser::color::{parse_hash_color, parse_named_color};
use scraper::node::Element;

use super::css::Declarations;
use super::layout::attribute;

/// The properties that [`Look::within`] reads.
#[rustfmt::skip]
pub const PROPERTIES: [&str; 31] = [
    "display", "visibility", "content-visibility", "opacity", "filter", "font", "font-size", "color",
    "-webkit-text-fill-color", "background", "background-color", "background-image", "position", "left", "top",
    "right", "bottom", "margin-left", "margin-top", "text-indent", "transform", "scale", "clip", "clip-path", "width",
    "height", "max-width", "max-height", "overflow", "overflow-x", "overflow-y",
];
/// Elements whose content a browser does not draw.
#[rustfmt::skip]
const UNDRAWN: [&str; 18] = [
    "head", "title", "script", "style", "template", "noembed", "noframes", "iframe", "object", "canvas", "video",
    "audio", "datalist", "desc", "metadata", "defs", "annotation", "rp",
];
/// Conventional names, for the many pages whose style sheet is in another file.
#[rustfmt::skip]
const HIDING_CLASSES: [&str; 11] = [
    "sronly", "visuallyhidden", "screenreader", "screenreadertext", "screenreaderonly", "offscreen", "showforsr",
    "assistivetext", "elementinvisible", "a11yhidden", "hiddentext",
];
/// The classes and properties that keep a panel shut. Any other way to hide text still hides it in an open one.
const SHUTTING_CLASSES: [&str; 5] = ["hidden", "hide", "invisible", "dnone", "ishidden"];
const SHUTTING_PROPERTIES: [&str; 5] = ["display", "visibility", "opacity", "height", "max-height"];
/// How far outside its place, in pixels, an element counts as off the screen.
const FAR: f32 = 900.0;

pub type Colour = [f32; 3];
pub const WHITE: Colour = [255.0; 3];

/// What an element passes on to its children.
#[derive(Clone, Copy)]
pub struct Look {
    /// Unlike the rest, no child can undo this.
    pub gone: bool,
    invisible: bool,
    font_pixels: f32,
    transparent: bool,
    ink: Option<Colour>,
    /// Unknown under a picture or a gradient.
    paper: Option<Colour>,
}

impl Look {
    pub const PAGE: Self = Self {
        gone: false,
        invisible: false,
        font_pixels: 16.0,
        transparent: false,
        ink: Some([0.0; 3]),
        paper: Some(WHITE),
    };

    pub fn shows_text(&self) -> bool {
        let blends = self.ink.zip(self.paper).is_some_and(|(ink, paper)| alike(ink, paper));
        !(self.gone || self.invisible || self.font_pixels < 4.0 || self.transparent || blends)
    }

    /// The look of `element`, a child of the element that has this look.
    pub fn within(mut self, element: &Element, mut style: Declarations, opened: bool) -> Self {
        style.retain(|(name, _)| !(opened && SHUTTING_PROPERTIES.contains(name)));
        let last = |names: &[&str]| style.iter().rev().find(|(name, _)| names.contains(name)).map(|found| found.1);
        self.gone |= is_marked_hidden(element, opened) || (!style.is_empty() && is_styled_away(&style));
        if let Some(visibility) = last(&["visibility"]).filter(|value| *value != "inherit") {
            self.invisible = matches!(visibility, "hidden" | "collapse");
        }
        if let Some(size) = last(&["font-size", "font"]).or(attribute(element, "font-size")) {
            self.font_pixels = font_pixels(size, self.font_pixels);
        }
        let paper = last(&["background", "background-color"]).or(attribute(element, "bgcolor"));
        match paper.filter(|paper| !matches!(*paper, "none" | "inherit" | "initial" | "unset" | "0 0")).map(colour) {
            Some(Some((_, alpha))) if alpha < 0.1 => {}
            Some(paper) => self.paper = paper.map(|(paper, _)| paper),
            None => {}
        }
        if last(&["background-image"]).is_some_and(|image| image != "none") {
            self.paper = None;
        }
        let ink = last(&["color", "-webkit-text-fill-color"]).or(attribute(element, "color"));
        if let Some(ink) = ink.filter(|ink| !matches!(*ink, "inherit" | "currentcolor" | "unset")).map(colour) {
            // Transparent letters over a gradient are a way to paint them with it.
            self.transparent = ink.is_some_and(|(_, alpha)| alpha < 0.1) && self.paper.is_some();
            self.ink = ink.map(|(ink, _)| ink);
        } else if paper.is_some() && self.ink == Self::PAGE.ink {
            // The page never named this ink, so a style sheet in another file probably does.
            self.ink = self.ink.filter(|_| self.paper == Self::PAGE.ink);
        }
        self
    }
}

pub fn alike(a: Colour, b: Colour) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 20.0)
}

fn is_marked_hidden(element: &Element, opened: bool) -> bool {
    let classes = attribute(element, "class").unwrap_or_default();
    let is_hiding = |class: &str| {
        let letters = class
            .trim_start_matches("u-")
            .bytes()
            .filter(|byte| !b"-_".contains(byte))
            .map(|byte| byte.to_ascii_lowercase());
        let mut known = HIDING_CLASSES.iter().chain(SHUTTING_CLASSES.iter().filter(|_| !opened));
        class.len() < 22 && known.any(|known| known.bytes().eq(letters.clone()))
    };
    // "hidden md:block" and "d-none d-md-block" hide on telephones only.
    let shows_when_wide = |class: &str| {
        ["sm:", "md:", "lg:", "xl:", "d-sm-", "d-md-", "d-lg-", "d-xl-"]
            .iter()
            .filter_map(|wide| class.strip_prefix(wide))
            .any(|display| ["block", "flex", "inline", "grid", "table"].iter().any(|shown| display.starts_with(shown)))
    };
    UNDRAWN.contains(&element.name())
        || (element.name() == "dialog" && attribute(element, "open").is_none())
        || element.attrs().any(|(name, value)| match name {
            "hidden" => !opened,
            "aria-hidden" => !opened && value.eq_ignore_ascii_case("true"),
            "display" | "visibility" | "opacity" => matches!(value, "none" | "hidden" | "0"),
            _ => false,
        })
        || (classes.split_ascii_whitespace().any(is_hiding) && !classes.split_ascii_whitespace().any(shows_when_wide))
}

fn is_styled_away(style: &Declarations) -> bool {
    let value = |wanted: &str| style.iter().rev().find(|(name, _)| *name == wanted).map_or("", |found| found.1);
    let any = |names: &[&str], test: fn(f32) -> bool| names.iter().filter_map(|name| pixels(value(name))).any(test);
    let clipped = ["overflow", "overflow-x", "overflow-y"].iter().any(|name| matches!(value(name), "hidden" | "clip"));
    let placed = matches!(value("position"), "absolute" | "fixed" | "relative");
    let faint = |text: &str| fraction(text).is_some_and(|opacity| opacity < 0.1);
    let scales = ["scale(", "scalex(", "scaley("];
    let moves = ["translate(", "translatex(", "translatey(", "translate3d("];
    value("display") == "none"
        || value("content-visibility") == "hidden"
        || faint(value("opacity"))
        || faint(value("scale"))
        || arguments(value("filter"), "opacity(").any(faint)
        || scales.iter().flat_map(|name| arguments(value("transform"), name)).any(faint)
        || moves.iter().flat_map(|name| arguments(value("transform"), name)).filter_map(pixels).any(|by| by.abs() > FAR)
        || any(&["text-indent", "margin-left", "margin-top"], |by| by < -FAR)
        || (placed && any(&["left", "top", "right", "bottom"], |by| !(-FAR..=4.0 * FAR).contains(&by)))
        || (clipped && any(&["width", "height", "max-width", "max-height"], |size| size <= 1.0))
        || (any(&["width"], |size| size <= 1.0) && any(&["height"], |size| size <= 1.0))
        || arguments(value("clip"), "rect(").filter_map(pixels).reduce(f32::max).is_some_and(|edge| edge <= 1.0)
        || arguments(value("clip-path"), "inset(")
            .next()
            .and_then(fraction)
            .is_some_and(|inset| (0.5..=1.0).contains(&inset))
        || arguments(value("clip-path"), "circle(").next().is_some_and(faint)
}

fn arguments<'a>(value: &'a str, function: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let inside = value.split_once(function).and_then(|(_, rest)| rest.split(')').next()).unwrap_or_default();
    inside.split([',', ' ', '/']).filter(|argument| !argument.is_empty())
}

fn number_and_unit(text: &str) -> Option<(f32, &str)> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(text.len()));
    Some((number.parse().ok()?, unit))
}

fn fraction(text: &str) -> Option<f32> {
    number_and_unit(text).map(|(number, unit)| if unit == "%" { number / 100.0 } else { number }.abs())
}

pub fn pixels(length: &str) -> Option<f32> {
    let (number, unit) = number_and_unit(length)?;
    let scale = match unit {
        "em" | "rem" => 16.0,
        "vw" | "vh" => 10.0,
        "%" => 4.0,
        "pt" => 1.33,
        "cm" | "in" => 50.0,
        _ => 1.0,
    };
    Some(number * scale)
}

/// Reads `font-size`, or the size in the `font` shorthand, where a bare number is a weight.
fn font_pixels(value: &str, inherited: f32) -> f32 {
    let is_size = |part: &&str| number_and_unit(part).is_some_and(|(number, unit)| number == 0.0 || !unit.is_empty());
    let size = value.split([' ', '/']).find(is_size).filter(|_| !value.contains('('));
    match size.and_then(number_and_unit) {
        Some((number, "em")) => inherited * number,
        Some((number, "%")) => inherited * number / 100.0,
        _ if value == "inherit" => inherited,
        _ => size.and_then(pixels).unwrap_or(Look::PAGE.font_pixels),
    }
}

/// A colour and its opacity.
fn colour(value: &str) -> Option<(Colour, f32)> {
    let rgb = |red: u8, green: u8, blue: u8| [red, green, blue].map(f32::from);
    if let Some(hex) = value.strip_prefix('#') {
        return parse_hash_color(hex.as_bytes()).ok().map(|(red, green, blue, alpha)| (rgb(red, green, blue), alpha));
    }
    let parts: Vec<_> = arguments(value, "(").collect();
    let alpha = parts.get(3).and_then(|alpha| fraction(alpha)).unwrap_or(1.0);
    let channel = |text: &str| Some(fraction(text)? * if text.ends_with('%') { 255.0 } else { 1.0 });
    match (value.split('(').next()?, &parts[..]) {
        ("transparent", _) => Some((WHITE, 0.0)),
        ("rgb" | "rgba", [red, green, blue, ..]) => Some(([channel(red)?, channel(green)?, channel(blue)?], alpha)),
        // Lightness alone tells whether it is nearly white or black, which are the usual papers.
        ("hsl" | "hsla", [_, _, lightness, ..]) => Some(([channel(lightness)?; 3], alpha)),
        (name, _) => parse_named_color(name).ok().map(|(red, green, blue)| (rgb(red, green, blue), 1.0)),
    }
}
