//! The page's timeline. An injection, and any run that had one, is amber.

use std::cmp::Reverse;
use std::collections::HashMap;

use butler_core::{Rich, say, shorten};
use butler_household::when::{show_day, show_time};
use jiff::Timestamp;

use super::html::Html;
use super::page::{Page, data, tools};
use super::snapshot::{Alert, Run};
use crate::refusals::show_trigger;

/// Each kind has room of its own, so that no number of calm runs can push an injection off the page.
const MOST_CALM: usize = 150;
const MOST_AMBER: usize = 200;
const MOST_QUOTED_A_RUN: usize = 20;
/// Beyond this an amber run shows its count and its first quote.
const MOST_QUOTED: usize = 300;

type Sequels<'a> = HashMap<&'a str, Vec<Rich>>;

enum Entry<'a> {
    Run(&'a Run),
    /// One that belongs to no run, as from a calendar feed.
    Alert(&'a Alert),
}

impl Entry<'_> {
    fn time(&self) -> Timestamp {
        match self {
            Self::Run(run) => run.ts,
            Self::Alert(alert) => alert.ts,
        }
    }
}

impl Page<'_> {
    pub fn timeline(&self) -> Html {
        let mut alerts = HashMap::<_, Vec<_>>::new();
        for alert in &self.snapshot.injection_alerts {
            alerts.entry(alert.run.as_deref()).or_default().push(alert);
        }
        let sequels = self.sequels();
        let (amber, calm): (Vec<_>, Vec<_>) = self.snapshot.runs.iter().partition(|run| run.alerts > 0);
        let loose = alerts.remove(&None).unwrap_or_default();
        let whole = amber.len() + calm.len() + loose.len();
        let runs = amber.into_iter().take(MOST_AMBER).chain(calm.into_iter().take(MOST_CALM));
        let mut entries: Vec<_> =
            runs.map(Entry::Run).chain(loose.into_iter().take(MOST_AMBER).map(Entry::Alert)).collect();
        entries.sort_by_key(|entry| Reverse(entry.time()));

        let (mut html, mut room) = (self.put("h2", "", say!("report-timeline")), MOST_QUOTED);
        let day = |entry: &Entry| self.period.local(entry.time()).date();
        for entries in entries.chunk_by(|one, other| day(one) == day(other)) {
            let items = entries.iter().map(|entry| {
                let (body, class) = match entry {
                    Entry::Run(run) if run.alerts == 0 => (self.run(run, &sequels), "run"),
                    Entry::Run(run) => {
                        let quoted = alerts[&Some(run.run.as_str())].iter().take(room.clamp(1, MOST_QUOTED_A_RUN));
                        room = room.saturating_sub(quoted.len());
                        (self.run(run, &sequels).and(quoted.map(|alert| self.alert(alert)).collect()), "run amber")
                    }
                    Entry::Alert(alert) => (self.alert(alert), "amber"),
                };
                let time = self.put("span", "time", show_time(self.period.local(entry.time()).time()));
                time.and(body.within("div", "")).within("li", class)
            });
            let items = items.collect::<Html>().within("ol", "timeline");
            html = html.and(self.put("h3", "", show_day(day(&entries[0])))).and(items);
        }
        let foot = match whole - entries.len() {
            0 if whole == 0 => say!("report-nothing-yet"),
            0 => Rich::default(),
            count => say!("report-left-out", count = count),
        };
        html.and(self.put("p", "foot quiet", foot))
    }

    /// What became of each run's changes, other than running: the tools, and that they wait or were denied or undone.
    fn sequels(&self) -> Sequels<'_> {
        let decided = self.snapshot.decisions.iter().rev().filter(|it| matches!(&*it.decision, "denied" | "undone"));
        let decided = decided.filter_map(|it| Some((it.run.as_deref()?, &it.tools, self.decided(it))));
        let waiting = self.snapshot.pending_cards.iter().map(|card| (&*card.run, &card.tools, say!("report-waiting")));
        let mut sequels = Sequels::new();
        for (run, names, outcome) in decided.chain(waiting) {
            sequels.entry(run).or_default().push(Rich::joined(" · ", [tools(names), outcome]));
        }
        sequels
    }

    fn run(&self, run: &Run, sequels: &Sequels) -> Html {
        let (names, nothing) = (self.names, Rich::default);
        let who = run.member.map(|member| Rich::default().heading(names.member(member)));
        let state =
            run.state.as_deref().filter(|state| *state != "done").map(|state| say!(&format!("report-state-{state}")));
        let trigger = run.member.map(|_| show_trigger(run.trigger.as_deref()));
        let opening = Rich::joined(" · ", [who, trigger].into_iter().flatten());
        let tags = [
            self.put(
                "span",
                "tag warning",
                if run.alerts > 0 { say!("report-had-alerts", count = run.alerts) } else { nothing() },
            ),
            self.put("span", "tag", state.unwrap_or_default()),
        ];
        let about = [
            names.chat(run.chat.filter(|chat| Some(*chat) != run.member)),
            names.butler(run.butler.as_deref()),
            run.model.as_deref().map(data).unwrap_or_default(),
            if run.exposed { say!("report-exposed") } else { nothing() },
            if run.cards > 0 { say!("report-proposed", count = run.cards) } else { nothing() },
        ];
        let ran = run.ran.iter().map(|ran| {
            let times = if ran.changes > 1 { format!(" ×{}", ran.changes) } else { String::new() };
            self.put("p", "", data(&ran.tool).own(times).own(" · ").append(names.approver(&ran.approved_by)))
        });
        let opening = self.put("span", "", opening).and(Html::from_iter(tags)).within("p", "opening");
        let since = sequels.get(&*run.run).into_iter().flatten().map(|line| self.put("p", "", line.clone()));
        opening.and(self.put("p", "quiet", Rich::joined(" · ", about))).and(ran.chain(since).collect())
    }

    fn alert(&self, alert: &Alert) -> Html {
        let parts = [
            self.put("p", "source", say!("report-alert", source = data(&shorten(&alert.source, 200)))),
            self.put("blockquote", "", data(&alert.quote)),
            self.put("p", "quiet", say!("report-handled", by = data(&alert.handled_by), action = data(&alert.action))),
        ];
        Html::from_iter(parts).within("div", "injection")
    }
}
