//! What a server says that a tool is, and whether the owner has approved exactly that.

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use butler_core::{Json, Kind, Permit, Reader, Text, shorten};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::automations::call::cleaned;

pub const MIGRATIONS: &[&str] =
    &["CREATE TABLE mcp_pins (tool TEXT PRIMARY KEY, pin TEXT NOT NULL, approved INTEGER NOT NULL) STRICT"];
const LONGEST_DESCRIPTION: usize = 2_000;
const LARGEST_SCHEMA_BYTES: usize = 8_000;
/// Providers refuse a whole request over one of these at the top of a schema. The server checks them.
const REFUSED_AT_TOP: [&str; 6] = ["$schema", "allOf", "anyOf", "oneOf", "not", "enum"];

#[derive(Serialize, Deserialize)]
pub struct Pin {
    /// Of the URL, and of the description and schema as they came.
    pub digest: String,
    pub description: Text,
    pub schema: Value,
}

impl Pin {
    /// `None` if the entry's schema is not an object or is too large to review.
    pub fn of(url: &Url, entry: &Value) -> Option<Self> {
        let (description, schema) = (entry["description"].as_str().unwrap_or_default(), &entry["inputSchema"]);
        let mut shown = schema.as_object().filter(|_| schema.to_string().len() <= LARGEST_SCHEMA_BYTES)?.clone();
        shown.retain(|keyword, _| !REFUSED_AT_TOP.contains(&keyword.as_str()));
        shown.insert("type".into(), "object".into());
        shown.entry("properties").or_insert(json!({}));
        // A server may list the same keys in another order each time.
        let mut whole = json!([url, description, schema]);
        whole.sort_all_objects();
        Some(Self {
            digest: BASE64_STANDARD.encode(digest(&SHA256, whole.to_string().as_bytes())),
            description: Text::new(Kind::Outside, &shorten(description.trim(), LONGEST_DESCRIPTION)),
            schema: cleaned(shown).into(),
        })
    }

    /// The newest that was seen of `tool`, and whether it is approved.
    pub fn load(db: &Reader, tool: &str) -> Result<Option<(Self, bool)>> {
        let sql = "SELECT pin, approved FROM mcp_pins WHERE tool = ?";
        db.row(sql, [tool], |row| Ok((row.get::<_, Json<Self>>(0)?.0, row.get(1)?)))
    }

    pub fn approved(db: &Reader, tool: &str) -> Result<Option<Self>> {
        Ok(Self::load(db, tool)?.and_then(|(pin, approved)| approved.then_some(pin)))
    }

    /// Takes the place of what was seen before, and so of its approval.
    pub fn replace(&self, permit: &Permit, tool: &str) -> Result<()> {
        permit.execute("INSERT OR REPLACE INTO mcp_pins VALUES (?, ?, 0)", (tool, Json(self))).map(drop)
    }

    /// Says whether `digest` is still the newest.
    pub fn approve(permit: &Permit, tool: &str, digest: &str) -> Result<bool> {
        let sql = "UPDATE mcp_pins SET approved = 1 WHERE tool = ? AND pin ->> 'digest' = ?";
        Ok(permit.execute(sql, (tool, digest))? == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_digest_holds_whatever_the_order_of_the_keys() {
        let schema = json!({"type": "object", "properties": {"to": {}, "body": {}}});
        let entry = json!({"inputSchema": schema, "description": "Send."});
        let pin = Pin::of(&"https://mail.example/mcp".parse().unwrap(), &entry).unwrap();
        assert_eq!(pin.digest, "ks7jPQT+2ANCYMGL/6QWXVZ2MPBqhtLG3WMtkkwIEI0=");
    }
}
