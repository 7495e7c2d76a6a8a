//! `memory` and `recall`: the model's way to the sheets, the server file and the episodes.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tool, parse};
use crate::memory::{Act, Company, Memory, Subject};

const RECALLS_PER_ANSWER: usize = 3;

pub struct MemoryTool {
    pub memory: Memory,
    pub company: Company,
}

pub struct Recall {
    pub memory: Memory,
    pub company: Company,
}

#[derive(Deserialize)]
struct Input {
    action: String,
    /// Models also give an id as a number.
    subject: Value,
    text: Option<String>,
    old: Option<String>,
    sensitive: Option<bool>,
}

#[derive(Deserialize)]
struct Query {
    query: String,
}

#[async_trait]
impl Tool for MemoryTool {
    fn name(&self) -> &str {
        "memory"
    }

    fn description(&self) -> &str {
        "Keeps notes. subject: a member's id, or \"server\". replace swaps the passage old for text (empty deletes). \
         rewrite condenses a whole file. episode logs a dated event of a member's life, shown again when relevant."
    }

    fn input_schema(&self) -> Value {
        let string = json!({"type": "string"});
        json!({"type": "object", "required": ["action", "subject"], "properties": {
            "action": {"enum": ["read", "add", "replace", "rewrite", "episode"]},
            "subject": string, "text": string, "old": string, "sensitive": {"type": "boolean"},
        }})
    }

    fn calls_allowed(&self) -> usize {
        self.memory.operations_allowed()
    }

    async fn call(&self, input: &Value) -> Result<String, String> {
        let Input { action, subject, text, old, sensitive } = parse(input)?;
        let subject = subject.as_str().map_or_else(|| subject.to_string(), str::to_owned);
        let subject = (subject.parse().ok())
            .or_else(|| self.memory.by_username(&subject).map(Subject::Member))
            .ok_or("`subject` must be a member's id, or \"server\".")?;
        let act = Act::named(&action, text.unwrap_or_default(), old.unwrap_or_default())
            .ok_or("There is no such action.")?;
        self.memory.act(self.company.clone(), subject, act, sensitive == Some(true)).await
    }
}

#[async_trait]
impl Tool for Recall {
    fn name(&self) -> &str {
        "recall"
    }

    fn description(&self) -> &str {
        "Searches the episodes of those taking part, by keywords or date."
    }

    fn input_schema(&self) -> Value {
        json!({"type": "object", "required": ["query"], "properties": {"query": {"type": "string"}}})
    }

    fn calls_allowed(&self) -> usize {
        RECALLS_PER_ANSWER
    }

    async fn call(&self, input: &Value) -> Result<String, String> {
        let Query { query } = parse(input)?;
        let found = self.memory.recall(self.company.clone(), query).await?;
        Ok(if found.is_empty() { "No episode matches.".to_owned() } else { found.join("\n") })
    }
}
