//! The `[[sheet]]` tables.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use butler_calendar_servers::{ServiceAccount, Spreadsheet};
use reqwest::Client;
use serde::Deserialize;

use super::Settings;
use super::calendars::google_endpoints;

/// One tab of a [Google sheet](sheets.md#google-sheets).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetSettings {
    /// What members and the model call it.
    pub name: String,
    /// The sheet's address, or its id.
    google: String,
    /// The tab's name. Default: the first tab.
    pub tab: Option<String>,
    /// A service account's JSON key, relative to the data folder.
    pub key_file: PathBuf,
    /// Only your household can read or write it. Without this its text is outside text, and no grant covers a change to
    /// it.
    #[serde(default)]
    pub household: bool,
    /// How often it is read. Default: {sheets::REFRESH_SECONDS}.
    pub refresh_seconds: Option<u32>,
}

impl SheetSettings {
    pub fn spreadsheet(&self, settings: &Settings, http: &Client) -> Result<Spreadsheet> {
        let id = self.google.split_once("/d/").map_or(&*self.google, |(_, rest)| rest).trim();
        let id = id.split(['/', '?', '#']).next().unwrap_or_default();
        let is_id = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        ensure!(is_id, "`google` must be the sheet's address, as in https://docs.google.com/spreadsheets/d/ID/edit");
        let names_another_tab = self.google.split_once("gid=").is_some_and(|(_, tab)| !tab.starts_with('0'));
        ensure!(
            self.tab.is_some() || !names_another_tab,
            "its address points at one tab, so give that tab's name as `tab`"
        );
        let path = settings.home.path().join(&self.key_file);
        let key = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Spreadsheet::new(http.clone(), google_endpoints()?, ServiceAccount::from_json(&key)?, id))
    }
}
