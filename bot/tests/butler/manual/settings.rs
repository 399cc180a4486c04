//! docs/settings.md, from the structs in `bot/src/settings/` and their comments.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Captures, Regex};

use super::{each, files, find, must_be_current, table};
use crate::home::Home;

const OPENING: &str = "# Settings

Settings are in `butler.toml`, in the [data folder](setup.md#the-data-folder). A variable overrides the file, and an empty
one counts as unset. An unknown key is an error, a flag is `false` unless it says otherwise, and a change needs a restart.
Each variable that holds a secret has a twin that ends in `_FILE`, and [names a file](install.md#secrets-in-files).
";

struct Struct {
    about: String,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    rust_type: String,
    about: String,
    is_required: bool,
}

/// A place in the file that holds one struct's keys.
struct Place {
    /// Empty at the top level.
    key: String,
    heading: String,
    shape: String,
}

struct Source {
    files: Vec<(String, String)>,
    all: String,
    structs: BTreeMap<String, Struct>,
}

fn comment(lines: &str) -> String {
    each(r"/// (.*)", lines).join(" ")
}

impl Source {
    fn read() -> Self {
        let files = [files("bot/src", ".rs"), files("research-worker/protocol/src", ".rs")].concat();
        let all: String = files.iter().map(|(_, text)| text.as_str()).collect();
        let mut structs = BTreeMap::new();
        for [head, name, body] in find(r"((?:(?:///|#\[).*\n)+)pub struct (\w*Settings) \{\n((?: .*\n)+)", &all) {
            let fields = find(r"((?: +(?:///|#\[).*\n)*) +(?:pub\S* )?(?:r#)?(\w+): (.+),\n", body).into_iter();
            let has_default = |above: &str| above.contains("serde(default");
            let fields =
                fields.filter(|[above, _, _]| !above.contains("serde(skip)")).map(|[above, name, rust_type]| Field {
                    name: name.into(),
                    rust_type: rust_type.into(),
                    about: comment(above),
                    is_required: !(has_default(head) || has_default(above) || rust_type.starts_with("Option")),
                });
            structs.insert(name.into(), Struct { about: comment(head), fields: fields.collect() });
        }
        Self { files, all, structs }
    }

    /// Every table, each before those inside it.
    fn places(&self, within: Place) -> Vec<Place> {
        let inner = self.structs[&within.shape].fields.iter().filter_map(|field| field.place(&within));
        let inner: Vec<_> = inner.flat_map(|place| self.places(place)).collect();
        [within].into_iter().chain(inner).collect()
    }

    /// Each key that a variable overrides, which is the first that the code touches after it first names the variable.
    fn overrides(&self) -> BTreeMap<&str, &str> {
        let [body] = find(r"(?s)fn with_environment(.*?)\n    \}", &self.all)[0];
        let mentions = find(r#"(?s)"(BUTLER_\w+)".*?self\.(\w+(?:\.\w+)?)"#, body);
        let firsts: BTreeMap<_, _> = mentions.into_iter().rev().map(|[name, key]| (name, key)).collect();
        firsts.into_iter().map(|(name, key)| (key, name)).collect()
    }

    /// Puts the number in the place of each `{file::NAME}`.
    fn with_numbers(&self, text: &str) -> String {
        let number = |wanted: &Captures| {
            let within = self.files.iter().filter(|(name, _)| name.contains(&format!("/{}", &wanted[1])));
            let pattern = format!(r"\b{}:(?: \w+ =)? (\d[\d_]*)[;,]", &wanted[2]);
            let found: Vec<[&str; 1]> = within.flat_map(|(_, text)| find(&pattern, text)).collect();
            assert_eq!(found.len(), 1, "{} must name one number", &wanted[0]);
            found[0][0].replace('_', ",")
        };
        Regex::new(r"\{(\w+)::(\w+)\}").unwrap().replace_all(text, number).into()
    }
}

impl Place {
    fn top() -> Self {
        Self { key: String::new(), heading: "Top level".into(), shape: "Settings".into() }
    }

    fn key_of(&self, field: &Field) -> String {
        format!("{}.{}", self.key, field.name).trim_start_matches('.').into()
    }
}

impl Field {
    fn place(&self, within: &Place) -> Option<Place> {
        let [shape] = *find(r"(\w+Settings)", &self.rust_type).first()?;
        let key = within.key_of(self) + if self.rust_type.contains("Map<") { ".NAME" } else { "" };
        let heading = if self.rust_type.starts_with("Vec") { format!("[[{key}]]") } else { format!("[{key}]") };
        Some(Place { key, heading, shape: shape.into() })
    }

    fn kind(&self) -> &'static str {
        match self.rust_type.trim_start_matches("Option<").trim_end_matches('>') {
            "String" | "ArgumentType" => "text",
            "Vec<String" => "list of texts",
            "SecretString" => "secret",
            "WebAddress" => "address",
            "PathBuf" => "path",
            "bool" => "flag",
            "i64" | "u32" | "u64" | "usize" | "NonZeroU32" => "number",
            other => panic!("the reference has no word for {other}"),
        }
    }
}

fn page(source: &Source) -> String {
    let (places, overrides) = (source.places(Place::top()), source.overrides());
    let home_of = |shape: &str| places.iter().find(|place| place.shape == shape).unwrap();
    let mut page = OPENING.to_owned();
    for place in places.iter().filter(|place| home_of(&place.shape).key == place.key) {
        let Struct { about, fields } = &source.structs[&place.shape];
        let row = |field: &Field| {
            let key = place.key_of(field);
            assert!(!field.about.is_empty(), "`{key}` needs a doc comment");
            let kind = field.place(place).map_or_else(
                || field.kind().into(),
                |inner| {
                    let home = home_of(&inner.shape);
                    let anchor = super::pages::anchor(&home.heading);
                    format!("[{}](#{anchor})", if inner.heading.starts_with("[[") { "tables" } else { "table" })
                },
            );
            [
                format!("`{}`", field.name),
                kind + if field.is_required { ", required" } else { "" },
                overrides.get(key.as_str()).map(|name| format!("`{name}`")).unwrap_or_default(),
                source.with_numbers(&field.about),
            ]
        };
        let rows: Vec<_> = fields.iter().map(row).collect();
        let heading = if place.key.is_empty() { place.heading.clone() } else { format!("`{}`", place.heading) };
        page += &format!("\n## {heading}\n\n{about}\n\n{}", table(["Key", "Type", "Variable", "Meaning"], &rows));
    }
    let mut others = find(r"/// - (`[A-Z_]+`): (.*)", &source.all);
    others.sort_unstable();
    let others: Vec<_> = others.into_iter().map(|row| row.map(str::to_owned)).collect();
    page + "\n## Variables with no key\n\n" + &table(["Variable", "Meaning"], &others)
}

#[test]
fn the_reference_is_current() {
    must_be_current("docs/settings.md", &page(&Source::read()));
}

#[test]
fn every_variable_that_the_code_reads_has_an_entry() {
    let source = Source::read();
    let named = each(r#"(?:variable|var|var_os|port)\("([A-Z_]+)""#, &source.all);
    let read: BTreeSet<_> = named.into_iter().chain(each(r#""(BUTLER_[A-Z_]+)""#, &source.all)).collect();
    let page = page(&source);
    assert_eq!(each(r"\| `([A-Z_]+)` \|", &page).into_iter().collect::<BTreeSet<_>>(), read);
}

/// The program names the keys that it takes when it refuses another.
#[test]
fn every_key_that_the_program_takes_has_an_entry() {
    let (source, home) = (Source::read(), Home::new());
    for place in source.places(Place::top()) {
        let heading = if place.key.is_empty() { "" } else { &place.heading };
        let lists = source.places(Place::top()).into_iter().filter(|outer| outer.heading.starts_with("[["));
        let outer = lists.filter(|outer| place.key.starts_with(&format!("{}.", outer.key)));
        home.settings(&format!("{}\n{heading}\nunknown = 1", outer.map(|outer| outer.heading).collect::<String>()));
        let (_, refusal) = home.run(&["prompt"], "");
        let (_, expected) = refusal.split_once("expected").expect(&refusal);
        let listed: Vec<_> = source.structs[&place.shape].fields.iter().map(|field| &field.name).collect();
        assert_eq!(listed, each(r"`(\w+)`", expected), "in {}", place.heading);
    }
}
