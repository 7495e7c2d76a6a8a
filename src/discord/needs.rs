//! The permissions that the bot needs, given the features that are on.

use super::DiscordProblem;
use crate::{
    chat::{Permissions, Server},
    config::{Settings, ToolGroup},
    util::ChannelId,
};

/// A permission that one feature needs. Without it, only that feature suffers.
pub struct Need {
    pub permission: Permissions,
    /// Keys in the translations: its name, and what is lost without it.
    pub name: &'static str,
    pub loss: &'static str,
}

pub fn optional_needs(settings: &Settings) -> Vec<Need> {
    let reacts =
        settings.abilities.has(ToolGroup::Reactions) || !settings.conversation.ambient.is_empty();
    let calls = settings.abilities.joins_voice_channels();
    let needs = [
        (true, Permissions::SEND_IN_THREADS, "permission-threads", "loss-threads"),
        (true, Permissions::ATTACH_FILES, "permission-attach", "loss-attach"),
        (reacts, Permissions::ADD_REACTIONS, "permission-react", "loss-react"),
        (calls, Permissions::CONNECT, "permission-connect", "loss-voice"),
        (calls, Permissions::SPEAK, "permission-speak", "loss-voice"),
    ];
    let needed = needs.into_iter().filter(|(is_on, ..)| *is_on);
    needed.map(|(_, permission, name, loss)| Need { permission, name, loss }).collect()
}

pub fn invite_link(application: u64, settings: &Settings) -> String {
    let required =
        Permissions::VIEW_CHANNEL | Permissions::SEND_MESSAGES | Permissions::READ_HISTORY;
    let Permissions(bits) =
        optional_needs(settings).iter().fold(required, |all, need| all | need.permission);
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={bits}"
    )
}

/// Those without which the bot cannot live in `channel`.
pub fn check_permissions(server: &Server, channel: ChannelId) -> Result<(), DiscordProblem> {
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
    if missing.is_empty() { Ok(()) } else { Err(DiscordProblem::MissingPermissions(missing)) }
}
