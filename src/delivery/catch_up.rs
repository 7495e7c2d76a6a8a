//! After a restart or a lost connection: finds the messages, edits and deletions that were missed.

use std::{collections::BTreeSet, time::Duration};

use chrono::TimeDelta;
use futures::{StreamExt, stream};
use tokio::time::{self, Instant};
use tracing::warn;

use super::{
    journal::Journal,
    paging::{self, MessageRange},
    records::{Arrival, Records},
};
use crate::{
    chat::{ChatError, ChatReader, Message, Permissions, Server},
    util::{Backoff, ChannelId, MessageId, clock},
};

pub const OLDEST_WORTH_ANSWERING: TimeDelta = TimeDelta::hours(6);
const GIVE_UP_AFTER: Duration = Duration::from_secs(3600);
const CHANNELS_AT_ONCE: usize = 4;
/// Quoted messages that are older than what was read are fetched one by one.
const MOST_SINGLE_READS: usize = 30;

/// One search of the server for what happened while the bot was not connected.
pub struct CatchUp<'a> {
    pub home: ChannelId,
    pub records: &'a Records,
    pub reader: &'a dyn ChatReader,
}

impl CatchUp<'_> {
    /// Calls `after_each_pass` once all channels were tried, and again for those that failed.
    pub async fn run(&self, after_each_pass: impl Fn()) {
        let server = self.reader.server();
        let newest = server.channels.values().filter_map(|channel| channel.last_message).max();
        let Some(watermark) = self.records.journal.read(|journal| journal.seen.watermark()) else {
            // On a first run nothing old is ours to answer, and the history is taken as it is.
            let start = newest.unwrap_or_else(|| MessageId::at(clock::now()));
            self.records.journal.update(|journal| journal.seen.resume(start));
            self.records.journal.save().await;
            return after_each_pass();
        };
        let since = watermark.max(MessageId::at(clock::now() - OLDEST_WORTH_ANSWERING));
        let mut channels = self.channels_to_check(&server, since);
        let mut backoff = Backoff::short();
        let started = Instant::now();
        loop {
            let passes =
                stream::iter(channels).map(|channel| self.try_channel(&server, channel, since));
            channels = passes
                .buffer_unordered(CHANNELS_AT_ONCE)
                .filter_map(std::future::ready)
                .collect()
                .await;
            after_each_pass();
            if channels.is_empty() || started.elapsed() > GIVE_UP_AFTER {
                break;
            }
            time::sleep(backoff.pause()).await;
        }
        self.records.journal.update(|journal| journal.seen.resume(newest.unwrap_or(since)));
    }

    /// The dedicated channel, then those that have new messages or unfinished work.
    fn channels_to_check(&self, server: &Server, since: MessageId) -> Vec<ChannelId> {
        let busy = self.records.journal.read(Journal::busy_channels);
        let mut channels = vec![self.home];
        for (&id, channel) in &server.channels {
            let may_have_changed = channel.last_message > Some(since) || busy.contains(&id);
            if id != self.home && may_have_changed && server.bot_may(id, Permissions::READ_HISTORY)
            {
                channels.push(id);
            }
        }
        channels
    }

    /// Catches up on one channel, and returns it if that is worth trying again.
    async fn try_channel(
        &self,
        server: &Server,
        channel: ChannelId,
        since: MessageId,
    ) -> Option<ChannelId> {
        let error = self.check_channel(server, channel, since).await.err()?;
        warn!("channel {channel} could not be checked for missed messages: {error}");
        matches!(error, ChatError::Unavailable(_)).then_some(channel)
    }

    async fn check_channel(
        &self,
        server: &Server,
        channel: ChannelId,
        since: MessageId,
    ) -> Result<(), ChatError> {
        // Taken before the read: what is recorded during it may be newer than what it returns.
        let mut held: BTreeSet<_> =
            self.records.queue(channel, |queue| queue.held_message_ids().collect());
        let mut oldest = since;
        if channel == self.home {
            held.extend(self.records.history.read(|history| history.ids(channel)));
            let oldest_in_history = self.records.history.read(|history| history.oldest(channel));
            oldest = since.min(oldest_in_history.unwrap_or(since));
        }
        let range = paging::back_to(self.reader, channel, oldest).await?;
        for message in &range.messages {
            self.records.refresh(message, server);
            let is_recent =
                message.id > since && clock::now() - message.sent_at < OLDEST_WORTH_ANSWERING;
            if is_recent && !has_reply(message, &range.messages, server) {
                self.records.accept(message, server, Arrival::Missed);
            }
        }
        if proves_access(&range, channel, server) {
            self.find_deletions(server, channel, held, &range).await?;
        }
        Ok(())
    }

    async fn find_deletions(
        &self,
        server: &Server,
        channel: ChannelId,
        mut held: BTreeSet<MessageId>,
        range: &MessageRange,
    ) -> Result<(), ChatError> {
        for message in &range.messages {
            held.remove(&message.id);
        }
        for id in held.split_off(&range.complete_from) {
            self.records.delete(channel, id);
        }
        for id in held.into_iter().rev().take(MOST_SINGLE_READS) {
            match self.reader.message(channel, id).await {
                Ok(message) => self.records.refresh(&message, server),
                Err(ChatError::Gone(_)) => self.records.delete(channel, id),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }
}

/// True when another program, such as the Python bot, ran on the same account in the meantime.
fn has_reply(message: &Message, others: &[Message], server: &Server) -> bool {
    others
        .iter()
        .any(|other| other.author.id == server.bot.id && other.quoted_id() == Some(message.id))
}

/// Discord answers a bot that may not read with an empty list. What the bot has posted since it
/// connected does not count, so that the result does not depend on which came first.
fn proves_access(range: &MessageRange, channel: ChannelId, server: &Server) -> bool {
    let last_at_connection = server.channels.get(&channel).and_then(|channel| channel.last_message);
    range
        .messages
        .iter()
        .any(|message| message.author.id != server.bot.id || Some(message.id) <= last_at_connection)
}
