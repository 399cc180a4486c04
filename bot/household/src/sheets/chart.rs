//! A chart of bars that lie on their sides, each under its label, since a phone is tall and narrow.

use anyhow::{Result, ensure};
use butler_core::{Ask, Language, Problem, Rich, Text, say};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::sheet::Sheet;
use super::summary::{By, Group, Grouping, Summary, Tally};
use crate::canvas::{Canvas, Face, Ink};
use crate::when::show_month;

const WIDTH: usize = 900;
const MARGIN: usize = 36;
const HEADER: usize = 160;
const BAND: usize = 84;
const BAR: usize = 26;
const TITLE: f32 = 50.0;
const LABEL: f32 = 38.0;
/// Telegram shrinks a taller picture until it cannot be read.
const MOST_BARS: usize = 14;

#[derive(Serialize, Deserialize)]
pub struct Chart {
    about: Rich,
    /// Each label, with its exact value.
    bars: Vec<(Rich, String)>,
    /// Which of them stands for the rest. It gets no bar, which would dwarf the others.
    rest: Option<usize>,
    total: String,
    /// How many cells are not in the sums, since they are not numbers.
    unread: usize,
}

impl Chart {
    pub fn new(
        ask: &Ask,
        sheet: &Sheet,
        (filter, conditions): (&Filter, &[String]),
        group: &str,
        sum: Option<&str>,
    ) -> Result<Self> {
        let grouping = Grouping::new(ask.db, sheet, group)?;
        let column = sum.map(|name| sheet.column(name)).transpose()?;
        let Summary { mut groups, whole, unread } = Summary::new(ask.db, sheet, filter, &[grouping], column)?;
        ensure!(!groups.is_empty(), Problem::new("No row matches."));
        let value = |tally: &Tally| if sum.is_some() { tally.sum } else { tally.rows.into() };
        let bar = |Group { labels, tally }: &Group| (label(&labels[0], grouping.by), value(tally).to_string());
        // The oldest, or the smallest, share one line, so that the figures still add up to the total.
        let spare = if groups.len() > MOST_BARS { groups.len() + 1 - MOST_BARS } else { 0 };
        let is_time = grouping.by != By::Text;
        let rest: Vec<_> = groups.drain(if is_time { 0..spare } else { groups.len() - spare..groups.len() }).collect();
        let mut bars: Vec<_> = groups.iter().map(bar).collect();
        let place = (spare > 0).then_some(if is_time { 0 } else { bars.len() });
        if let Some(place) = place {
            let together = rest.iter().fold(Decimal::ZERO, |sum, group| sum.saturating_add(value(&group.tally)));
            let label =
                if is_time { say!("sheet-earlier", count = spare) } else { say!("sheet-others", count = spare) };
            bars.insert(place, (label, together.to_string()));
        }
        let line = |words: &str| Rich::from(&Text::line(ask.kind, words));
        let what = sum.map_or_else(|| say!("sheet-rows"), line);
        let about = Rich::joined(" · ", [what].into_iter().chain(conditions.iter().map(|condition| line(condition))));
        Ok(Self { about, bars, rest: place, total: value(&whole).to_string(), unread: unread.len() })
    }

    /// The same in words, which also serves for labels that the font cannot draw.
    pub fn figures(&self) -> Rich {
        let bars = self.bars.iter().map(|(label, value)| label.clone().own(format!(": {value}")));
        let unread = (self.unread > 0).then(|| say!("sheet-unread", count = self.unread));
        self.about.clone().line(Rich::lines(bars)).line(self.total()).line(unread.unwrap_or_default())
    }

    fn total(&self) -> Rich {
        say!("sheet-total", total = Rich::from(self.total.as_str()))
    }

    pub fn draw(&self, title: &Text, language: Language) -> Result<Vec<u8>> {
        let (face, room) = (Face::new()?, (WIDTH - 2 * MARGIN) as f32);
        let foot = HEADER + self.bars.len() * BAND;
        let mut canvas = Canvas::new(WIDTH, foot + BAND + 8);
        let write = |canvas: &mut Canvas, text: &str, baseline, size, room, ink| {
            canvas.write(&face, &fitted(&face, text, size, room), (MARGIN, baseline), size, ink);
        };
        write(&mut canvas, title.as_str(), 74, TITLE, room, Ink::DARK);
        write(&mut canvas, &self.about.words(language), 124, LABEL - 4.0, room, Ink::GREY);

        let mut values: Vec<f32> = self.bars.iter().map(|(_, value)| value.parse().unwrap_or(0.0)).collect();
        if let Some(rest) = self.rest {
            values[rest] = 0.0;
        }
        // A bank's spending is all below zero, and reads best as ordinary bars.
        if values.iter().all(|value| *value <= 0.0) {
            values.iter_mut().for_each(|value| *value = -*value);
        }
        let (least, most) =
            values.iter().fold((0.0_f32, 0.0_f32), |(least, most), value| (least.min(*value), most.max(*value)));
        let across = |value: f32| MARGIN + ((value - least) / (most - least).max(f32::MIN_POSITIVE) * room) as usize;
        for (((label, figure), value), top) in self.bars.iter().zip(values).zip((HEADER..).step_by(BAND)) {
            let taken = face.width(figure, LABEL);
            write(&mut canvas, &label.words(language), top + 36, LABEL, room - taken - 24.0, Ink::DARK);
            canvas.write(&face, figure, ((WIDTH - MARGIN).saturating_sub(taken as usize), top + 36), LABEL, Ink::DARK);
            let (left, right) = (across(value.min(0.0)), across(value.max(0.0)));
            canvas.fill(
                (left, top + 46),
                ((right - left).max(3 * usize::from(value != 0.0)), BAR),
                Ink::colour(usize::from(value < 0.0)),
            );
        }
        canvas.fill((MARGIN, foot + 8), (room as usize, 2), Ink::FAINT);
        write(&mut canvas, &self.total().words(language), foot + 58, LABEL, room, Ink::DARK);
        canvas.png()
    }
}

fn label(text: &Text, by: By) -> Rich {
    match text.as_str().split_once('-').and_then(|(year, month)| Some((year, month.parse().ok()?))) {
        _ if text.is_empty() => say!("sheet-blank"),
        Some((year, month)) if by == By::Month => show_month(month).own(format!(" {year}")),
        _ => text.into(),
    }
}

/// As much of `text` as fits in `room`.
fn fitted(face: &Face, text: &str, size: f32, room: f32) -> String {
    let mut text = face.drawable(&butler_core::shorten(text, 80));
    while face.width(&text, size) > room && text.chars().count() > 1 {
        text = butler_core::shorten(&text, text.chars().count() - 1);
    }
    text
}
