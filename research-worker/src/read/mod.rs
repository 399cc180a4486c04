//! Turns a downloaded page or document into what a person would read in it.

use research_protocol::pipe::{MAX_LISTED, MAX_QUOTE_CHARS};
use research_protocol::{clean, flag};
use scraper::Html;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub title: String,
    /// Cleaned, without hidden text, one block a line.
    pub text: String,
    /// Visible links only.
    pub links: Vec<Link>,
    /// Verbatim quotes of text aimed at an assistant, hidden or not.
    pub flags: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// As the page wrote it, so possibly relative.
    pub href: String,
    pub text: String,
}

/// Reads a page, or says in one line why it cannot be read.
pub fn read(bytes: &[u8], content_type: Option<&str>) -> Result<Page, String> {
    if content_type.is_some_and(|kind| kind.starts_with("image/")) {
        return Err("it is a picture, not text".into());
    }
    let html = Html::parse_document(&String::from_utf8_lossy(bytes));
    let mut page = Page::default();
    for element in html.root_element().descendent_elements() {
        let text = || clean(&element.text().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "));
        match (element.value().name(), element.attr("href")) {
            ("title", _) => page.title = text(),
            ("a", Some(href)) => page.links.push(Link { href: href.into(), text: text() }),
            ("p" | "li" | "tr" | "h1" | "h2" | "h3", _) => page.text += &(text() + "\n"),
            _ => {}
        }
    }
    let quotes = html.root_element().text().flat_map(flag).take(MAX_LISTED);
    page.flags = quotes.map(|quote| quote.chars().take(MAX_QUOTE_CHARS).collect()).collect();
    Ok(page)
}
