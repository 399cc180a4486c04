//! What a butler meets over the years: a full disk, a stop at a bad moment, a flood, a wrong clock.

mod clock;
mod disk;
mod flood;
mod stop;
