//! What a voice call and the main connection to the chat tell each other.

use tokio::sync::{broadcast, watch};

use crate::util::{ChannelId, Secret};

/// Requests to join or leave go out through the main connection, and its answers come back.
#[derive(Clone)]
pub struct VoiceLink {
    /// The channel that the bot wants to be in, or `None` to leave.
    pub moves: broadcast::Sender<Option<ChannelId>>,
    pub credentials: watch::Sender<VoiceCredentials>,
}

/// What Discord has said of the bot's own place in voice.
#[derive(Debug, Clone, Default)]
pub struct VoiceCredentials {
    pub channel: Option<ChannelId>,
    pub session: Option<String>,
    /// The voice server's address, and the token for it.
    pub server: Option<(String, Secret)>,
}

impl Default for VoiceLink {
    fn default() -> Self {
        Self { moves: broadcast::Sender::new(8), credentials: watch::Sender::default() }
    }
}
