//! Reads an answer as it arrives, folding its events into the shape of a whole one.

use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::{Value, json};

use super::Provider;
use crate::http;

/// The body, or null if it is too long or not JSON. `hear` gets the text so far after each piece.
/// An error in the stream takes the place of all before it. A stream that ends without saying so
/// gives `None`, since half an answer must not pass for one.
pub(super) async fn read(
    mut response: Response,
    provider: &Provider,
    hear: &dyn Fn(&str),
) -> reqwest::Result<Option<Value>> {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    if !(response.status().is_success() && (kind.contains("event-stream") || kind.contains("ndjson"))) {
        return Ok(Some(serde_json::from_slice(&http::body(response).await?.unwrap_or_default()).unwrap_or_default()));
    }
    let (mut whole, mut pending, mut total, mut ended) = (Value::Null, Vec::new(), 0, false);
    let mut said = String::new();
    loop {
        let chunk = response.chunk().await?;
        let bytes = chunk.as_deref().unwrap_or(b"\n");
        total += bytes.len();
        if total > http::MOST_BYTES {
            return Ok(Some(Value::Null));
        }
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            pending.extend_from_slice(piece);
            if !piece.ends_with(b"\n") {
                continue;
            }
            let line = std::mem::take(&mut pending);
            let data = line.strip_prefix(b"data:").unwrap_or(&line).trim_ascii();
            ended |= data == b"[DONE]";
            match serde_json::from_slice::<Value>(data) {
                Ok(event) if !event["error"].is_null() => return Ok(Some(json!({"error": event["error"]}))),
                Ok(event) if event.is_object() => ended |= (provider.fold)(&mut whole, &event, &mut said),
                _ => {}
            }
        }
        if chunk.is_none() {
            return Ok(ended.then_some(whole));
        }
        hear(&said);
    }
}

/// Adds `more` to the end of the string at `slot`, and returns what was added.
pub(super) fn extend<'a>(slot: &mut Value, more: &'a Value) -> &'a str {
    match (slot, more.as_str()) {
        (Value::String(text), Some(more)) => text.push_str(more),
        (slot, Some(more)) => *slot = more.into(),
        (_, None) => {}
    }
    more.as_str().unwrap_or_default()
}

/// The array at `slot`, made if need be.
pub(super) fn array(slot: &mut Value) -> &mut Vec<Value> {
    if !slot.is_array() {
        *slot = Value::Array(Vec::new());
    }
    slot.as_array_mut().expect("it was just made an array")
}
