//! What the Bot API refuses, and what it would turn into a link.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::server::Request;

const STYLES: [&str; 3] = ["bold", "italic", "strikethrough"];
const INERT: [&str; 2] = ["code", "pre"];

fn span(entity: &Value) -> (usize, usize) {
    let offset = entity["offset"].as_u64().unwrap() as usize;
    (offset, offset + entity["length"].as_u64().unwrap() as usize)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn check_text(text: &str, entities: &Value, most: usize) -> Result<(), String> {
    let units: Vec<u16> = text.encode_utf16().collect();
    if text.trim().is_empty() {
        return Err("message text is empty".into());
    } else if units.len() > most {
        return Err("message is too long".into());
    } else if list(entities).len() > 100 {
        return Err("too many entities".into());
    } else if entities.to_string().len() > 9_500 {
        return Err("ENTITIES_TOO_LONG".into());
    }
    for (index, entity) in list(entities).iter().enumerate() {
        let (kind, (start, end)) = (entity["type"].as_str().unwrap_or(""), span(entity));
        let known = STYLES.contains(&kind) || INERT.contains(&kind) || kind == "blockquote";
        let is_link = kind == "text_link" && entity["url"].as_str().is_some_and(|url| url.starts_with("http"));
        if !(known || is_link) {
            return Err(format!("can't parse entities: bad type or URL in {entity}"));
        } else if start == end || units.get(start..end).is_none_or(|units| String::from_utf16(units).is_err()) {
            return Err(format!("can't parse entities: {entity} is outside the text or splits a character"));
        }
        for other in &list(entities)[..index] {
            let (other_kind, (from, to)) = (other["type"].as_str().unwrap(), span(other));
            let nested = (from <= start && end <= to) || (start <= from && to <= end);
            let styled_code =
                [(kind, other_kind), (other_kind, kind)].iter().any(|(a, b)| INERT.contains(a) && *b != "blockquote");
            if from < end && start < to && (!nested || styled_code) {
                return Err(format!("can't parse entities: {entity} overlaps {other}"));
            }
        }
    }
    Ok(())
}

pub fn check_keyboard(markup: &Value) -> Result<(), String> {
    let buttons: Vec<_> = list(&markup["inline_keyboard"]).iter().flat_map(list).collect();
    let is_good = |button: &&Value| {
        button["text"].as_str().is_some_and(|text| !text.is_empty())
            && button["callback_data"].as_str().is_some_and(|data| (1..=64).contains(&data.len()))
    };
    match (buttons.iter().all(is_good), buttons.len() <= 100 && markup.to_string().len() <= 10_000) {
        (false, _) => Err("BUTTON_DATA_INVALID".into()),
        (_, false) => Err("reply markup is too long".into()),
        _ => Ok(()),
    }
}

/// All that a reader could tap: explicit links, and detected ones outside code and explicit links.
pub fn live_links(text: &str, entities: &Value) -> Vec<String> {
    static DETECTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)[a-z]+://\S+|[\w-]+\.[a-z]{2,}\S*|\d+\.\d+\.\d+\.\d+\S*|\B[/@][a-z]\w*").unwrap()
    });
    let units = |bytes: usize| text.get(..bytes).unwrap().encode_utf16().count();
    let shields =
        list(entities).iter().filter(|entity| INERT.iter().chain(&["text_link"]).any(|kind| entity["type"] == *kind));
    let detected = DETECTED.find_iter(text).filter(|found| {
        !shields.clone().map(span).any(|(from, to)| from < units(found.end()) && units(found.start()) < to)
    });
    let explicit = list(entities).iter().filter_map(|entity| entity["url"].as_str());
    explicit.chain(detected.map(|found| found.as_str())).map(str::to_owned).collect()
}

/// A request's parameters, and the file that came with them.
pub fn parameters(request: &Request) -> (Value, Vec<u8>) {
    let Some((_, boundary)) = request.header("content-type").split_once("boundary=") else {
        return (request.json(), Vec::new());
    };
    let part = format!(r#"(?s-u)name="(\w+)"(; filename="[^"]*")?.*?\r\n\r\n(.*?)\r\n--{}"#, regex::escape(boundary));
    let (mut fields, mut file) = (Map::new(), Vec::new());
    for found in regex::bytes::Regex::new(&part).unwrap().captures_iter(&request.body) {
        let (name, text) = (String::from_utf8_lossy(&found[1]).into_owned(), String::from_utf8_lossy(&found[3]));
        let value = match (found.get(2), name.as_str()) {
            (Some(_), _) => {
                file = found[3].to_vec();
                "attach://file".into()
            }
            (_, "caption") => text.into(),
            _ => serde_json::from_str(&text).unwrap(),
        };
        fields.insert(name, value);
    }
    (fields.into(), file)
}
