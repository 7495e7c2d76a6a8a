//! What the model can do besides writing. Each tool is one file behind the [`Tool`] trait.

mod toolbox;
mod toolkit;

mod about;
mod draw;
mod feel;
mod history;
mod image;
pub mod mcp;
mod memory;
mod minecraft;
mod plan;
mod react;
pub mod reminders;
mod revise;
pub mod skills;
pub mod x;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
pub use toolbox::ToolRunner;
pub use toolkit::{Supplies, Toolkit};

use crate::{
    chat::{ChatReader, Member, Picture, Post, Server},
    claude::Block,
    memory::Participants,
    util::{ChannelId, MessageId, UserId, text::caseless},
};

/// Both the result and the refusal are read by the model.
pub type Outcome = Result<Output, String>;

#[async_trait]
pub trait Tool: Send + Sync {
    /// Sent with every request, so it must be short and must not change between turns.
    fn spec(&self) -> Spec;

    async fn call(&self, input: &Value, place: &Place) -> Outcome;

    /// Whether a call costs money or leaves a mark outside, and so must not be repeated.
    fn has_side_effect(&self, _input: &Value) -> bool {
        false
    }
}

#[derive(Debug, Clone)]
pub struct Spec {
    name: String,
    description: String,
    schema: Value,
    /// In one answer, refused calls included.
    calls: usize,
    deadline: Duration,
    /// False when the model has no use for the result, so that words which came with the call can go out.
    needs_reply: bool,
}

/// Where a turn takes place, and for whom.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub server: Arc<Server>,
    pub channel: ChannelId,
    pub authors: Vec<Member>,
    /// The authors, or the member for whom a notification is run.
    pub payers: Vec<UserId>,
    /// The last of those being answered.
    pub message: Option<MessageId>,
    /// False outside a text channel.
    pub takes_posts: bool,
    /// False when nobody expects words.
    pub is_addressed: bool,
    /// Whether all who read the dedicated channel can read this one.
    pub is_public: bool,
    pub participants: Participants,
    /// The last one that the answer has been given.
    pub picture: Option<Picture>,
}

#[derive(Debug, Default)]
pub struct Output {
    text: String,
    images: Vec<Block>,
    effects: Vec<Effect>,
}

/// What a tool asks of the turn's owner.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    React {
        message: MessageId,
        emoji: String,
    },
    /// An empty text deletes the message.
    Revise {
        message: MessageId,
        text: String,
    },
    /// Posts the turn's one checklist, or brings it up to date.
    Checklist(String),
    Attach(Picture),
    /// Text that goes after the answer.
    Append(String),
    /// A message of its own, after the answer.
    FollowUp(Post),
    KeepQuiet,
}

/// A call that left a mark. It is noted before it runs, so that a repeated turn knows of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedCall {
    tool: String,
    fingerprint: String,
    summary: String,
    /// `None` if it was cut short.
    result: Option<String>,
}

/// The owner of a turn.
#[async_trait]
pub trait ToolHost: Send + Sync {
    async fn apply(&self, effect: Effect) -> Result<(), String>;

    fn takes_posts(&self) -> bool {
        true
    }

    fn last_picture(&self) -> Option<Picture> {
        None
    }

    /// Those of earlier attempts at this turn.
    fn recorded_calls(&self) -> Vec<RecordedCall>;

    /// Returns once they are on disk.
    async fn save_calls(&self, recorded_calls: Vec<RecordedCall>);
}

/// For a turn that is not in a text channel, and is never repeated.
pub struct NoChannel;

impl Spec {
    fn new(name: &str, description: &str, required: &[&str], properties: Value) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            schema: json!({"type": "object", "required": required, "properties": properties}),
            calls: 3,
            deadline: Duration::from_secs(30),
            needs_reply: true,
        }
    }

    fn calls(self, calls: usize) -> Self {
        Self { calls, ..self }
    }
}

impl Place {
    /// Every author has to be one: the model cannot be trusted to tell who asked for what.
    async fn is_for_administrators(&self, reader: &dyn ChatReader) -> bool {
        for author in &self.authors {
            // Someone from outside the chat has no id.
            if author.is_bot
                || author.id == UserId::default()
                || !reader.is_administrator(author.id).await
            {
                return false;
            }
        }
        !self.authors.is_empty()
    }

    /// One of the authors, by id or by name. With nothing to go by, the only one.
    fn author(&self, named: Option<&str>) -> Option<&Member> {
        let Some(name) = named
            .map(|name| caseless(name.trim().trim_matches(['<', '@', '>'])))
            .filter(|name| !name.is_empty())
        else {
            return self.authors.first().filter(|_| self.authors.len() == 1);
        };
        let is_named = |it: &&Member| {
            [it.id.to_string(), caseless(&it.username), caseless(&it.label())].contains(&name)
        };
        self.authors.iter().find(is_named)
    }
}

impl Output {
    fn with(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}

impl<T: Into<String>> From<T> for Output {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[async_trait]
impl ToolHost for NoChannel {
    fn takes_posts(&self) -> bool {
        false
    }

    async fn apply(&self, _: Effect) -> Result<(), String> {
        Err("That can only be done in a text channel.".to_owned())
    }

    fn recorded_calls(&self) -> Vec<RecordedCall> {
        Vec::new()
    }

    async fn save_calls(&self, _: Vec<RecordedCall>) {}
}

fn parse<T: DeserializeOwned>(input: &Value) -> Result<T, String> {
    T::deserialize(input).map_err(|error| format!("The input is not valid: {error}."))
}

/// Models give ids and cells as numbers too.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

/// A required text of `longest` characters at most.
fn required_text(input: &Value, field: &str, longest: usize) -> Result<String, String> {
    let text = input[field]
        .as_str()
        .map(str::trim)
        .filter(|text| (1..=longest).contains(&text.chars().count()));
    text.map(str::to_owned)
        .ok_or_else(|| format!("`{field}` must be a text of 1 to {longest} characters."))
}

fn string() -> Value {
    json!({"type": "string"})
}

#[cfg(test)]
pub mod fake {
    use super::*;

    /// Repeats its `text`, or hangs.
    pub struct Echo;

    #[async_trait]
    impl Tool for Echo {
        fn spec(&self) -> Spec {
            Spec::new("echo", "Repeats its text.", &[], json!({}))
        }

        async fn call(&self, input: &Value, _: &Place) -> Outcome {
            match required_text(input, "text", 99)?.as_str() {
                "hang" => std::future::pending().await,
                text => Ok(text.into()),
            }
        }
    }
}
