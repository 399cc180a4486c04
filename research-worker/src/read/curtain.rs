//! Finds the parts that are sent hidden and that every visitor then sees or can open.
//!
//! Being hidden, long or named like a panel is never enough: something outside the part must vouch for it.

use std::collections::HashSet;

use ego_tree::NodeId;
use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::layout::attribute;

#[derive(Default)]
pub struct Curtains<'a> {
    /// The elements that wrap the whole page.
    wrappers: HashSet<NodeId>,
    /// The ids of the visible controls so far, and of the panels that they open.
    controls: HashSet<&'a str>,
    panels: HashSet<&'a str>,
    /// The numbers of the visible places that wait for a streamed part.
    places: HashSet<&'a str>,
}

impl<'a> Curtains<'a> {
    /// For a page that shows nothing until it loads. A wrapper holds both its content and its frame.
    pub fn around_page(html: &Html) -> Self {
        let around = |names: &[&str]| -> HashSet<_> {
            let first = html.root_element().descendent_elements().find(|found| names.contains(&found.value().name()));
            first.iter().flat_map(|found| found.ancestors()).map(|outer| outer.id()).collect()
        };
        Self { wrappers: &around(&["main", "h1"]) & &around(&["nav", "footer"]), ..Self::default() }
    }

    /// Notes a control whose words a person can see.
    pub fn note_control(&mut self, control: &'a Element) {
        self.controls.extend(control.id());
        let named = attribute(control, "aria-controls").unwrap_or_default().split_ascii_whitespace();
        let targets = ["data-bs-target", "data-target", "href"].map(|name| attribute(control, name)?.strip_prefix('#'));
        self.panels.extend(named.chain(targets.into_iter().flatten()));
    }

    /// Notes an element in a visible place. React leaves `<template id="B:1">` where the part `S:1` will go.
    pub fn note_place(&mut self, element: &'a Element) {
        let id = element.id().filter(|_| element.name() == "template");
        self.places.extend(id.and_then(|id| id.strip_prefix("B:").or(id.strip_prefix("P:"))));
    }

    /// Whether this element is shown. An id opens only the first element that has it, as in a browser.
    pub fn opens(&mut self, element: ElementRef) -> bool {
        let tag = element.value();
        let mut is_awaited = |id: &str| id.strip_prefix("S:").is_some_and(|number| self.places.remove(number));
        let is_panel = matches!(attribute(tag, "role"), Some("tabpanel" | "region"));
        self.wrappers.contains(&element.id())
            || tag.id().is_some_and(|id| self.panels.remove(id) || is_awaited(id))
            || (is_panel && attribute(tag, "aria-labelledby").is_some_and(|id| self.controls.contains(id)))
    }
}

/// Whether an element is a tab, or a button that may open something. A plain link only scrolls.
pub fn is_control(element: &Element) -> bool {
    element.name() == "button"
        || element.attrs().any(|(name, value)| match name {
            "role" => matches!(value, "tab" | "button"),
            _ => matches!(name, "aria-expanded" | "data-toggle" | "data-bs-toggle"),
        })
}
