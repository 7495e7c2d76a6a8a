//! What the bot posts.

use serde::{Deserialize, Serialize};

use super::Picture;
use crate::util::{MessageId, StickerId};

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

impl Post {
    pub fn has_uploads(&self) -> bool {
        !self.code_files.is_empty() || !self.pictures.is_empty()
    }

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
