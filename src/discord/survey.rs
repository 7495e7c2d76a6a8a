//! What `setup` and `doctor` learn from Discord without connecting to its gateway.

use serde::Deserialize;
use serde_json::Value;
use serenity::all as api;

use super::{Discord, DiscordProblem, convert};
use crate::{
    chat::Server,
    util::{ChannelId, GuildId, UserId},
};

/// Bits 18 and 19: the intent is on, for a verified bot or for a small one.
const MESSAGE_CONTENT: u64 = 0b11 << 18;

#[derive(Deserialize)]
pub struct Application {
    id: api::GenericId,
    pub name: String,
    #[serde(default)]
    pub bot_public: bool,
    #[serde(default)]
    flags: u64,
}

#[derive(Deserialize)]
struct Named {
    id: api::GuildId,
    name: String,
}

impl Application {
    pub fn id(&self) -> u64 {
        self.id.get()
    }

    pub fn reads_messages(&self) -> bool {
        self.flags & MESSAGE_CONTENT != 0
    }
}

impl Discord {
    /// Also tests the token.
    pub async fn application(&self) -> Result<Application, DiscordProblem> {
        Ok(self.rest.get("/applications/@me").await?)
    }

    /// Those that the bot has been invited to, with their names.
    pub async fn servers(&self) -> Result<Vec<(GuildId, String)>, DiscordProblem> {
        let servers: Vec<Named> = self.rest.get("/users/@me/guilds").await?;
        Ok(servers.into_iter().map(|it| (convert::id(it.id), it.name)).collect())
    }

    /// A server's roles and channels, and its text channels in the order in which members see them.
    pub async fn survey(&self, id: GuildId) -> Result<(Server, Vec<ChannelId>), DiscordProblem> {
        let bot: api::User = self.rest.get("/users/@me").await?;
        let own: api::Member = self.rest.get(&format!("/guilds/{id}/members/{}", bot.id)).await?;
        let roles: Vec<api::Role> = self.rest.get(&format!("/guilds/{id}/roles")).await?;
        let channels: Vec<Value> = self.rest.get(&format!("/guilds/{id}/channels")).await?;
        let mut channels: Vec<_> =
            channels.iter().filter_map(|it| api::GuildChannel::deserialize(it).ok()).collect();
        channels.sort_by_key(|channel| channel.position);
        let server = Server {
            id,
            bot: convert::member(&bot, Some(&own.nick)),
            bot_roles: own.roles.into_iter().map(convert::id).collect(),
            roles: roles.iter().map(|it| (convert::id(it.id), convert::role(it))).collect(),
            channels: channels
                .iter()
                .map(|it| (convert::id(it.id), convert::channel(it)))
                .collect(),
            ..Server::default()
        };
        let text = channels
            .iter()
            .filter(|it| matches!(it.kind, api::ChannelType::Text | api::ChannelType::News));
        Ok((server, text.map(|it| convert::id(it.id)).collect()))
    }

    pub async fn is_on_server(&self, server: GuildId, member: UserId) -> bool {
        self.rest.get::<Value>(&format!("/guilds/{server}/members/{member}")).await.is_ok()
    }
}
