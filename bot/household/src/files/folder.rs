//! Reads `files/`. Every path is opened beneath it by the kernel, so no name or link leads out.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use butler_core::{Kind, Problem, Reader, Text};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, MetadataExt};

use super::MOST_BYTES;

/// Where deleted and overwritten files go. No tool can name it, because it begins with a dot.
pub const BIN: &str = ".bin";
const LONGEST_PATH: usize = 200;
const MOST_FILES: usize = 5_000;
/// A larger file that came by hand is listed by name only.
const LARGEST_TEXT: u64 = 1 << 20;

pub struct Folder(pub Dir);

/// `raw` as a plain relative path.
pub fn path(kind: Kind, raw: &str) -> Result<Text> {
    let text = Text::line(kind, raw.trim().trim_start_matches("./").trim_start_matches("files/"));
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with(['.', '~']) && !part.contains('\\');
    let is_good = text.as_str().len() <= LONGEST_PATH && text.as_str().split('/').all(is_plain);
    ensure!(
        is_good,
        Problem::new(
            "A path is relative to the household's folder, as in school/letter.txt, and no part begins with a dot."
        )
    );
    Ok(text)
}

impl Folder {
    pub fn of(db: &Reader) -> Result<Self> {
        Ok(Self(
            Dir::open_ambient_dir(db.home().join("files"), ambient_authority())
                .context("cannot open the files folder")?,
        ))
    }

    /// Tells one state of a plain file from another, and survives a move.
    pub fn stamp(&self, path: &str) -> Option<String> {
        let file = self.0.symlink_metadata(path).ok().filter(|file| file.is_file())?;
        Some(format!("{} {} {}", file.len(), file.mtime(), file.mtime_nsec()))
    }

    pub fn existing(&self, path: &str) -> Result<String> {
        self.stamp(path).with_context(|| Problem::new("There is no such file. List them to see what there is."))
    }

    /// `None` if it is not a plain file of at most `most` bytes.
    pub fn bytes(&self, path: &str, most: u64) -> Option<Vec<u8>> {
        self.0.symlink_metadata(path).ok().filter(|file| file.is_file() && file.len() <= most.min(MOST_BYTES))?;
        let mut bytes = Vec::new();
        self.0.open(path).ok()?.take(most).read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    /// The kind that the file's name and text have: outside, unless a clean turn wrote it as it is.
    pub fn kind(&self, db: &Reader, path: &str) -> Result<Kind> {
        Ok(db
            .value("SELECT kind FROM file_texts WHERE path = ? AND stamp = ?", (path, self.stamp(path)))?
            .unwrap_or(Kind::Outside))
    }

    pub fn text(&self, db: &Reader, path: &str) -> Result<Option<Text>> {
        let sql = "SELECT kind, text FROM file_texts WHERE path = ? AND stamp = ?";
        let known = db.row(sql, (path, self.stamp(path)), |row| Ok(Text::stored(row.get(0)?, row.get(1)?)))?;
        let by_hand = || {
            String::from_utf8(self.bytes(path, LARGEST_TEXT)?)
                .ok()
                .filter(|text| !text.contains('\0') && !text.starts_with("%PDF"))
        };
        Ok(known.or_else(|| Some(Text::new(Kind::Outside, &by_hand()?))))
    }

    /// Every plain file that is not hidden, in order. Links are not followed.
    pub fn paths(&self) -> Vec<String> {
        let (mut paths, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop().filter(|_| paths.len() < MOST_FILES) {
            for entry in self.0.read_dir(format!("./{folder}")).into_iter().flatten().flatten() {
                match (entry.file_name().to_str().filter(|name| !name.starts_with('.')), entry.file_type()) {
                    (Some(name), Ok(kind)) if kind.is_dir() => folders.push(format!("{folder}{name}/")),
                    (Some(name), Ok(kind)) if kind.is_file() => paths.push(format!("{folder}{name}")),
                    _ => {}
                }
            }
        }
        paths.sort();
        paths
    }
}
