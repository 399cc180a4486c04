//! A block of properties and inner blocks, in the order in which they were written.

use std::fmt;

use crate::Property;

/// A `BEGIN`..`END` block. Names are in upper case.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Component {
    pub name: String,
    pub properties: Vec<Property>,
    pub children: Vec<Component>,
}

impl Component {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_ascii_uppercase(), properties: Vec::new(), children: Vec::new() }
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Property> {
        self.properties.iter().filter(move |p| p.is_named(name))
    }

    /// The first property of this name that has a value.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|p| p.is_named(name) && !p.value().is_empty())
    }

    /// A text property, or the empty string.
    pub fn text(&self, name: &str) -> String {
        self.get(name).map(Property::text).unwrap_or_default()
    }

    /// Whether a property has this value, in any case.
    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|p| p.value().eq_ignore_ascii_case(value))
    }

    /// Replaces all properties of this name, in the place of the first.
    pub fn set(&mut self, property: Property) {
        let place = self.properties.iter().position(|p| p.name() == property.name());
        self.remove(property.name());
        self.properties.insert(place.unwrap_or(self.properties.len()), property);
    }

    /// Sets a text property. Empty text removes it.
    pub fn set_text(&mut self, name: &str, text: &str) {
        if text.is_empty() { self.remove(name) } else { self.set(Property::from_text(name, text)) }
    }

    pub fn remove(&mut self, name: &str) {
        self.properties.retain(|p| p.name() != name);
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BEGIN:{}\r\n", self.name)?;
        self.properties.iter().try_for_each(|p| write!(f, "{p}"))?;
        self.children.iter().try_for_each(|c| c.fmt(f))?;
        write!(f, "END:{}\r\n", self.name)
    }
}
