//! A busy household on a very bad day: the real programs, with everything around them failing at random.
//!
//! The seed fixes what is asked and tapped, and when kills and clock jumps are due. Which request meets
//! which fault also depends on how the machine schedules them.

mod doubt;
mod family;
mod model;
mod oracle;
mod plan;
mod wire;

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::family::Family;
use self::oracle::Verdict;
use self::plan::{GROUPS, MEMBERS, Message};
use self::wire::Wire;
use crate::home::Home;
use crate::process;
use crate::stand_in::clock::{Clock, DAY, HOUR};

/// How long the butler waits for Telegram or the model, under [`SETTINGS`].
const PATIENCE: Duration = Duration::from_secs(7);
const SETTINGS: &str = "daily_tokens = 1000000000\n[telegram]\npoll_seconds = 5\n[model]\ntimeout_seconds = 7";
const CLOCK_ERRORS: [i64; 9] = [90, -2 * HOUR, 4 * DAY, 0, 2 * HOUR, -90, 400 * DAY, -4 * DAY, 0];
const TICK: Duration = Duration::from_millis(100);
/// After this long with nothing new on any screen, whatever is still owed counts as lost.
const SILENCE: Duration = Duration::from_secs(60);

struct Size {
    messages: usize,
    /// They fall among the first 60% of the messages, so that one process serves the rest.
    kills: usize,
    jumps: usize,
    /// Allowed over the last 30%. A short run is still filling SQLite's cache of 2 MiB.
    growth_kib: i64,
    limit: Duration,
}

#[test]
#[ignore = "needs libfaketime: make faults"]
fn short() {
    soak(&Size { messages: 240, kills: 12, jumps: 9, growth_kib: 3_072, limit: Duration::from_secs(300) });
}

#[test]
#[ignore = "takes a quarter of an hour: make soak"]
fn full() {
    soak(&Size { messages: 10_000, kills: 200, jumps: 90, growth_kib: 1_024, limit: Duration::from_secs(3_600) });
}

fn soak(size: &Size) {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let plan: Arc<[_]> = plan::draw(&mut rng, size.messages).into();
    let (began, mut day) = (Instant::now(), Day::begin(&plan, rng));
    let (mut memory, taps) = day.live(&plan, size);
    let processor = process::processor_time(day.home.pid());
    day.home.stop();
    let mut verdict = Verdict::on(&plan, &day.wire.record(), &day.home);
    println!("seed {seed}: {} messages and {taps} taps in {:.0?}", size.messages, began.elapsed());
    println!("{:#?}\n{:#?}", day.wire.record().faults, verdict.counts);
    println!("The last process: {processor:?} of processor time, and KiB of memory at each 5%: {memory:?}");
    let settled = memory.split_off(memory.len().min(2));
    if settled.first().is_none_or(|first| settled.iter().any(|later| later - first > size.growth_kib)) {
        verdict.breach("memory is not flat", format!("{settled:?}"));
    }
    if verdict.breaches.is_empty() {
        for rule in doubt::unnoticed(&plan, &mut day.wire.record(), &day.home) {
            verdict.breach("the oracle missed a planted fault", rule);
        }
    }
    // A home that is dropped in a panic prints all of its chats.
    drop(day);
    for (rule, cases) in &verdict.breaches {
        println!("BROKEN, {} times: {rule}: {:?}", cases.len(), &cases[..cases.len().min(8)]);
    }
    assert!(verdict.breaches.is_empty());
}

struct Day {
    home: Home,
    clock: Clock,
    wire: Wire,
    telegram: SocketAddr,
    rng: Rng,
}

impl Day {
    fn begin(plan: &Arc<[Message]>, mut rng: Rng) -> Self {
        let (mut home, wire) = (Home::new(), Wire::default());
        wire.record().rng = rng.fork();
        home.settings(SETTINGS);
        home.sent = None;
        home.web.page("/pool", "The pool", "<p>The pool opens at nine on every day of the week.</p>");
        home.start();
        home.stop();
        MEMBERS.skip(1).for_each(|member| home.admit(member, "adult"));
        GROUPS.into_iter().for_each(|group| home.admit_group(group));
        home.env.insert("BUTLER_MODEL_URL", format!("http://{}/v1", model::start(wire.clone(), plan.clone())));
        let (clock, telegram) = (Clock::of(&mut home), wire.before(home.telegram.clone()));
        let mut day = Self { home, clock, wire, telegram, rng };
        day.launch();
        day
    }

    /// Returns the memory at every 5% since the last kill, and the number of taps.
    fn live(&mut self, plan: &[Message], size: &Size) -> (Vec<i64>, usize) {
        let mut family = Family::new(plan, self.rng.fork());
        let (calm, step) = (size.messages * 3 / 5, size.messages / 20);
        let (mut kills, mut jumps) = (self.marks(size.kills, calm), self.marks(size.jumps, size.messages - step));
        let (mut seen, mut memory, began, mut last_news) = (0, Vec::new(), Instant::now(), Instant::now());
        while !family.is_content() && last_news.elapsed() < SILENCE && began.elapsed() < size.limit {
            sleep(TICK);
            assert!(process::is_alive(self.home.pid()), "the butler stopped by itself");
            let mut record = self.wire.record();
            record.is_stormy = family.written < size.messages;
            for arrival in &record.arrivals[seen..] {
                family.see(&arrival.shown);
                (seen, last_news) = (seen + 1, arrival.at);
            }
            drop(record);
            family.write(&self.home, kills.last().copied().unwrap_or(size.messages));
            family.tap(&self.home);
            if kills.pop_if(|mark| *mark <= family.written).is_some() {
                self.kill();
            } else if kills.is_empty() && family.written >= calm + memory.len() * step {
                memory.push(process::heap_kib(self.home.pid()));
                println!("{} messages written, and {} KiB in use", family.written, memory[memory.len() - 1]);
            }
            if jumps.pop_if(|mark| *mark <= family.written).is_some() {
                self.clock.set(CLOCK_ERRORS[(size.jumps - jumps.len() - 1) % CLOCK_ERRORS.len()]);
                self.wire.record().count("clock jumps");
            }
        }
        (memory, family.tapped)
    }

    /// Random counts of messages written, the soonest last.
    fn marks(&mut self, count: usize, before: usize) -> Vec<usize> {
        let mut marks: Vec<_> = (0..count).map(|_| self.rng.usize(1..before)).collect();
        marks.sort_by(|a, b| b.cmp(a));
        marks
    }

    /// Most kills come within milliseconds of a request, since a butler is otherwise mostly asleep.
    fn kill(&mut self) {
        let moment = self.rng.choice(["getUpdates", "sendMessage", "editMessageText", "model", "any time"]).unwrap();
        let (watcher, tripped) = mpsc::channel();
        self.wire.record().tripwire = Some((moment, watcher));
        tripped.recv_timeout(Duration::from_millis(self.rng.u64(..1_500))).ok();
        sleep(Duration::from_micros(self.rng.u64(..8_000)));
        self.wire.record().pid = None;
        self.home.kill();
        self.wire.record().kills.push(Instant::now());
        self.wire.record().count("kill -9");
        self.launch();
    }

    fn launch(&mut self) {
        let mut record = self.wire.record();
        self.home.env.insert("BUTLER_TELEGRAM_URL", format!("http://{}/{}", self.telegram, record.kills.len()));
        self.home.launch();
        self.clock.tidy_after(&self.home);
        record.pid = Some(self.home.pid());
    }
}
