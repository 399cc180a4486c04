//! Reads the text that a PDF's pages draw, a printed line a line.
//!
//! lopdf's own extraction ignores positions and colours, so it runs table cells together and keeps hidden text.

use std::collections::HashMap;
use std::rc::Rc;

use lopdf::content::{Content, Operation};
use lopdf::{DecompressError, Dictionary, Document, Error, LoadOptions, Object};

use super::look::{Colour, WHITE, alike};
use super::pdf_font::Font;
use super::{MAX_BYTES, Page, read_plain, too_large};

const DAMAGED: &str = "the PDF is damaged";
const MAX_FORM_DEPTH: usize = 8;
const MAX_FONTS: usize = 1_000;
/// How many of the latest painted shapes are searched for the one behind a piece of text.
const MAX_SHAPES: usize = 500;

type Matrix = [f32; 6];
/// Left, bottom, right and top.
type Area = [f32; 4];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
const EVERYWHERE: Area = [f32::MIN, f32::MIN, f32::MAX, f32::MAX];

pub fn read(bytes: &[u8]) -> Result<Page, String> {
    let locked = || "the PDF is locked with a password".to_owned();
    let document = Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(MAX_BYTES));
    let document =
        document.map_err(|error| if matches!(error, Error::InvalidPassword) { locked() } else { why(error) })?;
    if document.is_encrypted() {
        return Err(locked());
    }
    let mut pen = Pen { budget: MAX_BYTES, ..Pen::default() };
    for id in document.page_iter() {
        let page = document.get_dictionary(id).map_err(why)?;
        let lineage =
            || std::iter::successors(Some(page), |node| document.get_dict_in_dict(node, b"Parent").ok()).take(32);
        let inherited = |key: &[u8]| lineage().find_map(|node| node.get_deref(key, &document).ok());
        let sheet = inherited(b"MediaBox").and_then(|area| numbers(area.as_array().ok()?).try_into().ok());
        pen.shapes = vec![(sheet.map_or(EVERYWHERE, |[a, b, c, d]: Area| around(&[(a, b), (c, d)])), Some(WHITE))];
        pen.ends = [None; 2];
        let content = document.get_page_content_with_limit(id, pen.budget).map_err(why)?;
        if let Some(resources) = inherited(b"Resources").and_then(|resources| resources.as_dict().ok()) {
            pen.draw(&document, &content, resources, Style::default(), 0)?;
        }
    }
    let [visible, hidden] = pen.texts;
    let page = read_plain(&visible, &hidden);
    match page.text.is_empty() && page.flags.is_empty() {
        true if pen.shapes.is_empty() => Err(DAMAGED.into()),
        true => Err("the PDF holds no text, so it is probably a scan".into()),
        false => Ok(page),
    }
}

fn why(error: Error) -> String {
    match error {
        Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => too_large(),
        _ => DAMAGED.into(),
    }
}

/// The graphics state, which `q` saves and `Q` restores.
#[derive(Clone, Default)]
struct Style<'a> {
    transform: Option<Matrix>,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    spacing: f32,
    leading: f32,
    ink: Colour,
    unpainted: bool,
    transparent: bool,
}

#[derive(Default)]
struct Pen<'a> {
    /// The bytes left to unpack and write. One stream can be drawn any number of times.
    budget: usize,
    fonts: HashMap<*const Dictionary, Option<Rc<Font<'a>>>>,
    /// What is painted on the page, the sheet first. A picture has no one colour.
    shapes: Vec<(Area, Option<Colour>)>,
    /// The visible text and the hidden text, and where on the page each last ended.
    texts: [String; 2],
    ends: [Option<(f32, f32)>; 2],
}

impl<'a> Pen<'a> {
    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }

    fn draw(
        &mut self,
        document: &'a Document,
        content: &[u8],
        resources: &'a Dictionary,
        mut style: Style<'a>,
        depth: usize,
    ) -> Result<(), String> {
        self.spend(content.len() + 100)?;
        let (mut saved, mut path) = (Vec::new(), Vec::new());
        let (mut line, mut place) = (IDENTITY, IDENTITY);
        for Operation { operator, operands } in Content::decode_iter(content).map_while(Result::ok) {
            let resource = |kind: &[u8]| {
                document
                    .get_dict_in_dict(resources, kind)
                    .ok()?
                    .get_deref(operands.first()?.as_name().ok()?, document)
                    .ok()
            };
            let transform = style.transform.unwrap_or(IDENTITY);
            match (operator.as_str(), &numbers(&operands)[..]) {
                ("q", _) if saved.len() < 1_000 => saved.push(style.clone()),
                ("Q", _) => style = saved.pop().unwrap_or(style),
                ("cm", &[a, b, c, d, e, f]) => style.transform = Some(times([a, b, c, d, e, f], transform)),
                ("g" | "sc" | "scn", &[grey]) => style.ink = [255.0 * if operator == "g" { grey } else { 0.5 }; 3],
                ("rg" | "sc" | "scn", &[r, g, b]) => style.ink = [r, g, b].map(|part| part * 255.0),
                ("k" | "sc" | "scn", &[c, m, y, k]) => {
                    style.ink = [c, m, y].map(|part| (1.0 - part) * (1.0 - k) * 255.0)
                }
                ("scn", []) => style.ink = [128.0; 3],
                ("gs", _) => {
                    let alpha =
                        resource(b"ExtGState").and_then(|state| state.as_dict().ok()?.get(b"ca").ok()?.as_float().ok());
                    style.transparent = alpha.map_or(style.transparent, |alpha| alpha < 0.1);
                }
                ("re", &[x, y, w, h]) => path.extend([at(transform, x, y), at(transform, x + w, y + h)]),
                ("m" | "l" | "c", &[.., x, y]) => path.push(at(transform, x, y)),
                ("f" | "F" | "f*" | "B" | "B*" | "b" | "b*", _) => {
                    self.shapes.push((around(&std::mem::take(&mut path)), Some(style.ink)))
                }
                ("n" | "S" | "s", _) => path.clear(),
                ("sh", _) => self.shapes.push((EVERYWHERE, None)),
                ("Do", _) => match resource(b"XObject").and_then(|object| object.as_stream().ok()) {
                    Some(form)
                        if form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form") =>
                    {
                        let matrix =
                            form.dict.get(b"Matrix").ok().and_then(|m| numbers(m.as_array().ok()?).try_into().ok());
                        let style =
                            Style { transform: Some(times(matrix.unwrap_or(IDENTITY), transform)), ..style.clone() };
                        let resources = document.get_dict_in_dict(&form.dict, b"Resources").unwrap_or(resources);
                        if depth < MAX_FORM_DEPTH {
                            let content = form.get_plain_content_with_limit(self.budget).map_err(why)?;
                            self.draw(document, &content, resources, style, depth + 1)?;
                        }
                    }
                    _ => self.shapes.push((around(&[at(transform, 0.0, 0.0), at(transform, 1.0, 1.0)]), None)),
                },
                ("Tf", &[size]) => {
                    let font = resource(b"Font").and_then(|font| font.as_dict().ok());
                    let load = |font| {
                        self.fonts
                            .entry(std::ptr::from_ref(font))
                            .or_insert_with(|| Font::load(document, font).map(Rc::new))
                            .clone()
                    };
                    (style.font, style.size) = (font.and_then(load), size);
                    if self.fonts.len() > MAX_FONTS {
                        return Err("the PDF has too many fonts".into());
                    }
                }
                ("Tc", &[spacing]) => style.spacing = spacing,
                ("TL", &[leading]) => style.leading = leading,
                ("Tr", &[mode]) => style.unpainted = mode == 3.0 || mode == 7.0,
                ("BT", _) => (line, place) = (IDENTITY, IDENTITY),
                ("Tm", &[a, b, c, d, e, f]) => (line, place) = ([a, b, c, d, e, f], [a, b, c, d, e, f]),
                ("Td" | "TD", &[x, y]) => {
                    style.leading = if operator == "TD" { -y } else { style.leading };
                    line = moved(line, x, y);
                    place = line;
                }
                ("T*" | "'" | "\"", _) => {
                    line = moved(line, 0.0, -style.leading);
                    place = line;
                }
                _ => {}
            }
            if let ("Tj" | "TJ" | "'" | "\"", Some(shown)) = (operator.as_str(), operands.last()) {
                for piece in shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice) {
                    let advance = match piece {
                        Object::String(codes, _) => self.write(codes, &style, times(place, transform))?,
                        gap => -gap.as_float().unwrap_or(0.0) * style.size / 1000.0,
                    };
                    place = moved(place, advance, 0.0);
                }
            }
        }
        Ok(())
    }

    /// Returns how far the text moves the pen.
    fn write(&mut self, codes: &[u8], style: &Style, place: Matrix) -> Result<f32, String> {
        let Some(font) = &style.font else { return Ok(0.0) };
        let (text, advance) = (font.text(codes), font.advance(codes, style.size, style.spacing));
        self.spend(text.len())?;
        let [a, b, c, d, x, y] = place;
        let size = style.size.abs() * c.hypot(d);
        let holds = |[left, bottom, right, top]: Area| {
            (left - size..=right).contains(&x) && (bottom - size / 2.0..=top).contains(&y) && top - bottom > size / 2.0
        };
        let behind = self.shapes.iter().rev().take(MAX_SHAPES).find(|(area, _)| holds(*area));
        let blends = behind.map_or(Some(WHITE), |shape| shape.1).is_some_and(|paper| alike(style.ink, paper));
        let on_sheet = self.shapes.first().is_some_and(|sheet| holds(sheet.0));
        let side = usize::from(style.unpainted || style.transparent || blends || !on_sheet || size < 2.5);
        // Measured along and across the line, which may be turned on the page.
        let gap = self.ends[side].map_or("\n", |(end_x, end_y)| {
            let (dx, dy) = ((x - end_x) / a.hypot(b) / size, (y - end_y) / a.hypot(b) / size);
            match (dx * a + dy * b, dy * a - dx * b) {
                (_, across) if across.abs() > 0.6 => "\n",
                (along, _) if !(-2.0..=0.15).contains(&along) && !self.texts[side].ends_with(' ') => " ",
                _ => "",
            }
        });
        self.texts[side].extend([gap, &text]);
        self.ends[side] = Some(at(place, advance, 0.0));
        Ok(advance)
    }
}

fn numbers(objects: &[Object]) -> Vec<f32> {
    objects.iter().filter_map(|object| object.as_float().ok()).collect()
}

fn at([a, b, c, d, e, f]: Matrix, x: f32, y: f32) -> (f32, f32) {
    (a * x + c * y + e, b * x + d * y + f)
}

fn times(m: Matrix, n: Matrix) -> Matrix {
    let (e, f) = at(n, m[4], m[5]);
    [m[0] * n[0] + m[1] * n[2], m[0] * n[1] + m[1] * n[3], m[2] * n[0] + m[3] * n[2], m[2] * n[1] + m[3] * n[3], e, f]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    times([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}

fn around(points: &[(f32, f32)]) -> Area {
    let nowhere = [f32::MAX, f32::MAX, f32::MIN, f32::MIN];
    points
        .iter()
        .fold(nowhere, |[left, bottom, right, top], &(x, y)| [left.min(x), bottom.min(y), right.max(x), top.max(y)])
}
