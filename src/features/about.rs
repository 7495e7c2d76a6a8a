//! `TOOLS=skills`: the `about_me` tool. It is built from chosen settings, so it holds no secret.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{BuildContext, Feature, Parts};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec},
    },
    attachments,
    config::{Reader, Settings},
    storage::FileError,
};

struct AboutMe {
    facts: Value,
}

struct About;

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    reader.has_tool("skills").then_some(Box::new(About))
}

impl Feature for About {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        Ok(Parts::default().tool(AboutMe { facts: facts(context) }))
    }

    fn works_in_terminal(&self) -> bool {
        true
    }
}

#[async_trait]
impl Tool for AboutMe {
    fn spec(&self) -> ToolSpec {
        ToolSpec::new("about_me", "Tells you your version, features and limits.", &[], json!({}))
            .calls(1)
    }

    async fn call(&self, _: &Value, _: &TurnContext) -> ToolResult {
        Ok(self.facts.to_string().into())
    }
}

fn facts(context: &BuildContext) -> Value {
    let Settings { claude, conversation, files, .. } = context.settings;
    let mut features: Vec<String> =
        context.features.iter().filter_map(|feature| feature.summary()).collect();
    if conversation.web_uses.is_some() {
        features.push("searches the web".to_owned());
    }
    if attachments::can_watch() {
        features.push("watches videos".to_owned());
    }
    json!({
        "program": "Maisonnette, a Discord bot written in Rust",
        "version": env!("CARGO_PKG_VERSION"),
        "model": claude.model,
        "features": features,
        "limits": {
            "turns_of_history": conversation.history_length,
            "messages_read_around_a_mention": conversation.context_messages,
            "files_per_message": format!("4 images, a PDF of {} pages, 100 KB of text", files.pdf_pages),
            "skills": "JavaScript, 2 seconds, no files and no network",
            "never": "pings anyone, reads private messages, or serves another server",
        },
    })
}
