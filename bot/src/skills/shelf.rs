//! The skill files, and which of them are approved.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::Result;
use butler_core::{Kind, Permit, Reader, Rich, Text, say, shorten};
use yaml_rust2::YamlLoader;

const MOST_BYTES: usize = 8 * 1024;

pub struct Shelf(PathBuf);

/// A file in the Agent Skills format.
pub struct Skill {
    pub name: String,
    pub description: Text,
    pub body: Text,
}

impl Skill {
    pub fn parse(name: &str, text: &str) -> Result<Self, Rich> {
        let is_part = |part: &str| {
            !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if name.len() > 64 || !name.split('-').all(is_part) {
            return Err(say!("skill-bad-name"));
        } else if text.len() > MOST_BYTES {
            return Err(say!("skill-too-long"));
        }
        let (front, body) = text
            .strip_prefix("---")
            .and_then(|rest| rest.split_once("\n---"))
            .ok_or_else(|| say!("skill-no-description"))?;
        let yaml = YamlLoader::load_from_str(front).ok().and_then(|documents| documents.into_iter().next());
        let description =
            yaml.as_ref().and_then(|yaml| yaml["description"].as_str()).ok_or_else(|| say!("skill-no-description"))?;
        let (description, body) = (
            Text::line(Kind::Household, &shorten(description, 300)),
            Text::stored(Kind::Household, body.trim().into()),
        );
        Ok(Self { name: name.to_owned(), description, body })
    }
}

impl Shelf {
    pub fn of(db: &Reader) -> Self {
        Self(db.home().join("skills"))
    }

    pub fn names(&self) -> Vec<String> {
        let folders = fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.path().join("SKILL.md").exists());
        let mut names: Vec<_> = folders.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }

    /// Cleaned, so that what an owner reads, what they approve and what a model gets are one text.
    pub fn text(&self, name: &str) -> Result<String, Rich> {
        let mut bytes = Vec::new();
        let read = File::open(self.0.join(name).join("SKILL.md"))
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
        if bytes.len() > MOST_BYTES {
            return Err(say!("skill-too-long"));
        }
        let text = read.ok().and_then(|_| String::from_utf8(bytes).ok()).ok_or_else(|| say!("skill-unreadable"))?;
        Ok(Text::new(Kind::Outside, text.trim_start_matches('\u{FEFF}')).as_str().trim().to_owned())
    }

    pub fn active(&self, db: &Reader) -> Result<Vec<Skill>> {
        let approved: Vec<(String, String)> =
            db.rows("SELECT name, text FROM approved_skills ORDER BY name", (), |row| row.try_into())?;
        let unchanged = approved.iter().filter(|(name, text)| self.text(name).is_ok_and(|now| now == *text));
        Ok(unchanged.filter_map(|(name, text)| Skill::parse(name, text).ok()).collect())
    }

    pub fn approve(permit: &Permit, name: &str, text: &str) -> Result<()> {
        permit.execute("INSERT OR REPLACE INTO approved_skills VALUES (?, ?)", (name, text.trim())).map(drop)
    }

    pub fn write(&self, permit: &Permit, name: &str, text: &str) -> Result<()> {
        let folder = self.0.join(name);
        fs::create_dir_all(&folder)?;
        let mut draft = File::create(folder.join("SKILL.new"))?;
        draft.write_all(text.as_bytes())?;
        draft.sync_all()?;
        fs::rename(folder.join("SKILL.new"), folder.join("SKILL.md"))?;
        Self::approve(permit, name, text)
    }
}
