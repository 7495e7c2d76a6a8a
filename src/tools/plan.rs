//! `plan`: one checklist in the channel, ticked off as the work goes.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Effect, Outcome, Output, Place, Spec, Tool, parse, string};
use crate::util::text::{one_line, shorten};

const MOST_STEPS: usize = 12;
const LONGEST_STEP: usize = 150;

pub struct Plan;

#[derive(Deserialize)]
struct Step {
    text: String,
    #[serde(default)]
    done: bool,
}

#[async_trait]
impl Tool for Plan {
    fn spec(&self) -> Spec {
        let description = "For a task of several steps: shows a checklist and allows you more tool calls. Call it again, with all the steps, to tick them off.";
        let step = json!({"type": "object", "required": ["text", "done"], "properties": {"text": string(), "done": {"type": "boolean"}}});
        Spec::new(
            "plan",
            description,
            &["steps"],
            json!({"steps": {"type": "array", "items": step}}),
        )
        .calls(MOST_STEPS + 1)
    }

    async fn call(&self, input: &Value, _: &Place) -> Outcome {
        let steps: Vec<Step> = parse(&input["steps"])?;
        if !(1..=MOST_STEPS).contains(&steps.len())
            || steps.iter().any(|step| step.text.trim().is_empty())
        {
            return Err(format!("A plan has 1 to {MOST_STEPS} steps, each with its text."));
        }
        let lines = steps.iter().map(|step| {
            format!(
                "{} {}",
                if step.done { "✅" } else { "⬜" },
                shorten(&one_line(&step.text), LONGEST_STEP)
            )
        });
        Ok(Output::from("Shown.").with(Effect::Checklist(lines.collect::<Vec<_>>().join("\n"))))
    }
}
