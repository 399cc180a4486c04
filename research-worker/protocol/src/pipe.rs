//! The messages between the bot and one worker: one JSON value a line, on stdin and stdout.
//!
//! The bot starts `research-worker job` and writes a [`Job`]. The worker writes [`FromWorker`]
//! lines, and the bot writes an [`Answer`] for each [`FromWorker::Ask`], in any order. The job ends
//! with `Report`, `Fetched` or `Failed`.
//!
//! For a file that a member sent, it starts `research-worker upload` and writes an [`Upload`].

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

/// The longest line that either side accepts, in bytes.
pub const MAX_LINE: usize = 256 * 1024;
/// The longest report text, in characters.
pub const MAX_REPORT_CHARS: usize = 4_000;
/// The most entries in each of a report's lists.
pub const MAX_LISTED: usize = 20;
/// The longest quote, title or reason in a report, in characters.
pub const MAX_QUOTE_CHARS: usize = 400;
/// The longest URL that is fetched or reported, in bytes.
pub const MAX_URL: usize = 2_000;
/// The largest upload, which is also the most that Telegram lets a bot download.
pub const MAX_UPLOAD: usize = 20 << 20;
/// The most of an upload's text that is sent back, in bytes.
pub const MAX_UPLOAD_TEXT: usize = 128 << 10;
/// The longest search query, in characters.
pub const MAX_QUERY_CHARS: usize = 400;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Job {
    Research(Research),
    /// Downloads one text file, such as a calendar feed, as `Chunk`s followed by `Fetched`.
    Fetch {
        url: String,
        max_bytes: usize,
        allow: Vec<String>,
    },
}

/// A file to parse, whose `size` bytes follow this line. It is answered with `Chunk`s, then `Read`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    pub name: String,
    pub size: usize,
    /// Asks for all of a spreadsheet's [`cells`], instead of the start of any file's text.
    pub cells: bool,
}

/// A spreadsheet as one string, which is a tenth of the memory of a string for each cell. The marks
/// are control characters, which cleaning removes from the cells themselves.
pub mod cells {
    /// Begins a tab. Its first row is its name, which is empty for a text file.
    pub const TAB: char = '\u{1C}';
    /// Begins a cell that the file stores as a number, so that its point is a decimal point.
    pub const NUMBER: char = '\u{1D}';
    pub const NEXT_ROW: char = '\u{1E}';
    pub const NEXT_CELL: char = '\u{1F}';

    pub const MAX_BYTES: usize = 32 << 20;
    pub const MAX_ROWS: usize = 250_000;
    pub const MAX_COLUMNS: usize = 200;
    pub const MAX_TABS: usize = 30;

    /// To the 15 digits that spreadsheets show, which hides the binary error of 0.1 + 0.2.
    pub fn number(stored: f64) -> String {
        format!("{stored:.14e}").parse().unwrap_or(stored).to_string()
    }
}

/// Everything here is public: it may reach a search service or a web site.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Research {
    pub question: String,
    /// Links that a member gave, read directly. A URL that is only in `question` is never fetched.
    pub links: Vec<String>,
    /// The household's date in words, so that "on Sunday" has a meaning.
    pub today: String,
    pub town: Option<String>,
    pub language: Option<String>,
    /// Private `host:port`s that may be fetched.
    pub allow: Vec<String>,
    /// Hosts that are never fetched, nor are their subdomains.
    pub blocked: Vec<String>,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// Time for fetching and reading. Waiting for the model does not count: a local one is slow.
    pub seconds: u64,
    pub pages: usize,
    /// Bytes downloaded in all, after decompression.
    pub bytes: usize,
    pub searches: usize,
    pub model_calls: usize,
    /// The size of one model request, `system` and `user` together, in UTF-8 bytes. Bytes follow
    /// tokens across scripts more closely than characters do.
    pub prompt_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { seconds: 45, pages: 12, bytes: 40 << 20, searches: 6, model_calls: 4, prompt_bytes: 14_000 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FromWorker {
    Ask {
        id: u32,
        request: Request,
    },
    Progress(Progress),
    Report(Report),
    Chunk(String),
    Fetched,
    Read {
        /// Verbatim quotes of text aimed at an assistant, hidden or not.
        flags: Vec<String>,
        is_table: bool,
    },
    /// The lock could not be applied, or the job could not be done at all.
    Failed(String),
}

/// What the worker cannot do itself, because it holds no key and opens no file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Model { system: String, user: String },
    Search { query: String },
    Resolve { host: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub id: u32,
    pub reply: Reply,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Reply {
    Text(String),
    Hits(Vec<Hit>),
    /// DuckDuckGo's HTML result page, which the worker parses because the bot never parses HTML.
    /// If it shows a block or no results, asking the same query again tries the next service.
    ResultPage(String),
    Addresses(Vec<IpAddr>),
    Error(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hit {
    pub url: String,
    pub title: String,
    pub snippet: String,
}

/// Carries no text, so that the progress message is the bot's own words.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Progress {
    Searching,
    Reading { pages: u8 },
    Writing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The findings, citing `[n]` for the nth source; or, with no sources, why there are none.
    pub text: String,
    /// Pages that were really fetched, in fetch order.
    pub sources: Vec<Source>,
    pub unread: Vec<Unread>,
    pub injections: Vec<Injection>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub url: String,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unread {
    pub url: String,
    pub why: String,
}

/// Text aimed at an assistant, quoted verbatim from the page or snippet at `url`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Injection {
    pub url: String,
    pub quote: String,
}
