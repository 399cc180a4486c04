//! The parts of a household's butler that can break.

use butler_core::{Kind, Rich, Text, say};

use crate::butler::FIRST;
use crate::settings::Settings;

/// Each goes by its name in the settings.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// One butler's polling.
    Telegram(String),
    Model(String),
    Search,
    Worker,
    Calendar(String),
    Sheet(String),
    Webhook(String),
    HomeAssistant,
    Mcp(String),
    Disk,
    Backup,
}

impl Part {
    pub fn all(settings: &Settings) -> Vec<Self> {
        let butlers = [FIRST].into_iter().chain(settings.butler.iter().map(|butler| butler.name.as_str()));
        let mut parts: Vec<_> = butlers.map(|name| Self::Telegram(name.into())).collect();
        for model in settings.every_model().filter_map(|model| model.name.clone()).map(Self::Model) {
            if !parts.contains(&model) {
                parts.push(model);
            }
        }
        parts.extend([Self::Search, Self::Worker]);
        parts.extend(settings.calendar.iter().map(|table| Self::Calendar(table.name.clone())));
        parts.extend(settings.sheet.iter().map(|table| Self::Sheet(table.name.clone())));
        parts.extend(settings.webhook.iter().map(|table| Self::Webhook(table.name.clone())));
        parts.extend(settings.home_assistant.as_ref().map(|_| Self::HomeAssistant));
        parts.extend(settings.mcp.iter().map(|table| Self::Mcp(table.name.clone())));
        parts.push(Self::Disk);
        parts.extend((settings.nightly_backups != Some(0)).then_some(Self::Backup));
        parts
    }

    pub fn show(&self) -> Rich {
        let named = |name: &str| Rich::from(&Text::line(Kind::Household, name));
        match self {
            Self::Telegram(name) if name == FIRST => "Telegram".into(),
            Self::Telegram(name) => Rich::from("Telegram (").append(named(name)).own(")"),
            Self::Model(name) => say!("part-model", name = named(name)),
            Self::Search => say!("part-search"),
            Self::Worker => say!("part-worker"),
            Self::Calendar(name) => say!("part-calendar", name = named(name)),
            Self::Sheet(name) => say!("part-sheet", name = named(name)),
            Self::Webhook(name) => Rich::from("Webhook ").append(named(name)),
            Self::HomeAssistant => "Home Assistant".into(),
            Self::Mcp(name) => say!("part-mcp", name = named(name)),
            Self::Disk => say!("part-disk"),
            Self::Backup => say!("part-backup"),
        }
    }

    /// What the store knows it by.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Telegram(name) => format!("telegram {name}"),
            Self::Model(name) => format!("model {name}"),
            Self::Search => "search".into(),
            Self::Worker => "worker".into(),
            Self::Calendar(name) => format!("calendar {name}"),
            Self::Sheet(name) => format!("sheet {name}"),
            Self::Webhook(name) => format!("webhook {name}"),
            Self::HomeAssistant => "home-assistant".into(),
            Self::Mcp(name) => format!("mcp {name}"),
            Self::Disk => "disk".into(),
            Self::Backup => "backup".into(),
        }
    }

    /// How many passing faults in a row are more than a blip. What retries by itself gets there in
    /// a few minutes. No number will do for Telegram, since the notice could not be sent.
    pub(super) fn patience(&self) -> Option<u32> {
        match self {
            Self::Telegram(_) => None,
            Self::Calendar(_) | Self::Sheet(_) | Self::Mcp(_) => Some(6),
            _ => Some(2),
        }
    }
}
