//! Restores a backup. It is unpacked and opened in a draft folder inside the home, and only then are the home's
//! parts swapped one by one, since the home itself may be a mount point.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use butler_core::{Store, Untouched};
use jiff::Timestamp;
use zip::ZipArchive;

use super::archive::Draft;
use super::contents::{self, ASIDE, FILES, FOLDERS, MANIFEST};
use super::{Backups, Manifest, UNFINISHED, ensure_room, hand_over, replay, seal};
use crate::database;
use crate::settings::Home;

const LARGEST_MANIFEST: u64 = 64 << 20;
const FILE_TYPE: u32 = 0o170_000;
/// A zip may name no type at all.
const FILE_OR_FOLDER: [u32; 3] = [0, 0o100_000, 0o040_000];

/// An archive that is whole, and whose every path stays inside a home.
pub struct Backup {
    zip: ZipArchive<BufReader<File>>,
    names: Vec<String>,
    bytes: u64,
    manifest: Manifest,
}

/// A backup that has passed every check, and is ready beside the home's own parts.
pub struct Unpacked<'a> {
    draft: Draft,
    home: &'a Home,
    /// The names at its top.
    parts: BTreeSet<String>,
    _locks: (File, File, Backups<'a>),
}

impl Backup {
    pub fn open(file: File) -> Result<Self> {
        seal::check_backup(&file)?;
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        let (mut names, mut bytes) = (Vec::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let name = String::from_utf8(entry.name_raw().into()).context("a name in it is not UTF-8")?;
            let mut parts = name.strip_suffix('/').unwrap_or(&name).split('/');
            let is_ours =
                ["butler.db", MANIFEST].contains(&&*name) || !parts.clone().take(1).any(contents::is_left_out);
            ensure!(
                is_ours && parts.all(|part| !["", ".", ".."].contains(&part)),
                "it holds the path {name:?}, which no backup has"
            );
            let is_plain = FILE_OR_FOLDER.contains(&(entry.unix_mode().unwrap_or(0) & FILE_TYPE));
            ensure!(is_plain, "{name:?} in it is a link or a special file, which no backup has");
            bytes = bytes.saturating_add(entry.size());
            names.push(name);
        }
        let manifest = zip.by_name(MANIFEST).context("it has no manifest")?.take(LARGEST_MANIFEST);
        let manifest = serde_json::from_reader(BufReader::new(manifest)).context("its manifest cannot be read")?;
        Ok(Self { zip, names, bytes, manifest })
    }

    pub fn made(&self) -> Timestamp {
        self.manifest.made
    }

    pub fn unpack(mut self, home: &Home) -> Result<Unpacked<'_>> {
        let locks = (home.lock("run")?, home.lock("chat")?, Backups::lock(home)?);
        ["run.lock", "chat.lock"].into_iter().for_each(|lock| hand_over(home, &home.path().join(lock)));
        let draft = Draft::new(home.path(), "restore")?;
        ensure_room(&draft.0, self.bytes)?;
        for index in 0..self.names.len() {
            self.extract(index, &draft.0).with_context(|| format!("cannot unpack {:?}", self.names[index]))?;
        }
        let features = database::features();
        let database = Untouched::open(&draft.0)?.context("it holds no database")?;
        ensure!(database.format(&features)?.scripts_run > 0, "its database is empty");
        database.check()?;
        drop(database);
        // Opening it also brings it up to date, and writes its audit.jsonl.
        let store = Store::open(&draft.0, &features)?;
        database::upkeep(&store, |permit| replay::prevent(permit, home.path()))?;
        drop(store);
        let parts = fs::read_dir(&draft.0)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let parts: BTreeSet<String> = parts.collect::<Result<_>>()?;
        self.names.iter().chain(&parts).for_each(|name| hand_over(home, &draft.0.join(name)));
        nix::unistd::syncfs(File::open(&draft.0)?)?;
        Ok(Unpacked { parts, draft, home, _locks: locks })
    }

    fn extract(&mut self, index: usize, draft: &Path) -> Result<()> {
        let name = &self.names[index];
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        DirBuilder::new().recursive(true).mode(0o700).create(draft.join(folder))?;
        if name.ends_with('/') || name == MANIFEST {
            return Ok(());
        }
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(draft.join(name))?;
        let entry = self.zip.by_index(index)?;
        // Reading on to the end is what checks the entry's own checksum.
        let size = entry.size();
        ensure!(io::copy(&mut entry.take(size + 1), &mut file)? == size, "it is not of the size that it states");
        self.manifest.modified.get(name).map_or(Ok(()), |time| Ok(file.set_modified((*time).try_into()?)?))
    }
}

impl Unpacked<'_> {
    /// Whether the home holds anything that this would take the place of.
    pub fn replaces_something(&self) -> bool {
        let is_empty =
            |name: &&str| fs::read_dir(self.home.path().join(name)).is_ok_and(|mut in_it| in_it.next().is_none());
        !self.displaced().iter().all(is_empty)
    }

    /// Returns the folder that now holds what was replaced, if anything was.
    pub fn put_in_place(self) -> Result<Option<PathBuf>> {
        let (home, is_used) = (self.home.path(), self.replaces_something());
        let aside = tempfile::Builder::new()
            .prefix(&format!("{ASIDE}{}-", Timestamp::now().strftime("%Y-%m-%d-%H%M")))
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(home)?
            .keep();
        hand_over(self.home, &aside);
        let out = self.displaced().into_iter().map(|name| (home.join(name), aside.join(name)));
        let moves: Vec<_> =
            out.chain(self.parts.iter().map(|name| (self.draft.0.join(name), home.join(name)))).collect();
        let (marker, settle) = (home.join(UNFINISHED), || File::open(home)?.sync_all());
        let was_unfinished = marker.exists();
        File::create(&marker).and_then(|_| settle())?;
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
                fs::remove_dir(&aside).and_then(|()| if was_unfinished { Ok(()) } else { fs::remove_file(&marker) })?;
                return Err(error).with_context(|| format!("cannot move {}, so the home is as it was", from.display()));
            }
        }
        settle().and_then(|()| fs::remove_file(marker)).and_then(|()| settle())?;
        if !is_used {
            fs::remove_dir_all(&aside)?;
        }
        Ok(is_used.then_some(aside))
    }

    /// All that is the butler's goes, whether or not the backup has the like. Anything else goes only if it has.
    fn displaced(&self) -> Vec<&str> {
        let further = self.parts.iter().map(String::as_str).filter(|name| !contents::is_reserved(name));
        let is_there = |name: &&str| self.home.path().join(name).symlink_metadata().is_ok();
        FILES.into_iter().chain(FOLDERS).chain(further).filter(is_there).collect()
    }
}
