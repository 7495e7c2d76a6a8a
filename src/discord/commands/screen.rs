//! What a command shows.

use serde_json::json;

use crate::discord::rest::Payload;

const EPHEMERAL: u64 = 1 << 6;

#[derive(Debug, Default)]
pub struct Screen {
    pub audience: Audience,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    Caller,
    Channel,
}

impl Audience {
    pub fn flags(self) -> u64 {
        if self == Self::Caller { EPHEMERAL } else { 0 }
    }
}

impl Screen {
    pub fn private(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn public(text: String) -> Self {
        Self { audience: Audience::Channel, text }
    }

    /// Without its flags, which only the first response may set.
    pub fn into_payload(self) -> Payload {
        Payload::message(json!({"content": self.text}), Vec::new())
    }
}
