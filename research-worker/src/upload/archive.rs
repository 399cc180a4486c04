//! The zip file that holds an Office or OpenDocument file's parts.

use std::io::{self, Cursor, Read};

use encoding_rs::UTF_8;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{DAMAGED, PASSWORD};

const MAX_UNPACKED: u64 = 200 << 20;
/// A part that is read whole becomes a tree several times its size.
const MAX_PART: u64 = 16 << 20;
const MAX_PARTS: usize = 5_000;

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Unpacks every part once, into nothing, because the sizes that a zip file declares may be lies.
    /// This also checks each part's checksum.
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(reason)?;
        if zip.len() > MAX_PARTS {
            return Err(format!("it has more than {MAX_PARTS} parts"));
        }
        let mut left = MAX_UNPACKED;
        for index in 0..zip.len() {
            let part = zip.by_index(index).map_err(reason)?;
            let size = match part.size() {
                declared if declared > left => declared,
                _ => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(|_| DAMAGED)?,
            };
            left = left.checked_sub(size).ok_or_else(|| too_large(MAX_UNPACKED))?;
        }
        Ok(Self(zip))
    }

    /// The names of the XML parts that begin with `start`, in order.
    pub fn parts(&self, start: &str) -> Vec<String> {
        let names = self.0.file_names().flatten().filter(|name| name.starts_with(start) && name.ends_with(".xml"));
        let mut names: Vec<String> = names.map(Into::into).collect();
        names.sort();
        names
    }

    /// Empty if there is no such part.
    pub fn text(&mut self, name: &str) -> Result<String, String> {
        let mut bytes = Vec::new();
        if let Ok(part) = self.0.by_name(name) {
            part.take(MAX_PART + 1).read_to_end(&mut bytes).map_err(|_| DAMAGED)?;
        }
        if bytes.len() as u64 > MAX_PART { Err(too_large(MAX_PART)) } else { Ok(UTF_8.decode(&bytes).0.into_owned()) }
    }
}

fn too_large(most: u64) -> String {
    format!("it unpacks to more than {} MB", most >> 20)
}

fn reason(error: ZipError) -> &'static str {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => PASSWORD,
        _ => DAMAGED,
    }
}
