//! Reads uploaded files. The worker parses them with no network, and is believed in nothing.

use butler_core::{Kind, Text, shorten};
use research_protocol::pipe::{FromWorker, MAX_LISTED, MAX_QUOTE_CHARS, MAX_UPLOAD, MAX_UPLOAD_TEXT, Upload, cells};

use crate::research::worker;

/// About ten printed pages.
const MOST_CHARS: usize = 24_000;
/// Only the end of a file's name says anything about its kind.
const NAME_CHARS: usize = 8;

/// Cleaned, and all of it outside text.
pub struct Document {
    pub text: String,
    /// Quotes of text aimed at an assistant, hidden or not.
    pub flags: Vec<String>,
    /// Whether it is a spreadsheet, of which `text` shows the first rows.
    pub is_table: bool,
}

/// What a person would read in the file, or one line that says why it cannot be read.
pub async fn read(name: &str, bytes: Vec<u8>) -> Result<Document, String> {
    let Document { text, flags, is_table } = parse(name, bytes, false).await?;
    let whole = Text::new(Kind::Outside, &text);
    if whole.is_empty() {
        return Err("it has no text".into());
    }
    let mut text = shorten(whole.as_str(), MOST_CHARS);
    if text != whole.as_str() {
        text += "\n(The document goes on. The rest was cut.)";
    }
    let quote = |flag: &String| Text::line(Kind::Outside, &shorten(flag, MAX_QUOTE_CHARS)).as_str().to_owned();
    Ok(Document { text, flags: flags.iter().take(MAX_LISTED).map(quote).collect(), is_table })
}

/// All of a spreadsheet, as [`cells`] describes, and not yet cleaned.
pub async fn cells(bytes: Vec<u8>) -> Result<String, String> {
    Ok(parse("", bytes, true).await?.text)
}

async fn parse(name: &str, bytes: Vec<u8>, cells: bool) -> Result<Document, String> {
    if bytes.len() > MAX_UPLOAD {
        return Err(format!("it is larger than {} MB", MAX_UPLOAD >> 20));
    }
    let name = name.chars().skip(name.chars().count().saturating_sub(NAME_CHARS)).collect();
    let most = if cells { cells::MAX_BYTES } else { MAX_UPLOAD_TEXT };
    match worker::parse(&Upload { name, size: bytes.len(), cells }, bytes, most).await {
        Ok((text, FromWorker::Read { flags, is_table })) => Ok(Document { text, flags, is_table }),
        Ok(_) => Err(worker::OUT_OF_TURN.into()),
        // The kernel ends a worker that passes its memory or its time.
        Err(why) if why == worker::CRASHED => Err("it is too large or too tangled to read".into()),
        Err(why) => Err(why),
    }
}
