//! Skills: JavaScript functions that the model writes for itself, kept only if their examples pass.

mod command;
mod sandbox;

use std::{collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
pub use sandbox::serve;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracing::info;

use super::{BuildContext, CheckContext, Feature, Finding, Parts};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec, input},
    },
    chat::quoting::{element, escape},
    config::{Reader, Settings},
    storage::{Document, FileError, Store},
    util::text::one_line,
};

const MOST_SKILLS: usize = 50;
const LONGEST_NAME: usize = 40;
const LONGEST_DESCRIPTION: usize = 200;
const LONGEST_CODE: usize = 10_000;
const MOST_EXAMPLES: usize = 10;
/// In bytes of JSON, for the examples together and for one input.
const LARGEST_DATA: usize = 20_000;

struct SkillWriting;

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    reader.has_tool("skills").then_some(Box::new(SkillWriting))
}

#[async_trait]
impl Feature for SkillWriting {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        let skills = Arc::new(Skills { file: context.folder.store()? });
        Ok(Parts::default()
            .tool(CreateSkill(Arc::clone(&skills)))
            .tool(RunSkill(Arc::clone(&skills)))
            .command(command::SkillsCommand { skills }))
    }

    fn summary(&self) -> Option<String> {
        Some("writes and runs skills of its own".to_owned())
    }

    async fn check(&self, context: &CheckContext) -> Vec<Finding> {
        context.file::<SkillsFile>()
    }
}

pub struct Skills {
    file: Arc<Store<SkillsFile>>,
}

#[derive(Default, Serialize, Deserialize)]
struct SkillsFile {
    skills: BTreeMap<String, Skill>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Skill {
    pub description: String,
    pub code: String,
    examples: Vec<Example>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Example {
    #[serde(default)]
    input: Value,
    output: Value,
}

pub struct CreateSkill(pub Arc<Skills>);

pub struct RunSkill(pub Arc<Skills>);

impl Skills {
    pub fn all(&self) -> BTreeMap<String, Skill> {
        self.file.read(|file| file.skills.clone())
    }

    pub async fn delete(&self, name: &str) {
        self.file.update(|file| file.skills.remove(name));
        self.file.save().await;
    }

    /// For the system prompt. A member may have dictated a description, so each is quoted as data.
    fn listing(&self) -> String {
        let line = |(name, skill): (&String, &Skill)| {
            format!("\n{}", json!({"name": name, "description": skill.description}))
        };
        match self.file.read(|file| file.skills.iter().map(line).collect::<String>()) {
            lines if lines.is_empty() => lines,
            lines => element("skills", &[], &escape(&lines)) + "\n",
        }
    }
}

#[async_trait]
impl Tool for CreateSkill {
    fn spec(&self) -> ToolSpec {
        let description = "Saves a reusable JavaScript function, if its examples pass. code defines run(input) and returns JSON: \
            no modules, console, Intl, files or network. description must say what input it takes. An existing name is replaced.";
        let examples = json!({"type": "array", "items": {"type": "object", "required": ["input", "output"], "properties": {"input": {}, "output": {}}}});
        let properties = json!({"name": input::string_schema(), "description": input::string_schema(), "code": input::string_schema(), "examples": examples});
        ToolSpec::new(
            "create_skill",
            description,
            &["name", "description", "code", "examples"],
            properties,
        )
        .calls(5)
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        if !context.participants.is_public {
            return Err("Skills are shared by all, so they cannot be written from a channel that not everyone can read.".to_owned());
        }
        let name = input::required_text(input, "name", LONGEST_NAME)?;
        if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) {
            return Err("`name` takes letters, digits, _ and - only.".to_owned());
        }
        let skill = Skill {
            description: one_line(&input::required_text(
                input,
                "description",
                LONGEST_DESCRIPTION,
            )?),
            code: input::required_text(input, "code", LONGEST_CODE)?,
            examples: input::parse(&input["examples"])?,
        };
        if !(1..=MOST_EXAMPLES).contains(&skill.examples.len())
            || input["examples"].to_string().len() > LARGEST_DATA
        {
            return Err(format!("Give 1 to {MOST_EXAMPLES} short examples."));
        }
        for (number, Example { input, output }) in (1..).zip(&skill.examples) {
            let got = sandbox::run(&skill.code, input)
                .await
                .map_err(|error| format!("Not saved. Example {number} failed: {error}"))?;
            if !agrees(&got, output) {
                return Err(format!(
                    "Not saved. Example {number} expected {output}, and got {got}."
                ));
            }
        }
        let is_kept = self.0.file.update_if(|file| {
            let has_room = file.skills.len() < MOST_SKILLS || file.skills.contains_key(&name);
            file.skills.extend(has_room.then(|| (name.clone(), skill)));
            has_room
        });
        if !is_kept {
            return Err(format!(
                "You already have {MOST_SKILLS} skills. An administrator can delete some with /competences."
            ));
        }
        self.0.file.save().await;
        info!("skill {name} was saved, answering {:?}", context.participants.authors);
        Ok("Saved.".into())
    }
}

#[async_trait]
impl Tool for RunSkill {
    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "run_skill",
            "Runs one of your <skills>.",
            &["name", "input"],
            json!({"name": input::string_schema(), "input": {}}),
        )
        .calls(10)
    }

    fn prompt_text(&self) -> String {
        self.0.listing()
    }

    async fn call(&self, input: &Value, _: &TurnContext) -> ToolResult {
        let name = input::required_text(input, "name", LONGEST_NAME)?;
        let code = self
            .0
            .file
            .read(|file| file.skills.get(&name).map(|it| it.code.clone()))
            .ok_or("You have no such skill.")?;
        if input["input"].to_string().len() > LARGEST_DATA {
            return Err(format!("`input` is over {LARGEST_DATA} bytes."));
        }
        let result = sandbox::run(&code, &input["input"])
            .await
            .map_err(|error| format!("The skill failed: {error}"))?;
        Ok(result.to_string().into())
    }
}

impl Document for SkillsFile {
    const FILE: &'static str = "skills.json";
    const IS_INDENTED: bool = true;
}

/// As JavaScript sees them: 4 is 4.0, and 0.1 + 0.2 is close enough to 0.3.
fn agrees(got: &Value, expected: &Value) -> bool {
    match (got, expected) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| agrees(a, b)))
        }
        _ => match got.as_f64().zip(expected.as_f64()) {
            Some((a, b)) => {
                a == b
                    || (a.fract() != 0.0 || b.fract() != 0.0)
                        && (a - b).abs() <= 1e-12 * b.abs().max(1.0)
            }
            None => got == expected,
        },
    }
}
