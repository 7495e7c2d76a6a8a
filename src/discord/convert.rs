//! serenity's types into ours.

use serenity::all as api;

use crate::{
    chat::{
        Attachment, Body, Channel, Emoji, Forward, Kind, Member, Message, Nickname, Overwrite,
        Permissions, Quote, Role, Server, Target,
    },
    util::{ChannelId, Id, StickerId, UserId},
};

pub fn id<Kind>(id: impl Into<u64>) -> Id<Kind> {
    Id::new(id.into())
}

pub fn message(message: &api::Message) -> Message {
    // A thread opens with an empty stand-in for the message that it was started from.
    if let (api::MessageType::ThreadStarterMessage, Some(original)) =
        (message.kind, &message.referenced_message)
    {
        let original = self::message(original);
        return Message {
            id: id(message.id),
            channel: id(message.channel_id),
            kind: Kind::Context,
            ..original
        };
    }
    let mut body = body(
        &message.content,
        &message.mentions,
        &message.attachments,
        &message.embeds,
        &message.sticker_items,
    );
    body.mentioned_roles = message.mention_roles.iter().copied().map(id).collect();
    body.cards.extend(message.poll.as_deref().map(poll));
    let is_reply = message.kind == api::MessageType::InlineReply;
    let quote = match (&message.referenced_message, &message.message_reference) {
        (Some(quoted), _) if is_reply => Some(Quote::Loaded(Box::new(self::message(quoted)))),
        // serenity does not tell a deleted message from one that Discord left out.
        (_, Some(reference)) if is_reply => {
            reference.message_id.map(|quoted| Quote::NotLoaded(id(quoted)))
        }
        _ => None,
    };
    Message {
        id: id(message.id),
        channel: id(message.channel_id),
        author: member(&message.author, message.member.as_ref().map(|member| &member.nick)),
        sent_at: *message.timestamp,
        edited: message.edited_timestamp.is_some(),
        kind: kind(message),
        has_buttons: !message.components.is_empty(),
        body,
        quote,
        forward: message.message_snapshots.first().map(|it| Forward {
            sent_at: *it.timestamp,
            body: self::body(
                &it.content,
                &it.mentions,
                &it.attachments,
                &it.embeds,
                &it.sticker_items,
            ),
        }),
    }
}

fn kind(message: &api::Message) -> Kind {
    use api::MessageType::{ChatInputCommand, ContextMenuCommand, InlineReply, Regular};
    match message.kind {
        Regular | InlineReply if message.webhook_id.is_none() => Kind::Talk,
        Regular | InlineReply | ChatInputCommand | ContextMenuCommand => Kind::Context,
        _ => Kind::Notice,
    }
}

/// `nickname` is `None` when the payload had no member data.
pub fn member(user: &api::User, nickname: Option<&Option<String>>) -> Member {
    let nickname = nickname.or(user.member.as_ref().map(|member| &member.nick));
    Member {
        id: id(user.id),
        username: user.name.clone(),
        global_name: user.global_name.clone(),
        nickname: nickname.cloned().map_or(Nickname::Unknown, Nickname::Known),
        is_bot: user.bot,
    }
}

pub fn server(guild: &api::Guild, bot: &api::User) -> Server {
    let own = guild.members.get(&bot.id);
    Server {
        id: id(guild.id),
        owner: id(guild.owner_id),
        in_voice: guild
            .voice_states
            .values()
            .filter_map(|it| in_voice(it, guild.members.get(&it.user_id)))
            .collect(),
        bot: member(bot, own.map(|own| &own.nick)),
        emojis: emojis(guild.emojis.values()),
        stickers: stickers(guild.stickers.values()),
        bot_roles: own.iter().flat_map(|own| &own.roles).copied().map(id).collect(),
        roles: guild.roles.values().map(|it| (id(it.id), role(it))).collect(),
        channels: guild
            .channels
            .values()
            .chain(&guild.threads)
            .map(|it| (id(it.id), channel(it)))
            .collect(),
    }
}

/// Where a person is. Bots are left out.
pub fn in_voice(
    state: &api::VoiceState,
    member: Option<&api::Member>,
) -> Option<(UserId, ChannelId)> {
    let is_bot = member.or(state.member.as_ref()).is_some_and(|member| member.user.bot);
    state.channel_id.filter(|_| !is_bot).map(|channel| (id(state.user_id), id(channel)))
}

pub fn emojis<'a>(emojis: impl Iterator<Item = &'a api::Emoji>) -> Vec<Emoji> {
    let emoji = |it: &api::Emoji| Emoji {
        id: id(it.id),
        name: it.name.clone(),
        animated: it.animated,
        available: it.available,
        roles: it.roles.iter().copied().map(id).collect(),
    };
    emojis.map(emoji).collect()
}

pub fn stickers<'a>(stickers: impl Iterator<Item = &'a api::Sticker>) -> Vec<StickerId> {
    stickers.filter(|sticker| sticker.available).map(|sticker| id(sticker.id)).collect()
}

pub fn role(role: &api::Role) -> Role {
    Role {
        name: role.name.clone(),
        permissions: Permissions(role.permissions.bits()),
        managed_for: role.tags.bot_id.map(id),
    }
}

pub fn channel(channel: &api::GuildChannel) -> Channel {
    let overwrites = channel.permission_overwrites.iter().filter_map(|it| {
        let target = match it.kind {
            api::PermissionOverwriteType::Role(role) => Target::Role(id(role)),
            api::PermissionOverwriteType::Member(member) => Target::Member(id(member)),
            _ => return None,
        };
        Some(Overwrite {
            target,
            allow: Permissions(it.allow.bits()),
            deny: Permissions(it.deny.bits()),
        })
    });
    Channel {
        name: channel.name.clone(),
        thread_of: channel.thread_metadata.and(channel.parent_id).map(id),
        overwrites: overwrites.collect(),
        holds_no_messages: matches!(
            channel.kind,
            api::ChannelType::Category
                | api::ChannelType::Forum
                | api::ChannelType::Directory
                | api::ChannelType::Unknown(16)
        ),
        has_own_gate: channel.nsfw || channel.kind == api::ChannelType::PrivateThread,
        last_message: channel.last_message_id.map(id),
    }
}

fn body(
    text: &str,
    mentions: &[api::User],
    attachments: &[api::Attachment],
    embeds: &[api::Embed],
    stickers: &[api::StickerItem],
) -> Body {
    Body {
        text: text.to_owned(),
        mentions: mentions.iter().map(|user| member(user, None)).collect(),
        mentioned_roles: Vec::new(),
        attachments: attachments.iter().map(attachment).collect(),
        pictures: (0..).zip(embeds).filter_map(|(place, embed)| picture(place, embed)).collect(),
        stickers: stickers.iter().map(|sticker| sticker.name.clone()).collect(),
        cards: embeds.iter().filter_map(|embed| card(embed, text)).collect(),
    }
}

fn attachment(file: &api::Attachment) -> Attachment {
    Attachment {
        id: id(file.id),
        name: file.filename.clone(),
        url: file.url.clone(),
        size: file.size as usize,
        media_type: file.content_type.clone(),
        converted_url: reqwest::Url::parse_with_params(&file.proxy_url, [("format", "webp")])
            .ok()
            .map(String::from),
        seconds: file.duration_secs,
    }
}

/// An embed has no id, so its place stands for one. An article's thumbnail is not worth its tokens.
fn picture(place: u64, embed: &api::Embed) -> Option<Attachment> {
    let thumbnail = || embed.thumbnail.as_ref().map(|it| it.proxy_url.as_ref().unwrap_or(&it.url));
    let image = || embed.image.as_ref().map(|it| it.proxy_url.as_ref().unwrap_or(&it.url));
    let (name, url) = match embed.kind.as_deref()? {
        "gifv" => ("linked GIF", thumbnail().or_else(image)?),
        "image" => ("linked image", thumbnail().or_else(image)?),
        "rich" => ("image of a card", image()?),
        _ => return None,
    };
    Some(Attachment {
        id: id(place),
        name: name.to_owned(),
        url: url.clone(),
        size: 0,
        media_type: Some("image/*".to_owned()),
        converted_url: None,
        seconds: None,
    })
}

/// A link's preview is left out: it comes late, and changes a message that nobody edited.
fn card(embed: &api::Embed, text: &str) -> Option<String> {
    let previews_a_link = embed.url.is_some() && text.contains("://");
    if previews_a_link || embed.kind.as_deref().is_some_and(|kind| kind != "rich") {
        return None;
    }
    let fields = embed.fields.iter().map(|field| format!("{}: {}", field.name, field.value));
    let texts: Vec<String> =
        embed.title.iter().chain(&embed.description).cloned().chain(fields).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn poll(poll: &api::Poll) -> String {
    let answers: Vec<_> =
        poll.answers.iter().filter_map(|answer| answer.poll_media.text.as_deref()).collect();
    format!("[poll: {} {}]", poll.question.text.as_deref().unwrap_or_default(), answers.join(" / "))
}
