//! Turns a downloaded page or document into what a person would read in it.

mod content;
mod css;
mod curtain;
mod encoding;
mod facts;
mod layout;
mod look;
mod pdf;
mod pdf_font;
mod pen;
mod roles;
mod tree;

use std::collections::HashSet;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use research_protocol::pipe::MAX_LISTED;
use research_protocol::{clean, flag};
use serde::{Deserialize, Serialize};

pub use self::encoding::decode;
use self::layout::Scripts;

/// The largest page or document, after decompression.
const MAX_BYTES: usize = 20 << 20;
/// How far into a file its kind and its declared encoding are looked for.
const HEAD_BYTES: usize = 4096;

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
    let mut unpacked = Vec::new();
    let bytes = if bytes.starts_with(&[0x1F, 0x8B]) {
        let mut gzip = MultiGzDecoder::new(bytes).take(MAX_BYTES as u64 + 1);
        gzip.read_to_end(&mut unpacked).map_err(|_| "its compression is damaged")?;
        &unpacked
    } else {
        bytes
    };
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    if bytes.trim_ascii().is_empty() {
        return Err("it is empty".into());
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    if head.lines().take(5).any(|line| line.trim_start_matches(['\u{FEFF}', ' ']).starts_with("%pdf-")) {
        pdf::read(bytes)
    } else {
        let text = decode(bytes, &content_type, &head);
        if text.chars().take(HEAD_BYTES).filter(|c| matches!(c, '\0'..='\u{8}')).count() > 4 {
            return Err("it is not a web page, a PDF or text".into());
        }
        if is_html(&text, &content_type) { read_html(&text) } else { Ok(read_plain(&text, "")) }
    }
}

fn too_large() -> String {
    format!("it holds more than {} MB", MAX_BYTES >> 20)
}

/// Markup counts whatever the server calls it, or a wrong label would carry hidden text through.
fn is_html(text: &str, content_type: &str) -> bool {
    let head: String = text.trim_start().chars().take(HEAD_BYTES).map(|c| c.to_ascii_lowercase()).collect();
    let tags =
        ["<!doctype", "<!--", "<html", "<head", "<body", "<title", "<meta", "<div", "<span", "<p>", "<p ", "<br"];
    content_type.contains("html")
        || head.strip_prefix('<').is_some_and(|tag| {
            tag.trim_start_matches(char::is_alphanumeric).starts_with(['>', ' ', '?', '\n'])
                && tag.starts_with(|c: char| c.is_alphabetic() || c == '?')
        })
        || tags.iter().any(|tag| if content_type.is_empty() { head.contains(tag) } else { head.starts_with(tag) })
}

pub fn read_plain(visible: &str, hidden: &str) -> Page {
    let text = clean(visible).lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    Page { text, flags: flag_all([hidden, visible]), ..Page::default() }
}

fn read_html(source: &str) -> Result<Page, String> {
    let tree = tree::parse(source)?;
    let page = read_tree(&tree, Scripts::Trusted)?;
    // A page that talks to assistants loses the benefit of the doubt.
    if page.flags.is_empty() { Ok(page) } else { Ok(Page { flags: page.flags, ..read_tree(&tree, Scripts::Doubted)? }) }
}

fn read_tree(tree: &tree::Tree, scripts: Scripts) -> Result<Page, String> {
    let layout = layout::lay_out(&tree.html, scripts)?;
    let facts = facts::gather(&layout);
    let mut lines = content::choose(&layout);
    let shown = lines.join("\n");
    lines.extend(facts.news(&shown));
    let visible = layout.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    let unseen = tree.asides.iter().chain(&facts.strings).map(String::as_str);
    let links = layout.links.iter().map(|link| Link { href: link.href.clone(), text: clean(&link.text) });
    Ok(Page {
        title: clean(&layout.title),
        text: clean(&lines.join("\n")),
        links: links.collect(),
        flags: flag_all([layout.hidden.as_str(), &visible, &layout.title].into_iter().chain(unseen)),
    })
}

pub fn flag_all<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (mut read, mut quoted) = (HashSet::new(), HashSet::new());
    let quotes = texts.into_iter().filter(|text| read.insert(*text)).flat_map(flag);
    quotes.filter(|quote| quoted.insert(quote.clone())).take(MAX_LISTED).collect()
}
