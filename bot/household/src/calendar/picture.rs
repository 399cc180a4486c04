//! The week as a tall picture, with a band for each day, since seven columns cannot be read on a phone.

use anyhow::Result;
use butler_core::{Language, Rich, say};
use jiff::ToSpan;
use jiff::civil::Date;

use super::Event;
use crate::canvas::{Canvas, Face, Ink};
use crate::when::{show_month, show_weekday};

const WIDTH: usize = 900;
const MARGIN: usize = 28;
const BAR_AT: usize = 136;
const TEXT_AT: usize = 160;
const HEADER: usize = 104;
const PADDING: usize = 16;
const LEAST_BAND: usize = 112;
const TITLE: (f32, usize) = (40.0, 44);
const SMALL: (f32, usize) = (31.0, 36);
const MOST_TITLE_LINES: usize = 2;
/// Telegram shrinks a taller picture until it cannot be read.
const MOST_ROWS: usize = 22;

struct Row {
    /// The hours, place and person.
    small: String,
    title: Vec<String>,
    ink: Ink,
}

impl Row {
    fn height(&self) -> usize {
        SMALL.1 + self.title.len() * TITLE.1 + PADDING
    }
}

/// The PNG, and the events that it does not show in full.
pub(super) fn week(events: &[Event], from: Date, today: Date, language: Language) -> Result<(Vec<u8>, Vec<&Event>)> {
    let face = Face::new()?;
    let days: Vec<_> = from.series(1.day()).take(7).collect();
    let counts: Vec<_> = days.iter().map(|day| events.iter().filter(|event| event.is_on(*day)).count()).collect();
    let fits = |most: &usize| counts.iter().map(|count| count.min(most)).sum::<usize>() <= MOST_ROWS;
    let most = (1..=MOST_ROWS).rev().find(fits).unwrap_or(1);

    let (mut whole, mut owners, mut bands) = (vec![true; events.len()], Vec::new(), Vec::new());
    for &day in &days {
        let mut rows = Vec::new();
        for (event, whole) in events.iter().zip(&mut whole).filter(|(event, _)| event.is_on(day)) {
            if rows.len() == most {
                *whole = false;
                continue;
            }
            let owner = event.who.as_ref().or(event.calendar.as_ref()).map(|name| name.as_str());
            let number = owners.iter().position(|known| *known == owner).unwrap_or(owners.len());
            owners.extend((number == owners.len()).then_some(owner));
            let mut fitted = |text: Rich, size, lines| {
                let (fitted, all) = fit(&face, &text.words(language), size, lines);
                *whole &= all;
                fitted
            };
            let small = fitted(event.hours(day).append(event.tags()), SMALL.0, 1).concat();
            rows.push(Row { small, title: fitted(event.name(), TITLE.0, MOST_TITLE_LINES), ink: Ink::colour(number) });
        }
        bands.push(rows);
    }

    let height = |rows: &[Row], count| {
        (rows.iter().map(Row::height).sum::<usize>() + PADDING + usize::from(count > rows.len()) * SMALL.1)
            .max(LEAST_BAND)
    };
    let heights: Vec<_> = bands.iter().zip(&counts).map(|(rows, count)| height(rows, *count)).collect();
    let mut canvas = Canvas::new(WIDTH, HEADER + heights.iter().sum::<usize>());
    canvas.write(&face, &heading(from, from.saturating_add(6.days())).words(language), (MARGIN, 70), 50.0, Ink::DARK);
    let mut top = HEADER;
    for (((day, rows), height), count) in days.iter().zip(&bands).zip(heights).zip(counts) {
        if *day == today {
            canvas.highlight(top, height);
        }
        canvas.fill((0, top), (WIDTH, 2), Ink::FAINT);
        let weekday: String = show_weekday(day.weekday()).words(language).to_uppercase().chars().take(3).collect();
        canvas.write(&face, &weekday, (MARGIN, top + 44), SMALL.0, Ink::GREY);
        canvas.write(&face, &day.day().to_string(), (MARGIN, top + 94), 56.0, Ink::DARK);
        let bottom = draw_rows(&mut canvas, &face, rows, top + PADDING);
        if count > rows.len() {
            canvas.write(
                &face,
                &say!("and-more", count = count - rows.len()).words(language),
                (TEXT_AT, bottom + 20),
                SMALL.0,
                Ink::GREY,
            );
        }
        top += height;
    }
    Ok((canvas.png()?, events.iter().zip(whole).filter(|(_, whole)| !whole).map(|(event, _)| event).collect()))
}

/// Returns where they end.
fn draw_rows(canvas: &mut Canvas, face: &Face, rows: &[Row], mut top: usize) -> usize {
    for row in rows {
        canvas.fill((BAR_AT, top), (8, row.height() - PADDING), row.ink);
        canvas.write(face, &row.small, (TEXT_AT, top + 27), SMALL.0, row.ink);
        for (line, number) in row.title.iter().zip(0..) {
            canvas.write(face, line, (TEXT_AT, top + SMALL.1 + 34 + number * TITLE.1), TITLE.0, Ink::DARK);
        }
        top += row.height();
    }
    top
}

/// At most `most` lines of `text`, and whether they hold all of it.
fn fit(face: &Face, text: &str, size: f32, most: usize) -> (Vec<String>, bool) {
    let drawable = face.drawable(text);
    let mut lines = face.wrap(&drawable, size, (WIDTH - TEXT_AT - MARGIN) as f32 - face.width("…", size));
    let whole = lines.len() <= most && drawable.matches('…').count() == text.matches('…').count();
    if lines.len() > most {
        lines.truncate(most);
        lines.last_mut().into_iter().for_each(|last| *last = format!("{}…", last.trim_end_matches([' ', '·'])));
    }
    (lines, whole)
}

fn heading(first: Date, last: Date) -> Rich {
    let month = |day: Date| show_month(day.month());
    let months =
        if first.month() == last.month() { month(first) } else { month(first).own(" – ").append(month(last)) };
    months.own(format!(" {}", last.year()))
}
