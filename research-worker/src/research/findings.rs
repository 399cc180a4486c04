//! Turns what the model wrote into the report's text, keeping only what code can stand behind.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use research_protocol::pipe::MAX_REPORT_CHARS;

use super::injections::{Injections, without_orders};
use super::passages::Passage;
use super::reading::Visit;
use crate::fetch::web_address;
use crate::text::one_line;

const QUOTED_PASSAGES: usize = 3;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `[1]`, `[1, 2]`, `[1-3]`, `[Source 1]` or `【1†source】`, or a listed link's `[L1]`. Four digits are a year.
static CITATION: LazyLock<Regex> = LazyLock::new(|| {
    let numbers = r"L?[0-9]{1,3}(?: *[-–,;，、] *L?[0-9]{1,3})*";
    pattern(&format!(r"( ?)[\[［【](?:\^|[Ss]ources? |[Pp]ages? )?({numbers})(?:†[^】\n]*)?[\]］】]"))
});
static MARKDOWN_LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"!?\[([^\[\]]*)\]\(([^()\s]*)\)"));
/// With a scheme, or a host with `www.` before it or a path after it, and any brackets around it.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"[a-zA-Z][a-zA-Z0-9+]*://|www\.|(?:[a-zA-Z0-9-]+\.)+[a-z]{2,}(?::[0-9]+)?[/?][a-zA-Z0-9]";
    // Chinese and Japanese put no space after an address.
    let end = r#"\s<>"\[。，、；！？（）［【「」"#;
    let address = format!(r"(?:{start})(?:[^{end}]*[^{end}.,;:!?)\]*`])?");
    pattern(&format!(r"( ?)(?:[(<]({address})[)>]|({address}))"))
});

/// A page's own bracketed numbers would read as citations. A footnote mark goes, and others get
/// round brackets, as does any that comes together where a mark went.
pub fn without_citations(text: &str) -> String {
    let is_footnote = |found: &Captures| found[1].is_empty() && found[2].parse::<u16>().is_ok();
    let text =
        CITATION.replace_all(text, |found: &Captures| if is_footnote(found) { "" } else { &found[0] }.to_owned());
    CITATION.replace_all(&text, "$1($2)").into_owned()
}

pub fn cites(text: &str) -> bool {
    CITATION.is_match(text)
}

/// The model's prose without orders, addresses, or citations of anything but `pages`. Empty if no
/// words are left.
pub fn checked(prose: &str, pages: &[Visit], injections: &Injections, fence: &str) -> String {
    let prose: String = prose.split_inclusive('\n').filter(|line| !line.contains(fence)).collect();
    let prose = without_orders(&injections.withhold(&prose));
    let prose = MARKDOWN_LINK.replace_all(&prose, |link: &Captures| match link[1].parse::<u8>() {
        Ok(number) => format!("[{number}]"),
        Err(_) if ADDRESS.is_match(&link[2]) => format!("{} {}", &link[1], &link[2]),
        Err(_) => link[1].into(),
    });
    let prose = ADDRESS.replace_all(&prose, |found: &Captures| {
        let (_, [space, address]) = found.extract();
        let page = web_address(address).ok().and_then(|url| pages.iter().position(|page| page.url == url));
        page.map(|page| format!("{space}[{}]", page + 1)).unwrap_or_default()
    });
    let fetched_only = |prose: &str, otherwise: &str| {
        let marks = |found: &Captures| {
            let marks: String = cited(&found[2], pages.len()).map(|number| format!("[{number}]")).collect();
            if marks.is_empty() { otherwise.into() } else { format!("{}{marks}", &found[1]) }
        };
        CITATION.replace_all(prose, marks).into_owned()
    };
    // Taking a mark out of the middle of another completes that one.
    let prose = fetched_only(&fetched_only(&prose, ""), " [?]");
    if !CITATION.replace_all(&prose, "").contains(char::is_alphanumeric) {
        return String::new();
    }
    match prose.trim() {
        long if long.chars().count() > MAX_REPORT_CHARS => {
            long.chars().take(MAX_REPORT_CHARS - 1).chain(['…']).collect()
        }
        prose => prose.into(),
    }
}

fn cited(list: &str, pages: usize) -> impl Iterator<Item = usize> {
    let range = |item: &str| {
        let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
    };
    list.split([',', ';', '，', '、']).filter_map(range).flatten().filter(move |number| (1..=pages).contains(number))
}

/// Stands in for a model that wrote nothing usable, so that the reading is not lost.
pub fn closest(passages: &[Passage]) -> String {
    let quote = |passage: &Passage| format!("\n\n“{}” [{}]", one_line(&passage.text, usize::MAX), passage.page + 1);
    let quotes: String = passages.iter().take(QUOTED_PASSAGES).map(quote).collect();
    format!("The model wrote no answer. These passages come closest to the question:{quotes}")
}
