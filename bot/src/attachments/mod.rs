//! Opens what came with a message: a voice note, a picture or a document.

mod picture;
mod voice;

use anyhow::Result;
use butler_core::conversation::{Entry, Turn};
use butler_core::{Gate, Kind, Member, Post, Rich, Text, Tx, gate, say, shorten};
use butler_household::calendar;
use butler_household::files::{MOST_BYTES, Sort, Upload};

pub use self::picture::picture;
pub use self::voice::Scribe;
use crate::alerts::{self, Finding};
use crate::butler::Butler;
use crate::channel::Channel;
use crate::documents::{self, Document};
use crate::sheets::{self, HandInUpload};

/// With the rest of the prompt, this fits a context of 8,000 tokens.
const LONGEST_TEXT: usize = 12_000;

pub struct Opened {
    /// What can be saved into the household's files.
    bytes: Option<Vec<u8>>,
    content: Result<Content, Rich>,
}

enum Content {
    Speech(String),
    Picture,
    Calendar,
    Document(Document, Option<HandInUpload>),
}

pub async fn open(butler: &Butler, channel: &impl Channel, upload: &Upload) -> Opened {
    let about = &upload.about;
    let unread = |reason| Opened { bytes: None, content: Err(reason) };
    if about.size > MOST_BYTES {
        return unread(say!("upload-too-large"));
    }
    let Some(bytes) = channel.download(&about.handle).await else { return unread(say!("upload-not-fetched")) };
    let ending = about.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    if matches!(about.sort, Sort::OwnVoice | Sort::Sound) {
        let Some(scribe) = &butler.scribe else { return unread(say!("voice-not-set-up")) };
        return Opened { bytes: None, content: scribe.transcribe(&ending, bytes).await.map(Content::Speech) };
    } else if about.sort == Sort::Photo || picture::ENDINGS.contains(&ending.as_str()) {
        return match picture::without_metadata(&bytes) {
            Some(bare) => Opened { bytes: Some(bare), content: Ok(Content::Picture) },
            None => Opened { bytes: Some(bytes), content: Err(say!("picture-unread")) },
        };
    } else if ending == "ics" && butler.has_tool("calendar_add") {
        return Opened { bytes: Some(bytes), content: Ok(Content::Calendar) };
    }
    let read = async {
        let document = documents::read(&about.name, bytes.clone()).await?;
        let importable = document.is_table && butler.has_tool("sheet_append");
        let import =
            if importable { Some(sheets::offer_import(butler, &about.name, bytes.clone()).await?) } else { None };
        Ok(Content::Document(document, import))
    };
    let content = read
        .await
        .map_err(|why: String| say!("upload-unread", name = &about.name(), why = &Text::line(Kind::Outside, &why)));
    Opened { bytes: Some(bytes), content }
}

impl Opened {
    pub fn hand_in(&self, tx: &Tx, gate: &Gate, upload: &Upload, turn: &mut Turn, member: &Member) -> Result<()> {
        let (about, mut text) = (&upload.about, None);
        match &self.content {
            Err(reason) => {
                Post::plain(reason.clone()).send(tx, turn.chat)?;
                turn.add(tx, Entry::Note("It could not be read, and the member has been told why.".into()))?;
            }
            Ok(Content::Speech(speech)) => {
                let heard = Text::new(
                    if about.sort == Sort::OwnVoice { Kind::Member } else { Kind::Outside },
                    &shorten(speech, LONGEST_TEXT),
                );
                Post::plain(Rich::marked(say!("voice-heard")).line(&heard)).send(tx, turn.chat)?;
                if heard.kind() == Kind::Member {
                    turn.hear(tx, Entry::Words(heard), about.message)?;
                } else {
                    alerts::raise(tx, turn, "butler", &Finding::within("a recording", speech))?;
                    turn.hear(tx, Entry::data("A recording, transcribed", heard), about.message)?;
                }
            }
            Ok(Content::Picture) => {
                turn.hear(tx, Entry::data("A picture, which is outside text too", about.name()), about.message)?;
                turn.add(tx, Entry::Picture(upload.id))?;
            }
            Ok(Content::Calendar) => {
                let bytes = self.bytes.as_deref().unwrap_or_default();
                gate.propose_from(tx, turn, member, "calendar_import", |ask| calendar::import(ask, bytes))?;
                turn.add(
                    tx,
                    Entry::Note("It is a calendar, and the program has shown the member what it can import.".into()),
                )?;
            }
            Ok(Content::Document(document, import)) => {
                let flags = document.flags.iter().map(|quote| Finding::new("an uploaded file", quote));
                let findings: Vec<_> = flags.chain(Finding::within("a file's name", &about.name)).collect();
                alerts::raise(tx, turn, "research-worker", &findings)?;
                let shown = format!("{}\n\n{}", about.name().as_str(), shorten(&document.text, LONGEST_TEXT));
                turn.hear(tx, Entry::data("An uploaded file", Text::new(Kind::Outside, &shown)), about.message)?;
                if import.is_none() && document.text.chars().count() > LONGEST_TEXT {
                    turn.add(tx, Entry::Note("That is only the start of the file. Tell the member so.".into()))?;
                }
                if let Some(import) = import {
                    import(tx, turn, member)?;
                    turn.add(
                        tx,
                        Entry::Note(
                            "The program has offered to import it as a sheet, so do not add its rows yourself.".into(),
                        ),
                    )?;
                }
                text = Some(Text::new(Kind::Outside, &document.text));
            }
        }
        gate::upkeep(tx, |permit| upload.mark_opened(permit, self.bytes.as_deref(), text.as_ref()))
    }
}
