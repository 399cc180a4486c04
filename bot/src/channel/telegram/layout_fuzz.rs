use std::sync::LazyLock;

use butler_core::{Kind, MARK, Style, Text};
use butler_fuzz::{Rng, check, damaged, odd_text, one_of, some_of};
use regex::Regex;

use super::*;

#[rustfmt::skip]
const MARKS: [&str; 36] = [
    "*", "**", "_", "__", "~~", "`", "```", "[", "]", "(", ")", "![", "](", "]:", "<", ">", "\\", "|", "\n", "\n\n", "  \n", " ",
    "    ", "- ", "> ", "# ", "---", "\"", ".", "/", "@", ":", "&#46;", "&#x1F6CE;", "&#8238;", "<!--",
];
#[rustfmt::skip]
const LINKS: [&str; 12] = [
    "https://example.org/a_b", "example.org", "example", "org", "10.1.2.3", "/stop", "@someone", "tg://x", "sam@example.org",
    "пример.рф", "#tag", "👨‍👩‍👧",
];
/// No markup, entity or list number has one of these, so each must come out as often as it went in.
const LETTERS: [&str; 8] = ["Q", "W", "Z", "J", "K", "Ж", "字", "🦊"];

fn inline(rng: &mut Rng, depth: u8) -> String {
    let (word, other) = (some_of(rng, &LETTERS, 4, ""), one_of(rng, &LETTERS));
    let inner = if depth < 3 && rng.bool() { inline(rng, depth + 1) } else { word.clone() };
    let (mark, link) = (one_of(rng, &MARKS[..6]), one_of(rng, &LINKS));
    let piece = match rng.u8(..12) {
        0 | 1 => format!("{mark}{inner}{mark}"),
        2 => format!("[{inner}]({link})"),
        3 => format!("{}[{inner}](/p{word} \"{other}\")", one_of(rng, &["", "!"])),
        4 => format!("[{inner}][{other}]"),
        5 => format!("<{link}>"),
        6 | 7 => link.into(),
        8 => some_of(rng, &MARKS, 3, ""),
        9 => odd_text(rng, 2),
        _ => word,
    };
    if depth < 4 && rng.bool() {
        [piece, one_of(rng, &["", " "]).into(), inline(rng, depth + 1)].concat()
    } else {
        piece
    }
}

fn block(rng: &mut Rng, depth: u8) -> String {
    let (line, letter) = (inline(rng, 0), one_of(rng, &LETTERS));
    let row = |rng: &mut Rng| (0..rng.u8(1..4)).map(|_| format!("| {} ", inline(rng, 3))).collect::<String>();
    match rng.u8(..10) {
        0 => format!("## {line}"),
        1 => format!("```{}\n{line}\n{}", one_of(rng, &["", "sh", letter, "Ж Z"]), one_of(rng, &["```", ""])),
        2 => format!("| {letter} | {letter} |\n|-|-|\n{}\n{}", row(rng), row(rng)),
        3 => format!("[{letter}]: /{letter}{}", one_of(rng, &["", " 'Z'", "\n\t"])),
        4..=6 if depth < 3 => {
            let (first, rest) = one_of(rng, &[("> ", "\n> "), ("- ", "\n  "), ("1. ", "\n   "), ("- ", "\n- ")]);
            format!("{first}{}", blocks(rng, depth + 1).replace('\n', rest))
        }
        _ => line,
    }
}

fn blocks(rng: &mut Rng, depth: u8) -> String {
    (0..rng.u8(1..4)).map(|_| block(rng, depth) + one_of(rng, &["\n", "\n\n"])).collect()
}

#[track_caller]
fn assert_sendable(page: &Page, case: &str) {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[a-z]://\S|[\p{L}\d]\.\p{L}{2}|(?-u:\d\.\d+\.\d+\.\d)|(?-u:\B)[/@][a-zA-Z]|\B#[a-z]").unwrap()
    });
    let units: Vec<u16> = page.text.encode_utf16().collect();
    assert!(units.len() <= 4_096 && page.entities.len() <= 100, "{case}");
    // Telegram trims a text, and would move the entities.
    assert!(!page.text.is_empty() && page.text.trim() == page.text && !page.text.contains(MARK), "{case}");
    let range = |entity: &MessageEntity| entity.offset..entity.offset + entity.length;
    let is_inert = |entity: &MessageEntity| matches!(entity.kind, Entity::Code | Entity::Pre { .. });
    for (place, entity) in page.entities.iter().enumerate() {
        let is_whole = units.get(range(entity)).is_some_and(|units| String::from_utf16(units).is_ok());
        assert!(is_whole && entity.length > 0 && !matches!(entity.kind, Entity::TextLink { .. }), "{entity:?}: {case}");
        for outer in page.entities[..place].iter().filter(|outer| range(outer).end > entity.offset) {
            let is_inside = outer.offset <= entity.offset && range(entity).end <= range(outer).end;
            let may_hold = entity.kind != Entity::Blockquote
                && (outer.kind == Entity::Blockquote || !is_inert(outer) && !is_inert(entity));
            assert!(is_inside && may_hold, "{entity:?} in {outer:?}: {case}");
        }
    }
    for link in LINK.find_iter(&page.text) {
        let last = page.text.split_at(link.end()).0.encode_utf16().count() - 1;
        let is_shielded = page.entities.iter().any(|entity| is_inert(entity) && range(entity).contains(&last));
        assert!(is_shielded, "{:?} is live in {:?}: {case}", link.as_str(), page.text);
    }
}

#[track_caller]
fn assert_whole_and_inert(style: Style, source: &str) {
    let case = format!("{:?}", butler_core::shorten(source, 600));
    let pages = pages(&Rich::default().styled(style, &Text::stored(Kind::Outside, source.into())));
    let mut shown = String::new();
    for page in &pages {
        assert_sendable(page, &case);
        shown += &page.text;
        for entity in &page.entities {
            shown += if let Entity::Pre { language: Some(language) } = &entity.kind { language } else { "" };
        }
    }
    for letter in LETTERS {
        assert!(shown.matches(letter).count() >= source.matches(letter).count(), "{letter} is lost from {case}");
    }
    assert!(!pages.is_empty() || !source.contains(|char: char| char.is_ascii_graphic()), "nothing is left of {case}");
    assert!(shown.len() <= 100 * source.len(), "{case}");
}

#[test]
fn any_document_is_sendable_whole_and_inert() {
    check(500, |rng| {
        let source = blocks(rng, 0);
        let source = if rng.bool() { damaged(rng, &source) } else { source };
        assert_whole_and_inert(if rng.u8(..8) == 0 { Style::Data } else { Style::Markdown }, &source);
    });
}

#[test]
fn any_jumble_of_marks_is_sendable_whole_and_inert() {
    let pieces =
        [&MARKS[..], &LETTERS[..4], &["\t", "\r", "\u{C}", "1. ", "[Q]: x", "|-|", "\n", "\n", "- ", "> "]].concat();
    check(4_000, |rng| assert_whole_and_inert(Style::Markdown, &some_of(rng, &pieces, 14, "")));
}

#[test]
fn a_long_document_splits_into_pages_that_are_sendable_whole_and_inert() {
    check(10, |rng| {
        let source = blocks(rng, 1).replace(one_of(rng, &["\n", " ", "\0"]), "");
        assert_whole_and_inert(Style::Markdown, &source.repeat(9_000 / (source.len() + 1)));
    });
}
