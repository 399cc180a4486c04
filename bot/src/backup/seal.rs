//! An archive ends in a zip comment that says what it is, with the SHA-256 of every byte before the digits.
//! A zip's own checksums cover the contents of its files, but not their names or that all are there.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Result, ensure};
use ring::digest::{Context, SHA256};

const DIGITS: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Backup,
    Export,
}

impl Sort {
    pub fn name(self) -> &'static str {
        ["backup", "export"][self as usize]
    }

    /// What the plain file at `path` says that it is.
    pub(super) fn at(path: &Path) -> Option<Self> {
        Self::of(&File::open(path).ok()?)
    }

    fn of(file: &File) -> Option<Self> {
        [Self::Backup, Self::Export].into_iter().find(|sort| {
            let mut found = sort.label().into_bytes();
            let start = file.metadata().ok().and_then(|about| about.len().checked_sub(DIGITS + found.len() as u64));
            start.is_some_and(|start| file.read_exact_at(&mut found, start).is_ok()) && found == sort.label().as_bytes()
        })
    }

    /// The comment, with room for [`seal`] to fill in.
    pub(super) fn blank_comment(self) -> String {
        self.label() + &"0".repeat(DIGITS as usize)
    }

    fn label(self) -> String {
        format!("Butler {} sha256:", self.name())
    }
}

pub(super) fn seal(file: &File) -> io::Result<()> {
    let end = file.metadata()?.len() - DIGITS;
    file.write_all_at(digest(file, end)?.as_bytes(), end)
}

pub(super) fn check_backup(file: &File) -> Result<()> {
    let sort = Sort::of(file);
    ensure!(sort != Some(Sort::Export), "it is an export, and only a file from `butler backup` can be restored");
    ensure!(sort.is_some(), "it is not a file from `butler backup`, or its end is missing");
    let (end, mut stated) = (file.metadata()?.len() - DIGITS, [0; DIGITS as usize]);
    file.read_exact_at(&mut stated, end)?;
    ensure!(digest(file, end)?.as_bytes() == stated, "it is damaged, as its checksum shows; try another backup");
    Ok(())
}

fn digest(file: &File, end: u64) -> io::Result<String> {
    const BLOCK: usize = 64 << 10;
    let (mut hash, mut block) = (Context::new(&SHA256), vec![0; BLOCK]);
    for start in (0..end).step_by(BLOCK) {
        block.truncate(usize::try_from(end - start).unwrap_or(BLOCK));
        file.read_exact_at(&mut block, start)?;
        hash.update(&block);
    }
    Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
