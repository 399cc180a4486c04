//! The data folder and the files in it.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use toml_edit::DocumentMut;

use super::variable;

/// Two of the longest polls.
const FRESH: Duration = Duration::from_secs(120);
/// A killed butler's lock outlives it in a worker that it was just starting, and `doctor` takes one for a moment.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn find() -> Result<Self> {
        Self::at(Self::locate()?.path())
    }

    /// Where the home is, without making it.
    ///
    /// - `BUTLER_HOME`: The [data folder](setup.md#the-data-folder). Default: `butler` in `XDG_DATA_HOME`.
    /// - `XDG_DATA_HOME`: Where programs keep a user's data. Default: `~/.local/share`.
    pub fn locate() -> Result<Self> {
        let data =
            variable("XDG_DATA_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".local/share")));
        let path = variable("BUTLER_HOME").map(PathBuf::from).or_else(|| Some(data?.join("butler")));
        Ok(Self(std::path::absolute(path.context("there is no home folder: set BUTLER_HOME")?)?))
    }

    pub fn at(path: &Path) -> Result<Self> {
        let home = Self(std::path::absolute(path)?);
        home.folder("")?;
        Ok(home)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A folder in the home, made if it is absent, that only this user can enter.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&path);
        made.with_context(|| {
            format!("cannot create {}; set BUTLER_HOME to a folder that this user may write", path.display())
        })?;
        Ok(path)
    }

    pub fn settings_file(&self) -> PathBuf {
        self.0.join("butler.toml")
    }

    /// Touched after each completed poll, which is what being healthy means.
    pub fn heartbeat_file(&self) -> PathBuf {
        self.0.join("heartbeat")
    }

    pub fn has_polled_lately(&self) -> bool {
        let polled = self.heartbeat_file().metadata().and_then(|file| file.modified());
        polled.is_ok_and(|time| time.elapsed().unwrap_or_default() < FRESH)
    }

    pub(super) fn read_settings(&self) -> Result<String> {
        match fs::read_to_string(self.settings_file()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.with_context(|| format!("cannot read {} as UTF-8 text", self.settings_file().display())),
        }
    }

    /// Changes the settings file in one step, keeping its comments and whatever else it holds.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let mut document = self.read_settings()?.parse().ok().context("butler.toml is not valid TOML")?;
        edit(&mut document);
        let draft = self.0.join("butler.toml.new");
        let mut file =
            private_file().truncate(true).open(&draft).with_context(|| format!("cannot write {}", draft.display()))?;
        file.write_all(document.to_string().as_bytes())?;
        file.sync_all()?;
        Ok(fs::rename(draft, self.settings_file())?)
    }

    /// Held for as long as the file stays open, so that `butler {command}` runs once in a home.
    pub fn lock(&self, command: &str) -> Result<File> {
        let (file, began) = (self.lock_file(command)?, Instant::now());
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_PATIENCE => sleep(LOCK_PATIENCE / 100),
                Err(TryLockError::WouldBlock) => {
                    bail!("another `butler {command}` is already running in {}: stop it first", self.0.display())
                }
                locked => return Ok(locked.map(|()| file)?),
            }
        }
    }

    /// Whether `butler {command}` is running here.
    pub fn is_locked(&self, command: &str) -> bool {
        File::open(self.lock_path(command))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// As [`Self::lock`], for work that takes its turn.
    pub fn wait_for_lock(&self, work: &str) -> Result<File> {
        let file = self.lock_file(work)?;
        Ok(file.lock().map(|()| file)?)
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.lock"))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        private_file().open(self.lock_path(name)).with_context(|| {
            format!("cannot write in {}; set BUTLER_HOME to a folder that this user may write", self.0.display())
        })
    }
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true).mode(0o600);
    options
}
