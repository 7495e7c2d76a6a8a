//! `AMBIENT_CHANNELS`: the `stay_silent` tool. `delivery/ambient/` decides when the model is asked.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{BuildContext, Feature, Parts, reactions::reaction};
use crate::{
    agent::{
        TurnContext,
        tools::{Effect, Tool, ToolOutput, ToolResult, ToolSpec, input},
    },
    chat::OptionalPermission,
    config::{Reader, Settings},
    storage::FileError,
};

struct Ambient;

pub fn read(_: &mut Reader, settings: &Settings) -> Option<Box<dyn Feature>> {
    let is_on = !settings.conversation.ambient.is_empty();
    is_on.then_some(Box::new(Ambient))
}

impl Feature for Ambient {
    fn build(&self, _: &BuildContext) -> Result<Parts, FileError> {
        Ok(Parts::default().tool(StaySilent))
    }

    fn summary(&self) -> Option<String> {
        Some("joins in unasked in some channels".to_owned())
    }

    fn permissions(&self) -> Vec<OptionalPermission> {
        vec![OptionalPermission::REACT]
    }
}

struct StaySilent;

#[async_trait]
impl Tool for StaySilent {
    fn spec(&self) -> ToolSpec {
        let description = "Posts nothing. Only when a note says that nobody mentioned you, and you have nothing to add. reaction: an optional emoji for the last message.";
        ToolSpec::new("stay_silent", description, &[], json!({"reaction": input::string_schema()}))
            .calls(1)
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        if context.is_addressed {
            return Err("You were addressed, so answer in words.".to_owned());
        }
        // A reaction that cannot be made is not worth another call.
        let reaction = input::as_text(&input["reaction"])
            .and_then(|emoji| reaction(&emoji, None, context).ok());
        let mut output = ToolOutput::from("Done.").with(Effect::KeepQuiet);
        output.effects.extend(reaction);
        Ok(output)
    }
}
