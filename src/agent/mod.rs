//! One answer, wherever the bot is spoken to: the prompt, the model and its tools.
//!
//! It knows no queue and no outbox, so text channels, voice calls and the terminal share it.

mod context;
mod dialogue;
pub mod history;
mod notice;
mod prompt;
pub mod tools;
mod turn;
pub mod web;
mod written_text;

use std::sync::Arc;

pub use context::{TurnCause, TurnContext};
pub use dialogue::Dialogue;
pub use notice::{Cause, Notice};
use prompt::Prompt;
pub use prompt::{Past, TurnInput};
use tools::{Tool, ToolSet};
use tracing::warn;
use turn::Turn;
pub use turn::{Answer, NoAnswer};

use crate::{
    attachments::{FileReader, ReadFile},
    claude::Model,
    config::{ConversationSettings, Personality},
    memory::{Memory, MemoryPrompt},
    presence::{Mood, Presence},
    util::clock,
};

/// All that the bot answers with. A change of settings builds a new one.
pub struct Agent {
    pub settings: Arc<ConversationSettings>,
    pub personality: Arc<Personality>,
    pub model: Arc<dyn Model>,
    pub files: FileReader,
    pub tools: ToolSet,
    /// Each of these is `None` when it is turned off.
    pub memory: Option<Memory>,
    pub presence: Option<Presence>,
    pub mood: Option<Mood>,
}

impl Agent {
    /// Neither away, asleep nor busy.
    pub fn is_available(&self) -> bool {
        self.presence.as_ref().is_none_or(|presence| presence.current().borrow().is_available())
    }

    /// Runs one turn. If the API refuses a part that the turn can do without, it is run again.
    pub async fn answer(
        &self,
        context: &TurnContext,
        mut input: TurnInput,
    ) -> Result<Answer, NoAnswer> {
        let prompt = self.prompt(context).await;
        let tools = self.tools.all();
        let outcome = self.run_turn(context, &prompt, &input, &tools).await;
        let Err(NoAnswer::Call(cause)) = &outcome else { return outcome };
        if cause.may_come_from_media() && input.files.iter().any(ReadFile::is_media) {
            warn!("answering without the images and PDFs: {cause}");
            for file in &mut input.files {
                file.reject_media();
            }
            return self.run_turn(context, &prompt, &input, &tools).await;
        }
        if cause.blames_a_schema() {
            warn!("answering without the tools of MCP_CONFIG: {cause}");
            return self.run_turn(context, &prompt, &input, &self.tools.own).await;
        }
        outcome
    }

    async fn prompt<'a>(&self, context: &'a TurnContext) -> Prompt<'a> {
        let memory = self.memory_for(context).await;
        let now = clock::now();
        let mut notes = Vec::new();
        notes.extend(self.presence.as_ref().and_then(|presence| presence.note(now)));
        notes.extend(self.mood.as_ref().and_then(Mood::note));
        Prompt {
            context,
            personality: self.personality.current(),
            tools: self.tools.prompt_text(),
            memory,
            now,
            notes,
        }
    }

    /// The names of those who take part are brought up to date on the way.
    async fn memory_for(&self, context: &TurnContext) -> Option<MemoryPrompt> {
        let memory = self.memory.as_ref()?;
        for member in context.cited().chain(&context.authors) {
            memory.see(member);
        }
        Some(memory.prompt_for(context.channel, context.participants.clone(), context.text()).await)
    }

    async fn run_turn(
        &self,
        context: &TurnContext,
        prompt: &Prompt<'_>,
        input: &TurnInput,
        tools: &[Arc<dyn Tool>],
    ) -> Result<Answer, NoAnswer> {
        Turn::new(&*self.model, context, tools, prompt.request(input)).run().await
    }
}
