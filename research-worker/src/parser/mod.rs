//! Parses in a child process with no network, so that a document that crashes, stalls or exhausts
//! the parser costs only itself.
//!
//! The child serves one document after another, because it is slow to warm up, until one kills it.

mod frame;
mod keepers;
mod result_page;

use std::io::{PipeReader, PipeWriter};
use std::time::{Duration, Instant};

use research_protocol::pipe::{MAX_QUOTE_CHARS, MAX_URL};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::lock::{self, Child, Role};
use crate::read::{Page, read};
use crate::upload;

pub use keepers::Keepers;

/// Processor time for one document.
const TIME: Duration = Duration::from_secs(5);
/// A child retires at this age, so that no document pays for the time that earlier ones took.
const LIFE: Duration = Duration::from_secs(lock::CPU_SECONDS / 2);
/// What a job keeps of one page: about 300 printed pages of text, and its first links.
const TEXT_BYTES: usize = 1 << 20;
const LINKS: usize = 500;
const CRASHED: &str = "it is too large or too tangled to read";

#[derive(Serialize, Deserialize)]
pub enum Kind {
    /// Gives a whole [`Page`], without its links.
    File { name: String },
    /// Gives as much of a [`Page`] as a job keeps.
    Page { content_type: Option<String> },
    /// DuckDuckGo's results, which give a list of hits.
    ResultPage,
}

/// For a process with one thread. Others use [`Keepers`].
#[derive(Default)]
pub struct Parser {
    child: Option<(Child, Instant)>,
}

impl Parser {
    pub fn parse<T: DeserializeOwned>(&mut self, kind: &Kind, bytes: &[u8]) -> Result<T, String> {
        frame::decode(&self.answer(kind, bytes)?)
    }

    fn answer(&mut self, kind: &Kind, bytes: &[u8]) -> Result<Vec<u8>, String> {
        if let Some((child, _)) = self.child.take_if(|(_, born)| born.elapsed() > LIFE) {
            child.finish();
        }
        let (mut child, born) = match self.child.take() {
            Some(running) => running,
            None => {
                let child = Child::start(Role::Parser, serve);
                (child.map_err(|error| format!("the parser could not start: {error}"))?, Instant::now())
            }
        };
        match frame::ask(&mut child, kind, bytes) {
            Ok(answer) => {
                self.child = Some((child, born));
                answer
            }
            Err(_) => Err(if child.finish() { "it took too long to read" } else { CRASHED }.into()),
        }
    }
}

impl Drop for Parser {
    fn drop(&mut self) {
        if let Some((child, _)) = self.child.take() {
            child.finish();
        }
    }
}

fn serve(input: PipeReader, output: PipeWriter) {
    frame::serve(input, output, |kind, bytes| {
        lock::end_after_computing(TIME).map_err(|error| format!("the parser could not set its timer: {error}"))?;
        match kind {
            Kind::File { name } => frame::encode(&Page { links: Vec::new(), ..upload::read(name, bytes)?.0 }),
            Kind::Page { content_type } => frame::encode(&trimmed(read(bytes, content_type.as_deref())?)),
            Kind::ResultPage => frame::encode(&result_page::hits(&String::from_utf8_lossy(bytes))?),
        }
    });
}

fn trimmed(mut page: Page) -> Page {
    page.title = page.title.chars().take(MAX_QUOTE_CHARS).collect();
    page.text.truncate(page.text.floor_char_boundary(TEXT_BYTES));
    page.links.retain(|link| link.href.len() + link.text.len() <= MAX_URL);
    page.links.truncate(LINKS);
    page
}
