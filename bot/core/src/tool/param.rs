//! A tool's arguments: their schema, and a reading of them that forgives a model's small slips.

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use crate::Problem;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Text,
    Texts,
    Integer,
    Number,
    Flag,
    Choice(&'static [&'static str]),
}

/// Every word here is paid for on every message, so leave `about` empty where the name says it.
#[derive(Debug, Clone)]
pub struct Param {
    name: &'static str,
    about: &'static str,
    shape: Shape,
    required: bool,
}

impl Param {
    pub fn text(name: &'static str, about: &'static str) -> Self {
        Self { name, about, shape: Shape::Text, required: false }
    }

    pub fn texts(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Texts, ..Self::text(name, about) }
    }

    pub fn integer(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Integer, ..Self::text(name, about) }
    }

    pub fn number(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Number, ..Self::text(name, about) }
    }

    pub fn flag(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Flag, ..Self::text(name, about) }
    }

    pub fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self { shape: Shape::Choice(choices), ..Self::text(name, "") }
    }

    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text => json!({"type": "string"}),
            Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Integer => json!({"type": "integer"}),
            Shape::Number => json!({"type": "number"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
        };
        if !self.about.is_empty() {
            schema["description"] = self.about.into();
        }
        schema
    }

    /// `value` in the declared shape, if it has only one meaning there.
    fn read(&self, value: &Value) -> Option<Value> {
        let text = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
            _ => None,
        };
        Some(match (self.shape, value) {
            (Shape::Text, _) => text(value)?.into(),
            (Shape::Texts, Value::Array(values)) => values.iter().map(text).collect::<Option<Vec<_>>>()?.into(),
            (Shape::Texts, _) => {
                let text = text(value)?;
                serde_json::from_str::<Vec<String>>(&text).unwrap_or_else(|_| vec![text]).into()
            }
            (Shape::Integer, _) => text(value)?.trim().parse::<i64>().ok()?.into(),
            (Shape::Number, _) => Value::Number(text(value)?.trim().parse().ok()?),
            (Shape::Flag, _) => text(value)?.to_lowercase().parse::<bool>().ok()?.into(),
            (Shape::Choice(choices), _) => {
                let given = text(value)?;
                (*choices.iter().find(|choice| choice.eq_ignore_ascii_case(given.trim()))?).into()
            }
        })
    }
}

pub(super) enum Arguments {
    Params(Vec<Param>),
    Schema(Value),
}

impl Arguments {
    pub fn schema(&self) -> Value {
        match self {
            Self::Params(params) => schema(params),
            Self::Schema(schema) => schema.clone(),
        }
    }

    pub fn check(&self, arguments: &Value) -> Result<Value> {
        let Some(given) = arguments.as_object() else {
            bail!(Problem::new("The arguments were not a valid JSON object. Call the tool again."));
        };
        match self {
            Self::Params(params) => check(params, given),
            Self::Schema(_) => Ok(arguments.clone()),
        }
    }
}

fn schema(params: &[Param]) -> Value {
    let properties: Map<_, _> = params.iter().map(|param| (param.name.to_owned(), param.schema())).collect();
    let required: Vec<_> = params.iter().filter(|param| param.required).map(|param| param.name).collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// The arguments in their declared shapes. Null and "" count as left out. An unknown argument is
/// refused, because dropping it would do less than the member asked without saying so.
fn check(params: &[Param], given: &Map<String, Value>) -> Result<Value> {
    let mut read = Map::new();
    for (name, value) in given.iter().filter(|(_, value)| !value.is_null() && *value != "") {
        let Some(param) = params.iter().find(|param| param.name == name) else {
            let known = params.iter().map(|param| param.name).collect::<Vec<_>>().join(", ");
            bail!(Problem::new(format!("One argument is unknown. Call the tool again with only: {known}.")));
        };
        let wrong = || Problem::new(format!("`{}` must match {}.", param.name, param.schema()));
        read.insert(name.clone(), param.read(value).ok_or_else(wrong)?);
    }
    if let Some(missing) = params.iter().find(|param| param.required && !read.contains_key(param.name)) {
        bail!(Problem::new(format!("`{}` is required. Call the tool again with it.", missing.name)));
    }
    Ok(read.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(arguments: Value) -> Result<Value, String> {
        let params = [Param::text("list", "").required(), Param::texts("items", ""), Param::flag("done", "")];
        Arguments::Params(params.into()).check(&arguments).map_err(|error| error.to_string())
    }

    #[test]
    fn slips_with_one_meaning_are_forgiven() {
        let clean = Ok(json!({"list": "7", "items": ["milk"], "done": true}));
        assert_eq!(read(json!({"list": 7, "items": "milk", "done": "True", "extra": null})), clean);
        assert_eq!(read(json!({"list": "7", "items": "[\"milk\"]", "done": true})), clean);
    }

    #[test]
    fn a_raw_schema_passes_an_object_through_untouched() {
        let raw = Arguments::Schema(json!({"type": "object"}));
        let given = json!({"rows": [[1, null]], "note": ""});
        assert_eq!(raw.check(&given).unwrap(), given);
        assert!(raw.check(&json!("{")).is_err());
    }

    #[test]
    fn the_error_names_the_fix() {
        assert!(read(json!("{\"list\": ")).unwrap_err().contains("not a valid JSON object"));
        assert!(read(json!({"list": ""})).unwrap_err().contains("`list` is required"));
        assert!(read(json!({"list": "a", "done": "maybe"})).unwrap_err().contains("`done` must match"));
        assert!(read(json!({"list": "a", "colour": "red"})).unwrap_err().contains("list, items, done"));
    }
}
