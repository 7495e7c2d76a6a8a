//! What must be right on Discord's side before the bot can work.

use serde::Deserialize;
use serde_json::Value;
use serenity::all as api;
use tracing::warn;

use super::{Discord, convert, rest::RestError};
use crate::{
    chat::Channel,
    locale::{Language, text},
    util::{Backoff, ChannelId, GuildId},
};

/// What only the owner can put right.
#[derive(Debug, PartialEq)]
pub enum DiscordProblem {
    BadToken,
    NoMessageContent,
    UnknownChannel,
    ChannelIsServer,
    NotATextChannel,
    NoAccess,
    /// Keys of the permissions' names in the translations.
    MissingPermissions(Vec<&'static str>),
    RealGateway,
    Unreachable(String),
    Other(String),
}

/// Where the bot lives.
pub struct HomeChannel {
    pub server: GuildId,
    pub channel: ChannelId,
    /// For a thread that is archived, and so is not in the server's list.
    pub details: Channel,
    pub gateway_url: String,
}

#[derive(Deserialize)]
struct Gateway {
    url: String,
}

impl DiscordProblem {
    pub fn explain(&self, language: Language) -> String {
        match self {
            Self::BadToken => {
                text!(language, "discord-bad-token", help = text!(language, "help-discord-token"))
            }
            Self::NoMessageContent => text!(language, "discord-no-intent"),
            Self::UnknownChannel => text!(
                language,
                "discord-unknown-channel",
                help = text!(language, "help-channel-id")
            ),
            Self::ChannelIsServer => text!(
                language,
                "discord-channel-is-server",
                help = text!(language, "help-channel-id")
            ),
            Self::NotATextChannel => {
                text!(language, "discord-not-text", help = text!(language, "help-channel-id"))
            }
            Self::NoAccess => text!(language, "discord-no-access"),
            Self::MissingPermissions(keys) => {
                let names: Vec<String> = keys.iter().map(|key| text!(language, key)).collect();
                text!(language, "discord-missing-permissions", names = names.join(", "))
            }
            Self::RealGateway => text!(language, "discord-real-gateway"),
            Self::Unreachable(cause) | Self::Other(cause) => {
                text!(language, "discord-other", cause = cause)
            }
        }
    }
}

impl Discord {
    /// Checks the token and the channel. An outage is waited out.
    pub async fn wait_for_home(
        &self,
        id: ChannelId,
        language: Language,
    ) -> Result<HomeChannel, DiscordProblem> {
        let (mut backoff, mut has_warned) = (Backoff::short(), false);
        loop {
            let outcome = self.find_home(id).await;
            let Err(DiscordProblem::Unreachable(cause)) = &outcome else { return outcome };
            if !std::mem::replace(&mut has_warned, true) {
                warn!("{}", text!(language, "discord-waiting", cause = cause));
            }
            tokio::time::sleep(backoff.pause()).await;
        }
    }

    pub async fn find_home(&self, id: ChannelId) -> Result<HomeChannel, DiscordProblem> {
        let path = format!("/channels/{id}");
        let (channel, gateway) =
            tokio::join!(self.rest.get::<Value>(&path), self.rest.get::<Gateway>("/gateway"));
        let channel = match channel {
            Ok(channel) => channel,
            Err(error) => return Err(self.diagnose(id, error).await),
        };
        let channel = api::GuildChannel::deserialize(&channel).ok().filter(|it| {
            channel["guild_id"].is_string() && !convert::channel(it).holds_no_messages
        });
        let channel = channel.ok_or(DiscordProblem::NotATextChannel)?;
        let gateway_url = gateway?.url;
        if self.rest.stand_in.is_some() && gateway_url.contains(".discord.gg") {
            return Err(DiscordProblem::RealGateway);
        }
        Ok(HomeChannel {
            server: convert::id(channel.guild_id),
            channel: id,
            details: convert::channel(&channel),
            gateway_url,
        })
    }

    async fn diagnose(&self, id: ChannelId, error: RestError) -> DiscordProblem {
        match error.status {
            Some(403) => DiscordProblem::NoAccess,
            Some(404) if self.rest.get::<Value>(&format!("/guilds/{id}")).await.is_ok() => {
                DiscordProblem::ChannelIsServer
            }
            Some(400 | 404) => DiscordProblem::UnknownChannel,
            _ => error.into(),
        }
    }
}

impl From<RestError> for DiscordProblem {
    fn from(error: RestError) -> Self {
        match error.status {
            Some(401) => Self::BadToken,
            _ if error.is_passing() => Self::Unreachable(error.to_string()),
            _ => Self::Other(error.to_string()),
        }
    }
}
