//! What was said in each chat, as JSON lines, and what came with it.

use std::io::Write;

use anyhow::Result;
use butler_core::conversation::Entry;
use butler_core::{Json, Kind, Post, Reader};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::file_name;
use crate::backup::Archive;

pub fn write(db: &Reader, archive: &mut Archive) -> Result<()> {
    let sql = "SELECT id, coalesce((SELECT name FROM members WHERE id = address),
                                   (SELECT title FROM groups WHERE groups.address = chats.address), 'chat') FROM chats";
    for (chat, name) in db.rows(sql, (), |row| <(i64, String)>::try_from(row))? {
        turns(db, chat, archive.create(&format!("conversations/{}.jsonl", file_name(chat, &name)))?)?;
    }
    posts(db, archive.create("sent.jsonl")?)?;
    db.each("SELECT id, about ->> 'name', bytes FROM uploads WHERE bytes NOT NULL", (), |row| {
        let name = file_name(row.get(0)?, row.get_ref(1)?.as_str()?);
        archive.add(&format!("uploads/{name}"), row.get_ref(2)?.as_blob()?)
    })
}

fn turns(db: &Reader, chat: i64, mut file: impl Write) -> Result<()> {
    let sql = "SELECT number, sent, member, kind, body FROM turns CROSS JOIN entries ON turn = turns.id
               WHERE chat = ? ORDER BY number, entries.id";
    db.each(sql, [chat], |row| {
        let (turn, sent, member, kind, Json(entry)): (i64, i64, Option<i64>, Kind, Json<Entry>) = row.try_into()?;
        let mut line = match &entry {
            Entry::Words(words) => json!({"type": "message", "member": member, "text": words.as_str()}),
            Entry::Step(step) if step.calls.is_empty() => json!({"type": "answer", "text": step.text}),
            Entry::Step(step) => json!({"type": "calls", "text": step.text, "calls": step.calls}),
            Entry::Result { tool, block, .. } => json!({"type": "result", "tool": tool, "text": block.as_str()}),
            Entry::Data { label, block } => json!({"type": "data", "label": label, "text": block.as_str()}),
            Entry::Picture(upload) => json!({"type": "picture", "upload": upload}),
            Entry::Note(note) => json!({"type": "note", "text": note}),
            Entry::Footer(footer) => json!({"type": "footer", "text": footer.plain().as_str()}),
        };
        (line["turn"], line["time"], line["kind"]) = (turn.into(), time(sent), json!(kind));
        Ok(writeln!(file, "{line}")?)
    })?;
    Ok(file.flush()?)
}

/// An invitation that is still good is a key to the household, so its message is left out.
fn posts(db: &Reader, mut file: impl Write) -> Result<()> {
    let sql = "SELECT chat, made, body FROM posts WHERE NOT EXISTS (SELECT 1 FROM invitations WHERE instr(body, code))";
    db.each(sql, (), |row| {
        let (chat, made, Json(post)): (i64, i64, Json<Post>) = row.try_into()?;
        Ok(writeln!(file, "{}", json!({"chat": chat, "time": time(made), "text": post.body.plain().as_str()}))?)
    })?;
    Ok(file.flush()?)
}

fn time(second: i64) -> Value {
    json!(Timestamp::from_second(second).ok().filter(|_| second != 0))
}
