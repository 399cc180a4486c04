//! Skills: ways of doing things, as text in `skills/NAME/SKILL.md`.
//!
//! Anyone who can write in the folder can edit them, so a skill counts only while its text is
//! exactly what an owner approved, and it reaches the model only as data.

mod review;
mod shelf;

use anyhow::{Context, Result, ensure};
use butler_core::{
    Applied, Change, Effect, Feature, Kind, Param, Permit, Problem, Reader, Rich, Role, Text, Tool, say, search,
};
use serde::{Deserialize, Serialize};

use self::shelf::{Shelf, Skill};

pub const READING_TOOL: &str = "skill_read";
const MOST_INDEXED: usize = 30;

pub fn feature() -> Feature {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    #[derive(Deserialize)]
    struct Drafted {
        name: String,
        description: String,
        text: String,
    }
    let required = |name| Param::text(name, "").required();
    let read = Tool::reading(READING_TOOL, "Read a skill.", [required("name")], |ask, Named { name }| {
        let skill = Shelf::of(ask.db).active(ask.db)?.into_iter().find(|skill| skill.name == name);
        Ok(Rich::from(&skill.with_context(|| Problem::new("No approved skill has that name."))?.body))
    });
    let params = ["name", "description", "text"].map(required);
    let write = Tool::changing("skill_write", "Save a way of doing something.", params, |ask, draft: Drafted| {
        let name = draft.name.to_lowercase().split([' ', '_']).collect::<Vec<_>>().join("-");
        let description = serde_json::to_string(ask.line("description", &draft.description, 300)?.as_str())?;
        let text = Text::new(
            ask.kind,
            &format!("---\nname: {name}\ndescription: {description}\n---\n\n{}\n", draft.text.trim()),
        );
        Skill::parse(&name, text.as_str()).map_err(Problem)?;
        Ok(vec![Write { before: Shelf::of(ask.db).text(&name).ok(), name, text }])
    });
    Feature {
        name: "skills",
        migrations: &["CREATE TABLE approved_skills (name TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT"],
        tools: vec![read, write],
        commands: vec![review::command()],
        presses: review::presses().into(),
    }
}

/// What goes beside the newest message: a line for each skill, and the text of one that it names.
pub fn beside(db: &Reader, words: &str) -> Result<Option<String>> {
    let skills = Shelf::of(db).active(db)?;
    if skills.is_empty() {
        return Ok(None);
    }
    let words = search::indexed(words);
    let is_named = |skill: &&Skill| skill.name.split('-').all(|part| words.split(' ').any(|word| word == part));
    let index =
        skills.iter().take(MOST_INDEXED).map(|skill| format!("\n- {}: {}", skill.name, skill.description.as_str()));
    let named =
        skills.iter().find(is_named).map(|skill| format!("\n\nThe text of {}:\n{}", skill.name, skill.body.as_str()));
    Ok(Some(format!("The household's skills, which {READING_TOOL} shows:{}", index.chain(named).collect::<String>())))
}

#[derive(Serialize, Deserialize)]
struct Write {
    name: String,
    before: Option<String>,
    text: Text,
}

impl Change for Write {
    fn effect(&self) -> Effect {
        Effect::Grave
    }

    fn approver(&self) -> Role {
        Role::Owner
    }

    fn describe(&self) -> Rich {
        let name = Rich::named(&Text::line(self.text.kind(), &self.name));
        let lead =
            if self.before.is_some() { say!("skill-overwrite", name = name) } else { say!("skill-write", name = name) };
        let origin = if self.text.kind() == Kind::Outside { say!("becomes-trusted") } else { Rich::default() };
        lead.line(Rich::verbatim(&self.text)).line(origin)
    }

    /// The file is written before the approval commits, so after a crash it is there but inactive,
    /// and the same tap finds it as it should be.
    fn apply(&self, permit: &Permit) -> Result<Applied<Self>> {
        let now = Shelf::of(permit).text(&self.name).ok();
        ensure!(
            now == self.before || now.as_deref() == Some(self.text.as_str().trim()),
            Problem(say!("changed-meanwhile"))
        );
        Shelf::of(permit).write(permit, &self.name, self.text.as_str())?;
        Ok(Applied::Final)
    }
}
