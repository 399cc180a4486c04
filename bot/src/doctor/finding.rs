//! One line of the report.

use std::fmt;

use anyhow::Result;
use butler_core::{Kind, Text};

use crate::health::Part;

pub enum Verdict {
    Good(String),
    /// Worth knowing, but the butler works, or the check could not tell.
    Doubt(String),
    /// What is wrong, and then its fix.
    Bad(String),
}

pub struct Finding {
    subject: String,
    pub verdict: Verdict,
}

impl Finding {
    pub fn new(subject: &str, verdict: Verdict) -> Self {
        Self { subject: subject.to_owned(), verdict }
    }

    pub fn of(subject: &str, outcome: Result<String>) -> Self {
        Self::new(subject, outcome.map_or_else(|error| Verdict::Bad(format!("{error:#}")), Verdict::Good))
    }

    /// Under the name that `/status` gives the part.
    pub fn about(part: &Part, outcome: Result<String>) -> Self {
        Self::of(part.show().plain().as_str(), outcome)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, words) = match &self.verdict {
            Verdict::Good(words) => ('✓', words),
            Verdict::Doubt(words) => ('!', words),
            Verdict::Bad(words) => ('✗', words),
        };
        // The words may quote a server, which must not get to steer the terminal.
        let line = Text::line(Kind::Outside, &format!("{}: {}.", self.subject, words.trim_end_matches('.')));
        write!(f, "{mark} {}", line.as_str())
    }
}
