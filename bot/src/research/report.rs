//! Checks and cleans what the worker returned, and gives each part to its reader: the findings to
//! the model, the sources and planted orders to the member.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::conversation::{Entry, Turn};
use butler_core::gate::Errand;
use butler_core::{Kind, Rich, Style, Text, Tx, say, shorten};
use research_protocol::pipe::{MAX_LISTED, MAX_REPORT_CHARS, MAX_URL, Report};
use url::Url;

use super::worker::OUT_OF_TURN;
use crate::alerts::{self, Finding};

/// What came of a look-up: a report that passed the checks, or why there is none.
pub struct Found(Result<Checked, String>);

struct Checked {
    text: Text,
    sources: Vec<(Url, Text)>,
    unread: Vec<(Text, Text)>,
    findings: Vec<Finding>,
}

impl Found {
    pub(super) fn new(outcome: Result<Report, String>) -> Self {
        Self(outcome.and_then(|report| check(&report).ok_or_else(|| OUT_OF_TURN.into())))
    }

    /// Why the worker gave no report that could be used.
    pub(super) fn failure(&self) -> Option<&String> {
        self.0.as_ref().err()
    }

    pub fn hand_in(&self, tx: &Tx, errand: &Errand, turn: &mut Turn) -> Result<()> {
        let (heading, result, footer) = match &self.0 {
            Ok(report) if !report.sources.is_empty() => (say!("research-done"), report.for_model(), report.footer()),
            Ok(report) => (
                say!("research-nothing"),
                nothing(&report.text),
                Rich::from("⚠️ ").text(&report.text).line(report.footer()),
            ),
            Err(why) => {
                tracing::warn!("research failed: {why}");
                let why = Text::line(Kind::Outside, why);
                (say!("research-failed"), nothing(&why), say!("research-failed-because", why = &why))
            }
        };
        errand.finish(tx, turn, heading.clone(), result.plain())?;
        turn.add(tx, Entry::Footer(footer))?;
        let report = self.0.as_ref().ok();
        let sources: Vec<_> = report.iter().flat_map(|report| &report.sources).map(|(url, _)| url.as_str()).collect();
        Event::new("research", heading.plain().as_str())
            .during(turn.id)
            .with("sources", sources)
            .with("error", self.failure().cloned())
            .log(tx)?;
        alerts::raise(tx, turn, "research-worker", report.map_or(&[], |report| &report.findings))
    }
}

fn nothing(why: &Text) -> Rich {
    Rich::from("The look-up found nothing, so say that and do not guess. The reason: ").text(why)
}

fn check(report: &Report) -> Option<Checked> {
    let lists = [report.sources.len(), report.unread.len(), report.injections.len()];
    if lists.iter().any(|length| *length > MAX_LISTED) || report.text.chars().count() > MAX_REPORT_CHARS {
        return None;
    }
    let line = |text: &str, most: usize| Text::line(Kind::Outside, &shorten(text, most));
    let findings: Vec<_> =
        report.injections.iter().map(|found| Finding::new(line(&found.url, MAX_URL).as_str(), &found.quote)).collect();
    let sources = report.sources.iter().map(|source| {
        let is_page = |url: &Url| matches!(url.scheme(), "http" | "https") && url.authority().find('@').is_none();
        let url = Url::parse(&source.url).ok().filter(|url| is_page(url) && source.url.len() <= MAX_URL)?;
        Some((url, line(without_quotes(&Text::line(Kind::Outside, &source.title), &findings).as_str(), 80)))
    });
    Some(Checked {
        text: without_quotes(&Text::new(Kind::Outside, &report.text), &findings),
        sources: sources.collect::<Option<_>>()?,
        unread: report.unread.iter().map(|page| (line(&page.url, 100), line(&page.why, 100))).collect(),
        findings,
    })
}

/// The quotes are for the member, and the model is spared them wherever they turn up. All go in one pass, since a
/// quote could be found again in what has replaced another.
fn without_quotes(text: &Text, findings: &[Finding]) -> Text {
    let text = text.as_str();
    let quotes = findings.iter().map(|finding| finding.quote.as_str()).filter(|quote| !quote.is_empty());
    let mut places: Vec<_> = quotes.flat_map(|quote| text.match_indices(quote)).collect();
    places.sort_unstable();
    let (mut kept, mut done) = (String::new(), 0);
    for (start, quote) in places {
        kept.extend(text.get(done..start).into_iter().flat_map(|before| [before, "[removed]"]));
        done = done.max(start + quote.len());
    }
    kept.extend(text.get(done..));
    Text::new(Kind::Outside, &shorten(&kept, MAX_REPORT_CHARS))
}

impl Checked {
    fn for_model(&self) -> Rich {
        let sources =
            self.sources.iter().zip(1..).map(|((url, title), number)| {
                Rich::from(format!("[{number}] ")).text(title).own(", ").text(&host(url))
            });
        Rich::default()
            .text(&self.text)
            .line("\nSources, which the member gets as links under your answer:")
            .line(Rich::lines(sources))
    }

    /// The only live links are the pages that were really fetched, each shown as its true host.
    fn footer(&self) -> Rich {
        let mut footer =
            if self.sources.is_empty() { Rich::default() } else { Rich::default().heading(say!("research-sources")) };
        for ((url, title), number) in self.sources.iter().zip(1..) {
            footer = footer
                .line(format!("[{number}] "))
                .styled(Style::Link(url.to_string()), &host(url))
                .own(" ")
                .text(title);
        }
        self.unread.iter().fold(footer, |footer, (url, why)| {
            footer.line(say!("research-unread", page = Rich::verbatim(url), why = why))
        })
    }
}

fn host(url: &Url) -> Text {
    Text::line(Kind::Outside, url.host_str().unwrap_or_default().trim_start_matches("www."))
}

#[cfg(test)]
#[path = "report_fuzz.rs"]
mod fuzz;
