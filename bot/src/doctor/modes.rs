//! Whether other users of this machine can get at the household's files.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Verdict;
use crate::settings::Settings;

/// These hold keys or conversations, and get copied about, so each must be private itself.
const PRIVATE: [&str; 5] = ["butler.toml", "butler.db", "butler.db-wal", "butler.db-shm", "audit.jsonl"];
const FOLDERS: [&str; 4] = ["identity", "skills", "files", "backups"];
const OTHERS: u32 = 0o077;
const OTHERS_READ: u32 = 0o044;
const ANYONE_WRITES: u32 = 0o002;

pub fn check(settings: &Settings) -> Verdict {
    let home = settings.home.path();
    let allows = |path: &Path, bits: u32| path.metadata().is_ok_and(|file| file.permissions().mode() & bits != 0);
    let is_open = allows(home, OTHERS);
    let keys = settings.sheet.iter().map(|sheet| home.join(&sheet.key_file));
    let files = PRIVATE.iter().map(|name| home.join(name)).chain(keys).filter(|file| allows(file, OTHERS));
    let folders = FOLDERS.iter().map(|name| home.join(name));
    let folders = folders.filter(|folder| allows(folder, ANYONE_WRITES) || is_open && allows(folder, OTHERS_READ));
    let folders = Some(home.to_owned()).filter(|home| allows(home, ANYONE_WRITES)).into_iter().chain(folders);
    let fixes: Vec<_> = [chmod(600, files), chmod(700, folders)].into_iter().flatten().collect();
    if !fixes.is_empty() {
        Verdict::Bad(format!("the permissions let other users of this machine in. Run `{}`", fixes.join(" && ")))
    } else if is_open {
        Verdict::Good("other users can list the home, but read nothing of the household's".into())
    } else {
        Verdict::Good("only this user can read the household's files".into())
    }
}

fn chmod(mode: u32, paths: impl Iterator<Item = PathBuf>) -> Option<String> {
    let quoted: Vec<_> = paths.map(|path| format!("'{}'", path.display().to_string().replace('\'', r"'\''"))).collect();
    (!quoted.is_empty()).then(|| format!("chmod {mode} {}", quoted.join(" ")))
}
