//! Text in outside events that is aimed at an assistant. A finding only annotates.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Chat, Kind, Post, Rich, Text, Tx, say, shorten};
use butler_ical::Object;
use research_protocol::pipe::MAX_QUOTE_CHARS;

use super::entry;
use crate::listing::at_most;

const MOST_SHOWN: usize = 5;

/// Flags the text as it came, before cleaning drops what was hidden in it.
pub(super) fn in_text(raw: &str) -> Vec<Text> {
    research_protocol::flag(raw)
        .iter()
        .map(|quote| Text::line(Kind::Outside, &shorten(quote, MAX_QUOTE_CHARS)))
        .collect()
}

pub(super) fn within(object: &Object) -> Vec<Text> {
    entry::texts(object).iter().flat_map(|text| in_text(text)).collect()
}

pub(super) fn raise(tx: &Tx, calendar: &Text, quotes: &[Text], chat: Option<Chat>) -> Result<()> {
    let source = format!("the calendar {}", calendar.as_str());
    for quote in quotes {
        let event = Event::new("injection", format!("Text aimed at an assistant in {source}"));
        let event = event.with("source", source.as_str()).with("quote", quote.as_str()).with("handledBy", "calendar");
        event.with("action", "kept as outside text, and not acted on").log(tx)?;
    }
    let heading = Rich::marked(say!("alert-heading")).line(say!("alert-not-acted-on"));
    quote(tx, heading.line(say!("event-calendar", calendar = calendar)), quotes, chat)
}

/// Posts the first few of `quotes`, if there are any.
pub(super) fn quote(tx: &Tx, heading: Rich, quotes: &[Text], chat: Option<Chat>) -> Result<()> {
    let Some(chat) = chat.filter(|_| !quotes.is_empty()) else { return Ok(()) };
    Post::plain(heading.line(at_most(MOST_SHOWN, quotes.iter().map(Rich::verbatim)))).send(tx, chat).map(drop)
}
