//! Made-up text whose words are as unevenly common as a language's: the nth is used 1/n as often as the first.

use fastrand::Rng;

const COMMON: &str = "the to and a I is for of on in we it that you at have do what can with please school today be \
    not our has this when tomorrow like from need he she home time after dinner get week lunch are will new morning \
    buy car club before good call pick up shop house birthday doctor friend holiday garden football homework für \
    café weekend size shoes bus party money teacher kitchen thanks anything evening train piano dog present bread";
const SYLLABLES: [&str; 16] =
    ["ba", "ke", "mo", "tul", "ri", "san", "do", "fe", "gru", "lo", "nim", "pa", "ste", "vo", "zu", "hä"];
const VOCABULARY: usize = 20_000;

pub struct Words {
    pub chance: Rng,
    known: Vec<String>,
}

impl Words {
    pub fn new() -> Self {
        let made_up = |number: usize| {
            let places = 0..if number < 256 { 2 } else { 4 };
            places.map(|place| SYLLABLES[number >> (4 * place) & 15]).collect::<String>()
        };
        let known = COMMON.split(' ').map(str::to_owned).chain((0..VOCABULARY).map(made_up)).collect();
        Self { chance: Rng::with_seed(1), known }
    }

    /// From `least` words to twice as many.
    pub fn some(&mut self, least: usize) -> String {
        let count = self.chance.usize(least..=2 * least);
        let word = |_| self.known[(self.known.len() as f64).powf(self.chance.f64()) as usize - 1].as_str();
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    }

    /// About 4 KB.
    pub fn letter(&mut self) -> String {
        (0..40).map(|_| self.some(12) + ".\n").collect()
    }
}
