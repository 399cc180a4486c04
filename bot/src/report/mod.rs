//! What the butler has done, from the log: a snapshot, the page drawn from it, `/report` and `/why`.

mod cards;
mod html;
mod names;
mod page;
mod period;
mod snapshot;
mod timeline;
mod why;

use anyhow::{Result, ensure};
use butler_core::{Chat, Command, Feature, Post, Problem, Reader, Rich, Role, outbox, say};

pub use self::names::Names;
pub use self::page::page;
pub use self::period::{Period, USUAL_DAYS};
pub use self::snapshot::Snapshot;

pub const MAKER: &str = "report";
const MOST_BULLETS: usize = 12;

pub fn feature() -> Feature {
    let report = Command::new("report", |permit, ask, words| {
        ask.member.must_be(Role::Owner)?;
        ensure!(!ask.chat.is_terminal(), Problem(say!("report-not-here")));
        let period = Period::asked(ask, words)?;
        let chat = if ask.chat.is_group() { ask.chat.beside(permit, ask.member.id)? } else { ask.chat };
        let post = Post::ordered(MAKER, &period)?.send(permit, chat)?;
        if chat != ask.chat {
            Post::plain(say!("report-sent-privately")).send(permit, ask.chat)?;
            outbox::if_refused(permit, post, ask.chat, &say!("report-not-delivered"))?;
        }
        Ok(())
    });
    Feature {
        name: "report",
        migrations: &[include_str!("append_only.sql")],
        commands: vec![why::command(), report],
        ..Feature::default()
    }
}

/// What `/report` sends.
pub fn make(db: &Reader, chat: Chat, period: Period) -> Result<Post> {
    let page = page(&Snapshot::take(db, &period)?, &period, &Names::of(db)?, chat.language(db)?);
    let caption = Rich::marked(say!("report-heading", days = period.days)).line(say!("report-open"));
    Ok(Post::file(caption, &format!("butler-report-{}.html", period.last_day()), page.into_bytes()))
}

/// The first of `lines` under `heading`, or nothing if there are none.
pub fn bullets(heading: Rich, lines: impl ExactSizeIterator<Item = Rich>) -> Rich {
    let count = lines.len();
    let more = (count > MOST_BULLETS).then(|| say!("and-more", count = count - MOST_BULLETS));
    let lines = lines.take(MOST_BULLETS).map(|line| Rich::from("• ").append(line)).chain(more);
    if count == 0 { Rich::default() } else { Rich::default().heading(heading).line(Rich::lines(lines)) }
}
