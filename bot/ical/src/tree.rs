//! Components and properties exactly as written, so that an edit keeps what it does not understand.

use std::fmt::{self, Write};

/// One unfolded content line. Parameters and values are decoded only when asked for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Property {
    line: String,
    name_end: usize,
    colon: usize,
}

/// Splits at each `separator` that is outside double quotes.
fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    text.split(move |c| {
        quoted ^= c == '"';
        c == separator && !quoted
    })
}

impl Property {
    /// Reads one unfolded line such as `RRULE:FREQ=DAILY`.
    pub fn parse(line: &str) -> Option<Self> {
        Self::from_line(line).filter(|_| !line.contains(['\r', '\n']))
    }

    /// For text that is known to hold no line break.
    pub(crate) fn from_line(line: &str) -> Option<Self> {
        let name_end = line.bytes().position(|b| !(b.is_ascii_alphanumeric() || b == b'-' || b == b'_'))?;
        let colon = match line.as_bytes()[name_end] {
            b':' => name_end,
            b';' => split_unquoted(line, ':').next()?.len(),
            _ => return None,
        };
        if name_end == 0 || colon == line.len() {
            return None;
        }
        let mut line = line.to_owned();
        line.get_mut(..name_end)?.make_ascii_uppercase();
        Some(Self { line, name_end, colon })
    }

    /// A property whose value is already in iCalendar form. `name` is in upper case.
    pub fn new(name: &str, value: &str) -> Self {
        let mut line = format!("{name}:");
        line.extend(value.chars().filter(|&c| c == '\t' || !c.is_ascii_control()));
        Self { line, name_end: name.len(), colon: name.len() }
    }

    /// A property that holds a person's words, escaped so that they stay words.
    pub fn from_text(name: &str, text: &str) -> Self {
        let escaped = text.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,");
        Self::new(name, &escaped.replace("\r\n", "\n").replace(['\r', '\n'], "\\n"))
    }

    pub fn name(&self) -> &str {
        self.line.split_at(self.name_end).0
    }

    /// Lengths first, so that most of a search never touches the text.
    fn is_named(&self, name: &str) -> bool {
        self.name_end == name.len() && self.line.starts_with(name)
    }

    /// The value as written, without surrounding space.
    pub fn value(&self) -> &str {
        self.line.split_at(self.colon + 1).1.trim_ascii()
    }

    /// The whole line, unfolded.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The value with its escapes undone.
    pub fn text(&self) -> String {
        if !self.value().contains('\\') {
            return self.value().to_owned();
        }
        let mut text = String::with_capacity(self.value().len());
        let mut chars = self.value().chars();
        while let Some(c) = chars.next() {
            match (c == '\\').then(|| chars.next()).flatten() {
                None => text.push(c),
                Some('n' | 'N') => text.push('\n'),
                Some(escaped @ ('\\' | ';' | ',' | ':' | '"')) => text.push(escaped),
                Some(other) => text.extend([c, other]),
            }
        }
        text
    }

    fn params(&self) -> impl Iterator<Item = &str> {
        split_unquoted(self.line.split_at(self.colon).0, ';').skip(1)
    }

    pub fn param(&self, name: &str) -> Option<String> {
        let (_, value) = self.params().filter_map(|p| p.split_once('=')).find(|p| p.0.eq_ignore_ascii_case(name))?;
        let value = value.trim().trim_matches('"');
        if !value.contains('^') {
            return Some(value.to_owned());
        }
        Some(value.split("^^").map(|part| part.replace("^n", "\n").replace("^'", "\"")).collect::<Vec<_>>().join("^"))
    }

    #[must_use]
    pub fn without_param(&self, name: &str) -> Self {
        let mut head = self.name().to_owned();
        for param in self.params().filter(|p| !p.split('=').next().is_some_and(|n| n.eq_ignore_ascii_case(name))) {
            head.extend([";", param]);
        }
        self.with_head(head)
    }

    /// Sets a parameter, quoted and escaped as RFC 6868 says.
    #[must_use]
    pub fn with_param(&self, name: &str, value: &str) -> Self {
        let mut value = value.replace('^', "^^").replace('\n', "^n").replace('"', "^'");
        value.retain(|c| !c.is_ascii_control());
        let quote = if value.contains([':', ';', ',']) { "\"" } else { "" };
        let rest = self.without_param(name);
        self.with_head(format!("{};{name}={quote}{value}{quote}", rest.line.split_at(rest.colon).0))
    }

    fn with_head(&self, head: String) -> Self {
        Self { colon: head.len(), line: head + self.line.split_at(self.colon).1, name_end: self.name_end }
    }

    /// The same name and parameters, with another value in iCalendar form.
    #[must_use]
    pub fn with_value(&self, value: &str) -> Self {
        Self::new(self.name(), value).with_head(self.line.split_at(self.colon).0.to_owned())
    }

    pub(crate) fn append(&mut self, more: &str) {
        self.line.push_str(more);
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut room) = (self.line.as_str(), 75);
        while rest.len() > room {
            let (head, tail) = rest.split_at(rest.floor_char_boundary(room));
            write!(f, "{head}\r\n ")?;
            (rest, room) = (tail, 74);
        }
        f.write_str(rest)?;
        f.write_char('\r')?;
        f.write_char('\n')
    }
}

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
        self.properties.iter().try_for_each(|p| p.fmt(f))?;
        self.children.iter().try_for_each(|c| c.fmt(f))?;
        write!(f, "END:{}\r\n", self.name)
    }
}
