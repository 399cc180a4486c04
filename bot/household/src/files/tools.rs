//! What the model can do with files.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Ask, Kind, Param, Problem, Rich, Text, Tool, say, search, shorten};
use serde::Deserialize;

use super::change::{Content, FileChange, Move};
use super::folder::{self, Folder};
use super::{MOST_BYTES, Upload, formulas};
use crate::listing::bounded;
use crate::when::Moment;

const LONGEST_WRITE: usize = 200_000;
const PAGE_CHARS: usize = 6_000;
/// How much of an upload's text tells it from another of the same name.
const OPENING_CHARS: usize = 200;

pub fn all() -> Vec<Tool> {
    let path = || Param::text("path", "").required();
    let action = Param::choice("action", &["save_upload", "send", "move", "delete"]).required();
    vec![
        Tool::changing("file_write", "Write a text file.", [path(), Param::text("text", "").required()], write),
        Tool::reading(
            "file_read",
            "Read a file, or list or search them.",
            [Param::text("path", ""), Param::text("search", ""), Param::integer("page", "")],
            read,
        )
        .slow(),
        Tool::changing(
            "file_change",
            "Save, send, move or delete a file.",
            [action, path(), Param::text("to", "")],
            change,
        ),
    ]
}

#[derive(Deserialize)]
struct Write {
    path: String,
    text: String,
}

fn write(ask: &Ask, Write { path, text }: Write) -> Result<Vec<FileChange>> {
    ensure!(
        text.len() <= LONGEST_WRITE,
        Problem::new(format!("The limit for a written file is {LONGEST_WRITE} bytes."))
    );
    let path = folder::path(ask.kind, &path)?;
    let text = formulas::disarmed(&path, Text::new(ask.kind, &text))?;
    Ok(vec![put(ask, path, Content::Text(text))?])
}

fn put(ask: &Ask, path: Text, content: Content) -> Result<FileChange> {
    let folder = Folder::of(ask.db)?;
    let displaces = folder.stamp(path.as_str()).map(|stamp| Move::to_bin(path.as_str(), stamp));
    let is_free =
        folder.0.symlink_metadata(path.as_str()).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
    ensure!(is_free || displaces.is_some(), Problem::new("That path is taken by a folder or a link. Choose another."));
    Ok(FileChange::Put { path, content, displaces })
}

#[derive(Deserialize)]
struct Read {
    path: Option<String>,
    search: Option<String>,
    page: Option<usize>,
}

fn read(ask: &Ask, given: Read) -> Result<Rich> {
    let folder = Folder::of(ask.db)?;
    let within = given.path.as_deref().unwrap_or_default().trim_matches(['/', '.', ' ']);
    let path = if ["", "files"].contains(&within) { None } else { Some(folder::path(ask.kind, within)?) };
    let Some(file) = path.as_ref().filter(|path| folder.stamp(path.as_str()).is_some()) else {
        let prefix = path.map(|path| format!("{}/", path.as_str())).unwrap_or_default();
        return list(ask, &folder, &prefix, given.search.as_deref().unwrap_or_default());
    };
    let text = folder.text(ask.db, file.as_str())?;
    let text = text.with_context(|| {
        Problem::new("That file is not plain text. It can be read if the member sends it in the chat.")
    })?;
    let (page, pages) = (given.page.unwrap_or(1).max(1), text.as_str().chars().count().div_ceil(PAGE_CHARS));
    let shown = text.as_str().chars().skip((page - 1).saturating_mul(PAGE_CHARS)).take(PAGE_CHARS).collect();
    let position = if pages > 1 { format!("(Page {page} of {pages}.)").into() } else { Rich::default() };
    Ok(Rich::from(&Text::stored(text.kind(), shown)).line(position))
}

/// The files under `prefix` that have all of `words` in their path or text, each with a line that does.
fn list(ask: &Ask, folder: &Folder, prefix: &str, words: &str) -> Result<Rich> {
    let words = search::indexed(words);
    let words: Vec<_> = words.split_whitespace().collect();
    let mut lines = Vec::new();
    for path in folder.paths().into_iter().filter(|path| path.starts_with(prefix)) {
        let text = if words.is_empty() { None } else { folder.text(ask.db, &path)? };
        let text = text.as_ref().map_or("", Text::as_str);
        let whole = search::indexed(&format!("{path} {text}"));
        if words.iter().all(|word| whole.contains(word)) {
            let kind = folder.kind(ask.db, &path)?;
            let hit = text.lines().find(|line| words.iter().any(|word| search::indexed(line).contains(word)));
            let hit = hit.map(|line| Rich::from(": ").text(&Text::line(kind, &shorten(line, 160))));
            lines.push(Rich::from(&Text::line(kind, &path)).append(hit.unwrap_or_default()));
        }
    }
    Ok(if lines.is_empty() { "No file matches.".into() } else { bounded(lines.into_iter()) })
}

#[derive(Deserialize)]
struct Alter {
    action: String,
    path: String,
    to: Option<String>,
}

fn change(ask: &Ask, Alter { action, path, to }: Alter) -> Result<Vec<FileChange>> {
    if action == "save_upload" {
        return save_uploads(ask, to.as_deref().unwrap_or(&path));
    }
    let (folder, path) = (Folder::of(ask.db)?, folder::path(ask.kind, &path)?);
    let stamp = folder.existing(path.as_str())?;
    Ok(vec![match (action.as_str(), to) {
        ("send", _) => FileChange::Send { path, chat: ask.chat.id },
        ("delete", _) => FileChange::Delete { act: Move::to_bin(path.as_str(), stamp), path },
        (_, Some(to)) => {
            let name = if to.ends_with('/') { path.as_str().rsplit('/').next().unwrap_or_default() } else { "" };
            let to = folder::path(ask.kind, &format!("{to}{name}"))?;
            ensure!(folder.0.symlink_metadata(to.as_str()).is_err(), Problem::new("Something has that path already."));
            formulas::check_renaming(&path, &to, || folder.bytes(path.as_str(), MOST_BYTES))?;
            FileChange::Move { act: Move { from: path.as_str().into(), to: to.as_str().into(), stamp }, from: path, to }
        }
        (_, None) => bail!(Problem::new("`to` is required for a move.")),
    }])
}

/// Saves what the chat's newest message with files brought. A path with no ending is a folder.
fn save_uploads(ask: &Ask, raw: &str) -> Result<Vec<FileChange>> {
    let uploads = Upload::newest(ask.db, ask.chat)?;
    ensure!(!uploads.is_empty(), Problem::new("Nothing has been uploaded in this chat in the last week."));
    let path = folder::path(ask.kind, raw.trim_end_matches('/'))?;
    let several = uploads.len() > 1;
    let save = |(upload, number): (Upload, usize)| {
        let (name, number) = (upload.about.name(), if several { format!("{number}-") } else { String::new() });
        let (parent, last) = path
            .as_str()
            .rsplit_once('/')
            .map_or((String::new(), path.as_str()), |(parent, last)| (format!("{parent}/"), last));
        let path = if last.contains('.') && !raw.ends_with('/') {
            folder::path(path.kind(), &format!("{parent}{number}{last}"))?
        } else {
            let own = name.as_str().replace(['/', '\\'], "-");
            let own = own.trim_start_matches(['.', '~']);
            let (stem, ending) = own.split_at(own.rfind('.').unwrap_or(own.len()));
            let (stem, ending) = (format!("{}/{number}{}", path.as_str(), shorten(stem, 60)), shorten(ending, 10));
            // Every photo comes under one name, and must not push the last one into the bin.
            let folder = Folder::of(ask.db)?;
            let numbered = (2..).map(|copy| format!("{stem} {copy}{ending}"));
            let free =
                [format!("{stem}{ending}")].into_iter().chain(numbered).find(|path| folder.stamp(path).is_none());
            folder::path(name.kind(), &free.unwrap_or_default())?
        };
        let (bytes, text) = Upload::contents(ask.db, upload.id)?.unwrap_or_default();
        let sent = Moment::At(upload.sent(ask.db)?.to_zoned_datetime(ask.now.time_zone().clone())).show();
        let opening = text.map(|text| Rich::verbatim(&Text::line(Kind::Outside, &shorten(&text, OPENING_CHARS))));
        let about =
            say!("file-as-sent", sent = sent, size = bytes.len().div_ceil(1024)).line(opening.unwrap_or_default());
        formulas::check_renaming(&name, &path, || Some(bytes))?;
        put(ask, path, Content::Upload { id: upload.id, name, about })
    };
    uploads.into_iter().zip(1..).map(save).collect()
}
