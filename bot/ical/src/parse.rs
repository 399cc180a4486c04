//! From bytes, as people save them, to component trees.

use std::borrow::Cow;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Result, excerpt};
use crate::{Component, Error, Problem, Property};

const MAX_DEPTH: usize = 8;

/// Joins folded lines and ends each with one LF. It works on bytes because programs fold inside a UTF-8 sequence.
fn unfold(bytes: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(bytes.len());
    for line in bytes.split(|&b| b == b'\n' || b == b'\r') {
        match line {
            [] => {}
            [b' ' | b'\t', rest @ ..] => joined.extend_from_slice(rest),
            _ => {
                joined.push(b'\n');
                joined.extend_from_slice(line);
            }
        }
    }
    joined
}

fn decode(bytes: &[u8]) -> String {
    let bytes = match Encoding::for_bom(bytes) {
        Some((encoding, _)) if !encoding.is_ascii_compatible() => {
            Cow::Owned(encoding.decode(bytes).0.into_owned().into())
        }
        _ => Cow::Borrowed(bytes),
    };
    String::from_utf8(unfold(&bytes)).unwrap_or_else(|other| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(other.as_bytes(), true);
        detector.guess(None, Utf8Detection::Allow).decode(other.as_bytes().trim_ascii_start()).0.into_owned()
    })
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub calendars: Vec<Component>,
    pub problems: Vec<Problem>,
    open: Vec<Component>,
    /// Why the event now being read will be skipped.
    damage: Option<String>,
    /// Stray lines that belong to the last property.
    spill: String,
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Parsed> {
    if bytes.len() > crate::MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let mut parsed = Parsed::default();
    let text: Arc<str> = decode(bytes).into();
    let mut end = 0;
    for whole in text.split('\n') {
        end += whole.len();
        // Files that were joined end to end have a byte-order mark before each calendar.
        let line = if parsed.open.is_empty() { whole.trim_start_matches(['\u{feff}', ' ', '\t']) } else { whole };
        match Property::within(&text, end - line.len()..end) {
            Some(property) => parsed.take(property)?,
            None => parsed.stray(line),
        }
        end += 1;
    }
    match (parsed.open.is_empty(), parsed.calendars.is_empty()) {
        (false, _) => Err(Error::CutShort),
        (true, true) => Err(Error::NotACalendar),
        (true, false) => Ok(parsed),
    }
}

impl Parsed {
    fn take(&mut self, property: Property) -> Result<()> {
        if let Some(last) =
            self.open.last_mut().and_then(|open| open.properties.last_mut()).filter(|_| !self.spill.is_empty())
        {
            *last = last.with_value(&[last.value(), &std::mem::take(&mut self.spill)].concat());
        }
        match property.name() {
            "BEGIN" => self.begin(Component::new(property.value()))?,
            "END" => self.end(property.value()),
            _ if let Some(open) = self.open.last_mut() => open.properties.push(property),
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, component: Component) -> Result<()> {
        match (component.name.as_str(), self.open.len()) {
            ("VCALENDAR", 0) => {}
            ("VCALENDAR", _) => return Err(Error::CutShort),
            (_, 0) => return Ok(()),
            ("VEVENT" | "VTODO" | "VJOURNAL" | "VTIMEZONE", _) => self.abandon_above(1),
            (_, MAX_DEPTH..) => self.abandon_above(MAX_DEPTH - 1),
            _ => {}
        }
        self.open.push(Component { properties: Vec::with_capacity(8), ..component });
        Ok(())
    }

    fn end(&mut self, name: &str) {
        // Text pasted straight after a calendar shares its last line.
        let (name, pasted) = name.split_once("BEGIN:").map_or((name, None), |(name, next)| (name, Some(next)));
        let name = name.trim_end_matches(['\u{feff}', '\u{1a}', '\0']);
        match self.open.iter().rposition(|open| open.name.eq_ignore_ascii_case(name)) {
            Some(depth) => {
                self.abandon_above(depth + 1);
                self.close();
            }
            None if self.open.len() == 1 => {
                let lost = Component { properties: self.open[0].properties.clone(), ..Component::new(name) };
                self.open[0].properties.retain(|p| !matches!(p.name(), "UID" | "SUMMARY"));
                self.open[0].properties.truncate(64);
                self.problems.push(Problem::skipping(&lost, format!("its BEGIN:{} line is missing", excerpt(name))));
            }
            None => {}
        }
        if self.open.is_empty() {
            self.open.extend(pasted.map(Component::new).filter(|next| next.name == "VCALENDAR"));
        }
    }

    fn abandon_above(&mut self, depth: usize) {
        while let Some(open) = self.open.last().filter(|_| self.open.len() > depth) {
            self.damage.get_or_insert_with(|| format!("its END:{} line is missing", excerpt(&open.name)));
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(done) = self.open.pop() else { return };
        let damage = if self.open.len() == 1 { self.damage.take() } else { None };
        match (self.open.last_mut(), damage) {
            (_, Some(why)) => self.problems.push(Problem::skipping(&done, why)),
            (Some(parent), None) => parent.children.push(done),
            (None, None) => self.calendars.push(done),
        }
    }

    fn stray(&mut self, line: &str) {
        let Some(open) = self.open.iter_mut().skip(1).next_back() else { return };
        match open.properties.last_mut() {
            // Home-made feeds write line breaks in notes and addresses without escaping them.
            Some(last) if matches!(last.name(), "DESCRIPTION" | "LOCATION") || last.name().starts_with("X-") => {
                self.spill.extend(["\\n", line]);
            }
            _ => drop(self.damage.get_or_insert_with(|| format!("the line \"{}\" cannot be read", excerpt(line)))),
        }
    }
}
