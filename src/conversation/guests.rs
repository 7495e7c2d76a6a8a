//! Answers those who speak to the bot through an MCP server, such as the players of a game.

use std::sync::Arc;

use tokio::sync::mpsc;
use tracing::warn;

use super::{Agent, Dialogue, rate_limit::RateLimiter};
use crate::{
    chat::{ChatReader, Member, Message},
    spending::Purpose,
    tools::mcp::{self, Remark},
    util::{ChannelId, clock},
};

const SETTING: &str = "This is said to you inside a game that you are playing, where your tools act. \
    Your reply is posted in its chat: one or two short sentences of plain text.";

/// Guests may be strangers, so `agent` must have no memory and no tools but the server's.
pub async fn answer_guests(
    agent: Agent,
    server: Arc<mcp::Server>,
    mut remarks: mpsc::Receiver<Remark>,
    reader: Arc<dyn ChatReader>,
) {
    let (limit, mut rate_limit) = (agent.settings.messages_per_minute, RateLimiter::default());
    let mut dialogue = Dialogue::new(Arc::new(agent), ChannelId::default(), Purpose::Game, SETTING);
    let (mut batch, mut last_notice) = (Vec::new(), None);
    while remarks.recv_many(&mut batch, mcp::REMARKS_BUFFERED).await > 0 {
        // They have no id, so together they have the pace and the share of the budget of one member.
        let turn = Message { sent_at: clock::now(), ..Message::default() };
        for Remark { speaker, text } in batch.drain(..) {
            dialogue.hear(Member { username: speaker, ..Member::default() }, text);
        }
        if limit.is_some_and(|limit| !rate_limit.has_room(&turn, limit)) {
            continue;
        }
        let outcome = dialogue.reply(reader.server(), None, None).await;
        let is_repeat = outcome.is_err() && outcome.as_ref().err() == last_notice.as_ref();
        last_notice = outcome.clone().err();
        let (Ok(words) | Err(words)) = outcome;
        if !is_repeat && let Err(cause) = server.say(&words).await {
            warn!("an answer could not be given through {}: {cause}", server.name);
        }
    }
}
