//! Finds the encoding of a page or a text file, whose label may be missing or wrong.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub fn decode(bytes: &[u8], content_type: &str, head: &str) -> String {
    let named = |text: &str| {
        let (_, rest) = text.split_once("charset=")?;
        Encoding::for_label_no_replacement(
            rest.split(['"', '\'', ';', '>', '/', ' ']).find(|s| !s.is_empty())?.as_bytes(),
        )
    };
    let declared =
        named(content_type).or_else(|| head.split("<meta").skip(1).find_map(named).map(Encoding::output_encoding));
    // Saving a page or moving it to another server changes its bytes and not its label. Valid UTF-8
    // is never an accident, so the bytes settle that question and the label settles the rest.
    let encoding = match declared.filter(|&encoding| encoding != UTF_8) {
        Some(encoding) if !encoding.is_ascii_compatible() => encoding,
        _ if is_nearly_utf8(bytes) => UTF_8,
        Some(encoding) => encoding,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..bytes.len().min(1 << 20)], bytes.len() <= 1 << 20);
            detector.guess(None, Utf8Detection::Deny)
        }
    };
    encoding.decode(bytes).0.into_owned()
}

/// A cut-off download or one pasted byte does not make a page another encoding.
fn is_nearly_utf8(bytes: &[u8]) -> bool {
    let balance = |chunk: std::str::Utf8Chunk| {
        chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count() as isize
            - 4 * isize::from(!chunk.invalid().is_empty())
    };
    str::from_utf8(bytes).is_ok() || bytes.utf8_chunks().map(balance).sum::<isize>() > 0
}
