//! The `search_messages` tool.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{CALLS, channels};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec, input},
    },
    chat::{ChatReader, Search},
    features::listing,
    util::text::caseless,
};

const LONGEST_QUERY: usize = 1000;

/// Searches the channels that the room may read.
pub struct SearchMessages {
    pub reader: Arc<dyn ChatReader>,
}

#[async_trait]
impl Tool for SearchMessages {
    fn spec(&self) -> ToolSpec {
        let description = "Searches the server's messages by words. author: a username or id. channel: a name or id.";
        let properties = json!({"query": input::string_schema(), "author": input::string_schema(), "channel": input::string_schema()});
        ToolSpec::new("search_messages", description, &["query"], properties).calls(CALLS)
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let readable = channels::readable(context);
        let channels = match input::as_text(&input["channel"]) {
            Some(named) => vec![channels::find(&named, &readable, context)?],
            None if readable.len() <= channels::MOST_NAMED => readable,
            // All are searched. The results are filtered in any case.
            None => Vec::new(),
        };
        let named = input::as_text(&input["author"]);
        let author = named.as_deref().and_then(|name| {
            name.parse().ok().or(context.author(Some(name)).map(|author| author.id))
        });
        let search = Search {
            words: input::required_text(input, "query", LONGEST_QUERY)?,
            author,
            channels,
        };

        let found = self.reader.search(&search).await;
        let mut messages = found.map_err(|_| "The search is not available right now.")?;
        if let Some(name) = named
            && author.is_none()
        {
            let name = caseless(name.trim_start_matches('@'));
            messages.retain(|message| caseless(&message.author.label()).contains(&name));
        }
        context.host.retain_readable(&mut messages);
        // The search may have added archived threads to the server.
        Ok(listing::lines(&messages, &self.reader.server(), context).into())
    }
}
