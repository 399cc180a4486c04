//! Takes in a response body, and unpacks it, within a byte allowance.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ureq::Body;

const MAX_PAGE: usize = 16 << 20;
/// The first seven bits of a Brotli stream that asks for a window of up to 1 GiB, which HTTP forbids.
const LARGE_WINDOW: u8 = 0x11;

/// The bytes that one download may take: a share of its own, then what is left of a common pool.
/// Endless bodies can drain the pool, but never another page's share. Each clone is a new share.
#[derive(Clone)]
pub struct Allowance {
    own: usize,
    most: usize,
    pool: Arc<AtomicUsize>,
}

impl Allowance {
    pub fn fixed(bytes: usize) -> Self {
        Self { own: bytes, most: bytes, pool: Arc::default() }
    }

    /// One share of `bytes`, of which `pages` may be taken.
    pub fn shared(bytes: usize, pages: usize) -> Self {
        let own = bytes / 2 / pages.max(1);
        Self { own, most: MAX_PAGE, pool: Arc::new(AtomicUsize::new(bytes - own * pages)) }
    }

    pub fn take(mut self, body: Body, content_encoding: &str) -> io::Result<Vec<u8>> {
        // A Brotli decoder holds up to 16 MiB, which is too much for every thread at once.
        static UNPACKING: Mutex<()> = Mutex::new(());
        let room = self.most.min(self.own + self.pool.load(Ordering::Relaxed));
        if body.content_length().is_some_and(|length| length > room as u64) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let sent = self.fill(body.into_reader())?;
        let (_turn, paid) = (UNPACKING.lock(), self.own);
        let unpacked = match content_encoding.trim().to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => self.fill(MultiGzDecoder::new(&sent[..])),
            "deflate" => self.fill(ZlibDecoder::new(&sent[..])),
            "br" if sent.first().is_some_and(|first| first & 0x7f == LARGE_WINDOW) => {
                Err(io::ErrorKind::InvalidData.into())
            }
            "br" => self.fill(brotli_decompressor::Decompressor::new(&sent[..], 4096)),
            _ => Ok(sent),
        };
        // What a bomb unpacked to was neither sent nor kept, so other pages may have it.
        if unpacked.is_err() {
            self.pool.fetch_add(self.own - paid, Ordering::Relaxed);
        }
        unpacked
    }

    fn fill(&mut self, mut source: impl Read) -> io::Result<Vec<u8>> {
        let (mut bytes, mut buffer) = (Vec::new(), [0; 16 << 10]);
        loop {
            let count = source.read(&mut buffer)?;
            if count == 0 {
                return Ok(bytes);
            }
            let total = bytes.len() + count;
            let lacking = total.saturating_sub(self.own);
            let draw =
                || self.pool.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(lacking));
            if total > self.most || draw().is_err() {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            self.own += lacking;
            bytes.try_reserve(count).map_err(|_| io::ErrorKind::FileTooLarge)?;
            bytes.extend_from_slice(&buffer[..count]);
        }
    }
}
