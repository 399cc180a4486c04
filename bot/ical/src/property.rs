//! A property exactly as written, so that an edit keeps what it does not understand.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

/// One unfolded content line. Parameters and values are decoded only when asked for.
#[derive(Clone)]
pub struct Property {
    /// Shared by all the lines that were read together, which saves an allocation for each.
    source: Arc<str>,
    place: Range<usize>,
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
        Self::within(&line.into(), 0..line.len()).filter(|_| !line.contains(['\r', '\n']))
    }

    /// Reads the line at `place`, which holds no line break.
    pub(crate) fn within(source: &Arc<str>, place: Range<usize>) -> Option<Self> {
        let line = source.get(place.clone())?;
        let name_end = line.bytes().position(|b| !(b.is_ascii_alphanumeric() || b == b'-' || b == b'_'))?;
        let colon = match line.as_bytes()[name_end] {
            b':' => name_end,
            b';' => split_unquoted(line, ':').next()?.len(),
            _ => return None,
        };
        if name_end == 0 || colon == line.len() {
            return None;
        }
        let (name, rest) = line.split_at(name_end);
        if name.bytes().any(|b| b.is_ascii_lowercase()) {
            return Some(Self::owning(name.to_ascii_uppercase() + rest, name_end, colon));
        }
        Some(Self { source: source.clone(), place, name_end, colon })
    }

    fn owning(line: String, name_end: usize, colon: usize) -> Self {
        Self { place: 0..line.len(), source: line.into(), name_end, colon }
    }

    /// A property whose value is already in iCalendar form. `name` is in upper case.
    pub fn new(name: &str, value: &str) -> Self {
        let mut line = format!("{name}:");
        line.extend(value.chars().filter(|&c| c == '\t' || !c.is_ascii_control()));
        Self::owning(line, name.len(), name.len())
    }

    /// A property that holds a person's words, escaped so that they stay words.
    pub fn from_text(name: &str, text: &str) -> Self {
        let escaped = text.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,");
        Self::new(name, &escaped.replace("\r\n", "\n").replace(['\r', '\n'], "\\n"))
    }

    pub fn name(&self) -> &str {
        self.line().split_at(self.name_end).0
    }

    /// Lengths first, so that most of a search never touches the text.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name_end == name.len() && self.line().starts_with(name)
    }

    /// The value as written, without surrounding space.
    pub fn value(&self) -> &str {
        self.line().split_at(self.colon + 1).1.trim_ascii()
    }

    /// The whole line, unfolded.
    pub fn line(&self) -> &str {
        self.source.get(self.place.clone()).unwrap_or_default()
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
        split_unquoted(self.line().split_at(self.colon).0, ';').skip(1)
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
        self.with_head(format!("{};{name}={quote}{value}{quote}", rest.line().split_at(rest.colon).0))
    }

    fn with_head(&self, head: String) -> Self {
        let colon = head.len();
        Self::owning(head + self.line().split_at(self.colon).1, self.name_end, colon)
    }

    /// The same name and parameters, with another value in iCalendar form.
    #[must_use]
    pub fn with_value(&self, value: &str) -> Self {
        Self::new(self.name(), value).with_head(self.line().split_at(self.colon).0.to_owned())
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut room) = (self.line(), 75);
        while rest.len() > room {
            let (head, tail) = rest.split_at(rest.floor_char_boundary(room));
            write!(f, "{head}\r\n ")?;
            (rest, room) = (tail, 74);
        }
        write!(f, "{rest}\r\n")
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.line(), f)
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        self.line() == other.line()
    }
}

impl Eq for Property {}

impl Hash for Property {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.line().hash(state);
    }
}
