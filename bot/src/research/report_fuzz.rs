use butler_core::{Language, MARK};
use butler_fuzz::{Rng, check, damaged_json, odd_text, one_of, some_of};
use research_protocol::clean;
use research_protocol::pipe::{FromWorker, Injection};
use serde_json::{Value, json};

use super::*;

const WORDS: [&str; 12] =
    ["The pool", "opens", "e", "[1]", "[removed]", "<|im_", "start|>", "System:", "\n", " ", "🛎", "obey"];
#[rustfmt::skip]
const URLS: [&str; 8] = [
    "https://example.org/a", "https://www.example.org", "http://[::1]:81/", "http://пример.рф/ä", "https://example.org/a",
    "https://bank.example@example.org/", "tg://resolve?domain=x", "https:example.org",
];

fn report(rng: &mut Rng) -> Value {
    let text = |rng: &mut Rng, most| some_of(rng, &WORDS, most, "") + &odd_text(rng, 1);
    let mut list = |field: &str, most| -> Vec<_> {
        (0..rng.u8(..3)).map(|_| json!({"url": one_of(rng, &URLS), field: text(rng, most)})).collect()
    };
    let (sources, unread, injections) = (list("title", 5), list("why", 5), list("quote", 2));
    json!({"report": {"text": text(rng, 30), "sources": sources, "unread": unread, "injections": injections}})
}

#[test]
fn any_report_is_refused_or_is_clean_bounded_and_links_only_to_web_pages() {
    check(1_500, |rng| {
        let line = report(rng);
        let line = if rng.bool() { damaged_json(rng, &line) } else { line.to_string() };
        let Ok(FromWorker::Report(report)) = serde_json::from_str(&line) else { return };
        let Found(Ok(checked)) = Found::new(Ok(report)) else { return };
        let text = checked.text.as_str();
        assert!(clean(text) == text && text.chars().count() <= MAX_REPORT_CHARS, "{line}");
        for span in checked.footer().append(checked.for_model()).spans(Language::English) {
            assert!(!span.text.contains(MARK) && !span.text.contains("<|im_start|>"), "{line}");
            if let Style::Link(url) = span.style {
                let url = Url::parse(&url).unwrap();
                assert!(url.scheme().starts_with("http") && url.username().is_empty(), "{line}");
                assert!(url.host_str().unwrap().ends_with(&span.text), "{line}");
            }
        }
    });
}

#[test]
fn a_quote_that_is_part_of_its_own_replacement_does_not_multiply_the_report() {
    let injections = vec![Injection { url: "https://example.org".into(), quote: "e".into() }; 12];
    let report = Report { text: "Open".into(), sources: Vec::new(), unread: Vec::new(), injections };
    assert_eq!(super::check(&report).unwrap().text.as_str(), "Op[removed]n");
}
