//! Gathers what the model needs to answer a batch, and runs the turn.

use std::sync::Arc;

use chrono::Utc;
use tracing::warn;

use super::{
    batch::Batch,
    history::Line,
    prompt::{Past, Prompt},
    records::Records,
    turn::{self, Answer, NoAnswer},
};
use crate::{
    chat::{ChatError, ChatReader, Message, PAGE, Server},
    claude::Model,
    config::{ConversationSettings, Personality},
    spending::{Payer, Purpose},
    tools::Toolbox,
};

const LATE: &str = "You were offline when these messages came, so your reply is late.";

pub struct Responder {
    pub settings: ConversationSettings,
    pub personality: Personality,
    pub model: Arc<dyn Model>,
    pub reader: Arc<dyn ChatReader>,
}

impl Responder {
    pub async fn answer(&self, records: &Records, batch: &Batch) -> Result<Answer, NoAnswer> {
        let (server, channel) = (self.reader.server(), batch.last.channel);
        let (past, purpose) = if channel == self.settings.home {
            (
                Past::History(records.history.read(|history| history.entries(channel).to_vec())),
                Purpose::Conversation,
            )
        } else {
            (self.context(records, &server, batch).await, Purpose::Mention)
        };
        // Read last, so that what was edited or deleted in the meantime is not sent.
        let new =
            records.queue(channel, |queue| queue.draft.as_ref().map(|draft| draft.lines.clone()));
        let prompt = Prompt {
            personality: &self.personality.current(),
            name: server.bot.display_name(),
            language: self.settings.language,
            past,
            new: &new.unwrap_or_default(),
            now: Utc::now().with_timezone(&self.settings.timezone),
            notes: batch.is_late.then(|| LATE.to_owned()).into_iter().collect(),
        };
        let payer = Payer { purpose, members: batch.authors() };
        turn::run(&*self.model, prompt.into_request(), Toolbox::new(Vec::new()), &payer).await
    }

    async fn context(&self, records: &Records, server: &Server, batch: &Batch) -> Past {
        let channel = batch.last.channel;
        let mut messages = self.surroundings(batch).await.unwrap_or_else(|cause| {
            warn!("a mention is answered without the messages around it: {cause}");
            Vec::new()
        });
        // Waiting messages are either in the batch, or will get an answer of their own.
        let waiting: Vec<_> =
            records.queue(channel, |queue| queue.waiting.iter().map(|it| it.id).collect());
        messages.retain(|it| {
            !waiting.contains(&it.id) && !records.is_deleted(it.id) && it.is_worth_reading()
        });
        let excess = messages.len().saturating_sub(self.settings.context_messages);
        let lines: Vec<Line> =
            messages.iter().skip(excess).map(|it| records.scribe(server).line(it)).collect();
        Past::Context {
            channel: server.channels.get(&channel).map(|it| it.name.clone()).unwrap_or_default(),
            lines,
        }
    }

    /// The latest messages, unless the talk has moved on so far that they miss the mention.
    async fn surroundings(&self, batch: &Batch) -> Result<Vec<Message>, ChatError> {
        let (channel, limit) = (batch.last.channel, self.settings.context_messages);
        if limit == 0 {
            return Ok(Vec::new());
        }
        let count = (limit + batch.messages.len()).min(PAGE);
        let latest = self.reader.messages(channel, None, count).await?;
        if latest.len() < count || latest.first().is_some_and(|first| first.id < batch.last.id) {
            return Ok(latest);
        }
        self.reader.messages(channel, Some(batch.last.id), count).await
    }
}
