//! Changes to `files/`. Nothing is ever overwritten or erased: what is in the way goes to the bin.
//!
//! The disk is not part of the transaction, so each move checks whether it has already happened,
//! and a tap that a crash cut short can simply run again.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use butler_core::{Applied, Change, Chat, Effect, Kind, Permit, Post, Problem, Rich, Text, say, unguessable};
use serde::{Deserialize, Serialize};

use super::folder::{BIN, Folder};
use super::{MOST_BYTES, Upload};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileChange {
    /// `displaces` takes the file that is there to the bin.
    Put {
        path: Text,
        content: Content,
        displaces: Option<Move>,
    },
    Move {
        from: Text,
        to: Text,
        act: Move,
    },
    Delete {
        path: Text,
        act: Move,
    },
    Send {
        path: Text,
        chat: i64,
    },
    /// What Undo does.
    Restore(Vec<Move>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Text(Text),
    Upload {
        id: i64,
        name: Text,
        /// What tells it from another upload of that name.
        #[serde(default)]
        about: Rich,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Move {
    pub from: String,
    pub to: String,
    pub stamp: String,
}

impl Move {
    pub fn to_bin(path: &str, stamp: String) -> Self {
        Self { from: path.to_owned(), to: format!("{BIN}/{}/{path}", unguessable::<4>()), stamp }
    }

    fn back(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone(), stamp: self.stamp.clone() }
    }

    fn make(&self, folder: &Folder, permit: &Permit) -> Result<()> {
        let holds = |path: &str| folder.stamp(path).as_ref() == Some(&self.stamp);
        if !holds(&self.to) || holds(&self.from) {
            ensure!(
                holds(&self.from) && folder.0.symlink_metadata(&self.to).is_err(),
                Problem(say!("changed-meanwhile"))
            );
            settle(folder, &self.from, &self.to)?;
        }
        permit.execute("UPDATE OR REPLACE file_texts SET path = ?2 WHERE path = ?1", (&self.from, &self.to)).map(drop)
    }
}

/// Renames, making the folders on the way, and waits for the disk.
fn settle(folder: &Folder, from: &str, to: &str) -> Result<()> {
    let parent = Path::new(".").join(Path::new(to).parent().unwrap_or(Path::new("")));
    let moved = folder.0.create_dir_all(&parent).and_then(|()| folder.0.rename(from, &folder.0, to));
    moved.and_then(|()| folder.0.open(&parent)?.sync_all()).map_err(refused)
}

fn refused(error: io::Error) -> anyhow::Error {
    Problem(say!("file-refused", why = Rich::from(error.kind().to_string()))).into()
}

fn put(folder: &Folder, permit: &Permit, path: &Text, content: &Content) -> Result<Move> {
    let (bytes, text, kind) = match content {
        Content::Text(text) => (text.as_str().into(), Some(text.as_str().to_owned()), text.kind().max(path.kind())),
        Content::Upload { id, .. } => {
            let (bytes, text) = Upload::contents(permit, *id)?.with_context(|| Problem(say!("upload-gone")))?;
            (bytes, text, Kind::Outside)
        }
    };
    let path = path.as_str();
    if folder.bytes(path, MOST_BYTES).as_ref() != Some(&bytes) {
        ensure!(folder.0.symlink_metadata(path).is_err(), Problem(say!("changed-meanwhile")));
        let draft = format!(".draft-{}", unguessable::<4>());
        let written =
            folder.0.create(&draft).and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()));
        written
            .map_err(refused)
            .and_then(|()| settle(folder, &draft, path))
            .inspect_err(|_| drop(folder.0.remove_file(&draft)))?;
    }
    let stamp = folder.existing(path)?;
    if let Some(text) = text {
        permit.execute("INSERT OR REPLACE INTO file_texts VALUES (?, ?, ?, ?)", (path, &stamp, kind, text))?;
    }
    Ok(Move::to_bin(path, stamp))
}

impl Change for FileChange {
    fn effect(&self) -> Effect {
        match self {
            Self::Put { displaces: None, .. } => Effect::Write("file-add"),
            Self::Put { .. } | Self::Move { .. } | Self::Restore(_) => Effect::Write("file-change"),
            Self::Delete { .. } => Effect::Write("file-remove"),
            // It stays in the chat that asked, but outside text may not have it posted there.
            Self::Send { .. } => Effect::Note,
        }
    }

    fn describe(&self) -> Rich {
        match self {
            Self::Put { path, content, displaces } => {
                let (path, old) =
                    (Rich::named(path), displaces.as_ref().map(|_| say!("file-displaces")).unwrap_or_default());
                match content {
                    Content::Text(text) => say!("file-write", path = path).line(old).line(Rich::verbatim(text)),
                    Content::Upload { name, about, .. } => {
                        say!("file-save", name = name, path = path).line(old).line(about.clone())
                    }
                }
            }
            Self::Move { from, to, .. } => say!("file-move", from = Rich::named(from), to = Rich::named(to)),
            Self::Delete { path, .. } => say!("file-delete", path = Rich::named(path)),
            Self::Send { path, .. } => say!("file-send", path = Rich::named(path)),
            Self::Restore(_) => say!("button-undo"),
        }
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        let folder = Folder::of(permit)?;
        let undo = match self {
            Self::Put { path, content, displaces } => {
                displaces.iter().try_for_each(|old| old.make(&folder, permit))?;
                let put_back = |_: &_| displaces.iter().for_each(|old| drop(old.back().make(&folder, permit)));
                [put(&folder, permit, path, content).inspect_err(put_back)?]
                    .into_iter()
                    .chain(displaces.iter().map(Move::back))
                    .collect()
            }
            Self::Move { act, to, .. } => {
                act.make(&folder, permit)?;
                if to.kind() == Kind::Outside {
                    permit.execute("UPDATE file_texts SET kind = ? WHERE path = ?", (Kind::Outside, &act.to))?;
                }
                vec![act.back()]
            }
            Self::Delete { act, .. } => act.make(&folder, permit).map(|()| vec![act.back()])?,
            Self::Restore(moves) => {
                return moves.iter().try_for_each(|act| act.make(&folder, permit)).map(|()| Applied::Final);
            }
            Self::Send { path, chat } => {
                let bytes = folder.bytes(path.as_str(), MOST_BYTES).filter(|bytes| !bytes.is_empty());
                let (bytes, name) =
                    (bytes.with_context(|| Problem(say!("file-unsendable")))?, path.as_str().rsplit('/').next());
                Post::document(name.unwrap_or_default(), bytes).send(permit, Chat::load(permit, *chat)?)?;
                return Ok(Applied::Final);
            }
        };
        Ok(Applied::Undoable(Self::Restore(undo)))
    }

    fn corrects(&self, earlier: &Self, _words: &str) -> bool {
        matches!((self, earlier), (Self::Put { path, .. }, Self::Put { path: old, .. }) if path.as_str() == old.as_str())
    }
}
