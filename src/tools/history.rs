//! `read_channel` and `search_messages`, through the chat's own history: nothing is archived.
//!
//! The answer is read by everyone in the current channel, so they must all be able to read its
//! sources, whoever is asking.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Outcome, Place, Spec, Tool, as_text, required_text, string};
use crate::{
    chat::{ChatReader, Message, Permissions, Search, markup},
    util::{
        ChannelId, Tz,
        text::{caseless, shorten},
    },
};

const USUAL_LIMIT: u64 = 20;
const MOST_MESSAGES: u64 = 50;
const LONGEST_TEXT: usize = 400;
/// More would not fit in an address. The results are filtered in any case.
const CHANNELS_NAMED: usize = 100;
const CALLS: usize = 6;

pub struct Reading {
    pub reader: Arc<dyn ChatReader>,
    pub timezone: Tz,
}

pub struct ReadChannel(pub Reading);

pub struct SearchMessages(pub Reading);

#[async_trait]
impl Tool for ReadChannel {
    fn spec(&self) -> Spec {
        let description = "Reads a channel's latest messages. channel: its name or id. before: a message's id, to go further back.";
        let properties =
            json!({"channel": string(), "limit": {"type": "integer"}, "before": string()});
        Spec::new("read_channel", description, &["channel"], properties).calls(CALLS)
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let channel = open_channel(&as_text(&input["channel"]).unwrap_or_default(), place)?;
        let before = as_text(&input["before"])
            .map(|id| id.parse())
            .transpose()
            .map_err(|_| "`before` must be a message's id.")?;
        let limit = input["limit"].as_u64().unwrap_or(USUAL_LIMIT).clamp(1, MOST_MESSAGES) as usize;
        let messages = self
            .0
            .reader
            .messages(channel, before, limit)
            .await
            .map_err(|_| "The channel could not be read.")?;
        Ok(self.0.listing(&messages, place).into())
    }
}

#[async_trait]
impl Tool for SearchMessages {
    fn spec(&self) -> Spec {
        let description = "Searches the server's messages by words. author: a username or id. channel: a name or id.";
        Spec::new(
            "search_messages",
            description,
            &["query"],
            json!({"query": string(), "author": string(), "channel": string()}),
        )
        .calls(CALLS)
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let channels = match as_text(&input["channel"]) {
            Some(named) => vec![open_channel(&named, place)?],
            None => Some(open_channels(place).collect::<Vec<_>>())
                .filter(|all| all.len() <= CHANNELS_NAMED)
                .unwrap_or_default(),
        };
        let named = as_text(&input["author"]);
        let author = named
            .as_deref()
            .and_then(|name| name.parse().ok().or(place.author(Some(name)).map(|it| it.id)));
        let search = Search { words: required_text(input, "query", 1000)?, author, channels };
        let mut messages = self
            .0
            .reader
            .search(&search)
            .await
            .map_err(|_| "The search is not available right now.")?;
        if let Some(name) = named.filter(|_| author.is_none()) {
            messages.retain(|it| {
                caseless(&it.author.label()).contains(caseless(&name).trim_start_matches('@'))
            });
        }
        Ok(self.0.listing(&messages, place).into())
    }
}

impl Reading {
    /// One JSON object per message, so that no text can pass for another message.
    fn listing(&self, messages: &[Message], place: &Place) -> String {
        let server = &place.server;
        let shown =
            messages.iter().filter(|it| it.is_worth_reading() && is_open(it.channel, place));
        let lines = shown.map(|it| {
            let body = it.forward.as_ref().map_or(&it.body, |forward| &forward.body);
            let mut line = json!({
                "from": it.author.label(),
                "at": it.sent_at.with_timezone(&self.timezone).format(markup::DATE_FORMAT).to_string(),
                if it.forward.is_some() { "forwarded" } else { "text" }: shorten(&markup::readable(body, server, self.timezone), LONGEST_TEXT),
                "link": format!("https://discord.com/channels/{}/{}/{}", server.id, it.channel, it.id),
            });
            if !body.attachments.is_empty() {
                line["files"] = body.attachments.len().into();
            }
            line.to_string()
        });
        Some(lines.collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
            .unwrap_or("No message.".to_owned())
    }
}

fn is_open(channel: ChannelId, place: &Place) -> bool {
    place.server.is_open_to_readers_of(channel, place.channel)
        && place.server.bot_may(channel, Permissions::READ_HISTORY)
}

fn open_channels(place: &Place) -> impl Iterator<Item = ChannelId> {
    place
        .server
        .channels
        .iter()
        .filter(|(id, it)| !it.holds_no_messages && is_open(**id, place))
        .map(|(id, _)| *id)
}

/// The refusal does not tell a closed channel from one that does not exist.
fn open_channel(named: &str, place: &Place) -> Result<ChannelId, String> {
    let name_of =
        |id| place.server.channels.get(&id).map(|it| it.name.as_str()).unwrap_or_default();
    let wanted = caseless(named.trim_matches(['<', '#', '>']));
    let is_wanted = |id: &ChannelId| id.to_string() == wanted || caseless(name_of(*id)) == wanted;
    open_channels(place).chain([place.channel]).find(is_wanted).ok_or_else(|| {
        let names: Vec<_> = open_channels(place).take(CHANNELS_NAMED).map(name_of).collect();
        format!("From here, you can only read these channels: {names:?}")
    })
}
