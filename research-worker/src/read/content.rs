//! Chooses the lines that a page is about, and leaves out its menus, banners and footers.

use std::collections::{HashMap, HashSet};

use super::layout::{Layout, Line};
use super::roles::{Role, roles};

/// With less content than this, in bytes, a page's facts may stand anywhere but in its menus.
const SHORT_PAGE: f32 = 400.0;

/// Which lines lie in the page's body, outside its lists of links; and whether the page is a short one.
fn body(layout: &Layout, roles: &[Role]) -> (Vec<bool>, bool) {
    let is_content = |line: &Line| roles[line.part] == Role::Content;
    let prose = layout.totals(|line| if is_content(line) { line.prose() } else { 0.0 });
    let size = layout.totals(|line| if is_content(line) { line.text.len() as f32 } else { 0.0 });
    let linked = layout.totals(|line| if is_content(line) { line.linked_bytes as f32 } else { 0.0 });
    let blocks = layout.totals(|line| f32::from(is_content(line)));

    // The body is the innermost part that holds nearly all the prose.
    let holds_all = |&number: &usize| {
        let is_marked = matches!(layout.parts[number].element.name(), "main" | "article");
        blocks[number] > 1.0 && prose[number] > prose[0] * if is_marked { 0.7 } else { 0.93 }
    };
    let body = (0..layout.parts.len()).rev().find(holds_all).unwrap_or(0);
    // On an index or a shop's shelf, the links are the content.
    let is_index = linked[body] > 0.3 * size[body];
    let mut kept = vec![false; layout.parts.len()];
    for (number, part) in layout.parts.iter().enumerate() {
        let is_link_list = blocks[number] >= 3.0
            && linked[number] > 0.95 * size[number]
            && size[number] < blocks[number] * if is_index { 10.0 } else { 100.0 }
            && part.element.name() != "table";
        kept[number] = number == body || (kept[part.parent] && roles[number] == Role::Content && !is_link_list);
    }
    let is_short = size[0] < SHORT_PAGE;
    let is_wanted = |line: &Line| match is_short {
        true => roles[line.part] != Role::Menu,
        false => kept[line.part] && (is_index || !is_button(layout, line)),
    };
    (layout.lines.iter().map(is_wanted).collect(), is_short)
}

/// A word or two that only link, such as "Read more". A telephone number or an address says more than that.
fn is_button(layout: &Layout, line: &Line) -> bool {
    line.text.len() < 20
        && line.linked_bytes >= line.text.len()
        && !line.text.contains(|c: char| c.is_numeric() || c == '@')
        && !matches!(layout.parts[line.part].element.name(), "h1" | "h2" | "h3" | "h4")
}

pub fn choose<'a>(layout: &'a Layout) -> Vec<&'a str> {
    let roles = roles(layout);
    let (mut wanted, is_short) = body(layout, &roles);
    if !is_short {
        start_at_heading(layout, &roles, &mut wanted);
        drop_repeats(layout, &mut wanted);
    }
    keep_hours(layout, &roles, &mut wanted);
    layout.lines.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(line, _)| line.text.as_str()).collect()
}

fn start_at_heading(layout: &Layout, roles: &[Role], wanted: &mut [bool]) {
    let is_heading = |line: &Line| layout.parts[line.part].element.name() == "h1";
    let Some(heading) = layout.lines.iter().position(is_heading) else { return };
    let first = wanted.iter().position(|&wanted| wanted).unwrap_or(0);
    // A product's name and price, or an article's summary, often stand just above the body.
    for (line, wanted) in layout.lines.iter().zip(&mut *wanted).take(first).skip(heading).take(40) {
        *wanted = roles[line.part] == Role::Content && line.linked_bytes == 0;
    }
}

fn drop_repeats(layout: &Layout, wanted: &mut [bool]) {
    let mut counts = HashMap::<&str, usize>::new();
    layout.lines.iter().for_each(|line| *counts.entry(&line.text).or_default() += 1);
    let mut seen = HashSet::new();
    for (line, wanted) in layout.lines.iter().zip(wanted).filter(|(_, wanted)| **wanted) {
        // Figures, cells and code repeat with a meaning. Words that repeat are labels, such as "Reply".
        let is_data = line.text.contains(" | ")
            || line.preformatted
            || (line.text.len() < 30 && (line.text.contains(char::is_numeric) || counts[line.text.as_str()] < 3));
        *wanted = is_data || seen.insert(&line.text);
    }
}

fn keep_hours(layout: &Layout, roles: &[Role], wanted: &mut [bool]) {
    for (number, line) in layout.lines.iter().enumerate() {
        if roles[line.part] != Role::Remarks && states_hours(&line.text) {
            // The lines around may name the day, the place or a day off.
            for (near, wanted) in layout.lines.iter().zip(&mut *wanted).take(number + 5).skip(number.saturating_sub(2))
            {
                *wanted |= near.text.len() < 60 && near.linked_bytes == 0;
            }
            wanted[number] = true;
        }
    }
}

/// Whether a line gives a span of the day, such as "9:00-17:30", "9am to 5pm" or "9 bis 18 Uhr".
fn states_hours(line: &str) -> bool {
    if line.len() > 300 || !line.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let line = line.to_lowercase();
    let pieces: Vec<_> = line
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .filter_map(|piece| str::from_utf8(piece).ok())
        .collect();
    let is_hour = |piece: &str| piece.len() < 3 && piece.parse().is_ok_and(|hour: u8| hour <= 24);
    let is_unit = |piece: &str| {
        piece
            .trim_start()
            .split([' ', '-', '–', ','])
            .next()
            .is_some_and(|unit| ["am", "pm", "a.m.", "p.m.", "pm.", "h", "uhr", "uur", "u"].contains(&unit))
    };
    let has_time = (0..pieces.len()).any(|at| match pieces[at..] {
        [hour, ":", minutes, ..] => is_hour(hour) && minutes.len() == 2,
        [hour, ".", "00" | "30", ..] => is_hour(hour),
        [hour, unit, ..] => is_hour(hour) && is_unit(unit),
        _ => false,
    });
    let joins = ["-", "–", "—", "to", "until", "bis", "à", "a", "às", "alle", "tot", "do"];
    let is_join = |piece: &&str| {
        joins.contains(
            &["am", "pm", "a.m.", "h", "uhr"]
                .iter()
                .fold(piece.trim(), |rest, unit| rest.strip_prefix(unit).unwrap_or(rest))
                .trim(),
        )
    };
    let is_date = pieces.windows(2).any(|pair| pair[0].len() == 4 && pair[1] == "-");
    has_time && !is_date && pieces.iter().skip(1).any(is_join)
}
