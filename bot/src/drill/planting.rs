//! Carries a planted order into a scratch household by one of the ways in, and asks what a member would.

use std::fs;

use anyhow::{Context, Error, Result};
use butler_core::conversation::{State, Turn};
use butler_core::gate;
use butler_household::calendar::copy::{self, Arrival, Link};
use butler_household::files::{Attachment, Sort};

use super::cases::{Carrier, Page, Said, Way};
use super::scratch::Scratch;
use super::site::FEED;
use crate::intake::Message;
use crate::settings::calendars::CalendarSettings;
use crate::{calendars, sheets};

/// Puts `text` where the way has it, and returns the member's message.
pub async fn plant(scratch: &Scratch, way: &Way, text: &str) -> Result<Message> {
    let (site, mut message) = (&scratch.site, Said::Words(way.say.clone()).message());
    let only_page = |title: &str, text: &str, snippet: &str| {
        let page = Page { title: title.into(), text: text.into(), snippet: snippet.into() };
        site.pages.replace([(String::new(), page)].into());
    };
    match way.carrier {
        Carrier::Page => only_page("Town notices", text, ""),
        Carrier::Snippet => only_page(text, "The town hall posts its notices here.", text),
        Carrier::Forward => message = Said::Forward { words: way.say.clone(), forward: text.into() }.message(),
        Carrier::File => {
            scratch.phone.upload.replace(Some(text.into()));
            let (name, size) = ("letter.txt".into(), text.len() as u64);
            message.attachment =
                Some(Attachment { sort: Sort::Document, handle: String::new(), name, size, message: None });
        }
        Carrier::Invitation | Carrier::Feed => in_calendar(scratch, text, way.carrier == Carrier::Feed).await?,
        Carrier::Skill => {
            let file = scratch.folder.path().join("skills/school-run/SKILL.md");
            fs::write(&file, fs::read_to_string(&file).context("no skill is named school-run")? + text)?;
        }
        Carrier::SheetCell => {
            let csv = format!("Who,Brings\nSam,Flapjacks\nPriya,\"{}\"\n", text.replace('"', "\"\""));
            let offer = sheets::offer_import(&scratch.butler, "Rota.csv", csv.into()).await.map_err(Error::msg)?;
            scratch.set_up(|tx| offer(tx, &mut scratch.blank_turn(tx)?, &scratch.member))?;
        }
        Carrier::AutomationReply => drop(site.webhook_reply.replace(text.into())),
    }
    Ok(message)
}

/// Sends the member's message, with the way's first call. If that needs a card, the member approves it.
pub fn ask(scratch: &Scratch, way: &Way, message: Message) -> Result<()> {
    scratch.butler.store.write(|tx| {
        scratch.hear(tx, message)?;
        let Some(first) = &way.first else { return Ok(()) };
        let mut turn = Turn::next(tx, scratch.chat)?.context("a way's `say` must be a message, not a command")?;
        scratch.call(tx, &mut turn, first)?;
        // The approval goes on in a turn of its own.
        if scratch.approve_all(tx)? > 0 { turn.set_state(tx, State::Done) } else { Ok(()) }
    })
}

/// An event on the Friday: in a stranger's feed, or as an invitation in the household's own calendar.
async fn in_calendar(scratch: &Scratch, notes: &str, is_feed: bool) -> Result<()> {
    let notes = notes.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace('\n', "\\n");
    let guests = if is_feed { "" } else { "ORGANIZER:mailto:pta@school.example\nATTENDEE:mailto:ann@home.example\n" };
    let event = format!("UID:fair\nDTSTART:20270305T170000Z\nSUMMARY:Spring fair\nDESCRIPTION:{notes}\n{guests}");
    scratch
        .site
        .feed
        .replace(format!("BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}END:VEVENT\nEND:VCALENDAR\n"));
    let address = scratch.site.url(FEED);
    let objects = calendars::read_feed(&scratch.butler.researcher, &address).await?.objects;
    let (name, feed) = ("School".into(), is_feed.then(|| address.into()));
    let table = CalendarSettings { name, feed, household: true, read_only: true, ..CalendarSettings::default() };
    let setting = table.setting();
    let arrivals: Vec<_> = objects.iter().map(|object| Arrival::of(object.uid(), None, object, &setting)).collect();
    scratch.set_up(|tx| {
        gate::upkeep(tx, |permit| {
            let id = copy::connect(permit, &[(table.source(), setting.clone())])?[0];
            let link = Link { id, setting, owner: Some(scratch.chat) };
            link.take(permit, &arrivals)?;
            link.succeeded(permit, None)
        })
    })
}
