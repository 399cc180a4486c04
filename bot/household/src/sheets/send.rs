//! Sends a chart or an export to the chat that asked for it.

use anyhow::{Context, Result, ensure};
use butler_core::{Applied, Ask, Change, Chat, Effect, Permit, Post, Problem, Reader, Rich, Text, outbox, say};
use serde::{Deserialize, Serialize};

use super::chart::Chart;
use super::export::{Export, Format};
use super::filter::Filter;
use super::sheet::{LONGEST_NAME, Sheet, key};

pub const MAKER: &str = "sheet";

#[derive(Deserialize)]
pub struct Wanted {
    sheet: String,
    #[serde(rename = "as")]
    form: String,
    #[serde(default, rename = "where")]
    conditions: Vec<String>,
    group: Option<String>,
    sum: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Item {
    Chart(Chart),
    /// With the numbers of the rows, unless it is all of them.
    Export(Format, Option<Vec<i64>>),
}

#[derive(Serialize, Deserialize)]
pub struct Sending {
    /// As the model wrote it, so that naming an imported sheet does not expose the turn.
    sheet: Text,
    chat: i64,
    #[serde(default)]
    in_group: bool,
    item: Item,
}

pub fn propose(ask: &Ask, Wanted { sheet: name, form, conditions, group, sum }: Wanted) -> Result<Vec<Sending>> {
    let sheet = Sheet::named(ask.db, &name)?;
    let filter = Filter::new(ask, &sheet, &conditions)?;
    let item = match Format::named(&form) {
        None => {
            let group = group.with_context(|| Problem::new("A chart needs `group`: a column, or month."))?;
            Item::Chart(Chart::new(ask, &sheet, (&filter, &conditions), &group, sum.as_deref())?)
        }
        Some(format) => {
            ensure!(group.is_none() && sum.is_none(), Problem::new("A file holds rows. Leave out `group` and `sum`."));
            let mut numbers = Vec::new();
            filter.scan(ask.db, &sheet, |number, _, _| numbers.push(number))?;
            Item::Export(format, (!conditions.is_empty()).then_some(numbers))
        }
    };
    Ok(vec![Sending {
        sheet: ask.line("sheet's name", &name, 2 * LONGEST_NAME)?,
        chat: ask.chat.id,
        in_group: ask.chat.is_group(),
        item,
    }])
}

impl Change for Sending {
    /// People who are not members read a group, so outside text may not have a sheet posted there.
    fn effect(&self) -> Effect {
        if self.in_group { Effect::Note } else { Effect::Fetch }
    }

    fn describe(&self) -> Rich {
        match &self.item {
            Item::Chart(chart) => say!("sheet-chart", sheet = &self.sheet).line(chart.figures()),
            Item::Export(format, _) => say!("sheet-export", sheet = &self.sheet, format = format.ending()),
        }
    }

    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        ensure!(Sheet::find(permit, self.sheet.as_str())?.is_some(), Problem(say!("sheet-gone")));
        Post::ordered(MAKER, self)?.send(permit, Chat::load(permit, self.chat)?).map(|_| Applied::Final)
    }
}

/// Makes what has been ordered of a sheet that is about to change, so that "send it, then delete it" sends it whole.
pub(super) fn make_ordered(permit: &Permit, sheet: &Text) -> Result<()> {
    for (id, sending) in outbox::orders_for::<Sending>(permit, MAKER)? {
        if key(sending.sheet.as_str()) == key(sheet.as_str()) {
            let made = make(permit, Chat::load(permit, sending.chat)?, sending);
            Problem::sift(made)?.unwrap_or_else(Post::plain).fulfil(permit, id)?;
        }
    }
    Ok(())
}

/// The picture or the file.
pub fn make(db: &Reader, chat: Chat, Sending { sheet, item, .. }: Sending) -> Result<Post> {
    let sheet = Sheet::find(db, sheet.as_str())?.with_context(|| Problem(say!("sheet-gone")))?;
    let (ending, bytes) = match &item {
        Item::Chart(chart) => ("png", chart.draw(&sheet.name, chat.language(db)?)?),
        Item::Export(format, rows) => {
            (format.ending(), Export { sheet: &sheet, rows: rows.as_deref() }.bytes(db, *format)?)
        }
    };
    let stem = sheet.name.as_str().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let warning = sheet.trouble.as_ref().map(|why| say!("sheet-stale", why = why)).unwrap_or_default();
    Ok(Post::file(Rich::from(&sheet.name).line(warning), &format!("{stem}.{ending}"), bytes))
}
