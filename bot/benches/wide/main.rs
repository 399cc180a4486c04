//! `make bench`: times each feature of the real programs, in a new household and in an old one, and
//! prints a Markdown table. Words on the command line choose the rows. The method is in docs/performance.md.

mod actions;
mod bank;
mod chat;
mod history;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/butler/home.rs"]
mod home;
mod household;
mod meter;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/butler/process.rs"]
mod process;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/butler/stand_in/mod.rs"]
mod stand_in;
mod words;

use std::time::Duration;

use self::actions::{Action, How};
use self::history::FAMILY;
use self::household::Household;
use self::meter::Cost;

const CROWD: std::ops::Range<i64> = 100..150;

#[derive(Default)]
struct Figures {
    /// In the new household, and in the old.
    costs: [Vec<Cost>; 2],
    longest_wait: Option<Duration>,
    at_once: Option<Cost>,
}

struct Bench {
    households: [Household; 2],
    /// How many tries there have been.
    number: usize,
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut actions = actions::all();
    actions.retain(|action| wanted.is_empty() || wanted.iter().any(|word| action.name.contains(word)));
    let mut bench = Bench { households: [0, 10].map(Household::aged), number: 0 };
    bench.households.iter_mut().for_each(|household| household.home.start());
    let idle = bench.memory();

    // A restart would hide memory that is never given back, so the nightly backup waits until that is read.
    let (nightly, actions): (Vec<_>, Vec<_>) = actions.into_iter().partition(|action| action.through == "nightly");
    let mut rows: Vec<_> = actions.into_iter().map(|action| (bench.alone(&action), action)).collect();
    let used = bench.memory();
    CROWD.for_each(|member| bench.households[1].home.admit(member, "adult"));
    rows.iter_mut().for_each(|(figures, action)| figures.at_once = bench.at_once(action));
    let crowded = bench.memory();
    rows.extend(nightly.into_iter().map(|action| (bench.alone(&action), action)));

    println!("| Action | Through | New, ms | Ten years, ms | Others wait, ms | Peak, MiB | 50 at once, ms |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (Figures { costs: [new, old], longest_wait, at_once }, Action { name, through, .. }) in rows {
        let peak = old.iter().map(|cost| cost.peak_kib).max().unwrap();
        let (wait, at_once) = (longest_wait.map(millis), at_once.map(|cost| median(&[cost])));
        let cells = [median(&new), median(&old), wait.unwrap_or_default(), mib(peak), at_once.unwrap_or_default()];
        println!("| {name} | {through} | {} |", cells.join(" | "));
    }
    println!("\n| Memory of `butler run`, MiB | New | Ten years |\n|---|--:|--:|");
    println!("| Idle | {} | {} |", idle[0], idle[1]);
    println!("| After the actions above | {} | {} |", used[0], used[1]);
    println!("| After 50 chats at once as well | | {} |", crowded[1]);
}

impl Bench {
    /// The households take turns, so that both meet the same load on the machine.
    fn alone(&mut self, action: &Action) -> Figures {
        eprintln!("{}, through {}", action.name, action.through);
        let mut figures = Figures::default();
        for _ in 0..action.tries {
            self.number += 1;
            for old in 0..2 {
                let (cost, wait) = self.attempt(action, old, old == 1 && action.tries == 1);
                figures.costs[old].push(cost);
                figures.longest_wait = wait;
            }
        }
        if action.tries > 1 && !matches!(action.how, How::Start(_)) {
            self.number += 1;
            figures.longest_wait = self.attempt(action, 1, true).1;
        }
        figures
    }

    /// Members take turns too, so that little time goes on waiting out the pace of a chat.
    fn attempt(&mut self, action: &Action, old: usize, with_other_chat: bool) -> (Cost, Option<Duration>) {
        let (household, member) = (&mut self.households[old], FAMILY[self.number % FAMILY.len()].0);
        household.home.telegram.state().calls.clear();
        let act: Box<dyn FnOnce(&Household) -> Cost> = match action.how {
            How::Start(act) => return act(household),
            How::Own(act) => Box::new(move |household| act(household, member)),
            How::Chat(deeds) | How::Crowd(deeds) => {
                let mut deeds = deeds(household, self.number);
                let timed = deeds.pop().unwrap();
                deeds.iter().for_each(|deed| _ = deed.run(household, member));
                Box::new(move |household| meter::of_the_butler(&household.home, || timed.time(household, member)))
            }
        };
        if !with_other_chat {
            return (act(household), None);
        }
        let (wait, cost) = meter::longest_wait(&household.home, || act(household));
        (cost, Some(wait))
    }

    fn at_once(&mut self, action: &Action) -> Option<Cost> {
        let How::Crowd(deeds) = action.how else { return None };
        eprintln!("{}, through {}, in 50 chats", action.name, action.through);
        self.number += 1;
        let (household, crowd) = (&self.households[1], Vec::from_iter(CROWD));
        let time = |deed: &chat::Deed| meter::of_the_butler(&household.home, || deed.time_at_once(household, &crowd));
        deeds(household, self.number).iter().map(time).fold(None, |_, cost| Some(cost))
    }

    fn memory(&self) -> [String; 2] {
        self.households.each_ref().map(|household| mib(meter::memory_kib(household.home.pid(), "VmRSS").unwrap()))
    }
}

/// The time, with the processor time in brackets.
fn median(costs: &[Cost]) -> String {
    let middle = |part: fn(&Cost) -> Duration| {
        let mut times: Vec<_> = costs.iter().map(part).collect();
        times.sort();
        millis(times[times.len() / 2])
    };
    format!("{} ({})", middle(|cost| cost.time), middle(|cost| cost.processor))
}

fn millis(time: Duration) -> String {
    let millis = time.as_secs_f64() * 1_000.0;
    format!("{millis:.*}", usize::from(millis < 20.0))
}

fn mib(kib: u64) -> String {
    format!("{:.0}", kib as f64 / 1_024.0)
}
