//! Discord as the conversation sees it: a chat to read from and to write to.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::future::join_all;
use parking_lot::Mutex;
use reqwest::Method;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use serenity::all as api;
use tokio::sync::watch;
use tracing::warn;

use super::{
    convert, files,
    nicknames::Nicknames,
    rest::{Payload, Rest},
};
use crate::{
    chat::{
        ChatError, ChatReader, ChatWriter, DownloadError, Member, Message, Nickname, Permissions,
        Post, Search, Server, StatusLine, VoiceLink,
        screen::{Button, Style},
    },
    config::DiscordSettings,
    util::{ChannelId, MessageId, UserId},
};

const SEARCH_TRIES: usize = 3;
const NICKNAMES_FETCHED_PER_READ: usize = 5;
/// A nickname is not worth a late answer.
const NICKNAME_DEADLINE: Duration = Duration::from_secs(1);

pub struct Discord {
    pub(super) rest: Rest,
    pub link: watch::Sender<Link>,
    pub voice_link: VoiceLink,
    pub(super) status: watch::Sender<StatusLine>,
    server: Mutex<Arc<Server>>,
    nicknames: Nicknames,
}

/// The bot is connected when both are up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Link {
    pub gateway: bool,
    pub server: bool,
}

#[derive(Deserialize)]
pub struct Created {
    pub id: api::GenericId,
}

impl Discord {
    pub fn new(http: reqwest::Client, settings: &DiscordSettings) -> Self {
        Self {
            rest: Rest::new(http, settings),
            link: watch::Sender::default(),
            voice_link: VoiceLink::default(),
            status: watch::Sender::default(),
            server: Mutex::default(),
            nicknames: Nicknames::default(),
        }
    }

    pub(super) fn update_server(&self, change: impl FnOnce(&mut Server)) {
        change(Arc::make_mut(&mut self.server.lock()));
    }

    pub(super) fn with_nicknames(&self, mut message: Message) -> Message {
        self.nicknames.share_with(&mut message);
        message
    }

    /// For a call whose answer says nothing new.
    pub(super) async fn act(
        &self,
        method: Method,
        path: &str,
        payload: &Payload,
    ) -> Result<(), ChatError> {
        Ok(self.rest.call::<IgnoredAny>(method, path, payload).await.map(drop)?)
    }

    /// Asks for the nicknames of the latest authors who have not been seen yet.
    async fn named(&self, messages: Vec<Message>) -> Vec<Message> {
        let mut unknown = BTreeSet::new();
        for author in messages.iter().rev().map(|message| &message.author) {
            if unknown.len() < NICKNAMES_FETCHED_PER_READ
                && !author.is_bot
                && self.nicknames.get(author.id) == Nickname::Unknown
            {
                unknown.insert(author.id);
            }
        }
        let fetches = unknown.into_iter().map(|id| async move {
            match self.member(id).await {
                Ok(Some(Member { nickname: Nickname::Known(nickname), .. })) => {
                    self.nicknames.remember(id, nickname)
                }
                Ok(_) => self.nicknames.remember(id, None),
                Err(_) => {}
            }
        });
        let _ = tokio::time::timeout(NICKNAME_DEADLINE, join_all(fetches)).await;
        messages.into_iter().map(|message| self.with_nicknames(message)).collect()
    }
}

#[async_trait]
impl ChatReader for Discord {
    fn server(&self) -> Arc<Server> {
        Arc::clone(&self.server.lock())
    }

    async fn message(&self, channel: ChannelId, id: MessageId) -> Result<Message, ChatError> {
        let json: Value = self.rest.get(&format!("/channels/{channel}/messages/{id}")).await?;
        let message = parse(&json).into_iter().collect();
        self.named(message)
            .await
            .pop()
            .ok_or_else(|| ChatError::Refused("the message cannot be parsed".to_owned()))
    }

    async fn messages(
        &self,
        channel: ChannelId,
        before: Option<MessageId>,
        limit: usize,
    ) -> Result<Vec<Message>, ChatError> {
        let before = before.map(|id| format!("&before={id}")).unwrap_or_default();
        let page: Vec<Value> =
            self.rest.get(&format!("/channels/{channel}/messages?limit={limit}{before}")).await?;
        // One odd message must neither hide the others nor pass for deleted.
        let placeholder = |json: &Value| {
            Some(Message { id: json["id"].as_str()?.parse().ok()?, channel, ..Message::default() })
        };
        Ok(self
            .named(
                page.iter()
                    .rev()
                    .filter_map(|json| parse(json).or_else(|| placeholder(json)))
                    .collect(),
            )
            .await)
    }

    async fn member(&self, id: UserId) -> Result<Option<Member>, ChatError> {
        let path = format!("/guilds/{}/members/{id}", self.server().id);
        match self.rest.get::<api::Member>(&path).await.map_err(ChatError::from) {
            Ok(member) => Ok(Some(convert::member(&member.user, Some(&member.nick)))),
            Err(ChatError::Gone(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    async fn is_administrator(&self, id: UserId) -> bool {
        let server = self.server();
        let Ok(member) =
            self.rest.get::<api::Member>(&format!("/guilds/{}/members/{id}", server.id)).await
        else {
            return false;
        };
        let roles = member.roles.into_iter().map(convert::id).chain([convert::id(server.id.get())]);
        let mut permissions =
            roles.filter_map(|role| server.roles.get(&role)).map(|role| role.permissions);
        id == server.owner || permissions.any(|it| it.contains(Permissions::ADMINISTRATOR))
    }

    async fn search(&self, search: &Search) -> Result<Vec<Message>, ChatError> {
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("content", search.words.as_str()), ("limit", "25")])
            .extend_pairs(search.author.map(|id| ("author_id", id.to_string())))
            .extend_pairs(search.channels.iter().map(|id| ("channel_id", id.to_string())))
            .finish();
        let path = format!("/guilds/{}/messages/search?{query}", self.server().id);
        for _ in 0..SEARCH_TRIES {
            let answer: Value = self.rest.get(&path).await?;
            if let Some(hits) = answer["messages"].as_array() {
                return Ok(self
                    .named(hits.iter().filter_map(|hit| parse(&hit[0])).collect())
                    .await);
            }
            // Discord is still building the server's index.
            let seconds = answer["retry_after"].as_f64().unwrap_or(1.0).clamp(0.1, 5.0);
            tokio::time::sleep(Duration::from_secs_f64(seconds)).await;
        }
        Err(ChatError::Unavailable("the search index is not ready".to_owned()))
    }

    async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, DownloadError> {
        files::download(&self.rest, url, limit).await
    }
}

#[async_trait]
impl ChatWriter for Discord {
    async fn post(
        &self,
        channel: ChannelId,
        post: &Post,
        nonce: &str,
    ) -> Result<MessageId, ChatError> {
        let mut json = json!({"content": post.text, "nonce": nonce, "enforce_nonce": true});
        if let Some(id) = post.reply_to {
            json["message_reference"] =
                json!({"message_id": id.to_string(), "fail_if_not_exists": false});
        }
        if let Some(sticker) = post.stickers.first() {
            json["sticker_ids"] = json!([sticker.to_string()]);
        }
        if !post.choices.is_empty() {
            let button = |(id, label): &(String, String)| Button {
                id: id.clone(),
                label: label.clone(),
                style: Style::Plain,
            };
            let buttons: Vec<_> = post.choices.iter().map(button).collect();
            json["components"] = json!(super::commands::payloads::button_rows(&buttons));
        }
        if post.hides_previews {
            json["flags"] = api::MessageFlags::SUPPRESS_EMBEDS.bits().into();
        }
        let files = post
            .code_files
            .iter()
            .map(|file| (file.name.clone(), format!("{}\n", file.code).into_bytes()));
        let payload = Payload::message(
            json,
            files.chain(post.pictures.iter().map(|it| (it.name.clone(), it.bytes()))).collect(),
        );
        let posted: Created = self
            .rest
            .call(Method::POST, &format!("/channels/{channel}/messages"), &payload)
            .await?;
        Ok(convert::id(posted.id))
    }

    async fn edit(&self, channel: ChannelId, id: MessageId, text: &str) -> Result<(), ChatError> {
        let payload = Payload::message(json!({"content": text}), Vec::new());
        self.act(Method::PATCH, &format!("/channels/{channel}/messages/{id}"), &payload).await
    }

    async fn delete(&self, channel: ChannelId, id: MessageId) -> Result<(), ChatError> {
        self.act(Method::DELETE, &format!("/channels/{channel}/messages/{id}"), &Payload::default())
            .await
    }

    async fn react(&self, channel: ChannelId, id: MessageId, emoji: &str) -> Result<(), ChatError> {
        let emoji: String = form_urlencoded::byte_serialize(emoji.as_bytes()).collect();
        self.act(
            Method::PUT,
            &format!("/channels/{channel}/messages/{id}/reactions/{emoji}/@me"),
            &Payload::default(),
        )
        .await
    }

    async fn show_typing(&self, channel: ChannelId) -> Result<(), ChatError> {
        self.act(Method::POST, &format!("/channels/{channel}/typing"), &Payload::default()).await
    }

    fn show_status(&self, status: StatusLine) {
        self.status.send_if_modified(|shown| std::mem::replace(shown, status.clone()) != status);
    }
}

fn parse(json: &Value) -> Option<Message> {
    let parsed = api::Message::deserialize(json)
        .inspect_err(|_| warn!("message {} cannot be parsed", json["id"]));
    parsed.ok().as_ref().map(convert::message)
}
