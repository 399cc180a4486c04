//! Text and boxes on a palette image, at one byte a pixel.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::Result;

const SHADES: usize = 16;
const PAPERS: [[u8; 3]; 2] = [[255, 255, 255], [255, 246, 222]];
const INKS: [[u8; 3]; 8] = [
    [24, 28, 36],
    [96, 104, 118],
    [218, 222, 229],
    [0, 114, 178],
    [213, 94, 0],
    [0, 140, 102],
    [176, 74, 140],
    [176, 130, 0],
];

#[derive(Clone, Copy)]
pub struct Ink(usize);

impl Ink {
    pub const DARK: Self = Self(0);
    pub const GREY: Self = Self(1);
    pub const FAINT: Self = Self(2);

    /// Hues that stay apart for colour-blind readers.
    pub fn colour(number: usize) -> Self {
        Self(3 + number % (INKS.len() - 3))
    }
}

/// The font lies in the binary's read-only pages, so it takes no memory until a picture is drawn.
pub struct Face(FontRef<'static>);

impl Face {
    pub fn new() -> Result<Self> {
        Ok(Self(FontRef::try_from_slice(dejavu::sans::regular())?))
    }

    /// `text` with an ellipsis for each run that cannot be drawn. Scripts that join their letters or
    /// run from the right count as such, since they are laid out here letter by letter.
    pub fn drawable(&self, text: &str) -> String {
        let mut drawn = String::new();
        for letter in text.chars().filter(|letter| !matches!(letter, '\u{FE0F}' | '\u{200D}')) {
            let simple = !matches!(letter, '\u{590}'..='\u{109F}' | '\u{FB1D}'..='\u{FEFF}');
            match simple && self.0.glyph_id(letter).0 != 0 {
                true => drawn.push(letter),
                false if drawn.ends_with('…') => {}
                false => drawn.push('…'),
            }
        }
        drawn
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        text.chars().map(|letter| self.0.as_scaled(size).h_advance(self.0.glyph_id(letter))).sum()
    }

    /// Breaks `text` into lines no wider than `width`, between words where it can.
    pub fn wrap(&self, text: &str, size: f32, width: f32) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for letter in text.chars() {
            line.push(letter);
            if letter != ' ' && self.width(&line, size) > width {
                let cut = line.rfind(' ').map_or(line.len() - letter.len_utf8(), |space| space + 1);
                let rest = line.split_off(cut);
                lines.push(std::mem::replace(&mut line, rest));
            }
        }
        lines.push(line);
        lines
    }
}

pub struct Canvas {
    width: usize,
    /// Paper, ink and shade, packed as an index into the palette.
    pixels: Vec<u8>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![0; width * height] }
    }

    pub fn highlight(&mut self, top: usize, height: usize) {
        self.pixels.iter_mut().skip(top * self.width).take(height * self.width).for_each(|pixel| *pixel = 0x80);
    }

    pub fn fill(&mut self, (left, top): (usize, usize), (width, height): (usize, usize), ink: Ink) {
        (top..top + height).for_each(|y| (left..left + width).for_each(|x| self.dot(x, y, ink, 1.0)));
    }

    pub fn write(&mut self, face: &Face, text: &str, (left, baseline): (usize, usize), size: f32, ink: Ink) {
        let mut pen = left as f32;
        for id in text.chars().map(|letter| face.0.glyph_id(letter)) {
            if let Some(outline) = face.0.outline_glyph(id.with_scale_and_position(size, point(pen, baseline as f32))) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    self.dot((corner.x + x as f32) as usize, (corner.y + y as f32) as usize, ink, cover)
                });
            }
            pen += face.0.as_scaled(size).h_advance(id);
        }
    }

    fn dot(&mut self, x: usize, y: usize, ink: Ink, cover: f32) {
        let shade = (cover.min(1.0) * (SHADES - 1) as f32).round() as u8;
        if let Some(pixel) =
            self.pixels.get_mut(y * self.width + x).filter(|pixel| x < self.width && shade > **pixel & 0x0F)
        {
            *pixel = *pixel & 0x80 | (ink.0 as u8) << 4 | shade;
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let blend = |paper: u8, ink: u8, shade| {
            (usize::from(paper) * (SHADES - 1 - shade) + usize::from(ink) * shade) / (SHADES - 1)
        };
        let colour = |index: usize| {
            [0, 1, 2].map(|part| blend(PAPERS[index >> 7][part], INKS[index >> 4 & 7][part], index & 15) as u8)
        };
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, (self.pixels.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette((0..256).flat_map(colour).collect::<Vec<_>>());
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}
