//! Runs a property on seeded random input, and damages input that a generator has built.
//!
//! `FUZZ_SEED` is the first round's seed. `FUZZ_ROUNDS` or `FUZZ_SECONDS` says how long each property runs.

mod damage;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

pub use fastrand::Rng;

pub use self::damage::{damaged, damaged_json, odd_text};

/// Far more than any round needs, unoptimised on a slow machine. Only runaway work reaches it.
const MOST_COMPUTING: Duration = Duration::from_secs(10);
const MOST_FAILURES: usize = 8;

/// Runs `property` for `quick` rounds, unless the environment says otherwise. A round depends on its seed alone.
pub fn check(quick: u64, mut property: impl FnMut(&mut Rng)) {
    let setting = |name: &str| std::env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let (seconds, began) = (setting("FUZZ_SECONDS"), Instant::now());
    let rounds = setting("FUZZ_ROUNDS").unwrap_or(if seconds.is_some() { u64::MAX } else { quick });
    let (first, mut done, mut failed) = (setting("FUZZ_SEED").unwrap_or(0), 0, Vec::new());
    while done < rounds && failed.len() < MOST_FAILURES && seconds.is_none_or(|most| began.elapsed().as_secs() < most) {
        let (seed, before) = (first.wrapping_add(done), computing());
        let round = catch_unwind(AssertUnwindSafe(|| {
            property(&mut Rng::with_seed(seed));
            assert!(computing() - before < MOST_COMPUTING, "the round computed for too long");
        }));
        failed.extend(round.is_err().then_some(seed));
        done += 1;
    }
    println!("{}: {done} rounds from seed {first}", std::thread::current().name().unwrap_or_default());
    assert!(failed.is_empty(), "to repeat a failure, set FUZZ_ROUNDS=1 and FUZZ_SEED to one of {failed:?}");
}

/// This thread's time on a processor, which a busy machine does not stretch.
fn computing() -> Duration {
    let stat = std::fs::read_to_string("/proc/thread-self/stat").expect("this is Linux");
    let user_ticks = stat.rsplit(')').next().and_then(|fields| fields.split_whitespace().nth(11)?.parse().ok());
    Duration::from_millis(10) * user_ticks.expect("the 14th field is a number")
}

pub fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Up to `most` of `pieces`, one after another.
pub fn some_of(rng: &mut Rng, pieces: &[&str], most: usize, joint: &str) -> String {
    (0..rng.usize(..=most)).map(|_| one_of(rng, pieces)).collect::<Vec<_>>().join(joint)
}
