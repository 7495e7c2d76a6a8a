//! Keeps the snapshot of the server in step with its channels, roles, emojis and voice states.

use serenity::all::{self as api, Event};

use super::convert::{self, id};
use crate::chat::Server;

/// Applies an event that changes the server itself.
pub fn follow(server: &mut Server, event: Event, home: api::GuildId) {
    let mut set_channel = |channel: &api::GuildChannel| {
        let is_archived = channel.thread_metadata.is_some_and(|thread| thread.archived);
        if channel.guild_id == home && is_archived {
            server.channels.remove(&id(channel.id));
        } else if channel.guild_id == home {
            server.channels.insert(id(channel.id), convert::channel(channel));
        }
    };
    match event {
        Event::ChannelCreate(event) => set_channel(&event.channel),
        Event::ChannelUpdate(event) => set_channel(&event.channel),
        Event::ThreadCreate(event) => set_channel(&event.thread),
        Event::ThreadUpdate(event) => set_channel(&event.thread),
        Event::ThreadListSync(event) => event.threads.iter().for_each(set_channel),
        Event::ChannelDelete(event) => {
            let gone = id(event.channel.id);
            server
                .channels
                .retain(|channel, details| *channel != gone && details.thread_of != Some(gone));
        }
        Event::ThreadDelete(event) => drop(server.channels.remove(&id(event.thread.id))),
        Event::GuildRoleCreate(api::GuildRoleCreateEvent { role, .. })
        | Event::GuildRoleUpdate(api::GuildRoleUpdateEvent { role, .. })
            if role.guild_id == home =>
        {
            server.roles.insert(id(role.id), convert::role(&role));
        }
        Event::GuildEmojisUpdate(event) if event.guild_id == home => {
            server.emojis = convert::emojis(event.emojis.values())
        }
        Event::GuildStickersUpdate(event) if event.guild_id == home => {
            server.stickers = convert::stickers(event.stickers.values())
        }
        Event::GuildUpdate(event) if event.guild.id == home => {
            server.owner = id(event.guild.owner_id)
        }
        Event::VoiceStateUpdate(event) if event.voice_state.guild_id == Some(home) => {
            server.in_voice.remove(&id(event.voice_state.user_id));
            server.in_voice.extend(
                convert::in_voice(&event.voice_state, None)
                    .filter(|(member, _)| *member != server.bot.id),
            );
        }
        Event::GuildRoleDelete(event) => drop(server.roles.remove(&id(event.role_id))),
        Event::GuildMemberUpdate(event)
            if event.guild_id == home && id(event.user.id) == server.bot.id =>
        {
            server.bot = convert::member(&event.user, Some(&event.nick));
            server.bot_roles = event.roles.into_iter().map(id).collect();
        }
        _ => {}
    }
}
