//! What must be right on Discord's side before the bot can work.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use serenity::all as api;
use tracing::warn;

use super::{Discord, convert, rest::RestError};
use crate::{
    chat::{Channel, Permissions, Server},
    locale::{Language, text},
    values::{Backoff, ChannelId, GuildId},
};

/// What only the owner can put right.
#[derive(Debug, PartialEq)]
pub enum Fatal {
    BadToken,
    NoMessageContent,
    UnknownChannel,
    ChannelIsServer,
    NotATextChannel,
    NoAccess,
    /// Keys of the permissions' names in the translations.
    MissingPermissions(Vec<&'static str>),
    RealGateway,
    Other(String),
}

/// Where the bot lives.
pub struct Home {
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

impl Fatal {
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
            Self::Other(cause) => text!(language, "discord-other", cause = cause),
        }
    }
}

impl Discord {
    /// Checks the token and the channel. An outage is waited out.
    pub async fn find_home(&self, id: ChannelId, language: Language) -> Result<Home, Fatal> {
        let path = format!("/channels/{id}");
        let (channel, gateway) = tokio::join!(
            self.patiently::<Value>(&path, language),
            self.patiently::<Gateway>("/gateway", language)
        );
        let channel = match channel {
            Ok(channel) => channel,
            Err(error) => return Err(self.diagnose(id, error).await),
        };
        let unfit = [
            api::ChannelType::Category,
            api::ChannelType::Forum,
            api::ChannelType::Directory,
            api::ChannelType::Unknown(16),
        ];
        let channel = api::GuildChannel::deserialize(&channel)
            .ok()
            .filter(|it| channel["guild_id"].is_string() && !unfit.contains(&it.kind));
        let channel = channel.ok_or(Fatal::NotATextChannel)?;
        let gateway_url = gateway.map_err(|error| Fatal::Other(error.to_string()))?.url;
        if self.rest.stand_in.is_some() && gateway_url.contains(".discord.gg") {
            return Err(Fatal::RealGateway);
        }
        Ok(Home {
            server: convert::id(channel.guild_id),
            channel: id,
            details: convert::channel(&channel),
            gateway_url,
        })
    }

    async fn diagnose(&self, id: ChannelId, error: RestError) -> Fatal {
        match error.status {
            Some(401) => Fatal::BadToken,
            Some(403) => Fatal::NoAccess,
            Some(404) if self.rest.get::<Value>(&format!("/guilds/{id}")).await.is_ok() => {
                Fatal::ChannelIsServer
            }
            Some(400 | 404) => Fatal::UnknownChannel,
            _ => Fatal::Other(error.to_string()),
        }
    }

    async fn patiently<T: DeserializeOwned>(
        &self,
        path: &str,
        language: Language,
    ) -> Result<T, RestError> {
        let mut backoff = Backoff::brisk();
        let mut has_warned = false;
        loop {
            match self.rest.get(path).await {
                Err(error) if error.is_passing() => {
                    if !std::mem::replace(&mut has_warned, true) {
                        warn!("{}", text!(language, "discord-waiting", cause = error));
                    }
                    tokio::time::sleep(backoff.pause()).await;
                }
                outcome => return outcome,
            }
        }
    }
}

/// Without any other permission, only the feature that needs it suffers.
pub fn check_permissions(server: &Server, channel: ChannelId) -> Result<(), Fatal> {
    let post = server.permission_to_post(channel);
    let required = [
        (Permissions::VIEW_CHANNEL, "permission-view"),
        (
            post,
            if post == Permissions::SEND_MESSAGES {
                "permission-send"
            } else {
                "permission-threads"
            },
        ),
        (Permissions::READ_HISTORY, "permission-history"),
    ];
    let granted =
        server.permissions(channel, Some(server.bot.id), &server.bot_roles).unwrap_or_default();
    let missing: Vec<_> =
        required.into_iter().filter(|(it, _)| !granted.contains(*it)).map(|(_, key)| key).collect();
    if missing.is_empty() { Ok(()) } else { Err(Fatal::MissingPermissions(missing)) }
}
