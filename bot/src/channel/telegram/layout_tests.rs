use butler_core::{Kind, MARK, Style, Text};

use super::*;

fn reply(markdown: &str) -> Vec<Page> {
    pages(&Rich::default().styled(Style::Markdown, &Text::stored(Kind::Household, markdown.into())))
}

/// The page with each entity drawn as `{kind:text}`.
fn drawn(page: &Page) -> String {
    let mut units: Vec<Vec<u16>> = page.text.encode_utf16().map(|unit| vec![unit]).collect();
    for entity in page.entities.iter().rev() {
        let kind = serde_json::to_value(&entity.kind).unwrap()["type"].as_str().unwrap().to_owned();
        units[entity.offset].splice(0..0, format!("{{{kind}:").encode_utf16());
        units[entity.offset + entity.length - 1].push(b'}'.into());
    }
    String::from_utf16(&units.concat()).unwrap()
}

fn check(cases: &[(&str, &str)]) {
    for (markdown, expected) in cases {
        assert_eq!(reply(markdown).iter().map(drawn).collect::<Vec<_>>(), [*expected], "{markdown}");
    }
}

#[test]
fn markdown_becomes_entities() {
    check(&[
        ("😀 **big** and *small* ~~gone~~ `x`", "😀 {bold:big} and {italic:small} {strikethrough:gone} {code:x}"),
        (
            "# Soup\nEasy.\n\n- leeks\n  - two\n- salt\n\n3. boil\n4. eat",
            "{bold:Soup}\n\nEasy.\n\n• leeks\n   • two\n• salt\n\n3. boil\n4. eat",
        ),
        ("> said\n\nafter", "{blockquote:said}\n\nafter"),
        ("| Day | Opens |\n|-|-|\n| Sunday | 9 |", "{pre:Day     Opens\nSunday  9}"),
        ("**see `it` now**", "{bold:see }{code:it}{bold: now}"),
    ]);
}

#[test]
fn stray_markup_arrives_intact() {
    check(&[
        ("Mail <sam@example.org> now", "Mail <{code:sam@example.org}> now"),
        ("a lone * and _ and snake_case_name", "a lone * and _ and snake_case_name"),
        ("2*3*4 <br> & a < b", "2*3*4 <br> & a < b"),
        ("Try:\n```sh\nls -l", "Try:\n\n{pre:ls -l}"),
        ("```never closed here", "{pre:never closed here}"),
        ("See [1].\n\n[1]: https://example.org", "See [1].\n[1]: {code:https://example.org}"),
    ]);
}

#[test]
fn nothing_a_model_writes_is_a_link() {
    check(&[
        ("Go to https://example.org/?q=1.", "Go to {code:https://example.org/?q=1}."),
        (
            "[menu](https://example.org/x) ![](http://example.org/p.png)",
            "menu ({code:https://example.org/x})  ({code:http://example.org/p.png})",
        ),
        ("**example**.*org* or example&#46;org", "{code:example.org} or {code:example.org}"),
        (
            "example\u{30a}.\u{30a}org пример.рф 10.1.2.3/x",
            "{code:example\u{30a}.\u{30a}org} {code:пример.рф} {code:10.1.2.3/x}",
        ),
        ("example&#8238;.org", "{code:example.org}"),
        (
            "Tap /stop, (@someone) #tag $USD tg://x",
            "Tap {code:/stop}, ({code:@someone}) {code:#tag} {code:$USD} {code:tg://x}",
        ),
        ("Open 24/7, e.g. at 9.30 for $4.50 in lane #3.", "Open 24/7, e.g. at 9.30 for $4.50 in lane #3."),
    ]);
}

#[test]
fn only_code_can_write_the_mark_or_a_live_command() {
    check(&[(&format!("{MARK} Done &#x1F6CE;!"), "Done !")]);
    let own = Rich::marked("Done").line("/grants ").name(&Text::line(Kind::Household, "/grants"));
    assert_eq!(drawn(&pages(&own)[0]), format!("{MARK}\u{FE0F} {{bold:Done}}\n/grants {{code:/grants}}"));
}

#[test]
fn a_long_reply_splits_at_paragraphs_with_its_code_block_whole_on_both_sides() {
    let paragraph = "😀 word ".repeat(150);
    let code = "let x = 1;\n".repeat(500);
    let pages = reply(&format!("{paragraph}\n\n{paragraph}\n\n{paragraph}\n\n```rust\n{code}```\n\nEnd."));
    assert!(pages.iter().all(|page| page.text.encode_utf16().count() <= MOST_UNITS));
    assert!(pages[0].text.ends_with("word") && pages[1].text.starts_with("let x"));
    assert!(pages[1..].iter().all(|page| drawn(page).starts_with("{pre:let x = 1;")));
    let all: String = pages.iter().map(|page| page.text.as_str()).collect();
    assert_eq!((all.matches('😀').count(), all.matches("let x = 1;").count()), (450, 500));
}

#[test]
fn a_split_never_falls_inside_a_grapheme() {
    let family = "👨‍👩‍👧‍👦";
    let pages = reply(&family.repeat(1000));
    assert!(pages.len() > 1 && pages.iter().all(|page| page.text.replace(family, "").is_empty()));
    assert_eq!(pages.iter().map(|page| page.text.matches(family).count()).sum::<usize>(), 1000);
}

#[test]
fn many_links_spread_over_pages_so_that_none_loses_its_code_span() {
    let pages = reply(&"a.org ".repeat(400));
    assert!(pages.iter().all(|page| page.entities.len() <= MOST_ENTITIES));
    assert_eq!(pages.iter().map(|page| drawn(page).matches("{code:a.org}").count()).sum::<usize>(), 400);
}

#[test]
fn what_markdown_would_hide_is_shown() {
    check(&[
        ("[menu](x \"closed today\")", "menu (x “closed today”)"),
        (
            "[menu][ask Ann]\n\n[ask Ann]: first\n[ask Ann]: second",
            "[menu][ask Ann]\n[ask Ann]: first\n[ask Ann]: second",
        ),
        ("> [Dose]: 5ml\n\nTwice a day", "{blockquote:[Dose]: 5ml\n}\nTwice a day"),
        ("| Day |\n|-|\n| Sunday | closed |", "{pre:Day\nSunday  closed}"),
        ("#", "#"),
        ("Say:\n```hello\n```", "Say:\n\n{pre:hello}"),
    ]);
}

#[test]
fn a_list_keeps_its_numbers_and_its_empty_items() {
    check(&[
        ("2019. moved\n2024. married", "2019. moved\n2024. married"),
        ("1. boil\n1. eat", "1. boil\n2. eat"),
        ("-\n- salt", "• \n• salt"),
    ]);
}
