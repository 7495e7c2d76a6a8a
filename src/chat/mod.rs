//! What the bot knows of a chat, in types of its own, and the two traits that reach one.

mod audience;
mod emojis;
#[cfg(test)]
pub mod fixtures;
pub mod markup;
mod message;
mod permissions;
mod picture;
pub mod quoting;
mod server;

use std::sync::Arc;

use async_trait::async_trait;
pub use emojis::Emoji;
pub use message::{Attachment, Body, Forward, Kind, Member, Message, Nickname, Quote};
pub use permissions::{Overwrite, Permissions, Target};
pub use picture::Picture;
use serde::{Deserialize, Serialize};
pub use server::{Channel, Role, Server};
use tokio::sync::oneshot;

use crate::util::{ChannelId, MessageId, StickerId, UserId};

/// The longest message: <https://discord.com/developers/docs/resources/message#create-message>.
pub const MESSAGE_WIDTH: usize = 2000;
/// The most messages that one read returns.
pub const PAGE: usize = 100;

/// Something that the conversation reacts to.
#[derive(Debug)]
pub enum Trigger {
    /// Events may have been lost since the last one. `Connected` follows when the server is back.
    Interrupted,
    Connected,
    Message(Box<Message>),
    Edited(Box<Message>),
    Deleted {
        channel: ChannelId,
        ids: Vec<MessageId>,
    },
    /// A reason to speak that is not a message. The sender gets the id of the last post, if there
    /// is one. Dropping the receiver calls it off.
    SpeakRequest(SpeakRequest, oneshot::Sender<MessageId>),
    /// Something that has to be said exactly once. The sender is told when it is on disk.
    Notification(ChannelId, Notification, oneshot::Sender<()>),
    /// Forget the dedicated channel's history, then confirm.
    Reset(oneshot::Sender<()>),
}

#[derive(Debug, Clone)]
pub struct SpeakRequest {
    pub channel: ChannelId,
    pub reason: SpeakReason,
    /// For the model.
    pub situation: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SpeakReason {
    /// Said only in the middle of a conversation.
    Goodbye,
    /// The model may find that it has nothing to say.
    Opening,
    /// With the member for whom it is run.
    Notification(Option<UserId>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Notification {
    /// The same notification may be sent twice after a crash. This tells.
    pub key: String,
    /// The same for all the repeats of one notification.
    pub subject: String,
    pub member: Option<UserId>,
    /// For the model.
    pub situation: String,
    /// What is posted if the model cannot be asked.
    pub plain: String,
}

/// What to look for in the server's messages.
#[derive(Debug, Default)]
pub struct Search {
    pub words: String,
    pub author: Option<UserId>,
    /// None means all those that the bot can read.
    pub channels: Vec<ChannelId>,
}

/// One message to post. It never pings anyone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Post {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<MessageId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub code_files: Vec<CodeFile>,
    /// The first is sent. The others are spares, in case it is refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stickers: Vec<StickerId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hides_previews: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<Picture>,
    /// Buttons, each with its id and its label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<(String, String)>,
}

/// A code block that goes out as an attachment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeFile {
    pub name: String,
    pub language: String,
    pub code: String,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum ChatError {
    /// The message or the channel does not exist.
    #[error("not found: {0}")]
    Gone(String),
    /// Asking again would be refused again.
    #[error("refused: {0}")]
    Refused(String),
    /// Worth trying again. A write may have gone through all the same.
    #[error("unavailable: {0}")]
    Unavailable(String),
}

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("the chat does not serve this address")]
    Foreign,
    #[error("the link has expired")]
    Expired,
    #[error("the file is too large")]
    TooLarge,
    #[error("{0}")]
    Failed(String),
}

#[async_trait]
pub trait ChatReader: Send + Sync {
    fn server(&self) -> Arc<Server>;

    async fn message(&self, channel: ChannelId, id: MessageId) -> Result<Message, ChatError>;

    /// The latest messages, or the latest older than `before`; oldest first, [`PAGE`] at most.
    async fn messages(
        &self,
        channel: ChannelId,
        before: Option<MessageId>,
        limit: usize,
    ) -> Result<Vec<Message>, ChatError>;

    /// In doubt, they are not.
    async fn is_administrator(&self, member: UserId) -> bool;

    /// It sees what the bot sees, which may be more than the asker does.
    async fn search(&self, search: &Search) -> Result<Vec<Message>, ChatError>;

    /// A file that the chat itself serves, of `limit` bytes at most.
    async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, DownloadError>;
}

#[async_trait]
pub trait ChatWriter: Send + Sync {
    /// For a few minutes, a second call with the same `nonce` returns the first one's message.
    async fn post(
        &self,
        channel: ChannelId,
        post: &Post,
        nonce: &str,
    ) -> Result<MessageId, ChatError>;

    async fn edit(&self, channel: ChannelId, id: MessageId, text: &str) -> Result<(), ChatError>;

    async fn delete(&self, channel: ChannelId, id: MessageId) -> Result<(), ChatError>;

    /// `emoji` is a character, or `name:id`.
    async fn react(&self, channel: ChannelId, id: MessageId, emoji: &str) -> Result<(), ChatError>;

    /// Shows the bot as typing for ten seconds, or until it posts.
    async fn show_typing(&self, channel: ChannelId) -> Result<(), ChatError>;
}

impl Post {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl CodeFile {
    pub fn as_block(&self) -> String {
        let fence = if self.code.contains("```") { "````" } else { "```" };
        format!("{fence}{}\n{}\n{fence}", self.language, self.code)
    }
}
