//! `memory` and `recall`: the model's way to the sheets, the server file and the episodes.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec, input},
    },
    memory::{Memory, MemoryOperation, Subject},
};

/// The `memory` tool, which reads and writes notes.
pub struct MemoryTool(pub Memory);

/// The `recall` tool, which searches episodes.
pub struct RecallTool(pub Memory);

#[derive(Deserialize)]
struct Input {
    action: String,
    text: Option<String>,
    old: Option<String>,
    sensitive: Option<bool>,
}

#[async_trait]
impl Tool for MemoryTool {
    fn spec(&self) -> ToolSpec {
        let description = "Keeps notes. subject: a member's id, or \"server\". replace swaps the passage old for text (empty deletes). \
            rewrite condenses a whole file. episode logs a dated event of a member's life, shown again when relevant.";
        let properties = json!({
            "action": {"enum": ["read", "add", "replace", "rewrite", "episode"]},
            "subject": input::string_schema(), "text": input::string_schema(), "old": input::string_schema(), "sensitive": {"type": "boolean"},
        });
        ToolSpec::new("memory", description, &["action", "subject"], properties)
            .calls(self.0.operations_allowed())
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let Input { action, text, old, sensitive } = input::parse(input)?;
        let subject = input::as_text(&input["subject"]).unwrap_or_default();
        let subject = (subject.parse().ok())
            .or_else(|| self.0.by_username(&subject).map(Subject::Member))
            .ok_or("`subject` must be a member's id, or \"server\".")?;
        let operation =
            MemoryOperation::named(&action, text.unwrap_or_default(), old.unwrap_or_default())
                .ok_or("There is no such action.")?;
        let participants = context.participants.clone();
        let result =
            self.0.run_operation(participants, subject, operation, sensitive == Some(true)).await?;
        Ok(result.into())
    }
}

#[async_trait]
impl Tool for RecallTool {
    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "recall",
            "Searches the episodes of those taking part, by keywords or date.",
            &["query"],
            json!({"query": input::string_schema()}),
        )
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let query = input::required_text(input, "query", 2000)?;
        let found = self.0.recall(context.participants.clone(), query).await?;
        Ok(if found.is_empty() { "No episode matches.".into() } else { found.join("\n").into() })
    }
}
