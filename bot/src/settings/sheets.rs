//! The `[[sheet]]` tables.

use serde::Deserialize;

/// A Google sheet.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetSettings {}
