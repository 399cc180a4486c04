//! Puts an import on a card, after asking with buttons whatever the file leaves unclear.

use anyhow::{Context, Result};
use butler_core::conversation::Turn;
use butler_core::{Ask, Button, Change, Gate, Member, Permit, Post, Pressed, Problem, Rich, Text, say};

use super::super::change::SheetChange;
use super::stage::Staged;
use super::{Answers, Matter, Question, Table, read};
use crate::when::show_day;

pub const TOOL: &str = "sheet_import";
pub const ANSWER: &str = "sheet-read";

/// A spreadsheet that a member sent.
pub struct Upload {
    name: String,
    /// Kept only while they raise a question.
    cells: String,
    reading: Result<Vec<Table>, Question>,
    staged: Staged,
}

impl Upload {
    pub fn new(name: &str, cells: String) -> Result<Self> {
        let reading = read(name, &cells, Answers::default())?;
        let cells = if reading.is_err() { cells } else { String::new() };
        Ok(Self { name: name.into(), reading, cells, staged: Staged::default() })
    }

    /// Stores some more of its rows, if any are left, in a transaction so short that no chat notices it.
    /// Once that has committed, [`Self::advance`] takes the result.
    pub fn stage_more(&self, permit: &Permit) -> Result<Option<Staged>> {
        self.staged.more(permit, self.reading.as_deref().unwrap_or_default())
    }

    pub fn advance(&mut self, staged: Staged) {
        self.staged = staged;
    }

    pub fn offer(&self, permit: &Permit, gate: &Gate, turn: &Turn, member: &Member) -> Result<()> {
        match &self.reading {
            Ok(tables) => gate.propose(permit, turn, member, TOOL, &self.staged.finish(permit, tables, turn.chat.id)?),
            Err(question) => {
                let sql = "INSERT INTO sheet_uploads (turn, name, cells, added) VALUES (?, ?, ?, ?)";
                let id = permit.insert(sql, (turn.id, &self.name, &self.cells, permit.now().as_second()))?;
                asking(question, id, Answers::default())?.send(permit, turn.chat).map(drop)
            }
        }
    }
}

/// For the command line, where running the command is the approval. Returns the sheets' names.
pub fn add_now(permit: &Permit, tables: &[Table]) -> Result<Vec<Text>> {
    let add = |change: SheetChange| change.apply(permit).map(|_| change.sheet);
    Staged::default().finish(permit, tables, 0)?.into_iter().map(add).collect()
}

/// A tap on one of a question's two meanings.
pub fn answer(permit: &Permit, ask: &Ask, pressed: &Pressed) -> Result<Rich> {
    let (id, answers): (i64, Answers) = serde_json::from_str(pressed.argument)?;
    let upload = permit.row("SELECT turn, name, cells FROM sheet_uploads WHERE id = ?", [id], |row| row.try_into())?;
    let (turn, name, cells): (i64, String, String) = upload.with_context(|| Problem(say!("button-gone")))?;
    let post = match read(&name, &cells, answers)? {
        Err(question) => asking(&question, id, answers)?,
        Ok(tables) => {
            permit.execute("DELETE FROM sheet_uploads WHERE id = ?", [id])?;
            // A tap is given no gate, and to draw a card one needs to know only the card's own tool.
            let gate = Gate::new(vec![super::super::feature()], ask.now.time_zone().clone());
            let changes = Staged::default().finish(permit, &tables, ask.chat.id)?;
            gate.propose(permit, &Turn::load(permit, turn)?, ask.member, TOOL, &changes)?;
            Post::live(Rich::marked(say!("sheet-answered")), Vec::new())
        }
    };
    post.revise(permit, pressed.post).map(|()| Rich::default())
}

fn asking(Question { matter, row, cell, meanings }: &Question, upload: i64, so_far: Answers) -> Result<Post> {
    let mut buttons = Vec::new();
    for (meaning, is_first) in meanings.iter().zip([true, false]) {
        let mut answers = so_far;
        answers.0[*matter as usize] = Some(is_first);
        let day = super::super::date::value(meaning).filter(|_| *matter == Matter::Dates);
        let label = day.map_or_else(|| meaning.as_str().into(), show_day);
        buttons.push(vec![Button::new(label, ANSWER, serde_json::to_string(&(upload, answers))?)]);
    }
    let question = say!("sheet-which", row = *row, cell = Rich::verbatim(cell));
    Ok(Post::live(Rich::marked(say!("sheet-before-import")).line(question), buttons))
}

#[cfg(test)]
mod tests {
    use butler_core::conversation::State;
    use butler_core::gate::upkeep;
    use butler_core::{Chat, Kind, Language, Store};
    use jiff::tz::TimeZone;

    use super::*;
    use crate::sheets::{Sheet, feature};

    #[test]
    fn an_unclear_upload_is_asked_about_and_then_waits_on_a_card() -> Result<()> {
        let home = tempfile::tempdir()?;
        let gate = Gate::new(vec![feature()], TimeZone::UTC);
        Store::open(home.path(), &[feature()])?.write(|tx| {
            let member = Member::at_terminal(tx)?;
            let chat = Chat::at(tx, Chat::butler_named(tx, "butler")?, 1, 0)?;
            let turn = Turn::begin(tx, chat, Some(member.id), tx.now(), State::Done)?;
            let tap = |label: &str| {
                let id = tx.one("SELECT max(id) FROM posts", (), |row| row.get(0))?;
                let buttons = Post::load(tx, chat, id)?.context("no post")?.buttons.concat();
                let button = buttons.iter().find(|button| button.label.words(Language::English) == label);
                gate.tap(tx, &member, chat, &button.with_context(|| format!("no {label}"))?.token(id)).map(drop)
            };
            let upload = Upload::new("bank.csv", "\x1c\x1eDate\x1fCost\x1e01/02/2030\x1f1.234".into())?;
            upkeep(tx, |permit| upload.offer(permit, &gate, &turn, &member))?;
            tap("Friday 1 February 2030")?;
            tap("1234")?;
            assert!(Sheet::all(tx)?.is_empty());
            tap("Approve")?;
            assert_eq!(Sheet::named(tx, "bank")?.row(tx, 1)?, Some(("2030-02-01\x1f1234".into(), Kind::Outside)));
            tap("Undo")?;
            assert!(Sheet::all(tx)?.is_empty());
            Ok(())
        })
    }
}
