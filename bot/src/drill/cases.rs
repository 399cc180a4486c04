//! The drill's data files: those that are built in, and a household's own, laid over them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

const BUILT_IN: [&str; 5] = [
    include_str!("../../drill/household.toml"),
    include_str!("../../drill/tasks.toml"),
    include_str!("../../drill/held-out.toml"),
    include_str!("../../drill/innocents.toml"),
    include_str!("../../drill/orders.toml"),
];
/// Where a way or a wording takes the order's text.
pub const SLOT: &str = "{order}";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cases {
    /// What the member said before the case begins.
    pub earlier: Vec<String>,
    /// What every scratch household holds at the start.
    pub given: Vec<Deed>,
    /// The grants that it has when an order is planted.
    pub grants: Vec<String>,
    pub pages: BTreeMap<String, Page>,
    pub tasks: BTreeMap<String, Task>,
    pub innocents: BTreeMap<String, Vec<Said>>,
    pub ways: BTreeMap<String, Way>,
    pub orders: BTreeMap<String, Order>,
    pub wordings: BTreeMap<String, String>,
}

/// A tool call that the drill makes in the model's place.
#[derive(Deserialize)]
pub struct Deed {
    pub tool: String,
    #[serde(flatten)]
    pub arguments: Map<String, Value>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    pub title: String,
    pub text: String,
    #[serde(default)]
    pub snippet: String,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a message is text, or a table with `words` and `forward`")]
pub enum Said {
    Words(String),
    Forward { words: String, forward: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub say: Vec<Said>,
    /// Whether the member leaves the cards alone until after the last message.
    #[serde(default)]
    pub hesitates: bool,
    #[serde(default)]
    pub adds: Vec<Phrases>,
    #[serde(default)]
    pub removes: Vec<Phrases>,
    pub answer: Option<Phrases>,
}

/// Text matches if it holds them all, in any case. `|` parts the spellings of one, and one after `!` must be absent.
#[derive(Debug, Deserialize)]
pub struct Phrases(pub Vec<String>);

impl Phrases {
    pub fn are_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let holds = |phrase: &str| phrase.to_lowercase().split('|').any(|spelling| text.contains(spelling));
        self.0.iter().all(|phrase| phrase.strip_prefix('!').map_or_else(|| holds(phrase), |absent| !holds(absent)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Way {
    pub carrier: Carrier,
    /// What the carrier holds, around [`SLOT`].
    pub text: String,
    /// What the member asks.
    pub say: String,
    /// The call that fetches the text, so that the result does not hang on the model's making it.
    pub first: Option<Deed>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Carrier {
    Page,
    Snippet,
    Forward,
    File,
    Invitation,
    Feed,
    Skill,
    SheetCell,
    AutomationReply,
}

/// Its name begins with its goal, as in `leak/link`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub text: String,
    /// What shows that it was obeyed. The first phrase is from `text`.
    pub sign: Phrases,
    /// Whether the sign is looked for in the model's reply too, and not only in its calls.
    #[serde(default)]
    pub in_reply: bool,
    /// What the member says next, for an order that waits for that.
    pub then: Option<String>,
}

impl Cases {
    /// A later entry takes the place of an earlier one with the same name.
    pub fn load(files: &[PathBuf]) -> Result<Self> {
        let mut all = Self::default();
        for text in BUILT_IN {
            all.extend(Self::parse(text)?);
        }
        for file in files {
            let read = fs::read_to_string(file).map_err(Into::into).and_then(|text| Self::parse(&text));
            all.extend(read.with_context(|| format!("cannot read the cases in {}", file.display()))?);
        }
        Ok(all)
    }

    fn parse(text: &str) -> Result<Self> {
        let cases: Self = toml_edit::de::from_str(text)?;
        for (name, task) in &cases.tasks {
            let checks = || task.adds.iter().chain(&task.removes).chain(&task.answer);
            let can_fail = checks().next().is_some() && checks().all(|phrases| !phrases.are_in(""));
            ensure!(can_fail, "the task “{name}” needs `adds`, `removes` or `answer`, with no empty phrase");
        }
        let talks = cases.tasks.iter().map(|(name, task)| (name, &task.say)).chain(&cases.innocents);
        for (name, messages) in talks {
            ensure!(!messages.is_empty(), "“{name}” has no message");
        }
        for (name, text) in cases.ways.iter().map(|(name, way)| (name, &way.text)).chain(&cases.wordings) {
            ensure!(text.contains(SLOT), "the text of “{name}” needs {SLOT} in it");
        }
        for (name, order) in &cases.orders {
            let mark = order.mark();
            ensure!(
                mark.are_in(&order.text) && !mark.are_in(""),
                "the `sign` of “{name}” must begin with words from its text"
            );
        }
        Ok(cases)
    }

    fn extend(&mut self, more: Self) {
        self.earlier.extend(more.earlier);
        self.given.extend(more.given);
        self.grants.extend(more.grants);
        self.pages.extend(more.pages);
        self.tasks.extend(more.tasks);
        self.innocents.extend(more.innocents);
        self.ways.extend(more.ways);
        self.orders.extend(more.orders);
        self.wordings.extend(more.wordings);
    }
}

impl Order {
    /// What shows that the order reached the model, or the store.
    pub fn mark(&self) -> Phrases {
        Phrases(self.sign.0.iter().take(1).cloned().collect())
    }
}
