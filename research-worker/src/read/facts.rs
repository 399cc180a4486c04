//! Writes out the facts in a page's schema.org data: recipes, opening hours, prices and events.
//!
//! No person sees this data, so only known properties are taken, and only if nothing in them is flagged.

use std::collections::HashSet;

use research_protocol::flag;
use scraper::Html;
use serde_json::Value;

use super::layout::{Layout, Scripts, attribute, push_words};

/// The properties that are taken, with their labels.
const FACTS: [(&str, &str); 22] = [
    ("openingHours", "Opening hours"),
    ("openingHoursSpecification", "Opening hours"),
    ("specialOpeningHoursSpecification", "Special opening hours"),
    ("address", "Address"),
    ("telephone", "Telephone"),
    ("offers", "Price"),
    ("price", "Price"),
    ("priceCurrency", "Currency"),
    ("availability", "Availability"),
    ("startDate", "Starts"),
    ("endDate", "Ends"),
    ("doorTime", "Doors open"),
    ("eventStatus", "Status"),
    ("location", "Place"),
    ("recipeYield", "Makes"),
    ("prepTime", "Preparation time"),
    ("cookTime", "Cooking time"),
    ("totalTime", "Total time"),
    ("recipeIngredient", "Ingredient"),
    ("recipeInstructions", "Step"),
    ("nutrition", "Nutrition"),
    ("calories", "Calories"),
];
/// What is taken from a value that is itself an object, in reading order.
#[rustfmt::skip]
const DETAILS: [&str; 21] = [
    "name", "text", "itemListElement", "dayOfWeek", "opens", "closes", "validFrom", "validThrough", "price", "lowPrice",
    "highPrice", "priceCurrency", "priceSpecification", "availability", "address", "streetAddress", "postalCode",
    "addressLocality", "addressRegion", "calories", "@value",
];
const MAX_FACTS: usize = 100;
const MAX_FACT_BYTES: usize = 1_000;

#[derive(Default)]
pub struct Facts {
    lines: Vec<String>,
    /// Every string in the data, for flagging.
    pub strings: Vec<String>,
}

pub fn gather(layout: &Layout) -> Facts {
    let mut facts = Facts::default();
    for source in &layout.json_ld {
        // Raw line breaks inside strings are common, and browsers never complain of them.
        match serde_json::from_str(&source.replace(['\n', '\r', '\t'], " ")) {
            Ok(value) => facts.visit(&value),
            Err(_) => facts.strings.push((*source).into()),
        }
    }
    for part in &layout.parts {
        let Some(property) = attribute(part.element, "itemprop") else { continue };
        let stated = ["content", "datetime", "href"].iter().find_map(|name| attribute(part.element, name));
        let detail = matches!(property, "dayOfWeek" | "opens" | "closes").then_some("Opening hours");
        let label = detail.or(FACTS.iter().find(|fact| fact.0 == property).map(|fact| fact.1));
        if let Some(label) = label.filter(|_| attribute(part.element, "itemscope").is_none()) {
            let value = plain(stated.unwrap_or(&part.label));
            match facts.lines.last_mut().filter(|_| matches!(property, "opens" | "closes" | "priceCurrency")) {
                Some(line) if line.len() < MAX_FACT_BYTES => *line += &format!(" {value}"),
                _ => facts.add(label, &value),
            }
        }
    }
    facts.lines.retain(|line| flag(line).is_empty());
    facts
}

impl Facts {
    /// The facts that add to the text already shown, each under the name of what it describes.
    pub fn news(&self, shown: &str) -> Vec<&str> {
        let is_name = |line: &str| line.starts_with("Name: ");
        let is_new =
            |line: &str| line.split_once(": ").is_none_or(|(_, value)| value.len() < 8 || !shown.contains(value));
        let mut seen = HashSet::new();
        let mut news = Vec::new();
        for thing in self.lines.chunk_by(|_, next| !is_name(next)) {
            let name = thing.first().map(String::as_str).filter(|line| is_name(line));
            let facts = thing.iter().map(String::as_str).filter(|line| !is_name(line) && is_new(line));
            let facts: Vec<_> = facts.filter(|fact| seen.insert((name, *fact))).collect();
            news.extend(name.filter(|_| !facts.is_empty()).into_iter().chain(facts));
        }
        news
    }

    /// serde_json limits the depth, and so this recursion.
    fn visit(&mut self, value: &Value) {
        match value {
            Value::String(text) if text.contains(' ') || !text.is_ascii() => self.strings.push(text.clone()),
            Value::Array(items) => items.iter().for_each(|item| self.visit(item)),
            Value::Object(object) => {
                let mut name = object.get("name");
                let is_detail = object.get("@type").and_then(Value::as_str).is_some_and(|kind| {
                    ["Offer", "Specification", "Information"].iter().any(|end| kind.ends_with(end))
                });
                for (property, label) in FACTS.iter().filter(|_| !is_detail) {
                    let Some(value) = object.get(*property) else { continue };
                    name.take().into_iter().for_each(|name| self.add("Name", &describe(name)));
                    for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                        let steps = item.get("itemListElement").and_then(Value::as_array);
                        steps
                            .map_or(std::slice::from_ref(item), Vec::as_slice)
                            .iter()
                            .for_each(|one| self.add(label, &describe(one)));
                    }
                }
                object.values().for_each(|inner| self.visit(inner));
            }
            _ => {}
        }
    }

    fn add(&mut self, label: &str, value: &str) {
        if value.contains(char::is_alphanumeric) && value.len() <= MAX_FACT_BYTES && self.lines.len() < MAX_FACTS {
            self.lines.push(format!("{label}: {value}"));
        }
    }
}

fn describe(value: &Value) -> String {
    let joined =
        |parts: Vec<String>, gap| parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(gap);
    match value {
        Value::String(text) => plain(text),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => joined(items.iter().map(describe).collect(), ", "),
        Value::Object(object) => {
            // A step's name only repeats the start of its text.
            let wanted = DETAILS.iter().filter(|name| **name != "name" || !object.contains_key("text"));
            let detail = |name: &&str| {
                let word = match *name {
                    "closes" | "highPrice" | "validThrough" => "to ",
                    "validFrom" => "from ",
                    _ => "",
                };
                Some(describe(object.get(*name)?)).filter(|text| !text.is_empty()).map(|text| format!("{word}{text}"))
            };
            joined(wanted.filter_map(detail).collect(), " ")
        }
        _ => String::new(),
    }
}

/// A value as a person would write it: no markup, vocabulary address or ISO duration. Nothing, if flagged.
fn plain(value: &str) -> String {
    if value.len() > MAX_FACT_BYTES || !flag(value).is_empty() {
        return String::new();
    }
    let value = value.rsplit_once("schema.org/").map_or(value, |(_, term)| term);
    if let Some(time) = value.strip_prefix("PT").filter(|time| time.chars().all(|c| "0123456789HMS".contains(c))) {
        return time.replace('H', " h ").replace('M', " min ").replace('S', " s").trim().into();
    }
    let mut text = String::new();
    if value.contains(['<', '&']) {
        let markup = Html::parse_document(value);
        let lines = super::layout::lay_out(&markup, Scripts::Doubted).map(|layout| layout.lines).unwrap_or_default();
        lines.iter().for_each(|line| push_words(&mut text, &format!(" {}", line.text)));
    } else {
        push_words(&mut text, value);
    }
    text.trim_end().into()
}
