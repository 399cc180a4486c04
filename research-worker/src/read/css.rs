//! Applies a page's own style sheets to its elements, for the properties that can hide text.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use scraper::{ElementRef, Selector};

use super::look::{PROPERTIES, pixels};

/// The width in pixels of the screen that media queries are answered for.
const SCREEN: f32 = 1280.0;
/// Rules tried on elements, weighted by what a try can cost. Unlimited, that is their product.
const MAX_STEPS: usize = 150_000_000;

/// Properties and their values, the one that wins last.
pub type Declarations<'a> = Vec<(&'a str, &'a str)>;

#[derive(Default)]
pub struct Sheet<'a> {
    rules: Vec<Rule<'a>>,
    /// Rules by the class, id or tag that their last element needs; under "" if it needs none.
    by_name: HashMap<&'a str, Vec<usize>>,
    variables: HashMap<&'a str, &'a str>,
    steps: Cell<usize>,
}

struct Rule<'a> {
    selector: &'a str,
    body: &'a str,
    /// Most rules name a class that the page never uses, and are never parsed.
    parsed: OnceCell<Option<(Selector, Declarations<'a>)>>,
}

impl<'a> Sheet<'a> {
    /// Adds a style sheet that has been through [`without_comments`].
    pub fn add(&mut self, css: &'a str) {
        // For each open block: what stood before it, where it starts, and whether it applies.
        let mut open: Vec<(&str, usize, bool)> = Vec::new();
        let mut start = 0;
        for (at, mark) in outside_strings(css).filter(|(_, byte)| matches!(byte, b'{' | b'}' | b';')) {
            if mark == b'{' {
                let prelude = css.get(start..at).unwrap_or_default().trim();
                open.push((prelude, at + 1, open.last().is_none_or(|outer| outer.2) && applies(prelude)));
            } else if mark == b'}'
                && let Some((prelude, from, true)) = open.pop()
                && !prelude.starts_with('@')
                && open.last().is_none_or(|outer| outer.0.starts_with('@'))
            {
                let body = css.get(from..at).and_then(|body| body.split('{').next());
                self.add_rule(prelude, body.unwrap_or_default());
            }
            start = at + 1;
        }
    }

    fn add_rule(&mut self, selectors: &'a str, body: &'a str) {
        for selector in split_outside_brackets(selectors, b",").map(str::trim) {
            if matches!(selector, ":root" | "html" | "body") && self.afford(body.len()) {
                self.variables.extend(declarations(body).filter(|(name, _)| name.starts_with("--")));
            }
            // The selector parser recurses into brackets.
            if selector.len() < 500 && !selector.contains("::") {
                self.by_name.entry(needed_name(selector)).or_default().push(self.rules.len());
                self.rules.push(Rule { selector, body, parsed: OnceCell::new() });
            }
        }
    }

    fn afford(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MAX_STEPS
    }

    /// What the sheet and then `inline` declare for an element at this depth, in cascade order.
    pub fn cascade<'b>(
        &'b self,
        element: ElementRef,
        depth: usize,
        inline: &'b str,
    ) -> Result<Declarations<'b>, String> {
        let tag = element.value();
        let classes = super::layout::attribute(tag, "class").unwrap_or_default().split_ascii_whitespace();
        let names = classes.chain(tag.id()).chain([tag.name(), ""]);
        let mut matched = Vec::new();
        for &number in names.filter_map(|name| self.by_name.get(name)).flatten() {
            let rule = &self.rules[number];
            let parsed = rule.parsed.get_or_init(|| {
                let wanted = declarations(rule.body).filter(|(name, _)| PROPERTIES.contains(name));
                let declared: Vec<_> = if self.afford(rule.body.len()) { wanted.collect() } else { Vec::new() };
                declared.first()?;
                Some((Selector::parse(rule.selector).ok()?, declared))
            });
            if !self.afford(
                parsed
                    .as_ref()
                    .map_or(1, |(_, declared)| 32 + depth + declared.len() + 4 * looked_at(rule.selector, element)),
            ) {
                return Err("its style sheets are too complex".into());
            }
            if let Some((_, declared)) = parsed.as_ref().filter(|(selector, _)| selector.matches(&element)) {
                matched.push((specificity(rule.selector), number, declared));
            }
        }
        matched.sort_unstable_by_key(|&(specificity, number, _)| (specificity, number));
        let mut all: Declarations =
            matched.iter().flat_map(|rule| rule.2).copied().chain(declarations(inline)).collect();
        all.sort_by_key(|(_, value)| value.ends_with("important"));
        for (_, value) in &mut all {
            *value = value.split('!').next().unwrap_or_default().trim();
            let variable =
                value.strip_prefix("var(").and_then(|name| self.variables.get(name.split([',', ')']).next()?));
            *value = variable.unwrap_or(value);
        }
        Ok(all)
    }
}

/// Drops comments, and lowers the case of declarations, since only selectors depend on it.
pub fn without_comments(css: &str, inline: bool) -> String {
    let mut parts = css.split("/*");
    let mut plain: String =
        parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
    let mut end = inline.then_some(plain.len());
    let braces: Vec<_> = plain.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'{' | b'}')).collect();
    for (at, brace) in braces.into_iter().rev().chain([(0, b'{')]) {
        if let Some(body) = end.take().filter(|_| brace == b'{').and_then(|end| plain.get_mut(at..end)) {
            body.make_ascii_lowercase();
        }
        end = (brace == b'}').then_some(at);
    }
    plain
}

fn declarations(body: &str) -> impl Iterator<Item = (&str, &str)> {
    split_outside_brackets(body, b";")
        .filter_map(|text| text.split_once(':'))
        .map(|(name, value)| (name.trim(), value.trim()))
}

/// Whether the rules inside a block apply on a desktop screen.
pub fn applies(prelude: &str) -> bool {
    let Some(queries) = prelude.strip_prefix("@media") else { return !prelude.contains("keyframes") };
    queries.split(',').any(|query| {
        let limit = |name| pixels(query.split_once(name)?.1.split(')').next()?.trim_matches([':', '=', ' ']));
        let fits = limit("max-width").or(limit("width <")).is_none_or(|width| width >= SCREEN)
            && limit("min-width").or(limit("width >")).is_none_or(|width| width <= SCREEN)
            && !["print", "dark", "portrait", "forced-colors", "reduce"].iter().any(|other| query.contains(other));
        fits != query.trim_start().starts_with("not ")
    })
}

fn needed_name(selector: &str) -> &str {
    let last = split_outside_brackets(selector, b" \n\t>+~").last().unwrap_or_default();
    let plain = last.split([':', '[']).next().unwrap_or_default();
    match plain.rsplit(['.', '#']).next() {
        Some(name) if name != "*" && !plain.contains('\\') => name,
        _ => "",
    }
}

/// How many other nodes a selector may have to look at, beyond the element's ancestors.
fn looked_at(selector: &str, element: ElementRef) -> usize {
    match element.parent() {
        Some(_) if selector.contains(":has(") => element.descendants().count() + element.next_siblings().count(),
        Some(parent) if ["~", ":nth-", "-of-type"].iter().any(|part| selector.contains(part)) => {
            parent.children().count()
        }
        _ => 0,
    }
}

fn specificity(selector: &str) -> usize {
    let ids_and_classes = selector.matches('#').count() * 10_000 + selector.matches(['.', '[', ':']).count() * 100;
    ids_and_classes + selector.split([' ', '>']).filter(|part| part.starts_with(char::is_alphabetic)).count()
}

fn split_outside_brackets<'a>(text: &'a str, marks: &'a [u8]) -> impl Iterator<Item = &'a str> {
    let (mut depth, mut start) = (0_usize, 0);
    let cuts = outside_strings(text).filter_map(move |(at, byte)| {
        depth = (depth + usize::from(matches!(byte, b'(' | b'['))).saturating_sub(matches!(byte, b')' | b']').into());
        (depth == 0 && marks.contains(&byte)).then_some(at)
    });
    cuts.chain([text.len()]).filter_map(move |end| text.get(std::mem::replace(&mut start, end + 1)..end))
}

/// The bytes of `css` that are neither quoted nor escaped, with their places.
fn outside_strings(css: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quote, mut escaped) = (None, false);
    css.bytes().enumerate().filter(move |&(_, byte)| {
        match (quote, byte) {
            _ if escaped => escaped = false,
            (_, b'\\') => escaped = true,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, _) => return true,
            (Some(open), _) if byte == open || byte == b'\n' => quote = None,
            _ => {}
        }
        false
    })
}
