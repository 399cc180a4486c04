//! Writes a zip file that appears whole or not at all, and that only this user can read.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::backups_folder;
use super::contents::{self, DRAFT};
use super::seal::{self, Sort};
use crate::settings::Home;

const ZIP: &str = "archive.zip";

/// A private folder for work in progress, which goes when this does.
pub struct Draft(pub PathBuf);

impl Draft {
    /// The name is fixed, so that what a crash leaves is cleared away by the next try.
    pub fn new(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(format!(".{name}{DRAFT}"));
        fs::remove_dir_all(&path).ok();
        DirBuilder::new().mode(0o700).create(&path).with_context(|| format!("cannot write in {}", folder.display()))?;
        Ok(Self(path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

pub struct Archive {
    zip: ZipWriter<BufWriter<File>>,
    /// `None` for standard output.
    destination: Option<PathBuf>,
    pub draft: Draft,
    /// When each file that was copied was last changed, which a zip holds only to two seconds.
    pub modified: BTreeMap<String, Timestamp>,
}

impl Archive {
    /// `path` may be `-`. It replaces only an empty file or an archive of the same sort.
    pub(super) fn begin(home: &Home, sort: Sort, path: &Path) -> Result<Self> {
        let (destination, draft) = if path == "-" {
            ensure!(!io::stdout().is_terminal(), "standard output is a terminal: add `> FILE`, and -T for compose");
            (None, Draft::new(&backups_folder(home)?, sort.name())?)
        } else {
            let (folder, name) = place(home, sort, path)?;
            (Some(folder.join(&name)), Draft::new(&folder, &name)?)
        };
        let file = OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(draft.0.join(ZIP))?;
        let mut zip = ZipWriter::new(BufWriter::new(file));
        zip.set_comment(sort.blank_comment())?;
        Ok(Self { zip, destination, draft, modified: BTreeMap::new() })
    }

    /// Begins a file, and gives what to write it with.
    pub fn create(&mut self, name: &str) -> Result<impl Write + use<'_>> {
        self.zip.start_file(name, options(Timestamp::now()))?;
        Ok(BufWriter::new(&mut self.zip))
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        Ok(file.write_all(bytes).and_then(|()| file.flush())?)
    }

    pub(super) fn add_folder(&mut self, name: &str) -> Result<()> {
        // The library would take a final backslash for the slash.
        Ok(self.zip.add_directory(format!("{name}/"), options(Timestamp::now()).unix_permissions(0o700))?)
    }

    /// Copies the file at `path`, unless it has gone meanwhile, and says which.
    pub fn copy(&mut self, name: &str, path: &Path) -> Result<bool> {
        let mut file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            opened => opened.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let modified = Timestamp::try_from(file.metadata()?.modified()?)?;
        self.zip.start_file(name, options(modified))?;
        io::copy(&mut file, &mut self.zip)?;
        self.modified.insert(name.to_owned(), modified);
        Ok(true)
    }

    pub fn finish(self) -> Result<()> {
        let mut file = self.zip.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        seal::seal(&file)?;
        let Some(destination) = &self.destination else {
            file.rewind()?;
            let mut out = io::stdout().lock();
            return Ok(io::copy(&mut file, &mut out).and_then(|_| out.flush())?);
        };
        file.sync_all()?;
        fs::rename(self.draft.0.join(ZIP), destination)?;
        Ok(File::open(self.draft.0.join(".."))?.sync_all()?)
    }
}

/// The real folder and the name that `path` stands for, if an archive may go there.
fn place(home: &Home, sort: Sort, path: &Path) -> Result<(PathBuf, String)> {
    let is_a_folder = "that names a folder: give the name of a file, such as butler.zip";
    ensure!(!path.is_dir() && !path.as_os_str().as_encoded_bytes().ends_with(b"/"), is_a_folder);
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).context(is_a_folder)?;
    let name = name.to_str().context("its name must be UTF-8")?;
    let folder = folder.canonicalize().with_context(|| format!("cannot find the folder {}", folder.display()))?;
    let is_the_butlers = |own: &str| home.path().join(own).canonicalize().is_ok_and(|own| folder.starts_with(own));
    ensure!(
        !(contents::FOLDERS.into_iter().any(is_the_butlers)
            || folder == home.path().canonicalize()? && contents::is_reserved(name)),
        "the butler uses that place itself: choose one outside the home, or in its backups/"
    );
    if let Ok(there) = path.symlink_metadata() {
        ensure!(
            there.is_file() && (there.len() == 0 || Sort::at(&path) == Some(sort)),
            "something is there that is not an earlier {}: remove it, or choose another name",
            sort.name()
        );
    }
    Ok((folder, name.to_owned()))
}

fn options(modified: Timestamp) -> SimpleFileOptions {
    let at = TimeZone::UTC.to_datetime(modified);
    let [month, day, hour, minute, second] =
        [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i8::cast_unsigned);
    let time = DateTime::from_date_and_time(at.year().cast_unsigned(), month, day, hour, minute, second);
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .large_file(true)
        .unix_permissions(0o600)
        .last_modified_time(time.unwrap_or_default())
}
