//! Pictures for the model. Only the parts that make the image are copied, so that where and when a
//! photo was taken, and any comment in it, stay behind. No pixel is decoded here.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use butler_core::Reader;
use butler_household::files::Upload;

use crate::model::Message;

pub const ENDINGS: [&str; 7] = ["jpg", "jpeg", "png", "webp", "heic", "heif", "gif"];
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Five million bytes as base64 is the most that every provider takes.
const MOST_BYTES: usize = 3_700_000;

pub fn picture(db: &Reader, upload: i64) -> Result<Option<Message>> {
    Ok(Upload::contents(db, upload)?.map(|(bytes, _)| {
        let media_type = if bytes.starts_with(PNG) { "image/png" } else { "image/jpeg" };
        Message::Picture { media_type, data: BASE64_STANDARD.encode(bytes) }
    }))
}

/// `None` unless it is a whole JPEG or PNG of a size that a model takes.
pub fn without_metadata(bytes: &[u8]) -> Option<Vec<u8>> {
    bytes
        .strip_prefix(PNG)
        .map_or_else(|| jpeg(bytes.strip_prefix(b"\xFF\xD8")?), png)
        .filter(|bare| bare.len() <= MOST_BYTES)
}

fn png(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut bare = PNG.to_vec();
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_checked(length + 12)?;
        match chunk.get(4..8)? {
            b"IEND" => return Some([&bare, chunk].concat()),
            b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" => bare.extend_from_slice(chunk),
            _ => {}
        }
        rest = after;
    }
}

/// It ends at the first end marker, because phones append whole further pictures and videos.
fn jpeg(mut rest: &[u8]) -> Option<Vec<u8>> {
    const START_OF_SCAN: u8 = 0xDA;
    let mut bare = b"\xFF\xD8".to_vec();
    loop {
        let mut length = match *rest {
            [0xFF, 0xD9, ..] => return Some([&bare[..], b"\xFF\xD9"].concat()),
            [0xFF, 0xFF, ..] => 1,
            [0xFF, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        };
        if rest[1] == START_OF_SCAN {
            let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0x00 | 0xD0..=0xD7);
            length += rest.get(length..)?.windows(2).position(is_marker)?;
        }
        let (segment, after) = rest.split_at_checked(length)?;
        // Frames, tables and scans, and Adobe's note of how the colours are stored.
        if matches!(rest[1], 0xC0..=0xDF) || (rest[1] == 0xEE && length == 16) {
            bare.extend_from_slice(segment);
        }
        rest = after;
    }
}
