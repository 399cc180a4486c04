//! The identity file, read again for every message, and the program's fixed text after it.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::settings::Home;

const DEFAULT: &str = include_str!("../../../identity/butler.md");
const MOST_BYTES: u64 = 8 * 1024;
const FIXED: &str = "Call a tool whenever one fits, without asking first: the member approves each change on a card. \
To correct a pending card, call the same tool again. Give tools times in the member's own words, put into English \
(\"tuesday at 3\", \"in 20 minutes\"), and never work out a date yourself. Leave out what the member did not say. \
From a letter or flyer, propose all of its events, tasks and reminders at once.";

pub struct Identity {
    path: PathBuf,
    last_good: RefCell<String>,
}

impl Identity {
    pub fn open(home: &Home, butler: &str) -> Result<Self> {
        let path = home.folder("identity")?.join(format!("{butler}.md"));
        if !path.exists() {
            let draft = path.with_extension("new");
            let written = fs::write(&draft, DEFAULT).and_then(|()| fs::rename(&draft, &path));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Self { last_good: read(&path)?.into(), path })
    }

    /// All that the system role ever holds. A file that has gone bad leaves its last good text in force.
    pub fn system_text(&self) -> String {
        match read(&self.path) {
            Ok(text) => *self.last_good.borrow_mut() = text,
            Err(error) => tracing::warn!("{error:#}; the earlier text stays in use"),
        }
        format!("{}\n\n{FIXED}", self.last_good.borrow())
    }
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let name = path.display();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "the identity file {name} is over 8 KB: shorten it, since it goes with every message"
    );
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.with_context(|| format!("the identity file {name} is not UTF-8: save it again as UTF-8"))?;
    let text = text.trim_start_matches('\u{FEFF}').trim().replace("\r\n", "\n");
    ensure!(!text.is_empty(), "the identity file {name} is empty: write in it, or delete it to get the default");
    Ok(text)
}
