//! The snapshot as one page, which runs nothing and loads nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use butler_core::{Kind, Language, Rich, Text, say};
use butler_household::when::show_day;
use ring::digest::{SHA256, digest};

use super::html::Html;
use super::snapshot::Decision;
use super::{Names, Period, Snapshot};
use crate::refusals;

const STYLE: &str = include_str!("page.css");
const MOST_LISTED: usize = 50;
const MOST_BARS: usize = 61;

pub(super) struct Page<'a> {
    pub snapshot: &'a Snapshot,
    pub period: &'a Period,
    pub names: &'a Names,
    language: Language,
}

pub fn page(snapshot: &Snapshot, period: &Period, names: &Names, language: Language) -> String {
    let page = Page { snapshot, period, names, language };
    let title = Html::text(&say!("report-heading", days = period.days).words(language));
    let body = [page.header(), page.totals(), page.chart(), page.sections(), page.timeline()];
    let style_hash = BASE64_STANDARD.encode(digest(&SHA256, STYLE.as_bytes()));
    format!(
        r#"<!doctype html>
<html lang="{}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="format-detection" content="telephone=no, date=no, address=no, email=no">
<title>{}</title>
<style>{STYLE}</style>
</head>
<body>{}</body>
</html>
"#,
        language.code(),
        title.as_str(),
        Html::from_iter(body).within("main", "").as_str()
    )
}

impl Page<'_> {
    pub fn put(&self, tag: &'static str, class: &'static str, words: Rich) -> Html {
        if words.is_empty() { Html::default() } else { Html::rich(&words, self.language).within(tag, class) }
    }

    pub fn decided(&self, decision: &Decision) -> Rich {
        say!(&format!("report-{}", decision.decision), name = self.names.member(decision.member))
    }

    fn header(&self) -> Html {
        let zone = Rich::from(self.period.now.time_zone().iana_name().unwrap_or("UTC"));
        let made = say!("report-made", time = self.period.show(self.snapshot.to), zone = zone);
        self.put("h1", "", say!("report-heading", days = self.period.days)).and(self.put("p", "quiet", made))
    }

    fn totals(&self) -> Html {
        let Snapshot { runs, injection_alerts: alerts, refusals, pending_cards, .. } = self.snapshot;
        let totals = [
            (runs.len(), say!("report-runs"), ""),
            (alerts.len(), say!("report-alerts"), if alerts.is_empty() { "" } else { "amber" }),
            (refusals.total.count, say!("report-refusals"), ""),
            (pending_cards.len(), say!("report-pending"), ""),
        ];
        let total = |(count, label, class): (usize, _, _)| {
            Html::text(&count.to_string()).within("b", "").and(self.put("span", "", label)).within("li", class)
        };
        totals.into_iter().map(total).collect::<Html>().within("ul", "totals")
    }

    fn chart(&self) -> Html {
        let (period, days) = (self.period, usize::from(self.period.days));
        let days_a_bar = days.div_ceil(MOST_BARS);
        let mut bars = vec![(0, "calm"); days.div_ceil(days_a_bar)];
        let last = bars.len() - 1;
        // Counted back from today, so that it is the oldest bar that may be short of days.
        let place = |time| {
            let days_ago =
                period.last_day().duration_since(period.now.time_zone().to_datetime(time).date()).as_hours() / 24;
            last.saturating_sub(usize::try_from(days_ago).unwrap_or(0) / days_a_bar)
        };
        self.snapshot.runs.iter().for_each(|run| bars[place(run.ts)].0 += 1);
        self.snapshot.injection_alerts.iter().for_each(|alert| bars[place(alert.ts)].1 = "alerted");
        let most = bars.iter().map(|(runs, _)| *runs).max().unwrap_or(0);
        for (height, class) in &mut bars {
            *height = (*height * 100 / most.max(1)).max(if *class == "calm" { 2 } else { 8 });
        }
        let ends = [period.first_day, period.last_day()].map(|day| self.put("span", "", show_day(day)));
        let caption = self.put("figcaption", "quiet", say!("report-chart", days = days_a_bar, most = most));
        Html::bars(&bars).and(Html::from_iter(ends).within("div", "ends quiet")).and(caption).within("figure", "")
    }

    fn sections(&self) -> Html {
        let (snapshot, period, names) = (self.snapshot, self.period, self.names);
        let pending = snapshot.pending_cards.iter().map(|card| {
            let what =
                say!("report-card", name = names.member(card.member), count = card.changes, tools = tools(&card.tools));
            let exposed = if card.exposed { say!("report-exposed") } else { Rich::default() };
            (what, Rich::joined(" · ", [say!("report-expires", time = period.show(card.expires)), exposed]))
        });
        let decisions = snapshot.decisions.iter().map(|decision| {
            (Rich::joined(": ", [self.decided(decision), tools(&decision.tools)]), period.show(decision.ts))
        });
        let usage = snapshot.usage.iter().map(|used| (used.tokens.show(&used.model), Rich::default()));
        let sections = [
            (say!("report-pending"), self.list(pending)),
            (say!("report-decisions"), self.list(decisions)),
            (say!("report-refusals"), self.put("p", "lines", refusals::lines(&snapshot.refusals, period, names))),
            (say!("report-usage"), self.list(usage)),
        ];
        let section = |(heading, body)| self.put("summary", "", heading).and(body).within("details", "");
        sections.into_iter().map(section).collect()
    }

    /// Each line with a remark under it.
    fn list(&self, lines: impl ExactSizeIterator<Item = (Rich, Rich)>) -> Html {
        let count = lines.len();
        let item = |(line, remark)| self.put("p", "", line).and(self.put("p", "quiet", remark)).within("li", "");
        let items = lines.take(MOST_LISTED).map(item).collect::<Html>().within("ul", "");
        match count {
            0 => self.put("p", "quiet", say!("usage-none")),
            1..=MOST_LISTED => items,
            _ => items.and(self.put("p", "quiet", say!("and-more", count = count - MOST_LISTED))),
        }
    }
}

pub(super) fn data(text: &str) -> Rich {
    Rich::from(&Text::stored(Kind::Outside, text.to_owned()))
}

pub(super) fn tools(tools: &[String]) -> Rich {
    Rich::joined(", ", tools.iter().map(|tool| data(tool)))
}
