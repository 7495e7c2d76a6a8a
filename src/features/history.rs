//! `read_channel` and `search_messages`, through the chat's own history: nothing is archived.
//!
//! The answer is read by everyone in the current channel, so they must all be able to read its
//! sources, whoever is asking.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{BuildContext, Feature, Parts};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec, input},
    },
    chat::{ChatReader, Message, Permissions, Search, markup},
    config::{Reader, Settings},
    storage::FileError,
    util::{
        ChannelId,
        text::{caseless, shorten},
    },
};

const USUAL_LIMIT: u64 = 20;
const MOST_MESSAGES: u64 = 50;
const LONGEST_TEXT: usize = 400;
/// More would not fit in an address. The results are filtered in any case.
const CHANNELS_NAMED: usize = 100;
const CALLS: usize = 6;

struct History;

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    reader.has_tool("history").then_some(Box::new(History))
}

impl Feature for History {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        Ok(Parts::default()
            .tool(ReadChannel { reader: context.reader.clone() })
            .tool(SearchMessages { reader: context.reader.clone() }))
    }

    fn summary(&self) -> Option<String> {
        Some("reads and searches the server's channels".to_owned())
    }
}

struct ReadChannel {
    reader: Arc<dyn ChatReader>,
}

struct SearchMessages {
    reader: Arc<dyn ChatReader>,
}

#[async_trait]
impl Tool for ReadChannel {
    fn spec(&self) -> ToolSpec {
        let description = "Reads a channel's latest messages. channel: its name or id. before: a message's id, to go further back.";
        let properties = json!({"channel": input::string_schema(), "limit": {"type": "integer"}, "before": input::string_schema()});
        ToolSpec::new("read_channel", description, &["channel"], properties).calls(CALLS)
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let channel =
            open_channel(&input::as_text(&input["channel"]).unwrap_or_default(), context)?;
        let before = input::as_text(&input["before"])
            .map(|id| id.parse())
            .transpose()
            .map_err(|_| "`before` must be a message's id.")?;
        let limit = input["limit"].as_u64().unwrap_or(USUAL_LIMIT).clamp(1, MOST_MESSAGES) as usize;
        let messages = self
            .reader
            .messages(channel, before, limit)
            .await
            .map_err(|_| "The channel could not be read.")?;
        context.host.note_read(&messages.iter().map(|message| message.id).collect::<Vec<_>>());
        Ok(listing(&messages, context).into())
    }
}

#[async_trait]
impl Tool for SearchMessages {
    fn spec(&self) -> ToolSpec {
        let description = "Searches the server's messages by words. author: a username or id. channel: a name or id.";
        ToolSpec::new(
            "search_messages",
            description,
            &["query"],
            json!({"query": input::string_schema(), "author": input::string_schema(), "channel": input::string_schema()}),
        )
        .calls(CALLS)
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let channels = match input::as_text(&input["channel"]) {
            Some(named) => vec![open_channel(&named, context)?],
            None => Some(open_channels(context).collect::<Vec<_>>())
                .filter(|all| all.len() <= CHANNELS_NAMED)
                .unwrap_or_default(),
        };
        let named = input::as_text(&input["author"]);
        let author = named
            .as_deref()
            .and_then(|name| name.parse().ok().or(context.author(Some(name)).map(|it| it.id)));
        let search =
            Search { words: input::required_text(input, "query", 1000)?, author, channels };
        let mut messages = self
            .reader
            .search(&search)
            .await
            .map_err(|_| "The search is not available right now.")?;
        if let Some(name) = named.filter(|_| author.is_none()) {
            messages.retain(|it| {
                caseless(&it.author.label()).contains(caseless(&name).trim_start_matches('@'))
            });
        }
        context.host.note_read(&messages.iter().map(|message| message.id).collect::<Vec<_>>());
        Ok(listing(&messages, context).into())
    }
}

/// One JSON object per message, so that no text can pass for another message.
fn listing(messages: &[Message], context: &TurnContext) -> String {
    let server = &context.server;
    let shown = messages.iter().filter(|it| it.is_worth_reading() && is_open(it.channel, context));
    let lines = shown.map(|it| {
            let body = it.forward.as_ref().map_or(&it.body, |forward| &forward.body);
            let mut line = json!({
                "from": it.author.label(),
                "at": it.sent_at.with_timezone(&context.settings.timezone).format(markup::DATE_FORMAT).to_string(),
                if it.forward.is_some() { "forwarded" } else { "text" }: shorten(&markup::readable(body, server, context.settings.timezone), LONGEST_TEXT),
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

fn is_open(channel: ChannelId, context: &TurnContext) -> bool {
    context.server.is_open_to_readers_of(channel, context.channel)
        && context.server.bot_may(channel, Permissions::READ_HISTORY)
}

fn open_channels(context: &TurnContext) -> impl Iterator<Item = ChannelId> {
    context
        .server
        .channels
        .iter()
        .filter(|(id, it)| !it.holds_no_messages && is_open(**id, context))
        .map(|(id, _)| *id)
}

/// The refusal does not tell a closed channel from one that does not exist.
fn open_channel(named: &str, context: &TurnContext) -> Result<ChannelId, String> {
    let name_of =
        |id| context.server.channels.get(&id).map(|it| it.name.as_str()).unwrap_or_default();
    let wanted = caseless(named.trim_matches(['<', '#', '>']));
    let is_wanted = |id: &ChannelId| id.to_string() == wanted || caseless(name_of(*id)) == wanted;
    open_channels(context).chain([context.channel]).find(is_wanted).ok_or_else(|| {
        let names: Vec<_> = open_channels(context).take(CHANNELS_NAMED).map(name_of).collect();
        format!("From here, you can only read these channels: {names:?}")
    })
}
