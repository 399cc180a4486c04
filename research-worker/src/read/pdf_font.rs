//! Turns a PDF font's codes into text, and measures them so that gaps between words can be told.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Encoding, Object};

/// A font's table of characters is never this large, unless it is a bomb.
const MAX_TABLE_BYTES: usize = 1 << 20;

pub struct Font<'a> {
    encoding: Encoding<'a>,
    code_bytes: usize,
    /// By a range's first code: its last code, and the width in thousandths of the font size.
    widths: BTreeMap<u32, (u32, f32)>,
    default_width: f32,
}

impl<'a> Font<'a> {
    pub fn load(document: &'a Document, font: &'a Dictionary) -> Option<Self> {
        let resolve = |object: &'a Object| document.dereference(object).map_or(object, |(_, found)| found);
        let list = |owner: &'a Dictionary, key: &[u8]| {
            owner.get_deref(key, document).and_then(Object::as_array).into_iter().flatten().map(resolve)
        };
        let number = |owner: &Dictionary, key: &[u8]| owner.get_deref(key, document).and_then(Object::as_float).ok();
        let mut widths = BTreeMap::new();
        let mut add_each = |first: f32, each: &mut dyn Iterator<Item = &Object>| {
            let codes = (first as u32..=u32::from(u16::MAX)).zip(each);
            widths.extend(codes.filter_map(|(code, width)| Some((code, (code, width.as_float().ok()?)))));
        };
        add_each(number(font, b"FirstChar").unwrap_or(0.0), &mut list(font, b"Widths"));
        let wide = list(font, b"DescendantFonts").find_map(|inner| inner.as_dict().ok());
        let mut entries = wide.into_iter().flat_map(|wide| list(wide, b"W"));
        let mut ranges = Vec::new();
        while let (Some(first), Some(second)) = (entries.next().and_then(|first| first.as_float().ok()), entries.next())
        {
            match second {
                Object::Array(each) => add_each(first, &mut each.iter()),
                last => ranges.push((first as u32, (last.as_float().ok()? as u32, entries.next()?.as_float().ok()?))),
            }
        }
        widths.extend(ranges);
        Some(Self {
            encoding: font.get_font_encoding_with_limit(document, MAX_TABLE_BYTES).ok()?,
            code_bytes: if wide.is_some() { 2 } else { 1 },
            widths,
            default_width: wide.map_or(500.0, |wide| number(wide, b"DW").unwrap_or(1000.0)),
        })
    }

    pub fn text(&self, codes: &[u8]) -> String {
        let text = self.encoding.bytes_to_string(codes).unwrap_or_default();
        let ligatures = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];
        ligatures
            .into_iter()
            .fold(text, |text, (one, many)| if text.contains(one) { text.replace(one, many) } else { text })
    }

    /// How far `codes` move the pen, with `spacing` after each.
    pub fn advance(&self, codes: &[u8], size: f32, spacing: f32) -> f32 {
        let width = |code: &[u8]| {
            let code = code.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
            let range = self.widths.range(..=code).next_back().filter(|(_, (last, _))| code <= *last);
            range.map_or(self.default_width, |(_, (_, width))| *width) * size / 1000.0 + spacing
        };
        codes.chunks(self.code_bytes).map(width).sum()
    }
}
