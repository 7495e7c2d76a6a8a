//! What the model can do besides writing. Each tool is one file behind the [`Tool`] trait.

mod memory;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tracing::debug;

pub use memory::{MemoryTool, Recall};

use crate::{
    chat::quoting,
    claude::{Block, ToolCall},
    values::text,
};

const DEADLINE: Duration = Duration::from_secs(30);
const LONGEST_RESULT: usize = 30_000;
/// Lets a model recover from calling a tool that does not exist.
const CALLS_WITHOUT_TOOLS: usize = 1;

#[async_trait]
pub trait Tool: Send + Sync {
    fn name(&self) -> &str;

    /// Sent with every request, so it must be short and must not change between turns.
    fn description(&self) -> &str;

    fn input_schema(&self) -> Value;

    /// How many times one answer may call it, refused calls included.
    fn calls_allowed(&self) -> usize;

    /// Both the result and the refusal are read by the model.
    async fn call(&self, input: &Value) -> Result<String, String>;
}

/// The tools of one answer, with the calls that each has left.
pub struct Toolbox {
    tools: Vec<(usize, Arc<dyn Tool>)>,
    calls_made: usize,
    /// A tool was called again after its last allowed call.
    is_overdrawn: bool,
}

impl Toolbox {
    pub fn new(tools: Vec<Arc<dyn Tool>>) -> Self {
        Self {
            tools: tools.into_iter().map(|tool| (tool.calls_allowed(), tool)).collect(),
            calls_made: 0,
            is_overdrawn: false,
        }
    }

    pub fn definitions(&self) -> Vec<Value> {
        (self.tools.iter())
            .map(|(_, tool)| json!({"name": tool.name(), "description": tool.description(), "input_schema": tool.input_schema()}))
            .collect()
    }

    /// Whether it is time to ask for words.
    pub fn is_spent(&self) -> bool {
        let allowed: usize = self.tools.iter().map(|(_, tool)| tool.calls_allowed()).sum();
        self.is_overdrawn || self.calls_made >= allowed.max(CALLS_WITHOUT_TOOLS)
    }

    /// Runs a call. Whatever happens, the model gets a result.
    pub async fn run(&mut self, call: ToolCall<'_>) -> Block {
        self.calls_made += 1;
        let outcome = match self.tools.iter_mut().find(|(_, tool)| tool.name() == call.name) {
            None => Err("There is no such tool.".to_owned()),
            Some((0, _)) => {
                self.is_overdrawn = true;
                Err("No more calls to this tool in this answer.".to_owned())
            }
            Some((calls_left, tool)) => {
                *calls_left -= 1;
                let timed = tokio::time::timeout(DEADLINE, tool.call(call.input)).await;
                timed.unwrap_or_else(|_| Err("The tool took too long.".to_owned()))
            }
        };
        // Inputs and results can hold private text, so they stay out of the log.
        debug!("tool {:?} {}", call.name, if outcome.is_ok() { "ran" } else { "refused" });
        let (Ok(result) | Err(result)) = &outcome;
        Block::tool_result(
            call.id,
            &quoting::escape(&text::shorten(result, LONGEST_RESULT)),
            outcome.is_err(),
        )
    }
}

fn parse<T: DeserializeOwned>(input: &Value) -> Result<T, String> {
    T::deserialize(input).map_err(|error| format!("The input is not valid: {error}."))
}
