//! Tells a page's content from its menus, surroundings and readers' remarks, by tags, names and shape.

use scraper::node::Element;

use super::layout::{Layout, Line, Part, attribute};

/// Words in a class or id that name something around the content.
#[rustfmt::skip]
const SURROUNDINGS: &[&str] = &[
    "nav", "navbar", "navigation", "menu", "megamenu", "submenu", "footer", "sidebar", "breadcrumb", "breadcrumbs",
    "cookie", "cookies", "consent", "gdpr", "modal", "popup", "newsletter", "subscribe", "signup", "login", "share",
    "sharing", "related", "recommendations", "recommended", "similar", "upsell", "ads", "advert", "advertisement",
    "pagination", "pager", "toc", "facet", "facets", "signature", "skip", "announcement", "minicart", "tooltip", "bio",
    "respond", "copyright", "subnav", "sidenav", "votes", "ratings", "review", "reviews", "onetrust", "swatch",
    "wishlist", "disclaimer", "footnotes", "legal", "reactions", "userinfo", "postprofile", "references",
];
/// Words that name a control, unless it holds paragraphs: a "dropdown" may be a menu or an answer.
#[rustfmt::skip]
const CONTROLS: &[&str] = &[
    "dropdown", "buttons", "btn", "gallery", "filter", "filters", "cta", "promo", "actions", "social", "tags",
    "drawer", "sort", "toolbar", "overlay", "controls",
];
/// Words in the heading above links to other pages.
#[rustfmt::skip]
const ELSEWHERE: &[&str] = &[
    "related ", "similar ", "recommended ", "more from", "more topics", "you may also", "you might also", "also like",
    "recently viewed", "also bought", "also viewed", "customers also", "read next", "keep reading", "recent posts",
    "popular posts", "latest posts", "share this", "about the author", "ähnliche ", "auch interessieren",
    "auch gefallen", "relacionad", "también te puede",
];
/// A word from each list names the card beside a post that gives its writer's rank and post count.
const WRITERS: [&str; 3] = ["user", "author", "member"];
const RANKS: [&str; 6] = ["extras", "stats", "title", "banner", "badge", "rank"];
/// Words for what readers add. On a forum that is the content, which its share of the page shows.
const REMARKS: [&str; 3] = ["comments", "comment", "commentlist"];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Role {
    Content,
    Remarks,
    Surroundings,
    Menu,
}

/// The role of each part.
pub fn roles(layout: &Layout) -> Vec<Role> {
    let prose = layout.totals(Line::prose);
    let headings = layout.totals(|line| f32::from(layout.parts[line.part].element.name() == "h1"));
    let mains = layout.add_up(layout.parts.iter().map(|part| f32::from(part.element.name() == "main")).collect());
    let own = own_roles(layout, &prose, &headings);
    let assign = |with_remarks: bool| {
        let mut roles = vec![Role::Content; layout.parts.len()];
        for (number, part) in layout.parts.iter().enumerate().skip(1).filter(|(number, _)| prose[*number] > 0.0) {
            // A name such as "has-sidebar" on what holds most of the page says nothing about its content.
            let most = prose[0] * if headings[number] > 0.0 { 0.5 } else { 0.6 };
            roles[number] = match (roles[part.parent], own[number]) {
                (Role::Content, _) if mains[number] > 0.0 => Role::Content,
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
    let share = |role| layout.lines.iter().filter(|line| roles[line.part] == role).map(Line::prose).sum::<f32>();
    if share(Role::Remarks) > 1.5 * share(Role::Content) { assign(true) } else { roles }
}

/// What each part is by its own look, whatever lies around it.
fn own_roles(layout: &Layout, prose: &[f32], headings: &[f32]) -> Vec<Role> {
    let blocks = layout.totals(|_| 1.0);
    let size = layout.totals(|line| line.text.len() as f32);
    let linked = layout.totals(|line| line.linked_bytes as f32);
    let prices = layout.totals(|line| f32::from(line.text.contains(['$', '€', '£'])));
    let openings = first_lines(layout);
    let judge = |(number, part): (usize, &Part)| {
        let Some(opening) = openings[number] else { return Role::Content };
        let is_under = |share: f32| headings[number] == 0.0 && prose[number] < share * prose[0];
        let has_paragraphs = size[number] > 400.0 && size[number] - linked[number] > 50.0 * blocks[number];
        match (part.element.name(), role(part.element, has_paragraphs)) {
            ("button", _) if opening.text.ends_with('?') => Role::Content,
            ("form", Role::Content) if is_under(0.1) && prices[number] == 0.0 => Role::Surroundings,
            (_, Role::Content) if is_under(0.3) && linked[number] > 0.2 * size[number] && leads_elsewhere(opening) => {
                Role::Surroundings
            }
            (_, role) => role,
        }
    };
    layout.parts.iter().enumerate().map(judge).collect()
}

/// For each part, the first line inside it.
fn first_lines<'a>(layout: &'a Layout) -> Vec<Option<&'a Line>> {
    let mut firsts = vec![None; layout.parts.len()];
    for line in &layout.lines {
        let mut part = line.part;
        while firsts[part].is_none() {
            firsts[part] = Some(line);
            part = layout.parts[part].parent;
        }
    }
    firsts
}

fn leads_elsewhere(heading: &Line) -> bool {
    let text = (heading.text.len() < 50 && heading.linked_bytes == 0).then(|| heading.text.to_lowercase());
    text.is_some_and(|text| ELSEWHERE.iter().any(|words| text.contains(words)))
}

fn role(element: &Element, has_paragraphs: bool) -> Role {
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
        ("header" | "footer" | "aside", _)
        | (_, "banner" | "contentinfo" | "complementary" | "dialog" | "alertdialog") => Role::Surroundings,
        ("button", _) if attribute(element, "aria-expanded").is_none() => Role::Surroundings,
        _ if named(SURROUNDINGS) || (!has_paragraphs && named(CONTROLS)) => Role::Surroundings,
        _ if !has_paragraphs && named(&WRITERS) && named(&RANKS) => Role::Surroundings,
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
