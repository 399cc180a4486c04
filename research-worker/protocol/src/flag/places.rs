//! Sets of places in a sentence, one bit a word, so that a pattern of cues costs a few shifts.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

#[derive(Clone, Copy, Default)]
pub struct Places(u64);

impl Places {
    /// The most words in a sentence.
    pub const MOST: usize = u64::BITS as usize;

    /// The place of one word.
    pub fn at(place: usize) -> Self {
        Self(1 << place)
    }

    /// The places of the first `count` words, at least one.
    pub fn first(count: usize) -> Self {
        Self(u64::MAX >> (Self::MOST - count))
    }

    /// The places of `count` words in a row.
    pub fn run(start: usize, count: usize) -> Self {
        Self(Self::first(count).0 << start)
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Those of `next` that come at most `gap` words after one of these.
    pub fn then(self, gap: u32, next: Self) -> Self {
        Self((1..=gap).fold(0, |reach, step| reach | self.0 << step)) & next
    }

    /// Those of these that come at most `gap` words before one of `next`.
    pub fn before(self, gap: u32, next: Self) -> Self {
        Self((1..=gap).fold(0, |reach, step| reach | next.0 >> step)) & self
    }

    /// Those of these that are at most `gap` words from one of `other`, on either side.
    pub fn near(self, gap: u32, other: Self) -> Self {
        self.before(gap, other) | other.then(gap, self)
    }

    /// These, if the sentence has `other` anywhere.
    pub fn with(self, other: Self) -> Self {
        if other.any() { self } else { Self(0) }
    }

    /// These, if the sentence has `other` nowhere.
    pub fn unless(self, other: Self) -> Self {
        if other.any() { Self(0) } else { self }
    }
}

impl BitOr for Places {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Places {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Places {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Places {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
