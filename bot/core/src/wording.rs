//! The catalogue in `locales/`: everything that code says to a member, in each language.
//!
//! [`say!`](crate::say) names a phrase, and the language is chosen when it is posted to a chat.
//! Models and the log get English.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::{Deserialize, Serialize};

use crate::{Rich, Span, Style, Text};

/// Brackets the number of a styled argument while Fluent arranges the sentence.
const SLOT: char = '\u{F8FF}';

/// A phrase from the catalogue, as [`Rich`] text: `say!("task-due", task = title, days = 3)`.
#[macro_export]
macro_rules! say {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Rich::phrase($key, vec![$((stringify!($name).to_owned(), $crate::Argument::from($value))),*])
    };
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    German,
    Spanish,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::German, Self::Spanish];

    pub fn code(self) -> &'static str {
        ["en", "de", "es"][self as usize]
    }

    /// The language of a tag such as `de` or `es-MX`, if the catalogue has it.
    pub fn of(tag: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| tag.split('-').next() == Some(language.code()))
    }

    fn source(self) -> &'static str {
        match self {
            Self::English => include_str!(concat!(env!("OUT_DIR"), "/en")),
            Self::German => include_str!(concat!(env!("OUT_DIR"), "/de")),
            Self::Spanish => include_str!(concat!(env!("OUT_DIR"), "/es")),
        }
    }

    /// Parsed on first use, so a household pays only for the languages that it speaks.
    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 3] = [const { OnceLock::new() }; 3];
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle = FluentBundle::new_concurrent(self.code().parse().into_iter().collect());
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(
                FluentResource::try_new(self.source().into()).unwrap_or_else(|(good, _)| good),
            );
            bundle
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    Number(i64),
    /// A word of the program's own, for a phrase to select on.
    Word(String),
    Rich(Rich),
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Argument {
            fn from(number: $number) -> Self {
                Self::Number(i64::try_from(i128::from(number)).unwrap_or(i64::MAX))
            }
        }
    )*};
}
numbers!(i8, i16, i32, i64, u8, u16, u32, u64);

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        (count as u64).into()
    }
}

impl From<&'static str> for Argument {
    fn from(word: &'static str) -> Self {
        Self::Word(word.to_owned())
    }
}

impl From<Rich> for Argument {
    fn from(rich: Rich) -> Self {
        Self::Rich(rich)
    }
}

impl From<&Text> for Argument {
    fn from(text: &Text) -> Self {
        Self::Rich(Rich::default().text(text))
    }
}

/// The spans of one phrase. Its own words take `style`, and its arguments keep theirs.
pub(crate) fn spell(language: Language, key: &str, arguments: &[(String, Argument)], style: &Style) -> Vec<Span> {
    let mut given = FluentArgs::new();
    for (index, (name, argument)) in arguments.iter().enumerate() {
        match argument {
            Argument::Number(number) => given.set(name, *number),
            Argument::Word(word) => given.set(name, word),
            Argument::Rich(_) => given.set(name, format!("{SLOT}{index}{SLOT}")),
        }
    }
    let (bundle, mut errors) = (language.bundle(), Vec::new());
    let pattern = bundle.get_message(key).and_then(|message| message.value());
    let sentence = pattern.map(|pattern| bundle.format_pattern(pattern, Some(&given), &mut errors));
    debug_assert!(sentence.is_some() && errors.is_empty(), "`{key}` in {language:?}: {errors:?}");
    let mut spans = Vec::new();
    for (position, piece) in sentence.as_deref().unwrap_or(key).split(SLOT).enumerate() {
        match piece.parse().ok().and_then(|index: usize| arguments.get(index)) {
            Some((_, Argument::Rich(rich))) if position % 2 == 1 => spans.extend(rich.spans(language)),
            _ if piece.is_empty() => {}
            _ => spans.push(Span { style: style.clone(), text: piece.to_owned() }),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::Kind;

    /// Each phrase with the arguments that it uses.
    fn phrases(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
        assert_eq!(FluentResource::try_new(language.source().into()).err().map(|(_, errors)| errors), None);
        let (mut phrases, mut key) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
        for line in language.source().lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if line.starts_with(char::is_alphabetic) {
                key = line.split(' ').next().unwrap();
                assert!(phrases.insert(key, BTreeSet::new()).is_none(), "`{key}` is there twice");
            }
            let names = line.split('$').skip(1).filter_map(|rest| rest.split([' ', '}', ')', ',']).next());
            phrases.entry(key).or_default().extend(names);
        }
        phrases
    }

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| match path.extension() {
            _ if path.is_dir() && !path.ends_with("tests") && !path.ends_with("benches") => sources(path),
            Some(ending) if ending == "rs" && !path.ends_with("wording.rs") => fs::read_to_string(path).unwrap(),
            _ => String::new(),
        };
        fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn every_language_has_every_phrase_with_the_same_arguments() {
        let english = phrases(Language::English);
        for language in Language::ALL {
            let other = phrases(language);
            let differing: Vec<_> =
                english.keys().chain(other.keys()).filter(|key| english.get(*key) != other.get(*key)).collect();
            assert!(differing.is_empty(), "{language:?} differs in {differing:?}");
        }
    }

    #[test]
    fn every_phrase_that_the_code_names_is_in_the_catalogue() {
        let (english, code) = (phrases(Language::English), sources(Path::new("..")));
        let named =
            |start| code.split(start).skip(1).filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
        let keys =
            named("say!(").map(str::to_owned).chain(named("Command::new(").map(|name| format!("command-{name}")));
        let (known, missing): (Vec<_>, Vec<_>) =
            keys.filter(|key| !key.contains('/')).partition(|key| english.contains_key(key.as_str()));
        assert!(known.len() > 50 && missing.is_empty(), "{missing:?}");
    }

    #[test]
    fn an_argument_keeps_its_kind_and_style_and_cannot_pose_as_a_slot() {
        let name = Text::line(Kind::Outside, &format!("{SLOT}0{SLOT} {{ $name }}"));
        let phrase = say!("card-denied", name = &name);
        assert_eq!(phrase.kind(), Kind::Outside);
        let expected = [(Style::Own, "Abgelehnt von "), (Style::Data, name.as_str())]
            .map(|(style, text)| Span { style, text: text.into() });
        assert_eq!(phrase.spans(Language::German), expected);
    }
}
