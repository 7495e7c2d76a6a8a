//! After a restart or a lost connection: finds the messages, edits and deletions that were missed.

use std::{collections::BTreeSet, mem, time::Duration};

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
    config::ConversationSettings,
    delivery::{journal::Queue, route},
    locale::text,
    util::{Backoff, ChannelId, MessageId},
};

pub const OLDEST_WORTH_ANSWERING: TimeDelta = TimeDelta::hours(6);
const GIVE_UP_AFTER: Duration = Duration::from_secs(3600);
const CHANNELS_AT_ONCE: usize = 4;
/// Quoted messages that are older than what was read are fetched one by one. Any more
/// than this are forgotten.
const MOST_SINGLE_READS: usize = 100;
const MOST_LINKS_CHECKED: usize = 20;

/// One search of the server for what happened while the bot was not connected.
pub struct CatchUp<'a> {
    pub settings: &'a ConversationSettings,
    pub records: &'a Records,
    pub reader: &'a dyn ChatReader,
}

impl CatchUp<'_> {
    /// Calls `allow_turns` after each pass, with the channels that could not be read yet.
    pub async fn run(&self, allow_turns: impl Fn(&[ChannelId])) {
        let server = self.reader.server();
        let newest = server.channels.values().filter_map(|channel| channel.last_message).max();
        let Some(watermark) = self.records.journal.read(|journal| journal.seen.watermark()) else {
            // On a first run nothing old is ours to answer, and the history is taken as it is.
            let start = newest.unwrap_or_default();
            self.records.unchecked.lock().clear();
            self.records.journal.update(|journal| journal.seen.resume(start));
            self.records.journal.save().await;
            return allow_turns(&[]);
        };
        // Never this machine's clock, which may be hours off.
        let now = self.reader.now().await.unwrap_or(newest.unwrap_or_default().created_at());
        let since = watermark.max(MessageId::at(now - OLDEST_WORTH_ANSWERING));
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
            let is_over = channels.is_empty() || started.elapsed() > GIVE_UP_AFTER;
            if is_over {
                self.drop_unchecked_histories();
            }
            if is_over {
                break;
            }
            allow_turns(&channels);
            time::sleep(backoff.pause()).await;
        }
        self.records.journal.update(|journal| journal.seen.resume(newest.unwrap_or(since)));
        allow_turns(&[]);
    }

    fn drop_unchecked_histories(&self) {
        let unchecked = mem::take(&mut *self.records.unchecked.lock());
        for channel in unchecked {
            warn!(
                "the history of channel {channel} is dropped: it could not be checked for deletions"
            );
            self.records.history.update(|history| history.clear(channel));
        }
    }

    /// The dedicated channels, then those that have new messages or unfinished work.
    fn channels_to_check(&self, server: &Server, since: MessageId) -> Vec<ChannelId> {
        let busy = self.records.journal.read(Journal::busy_channels);
        let mut channels = self.settings.dedicated();
        for (&id, channel) in &server.channels {
            let may_have_changed = channel.last_message > Some(since) || busy.contains(&id);
            if !channels.contains(&id)
                && may_have_changed
                && server.bot_may(id, Permissions::READ_HISTORY)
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
        let outcome = self.check_channel(server, channel, since).await;
        if let Err(error) = &outcome {
            warn!("channel {channel} could not be checked for missed messages: {error}");
        }
        match outcome {
            Err(ChatError::Unavailable(_)) => return Some(channel),
            Err(ChatError::Gone(_)) => self.records.forget_channel(channel),
            Ok(()) | Err(ChatError::Refused(_)) => {}
        }
        self.records.unchecked.lock().remove(&channel);
        None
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
        if self.settings.is_dedicated(channel) {
            held.extend(self.records.history.read(|history| history.ids(channel)));
            let oldest_in_history = self.records.history.read(|history| history.oldest(channel));
            oldest = since.min(oldest_in_history.unwrap_or(since));
        }
        let range = paging::back_to(self.reader, channel, oldest).await?;
        let answered_up_to = self.answered_by_an_earlier_run(&range.messages, server);
        if answered_up_to > MessageId::default() {
            self.records.update_queue(channel, |queue| queue.remove_up_to(answered_up_to));
        }
        for message in &range.messages {
            self.records.refresh(message, server);
            if message.id <= since {
                continue;
            }
            if message.id > answered_up_to && !has_reply(message, &range.messages, server) {
                self.records.accept(message, server, Arrival::Missed);
            } else if route::is_for_bot(message, server, false) {
                // Or an edit would pass for a new mention.
                self.records.journal.update_if(|journal| journal.seen.take(message.id));
            }
        }
        // Discord answers a bot that may not read with an empty list.
        if server.channels.contains_key(&channel)
            && server.bot_may(channel, Permissions::READ_HISTORY)
        {
            self.find_deletions(server, channel, held, &range).await?;
        }
        self.check_links(server, channel).await;
        Ok(())
    }

    /// While the disk fails, each answer goes out as a reply to the last message that it covers.
    /// Messages are answered in order, so all those before that one have ended too.
    fn answered_by_an_earlier_run(&self, messages: &[Message], server: &Server) -> MessageId {
        let language = self.settings.language;
        let out_of_order =
            [text!(language, "notice-too-fast"), text!(language, "notice-budget-member")];
        let is_unrecorded_answer = |message: &&Message| {
            message.author.id == server.bot.id
                && !out_of_order.iter().any(|notice| message.body.text.starts_with(notice))
                && self.records.journal.read(|journal| journal.seen.is_unrecorded_post(message.id))
        };
        messages
            .iter()
            .filter(is_unrecorded_answer)
            .filter_map(Message::replied_id)
            .max()
            .unwrap_or_default()
    }

    /// The history's copy of a linked message goes unless that message is seen to be still there.
    async fn check_links(&self, server: &Server, room: ChannelId) {
        let mut links = self.records.history.read(|history| history.links(room));
        links.extend(self.records.queue(room, Queue::links));
        for (index, link) in links.into_iter().rev().enumerate() {
            if index < MOST_LINKS_CHECKED
                && server.may_repeat(link.channel, room)
                && let Ok(message) = self.reader.message(link.channel, link.id).await
            {
                self.records.refresh(&message, server);
            } else {
                self.records.history.update(|history| history.drop_links_to(link.id));
                self.records.update_queue(room, |queue| queue.drop_links_to(link.id));
            }
        }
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
        let complete_from =
            if range.messages.is_empty() { MessageId::default() } else { range.complete_from };
        for id in held.split_off(&complete_from) {
            self.records.delete(channel, id);
        }
        for (index, id) in held.into_iter().rev().enumerate() {
            if index >= MOST_SINGLE_READS {
                self.records.delete(channel, id);
                continue;
            }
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
