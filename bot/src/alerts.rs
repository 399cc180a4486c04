//! Tells the member and the log about text that was aimed at the butler, and keeps the list of
//! sites that the household has blocked over it.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::conversation::Turn;
use butler_core::{Button, Command, Feature, Kind, Post, Press, Reader, Rich, Role, Style, Text, Tx, say, shorten};
use research_protocol::pipe::MAX_QUOTE_CHARS;
use url::Url;

/// More would not fit in one message. The log has them all.
const MOST_SHOWN: usize = 5;
const MOST_LISTED_SITES: i64 = 60;

pub struct Finding {
    /// A URL, or the program's words for where the text came from.
    pub source: String,
    pub quote: Text,
}

impl Finding {
    pub fn new(source: &str, quote: &str) -> Self {
        Self { source: source.to_owned(), quote: Text::line(Kind::Outside, &shorten(quote, MAX_QUOTE_CHARS)) }
    }

    /// Flags outside text as it came, before cleaning drops what was hidden in it.
    pub fn within(source: &str, raw: &str) -> Vec<Self> {
        research_protocol::flag(raw).iter().map(|quote| Self::new(source, quote)).collect()
    }

    fn site(&self) -> Option<String> {
        Some(Url::parse(&self.source).ok()?.host_str()?.trim_start_matches("www.").to_owned())
    }
}

/// `handled_by` names the part that found them. Nothing is refused over a finding.
pub fn raise(tx: &Tx, turn: &Turn, handled_by: &str, findings: &[Finding]) -> Result<()> {
    if findings.is_empty() {
        return Ok(());
    }
    for Finding { source, quote } in findings {
        let event = Event::new("injection", format!("Text aimed at an assistant in {source}")).during(turn.id);
        let event = event.with("source", source.as_str()).with("quote", quote.as_str()).with("handledBy", handled_by);
        event.with("action", "quoted to the member, and not acted on").log(tx)?;
    }
    let shown = findings.get(..MOST_SHOWN).unwrap_or(findings);
    let mut body = Rich::marked(say!("alert-heading")).line(say!("alert-not-acted-on"));
    for Finding { source, quote } in shown {
        let place = match Url::parse(source) {
            Ok(_) => say!("alert-in-page", page = &Text::line(Kind::Outside, &shorten(source, 200))),
            Err(_) => say!("alert-in-text"),
        };
        body = body.paragraph(place).line(Rich::verbatim(quote));
    }
    if findings.len() > shown.len() {
        body = body.paragraph(say!("and-more", count = findings.len() - shown.len()));
    }
    let mut sites: Vec<_> = shown.iter().filter_map(Finding::site).collect();
    sites.sort();
    sites.dedup();
    let buttons = sites.iter().map(|site| vec![Button::new(say!("button-block", site = &short(site)), "block", site)]);
    Post::live(body, buttons.collect()).send(tx, turn.chat).map(drop)
}

pub fn blocked_sites(db: &Reader) -> Result<Vec<String>> {
    db.rows("SELECT host FROM blocked_sites", (), |row| row.get(0))
}

pub fn feature() -> Feature {
    let list = Command::new("blocked", |permit, ask, _| listing(permit)?.send(permit, ask.chat).map(drop));
    let block = Press::new("block", |permit, ask, pressed| {
        ask.member.must_be(Role::Adult)?;
        permit.execute("INSERT OR IGNORE INTO blocked_sites VALUES (?)", [pressed.argument])?;
        if let Some(mut post) = Post::load(permit, ask.chat, pressed.post)? {
            post.buttons.retain(|row| row.iter().all(|button| button.argument != pressed.argument));
            let site = Text::line(Kind::Outside, pressed.argument);
            post.body = post.body.paragraph(say!("alert-blocked", site = &site));
            post.revise(permit, pressed.post)?;
        }
        Ok(say!("card-done"))
    });
    let unblock = Press::new("unblock", |permit, ask, pressed| {
        ask.member.must_be(Role::Adult)?;
        permit.execute("DELETE FROM blocked_sites WHERE host = ?", [pressed.argument])?;
        listing(permit)?.revise(permit, pressed.post)?;
        Ok(say!("card-done"))
    });
    Feature {
        name: "alerts",
        migrations: &["CREATE TABLE blocked_sites (host TEXT PRIMARY KEY) STRICT"],
        commands: vec![list],
        presses: vec![block, unblock],
        ..Feature::default()
    }
}

fn short(site: &str) -> Text {
    Text::line(Kind::Outside, &shorten(site, 40))
}

fn listing(db: &Reader) -> Result<Post> {
    let sql = "SELECT host FROM blocked_sites ORDER BY rowid DESC LIMIT ?";
    let sites: Vec<String> = db.rows(sql, [MOST_LISTED_SITES], |row| row.get(0))?;
    let lines = sites.iter().map(|site| Rich::from("• ").styled(Style::Verbatim, &Text::line(Kind::Outside, site)));
    let body = lines
        .fold(Rich::marked(if sites.is_empty() { say!("blocked-none") } else { say!("blocked-heading") }), Rich::line);
    let buttons =
        sites.iter().map(|site| vec![Button::new(say!("button-unblock", site = &short(site)), "unblock", site)]);
    Ok(Post::live(body, buttons.collect()))
}
