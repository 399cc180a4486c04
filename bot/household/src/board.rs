//! A live message with a button a row, which pages in place. Lists, tasks, reminders and jobs each have one.

use anyhow::{Context, Result};
use butler_core::{Button, Chat, Permit, Post, Press, Problem, Reader, Rich, Text, outbox, say, shorten};

/// A chat has one message for each board and subject, so a change costs one edit there.
pub const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS boards (
    board TEXT NOT NULL,
    subject TEXT NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats,
    post INTEGER NOT NULL REFERENCES posts,
    page INTEGER NOT NULL,
    PRIMARY KEY (board, subject, chat)
) STRICT";
pub const PAGE: i64 = 12;

pub struct Board {
    /// Also the verb of its paging buttons.
    pub name: &'static str,
    pub draw: fn(&Reader, &View) -> Result<Page>,
}

pub struct View<'a> {
    pub chat: Chat,
    pub subject: &'a str,
    /// The number of rows on earlier pages.
    pub skip: i64,
}

#[derive(Default)]
pub struct Page {
    pub body: Rich,
    pub buttons: Vec<Button>,
    /// The number of rows on all pages.
    pub total: i64,
}

/// As much of `text` as a phone shows on a button.
pub fn label(text: &Text) -> Rich {
    Rich::from(&clipped(text, 40))
}

/// As much of `text` as lets a full page fit one message.
pub fn line(text: &Text) -> Text {
    clipped(text, 100)
}

fn clipped(text: &Text, most: usize) -> Text {
    Text::stored(text.kind(), shorten(text.as_str(), most))
}

impl Board {
    /// Shows `page` at the foot of `chat`, in place of the message that showed the subject before.
    pub fn show(&self, permit: &Permit, chat: Chat, subject: &str, page: i64) -> Result<()> {
        let sql = "SELECT post FROM boards WHERE board = ? AND subject = ? AND chat = ?";
        let post = match permit.value(sql, (self.name, subject, chat.id))? {
            Some(post) => outbox::bring_down(permit, post).map(|()| post)?,
            None => Post::default().send(permit, chat)?,
        };
        let sql = "INSERT OR REPLACE INTO boards VALUES (?, ?, ?, ?, ?)";
        permit.execute(sql, (self.name, subject, chat.id, post, page))?;
        self.post(permit, chat, subject, page)?.revise(permit, post)
    }

    /// Brings every message that shows `subject` up to date.
    pub fn redraw(&self, permit: &Permit, subject: &str) -> Result<()> {
        let sql = "SELECT chat, post, page FROM boards WHERE board = ? AND subject = ?";
        for (chat, post, page) in permit.rows(sql, (self.name, subject), |row| row.try_into())? {
            let chat = Chat::load(permit, chat)?;
            if chat.is_households(permit)? {
                self.post(permit, chat, subject, page)?.revise(permit, post)?;
            }
        }
        Ok(())
    }

    pub fn paging(&'static self) -> Press {
        Press::new(self.name, |permit, _, pressed| {
            let subject: Option<String> = permit.value("SELECT subject FROM boards WHERE post = ?", [pressed.post])?;
            let page: i64 = pressed.argument.parse()?;
            permit.execute("UPDATE boards SET page = ? WHERE post = ?", (page, pressed.post))?;
            self.redraw(permit, &subject.with_context(|| Problem(say!("button-gone")))?)?;
            Ok(Rich::default())
        })
    }

    fn post(&self, db: &Reader, chat: Chat, subject: &str, page: i64) -> Result<Post> {
        let Page { mut body, buttons, total } = (self.draw)(db, &View { chat, subject, skip: page * PAGE })?;
        let last = (total - 1).max(0) / PAGE;
        if page > last {
            return self.post(db, chat, subject, last);
        }
        let mut rows: Vec<_> = buttons.into_iter().map(|button| vec![button]).collect();
        if last > 0 {
            body = body.paragraph(say!("board-page", page = page + 1, pages = last + 1));
            let back = (page > 0).then(|| Button::new(say!("board-back"), self.name, page - 1));
            let on = (page < last).then(|| Button::new(say!("board-next"), self.name, page + 1));
            rows.push(back.into_iter().chain(on).collect());
        }
        Ok(Post::live(body, rows))
    }
}
