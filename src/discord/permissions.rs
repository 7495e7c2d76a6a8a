//! The permissions that the bot needs.

use super::DiscordProblem;
use crate::{
    chat::{OptionalPermission, Permissions, Server},
    util::ChannelId,
};

pub fn invite_link(application: u64, optional: &[OptionalPermission]) -> String {
    let required =
        Permissions::VIEW_CHANNEL | Permissions::SEND_MESSAGES | Permissions::READ_HISTORY;
    let Permissions(bits) = optional.iter().fold(required, |all, need| all | need.permission);
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={bits}"
    )
}

/// Those without which the bot cannot live in `channel`.
pub fn check_permissions(server: &Server, channel: ChannelId) -> Result<(), DiscordProblem> {
    let post = server.permission_to_post(channel);
    let post_name =
        if post == Permissions::SEND_MESSAGES { "permission-send" } else { "permission-threads" };
    let required = [
        (Permissions::VIEW_CHANNEL, "permission-view"),
        (post, post_name),
        (Permissions::READ_HISTORY, "permission-history"),
    ];
    let granted =
        server.permissions(channel, Some(server.bot.id), &server.bot_roles).unwrap_or_default();
    let mut missing = Vec::new();
    for (permission, name) in required {
        if !granted.contains(permission) {
            missing.push(name);
        }
    }
    if missing.is_empty() { Ok(()) } else { Err(DiscordProblem::MissingPermissions(missing)) }
}
