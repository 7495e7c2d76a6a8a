//! The skills that the model has saved, in `skills.json`.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    chat::quoting::{element, escape},
    storage::{DataFolder, Document, FileError, Store},
};

pub const MOST_SKILLS: usize = 50;

/// The saved skills, shared by the tools and the command.
pub struct Skills {
    file: Arc<Store<SkillsFile>>,
}

/// The contents of `skills.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct SkillsFile {
    skills: BTreeMap<String, Skill>,
}

/// One JavaScript function, with the examples that it passed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Skill {
    pub description: String,
    pub code: String,
    pub examples: Vec<Example>,
}

/// An input, and the output that a skill must give for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Example {
    #[serde(default)]
    pub input: Value,
    pub output: Value,
}

impl Skills {
    pub fn open(folder: &DataFolder) -> Result<Self, FileError> {
        Ok(Self { file: folder.store()? })
    }

    pub fn get(&self, name: &str) -> Option<Skill> {
        self.file.read(|file| file.skills.get(name).cloned())
    }

    /// Adds or replaces a skill. False if there is no room for another.
    pub async fn save(&self, name: &str, skill: Skill) -> bool {
        let is_kept = self.file.update_if(|file| {
            let has_room = file.skills.len() < MOST_SKILLS || file.skills.contains_key(name);
            if has_room {
                file.skills.insert(name.to_owned(), skill);
            }
            has_room
        });
        self.file.save().await;
        is_kept
    }

    pub fn all(&self) -> BTreeMap<String, Skill> {
        self.file.read(|file| file.skills.clone())
    }

    pub async fn delete(&self, name: &str) {
        self.file.update(|file| file.skills.remove(name));
        self.file.save().await;
    }

    /// For the system prompt. A member may have dictated a description, so each is quoted as data.
    pub fn listing(&self) -> String {
        let line = |(name, skill): (&String, &Skill)| {
            format!("\n{}", json!({"name": name, "description": skill.description}))
        };
        let lines: String = self.file.read(|file| file.skills.iter().map(line).collect());
        if lines.is_empty() {
            return String::new();
        }
        element("skills", &[], &escape(&lines)) + "\n"
    }
}

impl Document for SkillsFile {
    const FILE: &'static str = "skills.json";
    const IS_INDENTED: bool = true;
}
