//! Chooses the lines that a page is about, and leaves out its menus, banners and footers.

use std::collections::{HashMap, HashSet};

use scraper::node::Element;

use super::layout::{Layout, Line, attribute};

/// Words in a class or id that name something around the content.
#[rustfmt::skip]
const SURROUNDINGS: &[&str] = &[
    "nav", "navbar", "navigation", "menu", "megamenu", "submenu", "footer", "sidebar", "breadcrumb", "breadcrumbs",
    "cookie", "cookies", "consent", "gdpr", "modal", "popup", "drawer", "dropdown", "newsletter", "subscribe", "signup",
    "login", "share", "sharing", "social", "related", "recommendations", "recommended", "similar", "upsell", "ads",
    "advert", "advertisement", "promo", "pagination", "pager", "toolbar", "toc", "filter", "filters", "facet", "facets",
    "signature", "skip", "announcement", "minicart", "tooltip", "tags", "bio", "respond", "copyright", "actions",
    "subnav", "sidenav", "votes", "buttons", "btn", "gallery", "ratings", "review", "reviews", "onetrust", "swatch",
    "wishlist", "sort", "cta", "disclaimer", "footnotes", "legal", "reactions", "userinfo",
];
/// Words for what readers add. On a forum that is the content, which its share of the page shows.
const REMARKS: [&str; 3] = ["comments", "comment", "commentlist"];
/// With less content than this, in bytes, a page's facts may stand anywhere but in its menus.
const SHORT_PAGE: f32 = 400.0;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Content,
    Remarks,
    Surroundings,
    Menu,
}

/// Which parts lie in the page's body, outside its lists of links; and whether the page is a short one.
fn body(layout: &Layout, roles: &[Role]) -> (Vec<bool>, bool) {
    let is_content = |line: &Line| roles[line.part] == Role::Content;
    let prose = totals(layout, |line| if is_content(line) { prose(line) } else { 0.0 });
    let size = totals(layout, |line| if is_content(line) { line.text.len() as f32 } else { 0.0 });
    let linked = totals(layout, |line| if is_content(line) { line.linked_bytes as f32 } else { 0.0 });
    let blocks = totals(layout, |line| f32::from(is_content(line)));

    // The body is the innermost part that holds nearly all the prose.
    let holds_all = |&number: &usize| {
        let is_marked = matches!(layout.parts[number].element.name(), "main" | "article");
        blocks[number] > 1.0 && prose[number] > prose[0] * if is_marked { 0.8 } else { 0.93 }
    };
    let body = (0..layout.parts.len()).rev().find(holds_all).unwrap_or(0);
    // On an index or a shop's shelf, the links are the content.
    let is_index = linked[body] > 0.3 * size[body];
    let mut kept = vec![false; layout.parts.len()];
    for (number, part) in layout.parts.iter().enumerate() {
        let is_link_list = blocks[number] >= 3.0
            && linked[number] > 0.95 * size[number]
            && size[number] < blocks[number] * if is_index { 10.0 } else { 60.0 }
            && part.element.name() != "table";
        kept[number] = number == body || (kept[part.parent] && roles[number] == Role::Content && !is_link_list);
    }

    (kept, size[0] < SHORT_PAGE)
}

pub fn choose<'a>(layout: &'a Layout) -> Vec<&'a str> {
    let roles = roles(layout);
    let (kept, is_short) = body(layout, &roles);
    let mut wanted: Vec<_> =
        layout.lines.iter().map(|line| kept[line.part] || (is_short && roles[line.part] != Role::Menu)).collect();
    let heading = layout.lines.iter().position(|line| layout.parts[line.part].element.name() == "h1");
    let first = wanted.iter().position(|&wanted| wanted).unwrap_or(0);
    // A product's name and price, or an article's summary, often stand just above the body.
    for number in heading.into_iter().flat_map(|heading| heading..first.min(heading + 40)) {
        wanted[number] = roles[layout.lines[number].part] == Role::Content && layout.lines[number].linked_bytes == 0;
    }
    let mut counts = HashMap::<&str, usize>::new();
    layout.lines.iter().for_each(|line| *counts.entry(&line.text).or_default() += 1);
    let mut seen = HashSet::new();
    for (line, wanted) in layout.lines.iter().zip(&mut wanted).filter(|(_, wanted)| **wanted && !is_short) {
        // Figures, cells and code repeat with a meaning. Words that repeat are labels, such as "Reply".
        let is_data = line.text.contains(" | ")
            || layout.parts[line.part].element.name() == "pre"
            || (line.text.len() < 30 && (line.text.contains(char::is_numeric) || counts[line.text.as_str()] < 3));
        *wanted = is_data || seen.insert(&line.text);
    }
    for (number, line) in layout.lines.iter().enumerate() {
        if roles[line.part] != Role::Remarks && states_hours(&line.text) {
            // The lines around may name the day, the place or a day off.
            for (near, wanted) in layout.lines.iter().zip(&mut wanted).take(number + 5).skip(number.saturating_sub(2)) {
                *wanted |= near.text.len() < 60 && near.linked_bytes == 0;
            }
            wanted[number] = true;
        }
    }
    layout.lines.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(line, _)| line.text.as_str()).collect()
}

/// How much of a line is running text.
fn prose(line: &Line) -> f32 {
    let size = line.text.len() as f32 - 0.4 * line.linked_bytes as f32;
    (size - 10.0).max(size * 0.1)
}

/// For each part, the sum over the lines inside it.
fn totals(layout: &Layout, measure: impl Fn(&Line) -> f32) -> Vec<f32> {
    let mut totals = vec![0.0; layout.parts.len()];
    layout.lines.iter().for_each(|line| totals[line.part] += measure(line));
    for (number, part) in layout.parts.iter().enumerate().skip(1).rev() {
        totals[part.parent] += totals[number];
    }
    totals
}

fn roles(layout: &Layout) -> Vec<Role> {
    let prose = totals(layout, prose);
    let headings = totals(layout, |line| f32::from(layout.parts[line.part].element.name() == "h1"));
    let assign = |with_remarks: bool| {
        let mut roles = vec![Role::Content; layout.parts.len()];
        for (number, part) in layout.parts.iter().enumerate().skip(1).filter(|(number, _)| prose[*number] > 0.0) {
            // A name such as "has-sidebar" on what holds most of the page says nothing about its content.
            let most = prose[0] * if headings[number] > 0.0 { 0.5 } else { 0.6 };
            roles[number] = match (roles[part.parent], role(part.element)) {
                (Role::Content, Role::Surroundings) if part.element.name() == "header" && headings[number] > 0.0 => {
                    Role::Content
                }
                (Role::Content, Role::Remarks) if with_remarks || headings[number] > 0.0 => Role::Content,
                (Role::Content, Role::Surroundings) if prose[number] > most && part.element.name() != "footer" => {
                    Role::Content
                }
                (outer, own) if outer > own => outer,
                (_, own) => own,
            };
        }
        roles
    };
    let roles = assign(false);
    let share = |role| layout.lines.iter().filter(|line| roles[line.part] == role).map(self::prose).sum::<f32>();
    if share(Role::Remarks) > 1.5 * share(Role::Content) { assign(true) } else { roles }
}

fn role(element: &Element) -> Role {
    let names =
        ["class", "id"].into_iter().filter_map(|name| attribute(element, name)).flat_map(str::split_ascii_whitespace);
    let is_state = |name: &&str| {
        name.contains([':', '['])
            || ["has-", "no-", "with-", "tag-", "category-"].iter().any(|start| name.starts_with(start))
    };
    let words: Vec<_> = names.filter(|name| !is_state(name)).flat_map(words).collect();
    let named = |known: &[&str]| words.iter().any(|word| known.iter().any(|known| known.eq_ignore_ascii_case(word)));
    match (element.name(), attribute(element, "role").unwrap_or_default()) {
        ("nav" | "select" | "textarea", _) | (_, "navigation" | "menu" | "menubar" | "search") => Role::Menu,
        ("main" | "body", _) | (_, "main") => Role::Content,
        ("header" | "footer" | "aside", _) | (_, "banner" | "contentinfo" | "complementary" | "dialog") => {
            Role::Surroundings
        }
        ("button", _) if attribute(element, "aria-expanded").is_none() => Role::Surroundings,
        _ if named(SURROUNDINGS) => Role::Surroundings,
        _ if named(&REMARKS) => Role::Remarks,
        _ => Role::Content,
    }
}

/// The words of `site-footer`, `site_footer` or `siteFooter`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    name.as_bytes().chunk_by(same_word).filter(|word| word.len() > 1).filter_map(|word| str::from_utf8(word).ok())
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
